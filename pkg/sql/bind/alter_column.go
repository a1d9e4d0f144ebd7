package bind

import (
	"cmp"
	"math"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// maxMissingBytes keeps a page small, since a read may give each of its rows a copy.
const maxMissingBytes = 256

// addColumn leaves the rows alone if they all get the same short value.
func (e *editor) addColumn(n *pg.AlterTableCmd) error {
	definition := n.Def.GetColumnDef()
	if columnIndex(e.t, definition.Colname) >= 0 {
		return e.unless(n.MissingOk, e.columnError(pgerror.DuplicateColumn, definition.Colname, "already exists"))
	}
	constraints, err := e.defineColumn(definition)
	if err != nil {
		return err
	}
	c := &e.t.Columns[len(e.t.Columns)-1]
	if expr.VolatilityOf(e.values[c.ID]) == expr.Volatile {
		e.rewrite = true
		return e.addConstraints(constraints)
	}
	value, err := expr.Compile(e.values[c.ID]).Scalar(e.env)
	if err != nil {
		return err
	}
	if len(value.Bytes) > maxMissingBytes {
		e.rewrite = true
	} else if !value.Null {
		c.Missing = vector.AppendValue(nil, value)
	}
	return e.addConstraints(constraints)
}

// DropColumns returns the edit that drops some of a table's columns, and what depends on them.
func DropColumns(ids []heap.ColumnID) Edit {
	return new(binder).edit(func(e *editor) (err error) {
		for i := 0; i < len(ids) && err == nil; i++ {
			if at := e.t.Position(ids[i]); at >= 0 { // a generated one may have gone with another
				err = e.dropColumn(&pg.AlterTableCmd{Name: e.t.Columns[at].Name, Behavior: pg.DropBehavior_DROP_CASCADE})
			}
		}
		return err
	})
}

// dropColumn also drops the indexes and constraints that use the column.
func (e *editor) dropColumn(n *pg.AlterTableCmd) error {
	t, dropped := e.t, columnIndex(e.t, n.Name)
	if dropped < 0 {
		if err := refuseSystemColumn("drop", n.Name); err != nil {
			return err
		}
		return e.unless(n.MissingOk, e.columnError(pgerror.UndefinedColumn, n.Name, "does not exist"))
	}
	if err := e.dropGeneratedFrom(t.Columns[dropped], n.Behavior); err != nil {
		return err
	}
	dropped = columnIndex(t, n.Name)
	e.cascade = e.cascade || n.Behavior == pg.DropBehavior_DROP_CASCADE
	t.Checks = slices.DeleteFunc(t.Checks, func(c table.Check) bool { return slices.Contains(c.Columns(), t.Columns[dropped].ID) })
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(k table.ForeignKey) bool { return slices.Contains(k.Columns, t.Columns[dropped].ID) })
	t.Indexes = slices.DeleteFunc(t.Indexes, func(x table.Index) bool { return slices.Contains(t.ColumnsUnder(&x), dropped) })
	t.Columns = slices.Delete(t.Columns, dropped, dropped+1)
	if slices.Contains(t.Policy.Key, dropped) {
		t.Policy = table.Policy{Distribution: table.Random, Defaulted: true}
	}
	shift := func(position *int) {
		if *position > dropped {
			*position--
		}
	}
	for i := range t.Policy.Key {
		shift(&t.Policy.Key[i])
	}
	for _, x := range t.Indexes {
		for i := range x.Key {
			shift(&x.Key[i].Column)
		}
	}
	return nil
}

func (e *editor) renameColumn(name, newName string) error {
	i := columnIndex(e.t, name)
	switch {
	case i < 0:
		return cmp.Or[error](refuseSystemColumn("rename", name), pgerror.New(pgerror.UndefinedColumn, `column "%s" does not exist`, name))
	case columnIndex(e.t, newName) >= 0:
		return e.columnError(pgerror.DuplicateColumn, newName, "already exists")
	}
	e.t.Columns[i].Name = newName
	return checkColumnName(newName)
}

func (*editor) setNotNull(c *table.Column, _ *pg.AlterTableCmd) error {
	c.NotNull = true
	return nil
}

func (e *editor) dropNotNull(c *table.Column, _ *pg.AlterTableCmd) error {
	switch key := slices.IndexFunc(e.t.Indexes, isPrimary); {
	case c.Identity != table.NoIdentity:
		return e.columnError(pgerror.SyntaxError, c.Name, "is an identity column")
	case key >= 0 && covers(e.t.Indexes[key], e.t.Position(c.ID)):
		return pgerror.New(pgerror.InvalidTableDefinition, `column "%s" is in a primary key`, c.Name)
	}
	c.NotNull = false
	return nil
}

func (e *editor) alterDefault(c *table.Column, n *pg.AlterTableCmd) error {
	if c.Identity != table.NoIdentity {
		err := e.columnError(pgerror.SyntaxError, c.Name, "is an identity column")
		if n.Def == nil {
			err = err.WithHint("Use ALTER TABLE ... ALTER COLUMN ... DROP IDENTITY instead.")
		}
		return err
	}
	if c.Generated != nil {
		err := e.columnError(pgerror.SyntaxError, c.Name, "is a generated column")
		if n.Def == nil {
			err = err.WithHint("Use ALTER TABLE ... ALTER COLUMN ... DROP EXPRESSION instead.")
		}
		return err
	}
	if c.DropDefault(); n.Def == nil {
		return nil
	}
	return e.setDefault(c, n.Def, int32(e.parsed.Command().Offset), math.MaxInt32)
}
