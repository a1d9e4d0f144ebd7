package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// retype is ALTER COLUMN ... TYPE. Its USING sees the row as it was before the statement.
func (e *editor) retype(c *table.Column, n *pg.AlterTableCmd) (err error) {
	definition, from := n.Def.GetColumnDef(), c.Type
	if e.values[c.ID] != nil {
		return pgerror.New(pgerror.FeatureNotSupported, `cannot alter type of column "%s" twice`, c.Name)
	}
	e.retyped = append(e.retyped, *c)
	if c.Type, err = e.namedType(definition.TypeName); err != nil {
		return err
	}
	if err := e.checkColumnType(*c, definition); err != nil {
		return err
	}
	if err := e.checkRetypable(*c, definition.RawDefault); err != nil {
		return err
	}
	old := expr.NewColumn(e.old.Position(c.ID), from)
	if e.values[c.ID], err = e.conversion(*c, old, definition.RawDefault); err != nil {
		return err
	}
	e.rewrite = e.rewrite || !e.keepsValues(old, e.values[c.ID], c.Type)
	if c.Identity == table.NoIdentity {
		return e.retypeDefault(c, from)
	}
	if err := checkIdentityType(*c); err != nil {
		return err
	}
	return e.sequences.Alter(c.Pins[0].OID, sequence.Options{Kind: c.Type.Kind})
}

func (e *editor) conversion(c table.Column, value *expr.Expr, using *pg.Node) (_ *expr.Expr, err error) {
	if using != nil {
		if value, err = e.newScope(tableRelation(e.old)).scalar("transform expressions").expr(using); err != nil {
			return nil, err
		}
	}
	cast, err := e.typer.Cast(value, c.Type, expr.Assignment)
	switch {
	case !pgerror.Is(err, pgerror.CannotCoerce):
		return cast, err
	case using != nil:
		return nil, uncastable("result of USING clause for column", c).WithHint("You might need to add an explicit cast.")
	}
	return nil, uncastable("column", c).WithHint(`You might need to specify "USING %s::%s".`, parse.QuoteName(c.Name), c.Type)
}

func uncastable(what string, c table.Column) *pgerror.Error {
	return pgerror.New(pgerror.DatatypeMismatch, `%s "%s" cannot be cast automatically to type %s`, what, c.Name, c.Type.Base())
}

// keepsValues reports whether a conversion is only a cast of the old column
// that changes neither a value, nor its order, nor its hash.
func (e *editor) keepsValues(old, conversion *expr.Expr, to types.Type) bool {
	if !types.Widens(old.Type, to, e.typer.Style) {
		return false
	}
	for _, coercion := range []expr.Coercion{expr.Assignment, expr.Explicit} {
		if cast, err := e.typer.Cast(old, to, coercion); err == nil && expr.Equal(cast, conversion) {
			return true
		}
	}
	return false
}

// retypeDefault fits a default to its column's new type. A bare literal keeps the old one.
func (e *editor) retypeDefault(c *table.Column, from types.Type) error {
	if c.Default == "" {
		return nil
	}
	raw, err := e.bindDefault(*c, (*binder).rawDefault)
	if err != nil {
		return err
	}
	if raw.Type.Kind == types.Unknown {
		c.Default += "::" + from.Kind.Type().String()
	}
	if _, err = e.storedDefault(*c); pgerror.Is(err, pgerror.DatatypeMismatch) {
		return uncastable("default for column", *c)
	}
	return err
}
