package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

func (b *binder) createSequence(n *pg.CreateSeqStmt) (*CreateSequence, error) {
	name, err := b.newName(catalog.Sequence, n.Sequence, n.IfNotExists)
	options, invalid := b.sequenceOptions(n.Options)
	return &CreateSequence{"CREATE SEQUENCE", name, options}, cmp.Or(err, invalid)
}

func (b *binder) alterSequence(n *pg.AlterSeqStmt) (*AlterSequence, error) {
	t, err := b.altered(catalog.Sequence, n.Sequence, nil, n.MissingOk)
	options, invalid := b.sequenceOptions(n.Options)
	return &AlterSequence{"ALTER SEQUENCE", t, options}, cmp.Or(err, invalid)
}

// sequenceOptions reads options, and leaves those named in own to its caller.
func (b *binder) sequenceOptions(list []*pg.Node, own ...string) (o SequenceOptions, err error) {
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
		case name == "logged" || name == "unlogged":
			o.Unlogged = new(name == "unlogged")
		case name == "as":
			o.Kind, err = b.sequenceKind(option.Arg.GetTypeName())
		case name == "owned_by":
			o.OwnedBy, err = b.ownedBy(words(option.Arg.GetList().Items))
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

func (b *binder) sequenceKind(n *pg.TypeName) (types.Kind, error) {
	t, err := b.namedType(n)
	if err == nil && !sequence.Counts(t.Kind) {
		err = pgerror.New(pgerror.InvalidParameterValue, "sequence type must be smallint, integer, or bigint")
	}
	return t.Kind, err
}

func (b *binder) ownedBy(parts []string) (*ColumnName, error) {
	last := len(parts) - 1
	switch {
	case last == 0 && parts[0] == "none":
		return &ColumnName{}, nil
	case last == 0:
		return nil, pgerror.New(pgerror.SyntaxError, "invalid OWNED BY option").WithHint("Specify OWNED BY table.column or OWNED BY NONE.")
	}
	name, err := RelationName(b.catalog, parts[:last])
	return &ColumnName{name, parts[last]}, err
}

// fromSequence gives a sequence's one row.
func (b *binder) fromSequence(o *catalog.Object) item {
	last, called := expr.SequencePosition(b.regclass(o.OID))
	return b.fromRow(o.Name, []field{{"last_value", last}, {"log_cnt", bigint(0)}, {"is_called", called}})
}
