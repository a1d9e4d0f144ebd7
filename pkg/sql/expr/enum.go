package expr

// All enums are of one kind, so signatures cannot tell them apart. The Typer does.

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

const relabel = "relabel"

func (r *registry) declareEnums() {
	const enum = types.Enum
	r.add(asSpecial, relabel, signature{anyKind}, anyKind, func(c *call, a []types.Value) (types.Value, error) {
		return types.Relabel(c.expr.Type, a[0])
	})
	members := func(c *call) []types.Member { return slices.Collect(c.expr.Args[0].Type.Members()) }
	for last, name := range []string{"enum_first", "enum_last"} {
		r.function(name, signature{enum}, enum, func(c *call, _ []types.Value) (types.Value, error) {
			all := members(c)
			if len(all) == 0 {
				return types.Null, pgerror.New(pgerror.ObjectNotInPrerequisiteState, "enum %s contains no values", c.expr.Type)
			}
			return types.TextValue(string(all[last*(len(all)-1)])), nil
		}).onNulls().is(Stable)
	}
	for _, args := range []signature{{enum}, {enum, enum}} {
		r.function("enum_range", args, enum.Array(), func(c *call, a []types.Value) (types.Value, error) {
			b := c.builder()
			for _, m := range members(c) {
				if len(a) == 1 || (a[0].Null || string(m) >= string(a[0].Bytes)) && (a[1].Null || string(m) <= string(a[1].Bytes)) {
					b.Add(enum, types.TextValue(string(m)))
				}
			}
			return b.Array()
		}).onNulls().is(Stable)
	}
}

// Relabel gives the values of an enum, or an array of them, the labels that its type has.
func Relabel(e *Expr) *Expr { return newCall(builtins.only(asSpecial, relabel), e.Type, e) }

func areDifferentEnums(a, b types.Type) bool {
	return a.Kind.Element() == types.Enum && b.Kind.Element() == types.Enum && b.Shape != "" && a.EnumOID() != b.EnumOID()
}

// unmodified returns t's kind, and which enum it is.
func unmodified(t types.Type) types.Type {
	if t.Kind.Element() == types.Enum {
		return t
	}
	return t.Kind.Type()
}

// convertTo is convert for a type that may be an enum.
func convertTo(e *Expr, to types.Type) *Expr {
	cast := convert(e, to.Kind)
	if cast.Type = unmodified(to); to.Shape == "" && to.Kind.Element() == types.Enum {
		cast.Type.Shape = e.Type.Shape
	}
	return cast
}

// enumAmong returns the enum that the first of exprs with one has, and the first
// that has another, or nil.
func enumAmong(exprs []*Expr) (enum types.Type, other *Expr) {
	for _, e := range exprs {
		switch {
		case e.Type.Kind.Element() != types.Enum:
		case enum.Shape == "":
			enum = e.Type.Element()
		case areDifferentEnums(e.Type, enum):
			return enum, e
		}
	}
	return enum, nil
}

func commonEnum(context string, kind types.Kind, exprs []*Expr) (types.Type, error) {
	enum, other := enumAmong(exprs)
	if enum.Kind = kind; other != nil {
		return enum, argumentError{pgerror.New(pgerror.CannotCoerce, "%s could not convert type %s to %s", context, other.Type, enum), other}
	}
	return enum, nil
}
