package bind

import (
	"cmp"
	"fmt"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

const inCheck = "check constraints"

// checks returns a table's CHECK constraints in the order of their names.
func (b *binder) checks(t *table.Descriptor) ([]logical.Check, error) {
	var checks []logical.Check
	for _, c := range t.Checks {
		condition, err := b.storedCheck(t, c)
		if err != nil {
			return nil, err
		}
		checks = append(checks, logical.Check{Name: c.Name, Condition: condition})
	}
	slices.SortFunc(checks, func(a, b logical.Check) int { return cmp.Compare(a.Name, b.Name) })
	return checks, nil
}

// tableOffset is that of a check's first pin, which is for its own table. That one
// has no OID, since a check needs no other object for it.
const tableOffset = nowhere

func asCheckOf(t *table.Descriptor, schema string) reading {
	return func(b *binder, n *pg.Node) (*expr.Expr, error) {
		r := tableRelation(t)
		r.schema = schema
		b.transcript.columns(r, t.Columns)
		b.pinColumns(r, 0, t.Columns, tableOffset)
		s := b.newScope(r).scalar(inCheck)
		condition, err := s.condition("CHECK", n)
		for _, r := range s.references {
			if r.column.Index >= len(t.Columns) && err == nil {
				err = errorAt(r.offset, pgerror.InvalidColumnReference, `system column "%s" reference in check constraint is invalid`, segmentColumn)
			}
		}
		return condition, err
	}
}

func (b *binder) storedCheck(t *table.Descriptor, c table.Check) (*expr.Expr, error) {
	return b.apart(c.Pins).stored(c.Expression, fmt.Sprintf(`check constraint "%s"`, c.Name), asCheckOf(t, ""))
}

// storeCheck gives c the expression of a new CHECK.
func (e *editor) storeCheck(c *table.Check, n *pg.Constraint) error {
	read := asCheckOf(e.t, e.schema)
	if _, err := read(e.binder, n.RawExpr); err != nil {
		return err
	}
	c.Expression = e.parsed.CheckText(int(n.Location))
	var err error
	if c.Pins, err = e.pinExpression(c.Expression, read); err != nil {
		return err
	}
	c.Pins[0].Columns = slices.DeleteFunc(c.Pins[0].Columns, func(c table.PinnedColumn) bool { return !c.Used })
	condition, err := e.storedCheck(e.t, *c)
	if expr.NeedsSession(condition) { // segments check the rows that they update
		return unsupported(n.Location, "a CHECK that depends on the session or on a sequence")
	}
	return err
}
