package bind

// An identity column's default is a call of nextval, like a serial column's.
// It differs only in who may give the column another value. COPY always may.

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// insertedValue returns what a column gets from an INSERT that gives it a value.
// For both values, nil stands for the default.
func insertedValue(c table.Column, given *expr.Expr, overriding pg.OverridingKind) (*expr.Expr, error) {
	switch {
	case given == nil || c.Identity != table.NoIdentity && overriding == pg.OverridingKind_OVERRIDING_USER_VALUE:
		return nil, nil
	case c.Generated != nil:
		return nil, generatedAlways(c, `cannot insert a non-DEFAULT value into column "%s"`)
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
	report := pgerror.New(pgerror.GeneratedAlways, format, c.Name)
	if c.Generated != nil {
		return report.WithDetail(`Column "%s" is a generated column.`, c.Name)
	}
	return report.WithDetail(`Column "%s" is an identity column defined as GENERATED ALWAYS.`, c.Name)
}

var identities = map[string]table.Identity{"a": table.IdentityAlways, "d": table.IdentityByDefault}

func checkIdentityType(c table.Column) error {
	if !sequence.Counts(c.Type.Kind) {
		return pgerror.New(pgerror.InvalidParameterValue, "identity column type must be smallint, integer, or bigint")
	}
	return nil
}

// identityOptions reads the options of an identity's sequence, and one more that the caller names.
func (b *binder) identityOptions(list []*pg.Node, own string) (sequence.Options, *pg.Node, error) {
	var argument *pg.Node
	for _, item := range list {
		switch option := item.GetDefElem(); option.Defname {
		case "as", "owned_by": // the column settles both
			return sequence.Options{}, nil, redundantOption(option)
		case own:
			argument = option.Arg
		}
	}
	o, err := b.sequenceOptions(list, own)
	return o.Options, argument, err
}

func (e *editor) addIdentity(c *table.Column, n *pg.Constraint) error {
	options, name, err := e.identityOptions(n.Options, "sequence_name")
	var counter catalog.Name
	if err == nil && name != nil {
		counter, err = e.objectName(name)
	}
	if err := cmp.Or(err, checkIdentityType(*c)); err != nil {
		return err
	}
	c.Identity = identities[n.GeneratedWhen]
	return e.number(c, counter, options)
}

// makeIdentity is ALTER COLUMN ... ADD GENERATED.
func (e *editor) makeIdentity(c *table.Column, n *pg.AlterTableCmd) error {
	var problem string
	switch {
	case !c.NotNull:
		problem = "must be declared NOT NULL before identity can be added"
	case c.Identity != table.NoIdentity:
		problem = "is already an identity column"
	case c.Default != "" || c.Generated != nil:
		problem = "already has a default value"
	default:
		return e.addIdentity(c, n.Def.GetConstraint())
	}
	return e.columnError(pgerror.ObjectNotInPrerequisiteState, c.Name, problem)
}

func (e *editor) notIdentity(c *table.Column) *pgerror.Error {
	return e.columnError(pgerror.ObjectNotInPrerequisiteState, c.Name, "is not an identity column")
}

func (e *editor) alterIdentity(c *table.Column, n *pg.AlterTableCmd) error {
	options, generated, err := e.identityOptions(n.Def.GetList().Items, "generated")
	switch {
	case err != nil:
		return err
	case c.Identity == table.NoIdentity:
		return e.notIdentity(c)
	case generated != nil:
		c.Identity = identities[string(generated.GetInteger().Ival)]
	}
	if options == (sequence.Options{}) {
		return nil
	}
	return e.sequences.Alter(c.Pins[0].OID, options)
}

func (e *editor) dropIdentity(c *table.Column, n *pg.AlterTableCmd) error {
	if c.Identity == table.NoIdentity {
		return e.unless(n.MissingOk, e.notIdentity(c))
	}
	c.Identity = table.NoIdentity
	c.DropDefault()
	return nil
}
