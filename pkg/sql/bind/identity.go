package bind

// An identity column's default is a call of nextval, like a serial column's.
// It differs only in who may give the column another value. COPY always may.

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// insertedValue returns what a column gets from an INSERT that gives it a value.
// For both values, nil stands for the default.
func insertedValue(c table.Column, given *expr.Expr, overriding pg.OverridingKind) (*expr.Expr, error) {
	switch {
	case given == nil || c.Identity != table.NoIdentity && overriding == pg.OverridingKind_OVERRIDING_USER_VALUE:
		return nil, nil
	case c.Identity == table.IdentityAlways && overriding != pg.OverridingKind_OVERRIDING_SYSTEM_VALUE:
		return nil, generatedAlways(c, `cannot insert a non-DEFAULT value into column "%s"`).
			WithHint("Use OVERRIDING SYSTEM VALUE to override.")
	}
	return given, nil
}

// checkAssignable is for an UPDATE that sets a column to anything but DEFAULT.
func checkAssignable(c table.Column) error {
	if c.Identity == table.IdentityAlways {
		return generatedAlways(c, `column "%s" can only be updated to DEFAULT`)
	}
	return nil
}

func generatedAlways(c table.Column, format string) *pgerror.Error {
	return pgerror.New(pgerror.GeneratedAlways, format, c.Name).
		WithDetail(`Column "%s" is an identity column defined as GENERATED ALWAYS.`, c.Name)
}
