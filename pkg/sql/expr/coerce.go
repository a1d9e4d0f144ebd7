package expr

import (
	"regexp"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Coercion says how freely a value may change type. Greater is freer.
type Coercion uint8

// The coercions.
const (
	Implicit   Coercion = iota // for the arguments of a call
	Assignment                 // for a column's value
	Explicit                   // for CAST
)

func canCast(from, to types.Kind, c Coercion) bool {
	if from == to || from == types.Unknown {
		return true
	}
	id, ok := builtins.casts[[2]types.Kind{from, to}]
	return ok && builtins.entries[id].coercion <= c
}

// Cast converts e to a type, or fails with 42846 if the coercion allows no such
// cast. A literal is read at once, and a parameter without a type gets this one.
func (t *Typer) Cast(e *Expr, to types.Type, c Coercion) (*Expr, error) {
	cast, err := t.cast(e, to, c)
	if t.Casts != nil && err == nil && cast != e {
		t.Casts[e] = cast
	}
	return cast, err
}

func (t *Typer) cast(e *Expr, to types.Type, c Coercion) (*Expr, error) {
	from := e.Type.Kind
	if !canCast(from, to.Kind, c) || areDifferentEnums(e.Type, to) {
		return nil, pgerror.New(pgerror.CannotCoerce, "cannot cast type %s to %s", e.Type.Base(), to.Base())
	}
	switch {
	case e.Type == to:
		return e, nil
	case from == types.Unknown:
		typed, err := t.adopt(e, to)
		if err != nil {
			return nil, argumentError{err, e}
		}
		e = typed
	case from != to.Kind || to.Mod == 0 && c == Explicit:
		e = convertTo(e, to)
	}
	switch {
	case to.Mod == 0 || e.Type == to:
		return e, nil
	case c == Explicit:
		return newCall(builtins.only(asCast, fitByCutting), to, e), nil
	default:
		return newCall(builtins.only(asCast, fitOrFail), to, e), nil
	}
}

// convert applies the cast from e's kind to another, which must exist.
func convert(e *Expr, to types.Kind) *Expr {
	return newCall(builtins.casts[[2]types.Kind{e.Type.Kind, to}], to.Type(), e)
}

// relativeTime matches input whose meaning changes between transactions.
var relativeTime = regexp.MustCompile(`(?i)now|today|tomorrow|yesterday`)

// adopt gives an expression of unknown type the kind of to.
func (t *Typer) adopt(e *Expr, to types.Type) (*Expr, error) {
	if to.Kind.Element() != types.Interval { // whose modifier says what unit a bare number has
		to.Mod = 0
	}
	switch {
	case to.Kind.Element().IsReference(): // whose input needs the catalog
		name, err := t.adopt(e, types.Text.Type())
		if err != nil {
			return nil, err
		}
		return convert(name, to.Kind), nil
	case e.Op == Param:
		return t.adoptParam(e.Index, unmodified(to))
	case e.Op != Const:
		return convertTo(e, to), nil
	case e.Value.Null:
		return NewConst(to, types.Null), nil
	}
	value, err := types.Parse(to, e.Value.Bytes, t.Style, new([]byte))
	if err != nil {
		return nil, err
	}
	if categoryOf(to.Kind.Element()) == timeCategory && relativeTime.Match(e.Value.Bytes) {
		return convert(NewConst(types.Text.Type(), e.Value), to.Kind), nil
	}
	return NewConst(to, value), nil
}

func (t *Typer) adoptParam(index int, to types.Type) (*Expr, error) {
	for len(t.Params) <= index {
		t.Params = append(t.Params, types.Type{})
	}
	if was := t.Params[index].Kind; was != types.Unknown && was != to.Kind {
		return nil, pgerror.New(pgerror.AmbiguousParameter, "inconsistent types deduced for parameter $%d", index+1).
			WithDetail("%s versus %s", was, to.Kind)
	}
	t.Params[index] = to
	return NewParam(index, to), nil
}

// Boolean converts the argument of a construct, such as "WHERE", to boolean.
func (t *Typer) Boolean(context string, e *Expr) (*Expr, error) {
	if !canCast(e.Type.Kind, types.Bool, Assignment) {
		return nil, argumentError{pgerror.New(pgerror.DatatypeMismatch,
			"argument of %s must be type boolean, not type %s", context, e.Type.Base()), e}
	}
	return t.Cast(e, types.Bool.Type(), Assignment)
}

// Unify finds the common type of the expressions of a construct, such as
// "VALUES", and replaces each with its cast to that type.
func (t *Typer) Unify(context string, exprs []*Expr) (types.Type, error) {
	kind, err := commonKind(context, exprs)
	if err != nil {
		return types.Type{}, err
	}
	common := types.Type{Kind: kind, Mod: exprs[0].Type.Mod, Shape: commonShape(exprs)}
	if kind.Element() == types.Enum {
		if common, err = commonEnum(context, kind, exprs); err != nil {
			return types.Type{}, err
		}
	}
	for i, e := range exprs {
		if exprs[i], err = t.Cast(e, unmodified(common), Implicit); err != nil {
			return types.Type{}, err
		}
		if exprs[i].Type.Mod != common.Mod {
			common.Mod = 0
		}
	}
	return common, nil
}

// commonShape returns the fields that all the records among exprs have, if any.
func commonShape(exprs []*Expr) (shape string) {
	for _, e := range exprs {
		switch {
		case e.Op == Const && e.Value.Null && e.Type.Shape == "":
		case e.Type.Shape == "" || shape != "" && shape != e.Type.Shape:
			return ""
		default:
			shape = e.Type.Shape
		}
	}
	return shape
}

func commonKind(context string, exprs []*Expr) (types.Kind, error) {
	common := types.Unknown
	for _, e := range exprs {
		switch k := e.Type.Kind; {
		case k == types.Unknown || k == common:
		case common == types.Unknown:
			common = k
		case categoryOf(k) != categoryOf(common):
			return 0, argumentError{pgerror.New(pgerror.DatatypeMismatch,
				"%s types %s and %s cannot be matched", context, common, k), e}
		case !isPreferred(common) && canCast(common, k, Implicit) && !canCast(k, common, Implicit):
			common = k
		}
	}
	if common == types.Unknown {
		return types.Text, nil
	}
	for _, e := range exprs {
		if !canCast(e.Type.Kind, common, Implicit) {
			return 0, argumentError{pgerror.New(pgerror.CannotCoerce,
				"%s could not convert type %s to %s", context, e.Type.Kind, common), e}
		}
	}
	return common, nil
}
