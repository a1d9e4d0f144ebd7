package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const inCheck = "check constraints"

// checks returns a table's CHECK constraints in the order of their names.
func (b *binder) checks(t *table.Descriptor) ([]logical.Check, error) {
	var checks []logical.Check
	for _, c := range t.Checks {
		condition, err := storedCheck(t, c, b.typer.Style)
		if err != nil {
			return nil, err
		}
		checks = append(checks, logical.Check{Name: c.Name, Condition: condition})
	}
	slices.SortFunc(checks, func(a, b logical.Check) int { return cmp.Compare(a.Name, b.Name) })
	return checks, nil
}

func storedCheck(t *table.Descriptor, c table.Check, style *types.Style) (*expr.Expr, error) {
	columns := make([]Column, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = Column{strconv.Itoa(int(column.ID)), column.Type}
	}
	b := &binder{typer: expr.Typer{Style: style}}
	return b.stored(c.Expression, fmt.Sprintf(`check constraint "%s"`, c.Name), func(b *binder, n *pg.Node) (*expr.Expr, error) {
		return b.newScope(newRelation(t.Name, columns)).scalar(inCheck).condition("CHECK", n)
	})
}

// checkText binds a new CHECK, and returns the text to store and the columns that it uses.
func (e *editor) checkText(n *pg.Constraint) (text string, columns []int, err error) {
	var s *scope
	read := func(b *binder, n *pg.Node) (*expr.Expr, error) {
		s = b.newScope(tableRelation(e.t)).scalar(inCheck)
		return s.condition("CHECK", n)
	}
	condition, err := read(e.binder, n.RawExpr)
	if err != nil {
		return "", nil, err
	}
	if expr.NeedsSession(condition) { // segments check the rows that they update
		return "", nil, unsupported(n.Location, "a CHECK that depends on the session or on a sequence")
	}
	respell, _, err := e.freezeLiterals(n.RawExpr, read)
	if err != nil {
		return "", nil, err
	}
	for _, r := range s.references {
		if r.column.Index >= len(e.t.Columns) {
			return "", nil, errorAt(r.offset, pgerror.InvalidColumnReference,
				`system column "%s" reference in check constraint is invalid`, segmentColumn)
		}
		respell[int(r.offset)] = fmt.Sprintf(`"%d"`, e.t.Columns[r.column.Index].ID)
	}
	return e.parsed.CheckText(int(n.Location), respell), columnsIn(condition), nil
}
