package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

func createSequence(n *pg.CreateSeqStmt) (*CreateSequence, error) {
	r := n.Sequence
	options, err := sequenceOptions(n.Options)
	return &CreateSequence{"CREATE SEQUENCE", r.Relname, n.IfNotExists, options}, cmp.Or(refuse(
		feature{r.Relpersistence == "t" || r.Schemaname == "pg_temp", "a temporary sequence", r.Location},
		feature{r.Relpersistence == "u", "an unlogged sequence", r.Location},
	), checkNewName(r), err)
}

func (b *binder) alterSequence(n *pg.AlterSeqStmt) (*AlterSequence, error) {
	options, err := sequenceOptions(n.Options)
	return &AlterSequence{"ALTER SEQUENCE", n.Sequence.Relname, n.MissingOk, options}, cmp.Or(b.checkName(SequenceKind, n.Sequence), err)
}

// sequenceOptions reads options, and leaves those named in own to its caller.
func sequenceOptions(list []*pg.Node, own ...string) (o SequenceOptions, err error) {
	numbers := map[string]**types.Value{
		"start": &o.Start, "restart": &o.Restart, "increment": &o.Increment, "minvalue": &o.Min, "maxvalue": &o.Max, "cache": &o.Cache,
	}
	seen := map[string]bool{}
	for _, item := range list {
		option := item.GetDefElem()
		switch name := option.Defname; {
		case seen[name]:
			err = redundantOption(option)
		case slices.Contains(own, name):
		case numbers[name] != nil:
			*numbers[name], err = optionNumber(option)
		case name == "cycle":
			o.Cycle = new(option.Arg.GetBoolean().Boolval)
		case name == "as":
			o.Kind, err = sequenceKind(option.Arg.GetTypeName())
		case name == "owned_by":
			o.OwnedBy, err = ownedBy(words(option.Arg.GetList().Items))
		case name == "sequence_name":
			err = errorAt(option.Location, pgerror.SyntaxError, "invalid sequence option SEQUENCE NAME")
		default:
			err = unsupported(option.Location, `sequence option "%s"`, name)
		}
		if err != nil {
			return o, err
		}
		seen[option.Defname] = true
	}
	return o, nil
}

func redundantOption(option *pg.DefElem) error {
	return errorAt(option.Location, pgerror.SyntaxError, "conflicting or redundant options")
}

func optionNumber(option *pg.DefElem) (*types.Value, error) {
	text, given := optionText(option)
	if !given {
		return new(types.Null), nil
	}
	number, err := types.Parse(types.Int8.Type(), []byte(text), nil, nil)
	return &number, err
}

func sequenceKind(n *pg.TypeName) (types.Kind, error) {
	t, err := namedType(n)
	if err == nil && !sequence.Counts(t.Kind) {
		err = pgerror.New(pgerror.InvalidParameterValue, "sequence type must be smallint, integer, or bigint")
	}
	return t.Kind, err
}

func ownedBy(parts []string) (*ColumnName, error) {
	last := len(parts) - 1
	switch {
	case last == 0 && parts[0] == "none":
		return &ColumnName{}, nil
	case last == 0:
		return nil, pgerror.New(pgerror.SyntaxError, "invalid OWNED BY option").WithHint("Specify OWNED BY table.column or OWNED BY NONE.")
	}
	r, err := rangeVar(parts[:last])
	if err != nil {
		return nil, err
	}
	if !mayBeTable(r) {
		return nil, cmp.Or(checkSchema(r.Schemaname), undefinedRelation(r))
	}
	return &ColumnName{r.Relname, parts[last]}, nil
}

// fromSequence gives a sequence's one row.
func (b *binder) fromSequence(name string) (item, error) {
	var fields []field
	for _, c := range [][2]string{{"last_value", expr.SequenceLastValue}, {"is_called", expr.SequenceIsCalled}} {
		e, err := b.typer.Function(c[1], regclass(b.catalog.Sequence(name)))
		if err != nil {
			return item{}, err
		}
		fields = append(fields, field{c[0], e})
	}
	it := b.fromRow(name, fields)
	it.realName, it.schema = name, userSchema
	return it, nil
}

func regclass(oid types.OID) *expr.Expr {
	return expr.NewConst(types.Regclass.Type(), types.RegclassValue(oid, ""))
}
