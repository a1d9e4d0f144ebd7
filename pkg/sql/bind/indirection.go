package bind

// What follows a value to pick a part of it: subscripts and the names of fields.

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (s *scope) indirection(base *pg.Node, steps []*pg.Node) (*expr.Expr, error) {
	e, err := s.expr(base)
	for err == nil && len(steps) > 0 {
		switch step := steps[0]; {
		case step.GetAStar() != nil:
			err = pgerror.New(pgerror.FeatureNotSupported, `row expansion via "*" is not supported here`)
		case step.GetAIndices() == nil:
			e, err = s.typer.Field(e, step.GetString_().Sval)
			steps = steps[1:]
		default:
			e, steps, err = s.subscripts(e, steps)
		}
	}
	if err != nil {
		return nil, locate(err, location(base))
	}
	return e, nil
}

// subscripts applies those that steps start with, which count as one, and
// returns the other steps.
func (s *scope) subscripts(container *expr.Expr, steps []*pg.Node) (_ *expr.Expr, rest []*pg.Node, err error) {
	var subscripts []expr.Subscript
	var bounds operands
	bind := func(n *pg.Node) (bound *expr.Expr) {
		if n != nil && err == nil {
			bound, err = s.expr(n)
			bounds.values, bounds.nodes = append(bounds.values, bound), append(bounds.nodes, n)
		}
		return bound
	}
	for rest = steps; len(rest) > 0 && rest[0].GetAIndices() != nil; rest = rest[1:] {
		n := rest[0].GetAIndices()
		subscripts = append(subscripts, expr.Subscript{Lower: bind(n.Lidx), Upper: bind(n.Uidx), Slice: n.IsSlice})
	}
	if err != nil {
		return nil, nil, err
	}
	e, err := s.typer.Subscript(container, subscripts)
	return e, rest, blame(err, nowhere, bounds.values, bounds.nodes)
}

func endsInStar(n *pg.A_Indirection) bool {
	return n != nil && n.Indirection[len(n.Indirection)-1].GetAStar() != nil
}

// recordFields returns what (record).* stands for in a list.
func (s *scope) recordFields(n *pg.A_Indirection) (fields []field, err error) {
	before := s.work
	record, err := s.indirection(n.Arg, n.Indirection[:len(n.Indirection)-1])
	switch {
	case err != nil:
		return nil, err
	case record.Type.Kind != types.Record:
		return nil, pgerror.New(pgerror.WrongObjectType, "type %s is not composite", record.Type.Kind)
	case record.Type.Shape == "":
		return nil, pgerror.New(pgerror.WrongObjectType, "record type has not been registered")
	}
	shape := record.Type.Fields()
	for i, value := range expr.FieldsOf(record) {
		fields = append(fields, field{shape[i].Name, value})
	}
	return fields, s.spend(len(fields) * (s.work - before))
}

// assignedPart returns whole, the value of column c, with the part that the
// target names replaced. A nil value stands for DEFAULT.
func (s *scope) assignedPart(c table.Column, whole *expr.Expr, target *pg.ResTarget, value *expr.Expr, origin *pg.Node) (*expr.Expr, error) {
	if value == nil {
		return nil, errorAt(target.Location, pgerror.FeatureNotSupported, "cannot set an array element to DEFAULT")
	}
	if c.Type.Kind == types.Name {
		return nil, unsupported(target.Location, "assignment to a part of a name")
	}
	place, rest, err := whole, target.Indirection, error(nil)
	if rest[0].GetAIndices() != nil {
		if place, rest, err = s.subscripts(whole, rest); err != nil {
			return nil, locate(err, target.Location)
		}
	}
	if len(rest) > 0 {
		return nil, errorAt(target.Location, pgerror.DatatypeMismatch,
			`cannot assign to field "%s" of column "%s" because its type %s is not a composite type`,
			words(rest)[0], c.Name, place.Type.Kind)
	}
	cast, err := s.typer.Cast(value, place.Type, expr.Assignment)
	if pgerror.Is(err, pgerror.CannotCoerce) {
		return nil, errorAt(target.Location, pgerror.DatatypeMismatch, `subscripted assignment to "%s" requires type %s but expression is of type %s`,
			c.Name, place.Type.Kind, value.Type.Kind).WithHint("You will need to rewrite or cast the expression.")
	}
	if err != nil {
		return nil, locate(err, location(origin))
	}
	return expr.Assign(place, cast), nil
}
