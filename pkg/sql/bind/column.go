package bind

import (
	"cmp"
	"math"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const maxColumns = 1600

var serialKinds = map[string]types.Kind{
	"smallserial": types.Int2, "serial2": types.Int2, "serial": types.Int4, "serial4": types.Int4,
	"bigserial": types.Int8, "serial8": types.Int8,
}

// constraint is a CHECK or a key of any kind, and the column in whose
// definition it stands, if any.
type constraint struct {
	*pg.Constraint
	column string
	// These are set by clauses that follow it there.
	deferrable, deferred bool
}

// defineColumn adds a column, and returns the constraints that must wait until
// all columns are there.
func (e *editor) defineColumn(n *pg.ColumnDef) ([]constraint, error) {
	serial, isSerial := serialKinds[lastWord(n.TypeName.Names)]
	isSerial = isSerial && len(n.TypeName.Names) == 1 && n.TypeName.ArrayBounds == nil && n.TypeName.Typmods == nil
	c := table.Column{ID: e.t.LastColumnID + 1, Name: n.Colname, Type: serial.Type()}
	var err error
	if !isSerial {
		c.Type, err = e.namedType(n.TypeName)
	}
	if err := cmp.Or(err, e.checkColumnType(c, n), e.checkRoom(c), refuse(
		feature{n.Compression != "", "COMPRESSION", n.Location},
		feature{n.StorageName != "", "STORAGE", n.Location},
		feature{len(n.Fdwoptions) > 0, "OPTIONS", n.Location},
	)); err != nil {
		return nil, err
	}
	later, err := e.constrain(&c, n, isSerial)
	if err == nil && isSerial {
		err = e.number(&c, catalog.Name{}, sequence.Options{})
	}
	if err != nil {
		return nil, err
	}
	return later, e.appendColumn(c)
}

// checkRoom reports whether the table can take a new column.
func (e *editor) checkRoom(c table.Column) error {
	switch {
	case len(e.t.Columns) >= maxColumns || c.ID < e.t.LastColumnID: // or the ids have run out
		return pgerror.New(pgerror.TooManyColumns, "tables can have at most %d columns", maxColumns)
	case columnIndex(e.t, c.Name) >= 0:
		return duplicateColumn(c.Name)
	}
	return checkColumnName(c.Name)
}

func (e *editor) appendColumn(c table.Column) (err error) {
	e.t.Columns, e.t.LastColumnID = append(e.t.Columns, c), c.ID
	e.values[c.ID], err = e.storedDefault(c)
	return err
}

func checkColumnName(name string) error {
	if name == segmentColumn || slices.Contains(missingSystemColumns, name) {
		return pgerror.New(pgerror.DuplicateColumn, `column name "%s" conflicts with a system column name`, name)
	}
	return nil
}

func (b *binder) checkColumnType(c table.Column, n *pg.ColumnDef) error {
	switch k := c.Type.Kind; {
	case k == types.Unknown || k == types.Void || k.Element() == types.Record:
		return pgerror.New(pgerror.InvalidTableDefinition, `column "%s" has pseudo-type %s`, c.Name, k)
	case k.Element().IsReference():
		return unsupported(n.GetTypeName().GetLocation(), "a column of type %s", k)
	case n.GetCollClause() != nil:
		return b.checkCollation(n.CollClause, k)
	}
	return nil
}

func (e *editor) constrain(c *table.Column, n *pg.ColumnDef, isSerial bool) (later []constraint, err error) {
	var sawNull, sawDefault bool
	conflict := func(offset int32, problem string) error {
		return errorAt(offset, pgerror.SyntaxError, `%s for column "%s" of table "%s"`, problem, c.Name, e.t.Name)
	}
	// A serial type stands for a DEFAULT and a NOT NULL after all others.
	items := n.Constraints
	if isSerial {
		items = slices.Concat(items, serialConstraints)
	}
	for i, item := range items {
		switch k := item.GetConstraint(); k.Contype {
		case pg.ConstrType_CONSTR_NULL:
			sawNull = true
		case pg.ConstrType_CONSTR_NOTNULL:
			c.NotNull = true
		case pg.ConstrType_CONSTR_DEFAULT:
			if sawDefault {
				return nil, conflict(k.Location, "multiple default values specified")
			}
			if sawDefault = true; k.RawExpr != nil && c.Identity == table.NoIdentity {
				err = e.setDefault(c, k.RawExpr, k.Location, constraintLimit(n, i))
			}
		case pg.ConstrType_CONSTR_IDENTITY:
			if c.Identity != table.NoIdentity {
				return nil, conflict(k.Location, "multiple identity specifications")
			}
			c.NotNull, err = true, e.addIdentity(c, k)
		case pg.ConstrType_CONSTR_GENERATED:
			if c.Generated != nil {
				return nil, conflict(k.Location, "multiple generation clauses specified")
			}
			c.Generated, later = &table.Formula{}, append(later, constraint{Constraint: k, column: c.Name})
		case pg.ConstrType_CONSTR_ATTR_DEFERRABLE, pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE, pg.ConstrType_CONSTR_ATTR_DEFERRED, pg.ConstrType_CONSTR_ATTR_IMMEDIATE:
			err = checkTiming(k, items[:i])
		default:
			later = append(later, constraint{})
			later[len(later)-1], err = timed(k, c.Name, items[i+1:])
		}
		switch offset := item.GetConstraint().Location; {
		case err != nil:
			return nil, err
		case sawNull && c.NotNull:
			return nil, conflict(offset, "conflicting NULL/NOT NULL declarations")
		case sawDefault && c.Identity != table.NoIdentity:
			return nil, conflict(offset, "both default and identity specified")
		case sawDefault && c.Generated != nil:
			return nil, conflict(offset, "both default and generation expression specified")
		case c.Identity != table.NoIdentity && c.Generated != nil:
			return nil, conflict(offset, "both identity and generation expression specified")
		}
	}
	return later, nil
}

var serialConstraints = []*pg.Node{
	{Node: &pg.Node_Constraint{Constraint: &pg.Constraint{Contype: pg.ConstrType_CONSTR_DEFAULT, Location: nowhere}}},
	{Node: &pg.Node_Constraint{Constraint: &pg.Constraint{Contype: pg.ConstrType_CONSTR_NOTNULL, Location: nowhere}}},
}

// constraintLimit returns the offset of what follows a column's i-th
// constraint in its definition, if anything does.
func constraintLimit(n *pg.ColumnDef, i int) int32 {
	limit := int32(math.MaxInt32)
	if i+1 < len(n.Constraints) {
		limit = n.Constraints[i+1].GetConstraint().Location
	}
	if collate := n.CollClause.GetLocation(); collate > n.Constraints[i].GetConstraint().Location {
		limit = min(limit, collate)
	}
	return limit
}

// number gives a column a sequence of its own as its default.
func (e *editor) number(c *table.Column, name catalog.Name, o sequence.Options) error {
	o.Kind = c.Type.Kind
	oid, err := e.sequences.Create(e.t, *c, name, o)
	const call = "nextval("
	c.Default, c.Pins = call+"'')", []table.Pin{{Offset: int32(len(expressionPrefix + call)), OID: oid, Kind: types.Regclass}}
	return err
}
