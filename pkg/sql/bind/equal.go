package bind

// Whether two things that a statement says in two places are one.

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"drupe/pkg/sql/expr"
)

// equal is expr.Equal, except that it takes subqueries that are written alike for one.
func (b *binder) equal(x, y *expr.Expr) bool {
	b.work++
	if x == nil || y == nil || len(b.subqueries) == 0 {
		return expr.Equal(x, y)
	}
	left, right := *x, *y
	left.Args, right.Args = nil, nil
	if x.Op == expr.Subquery && y.Op == expr.Subquery && x.Index != y.Index && b.spelling(x.Index) == b.spelling(y.Index) {
		left.Index = right.Index
	}
	return expr.Equal(&left, &right) && slices.EqualFunc(x.Args, y.Args, b.equal)
}

// written is the tree of a subquery.
type written struct {
	tree     proto.Message
	spelling string // made when first needed
}

// spelling returns the tree of a subquery without its positions.
func (b *binder) spelling(subquery int) string {
	w := &b.subqueryTrees[subquery]
	if w.spelling == "" {
		tree := proto.Clone(w.tree)
		_ = protorange.Range(tree.ProtoReflect(), func(path protopath.Values) error { // which never fails
			if m, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
				if position := m.Descriptor().Fields().ByName("location"); position != nil {
					m.Clear(position)
				}
			}
			return nil
		})
		w.spelling = string(must(proto.MarshalOptions{Deterministic: true, AllowPartial: true}.Marshal(tree)))
		b.work += len(w.spelling)
	}
	return w.spelling
}

// equalAll reports whether two calls have the same expressions.
func (b *binder) equalAll(x, y []**expr.Expr) bool {
	return slices.EqualFunc(x, y, func(x, y **expr.Expr) bool { return b.equal(*x, *y) })
}

func isVolatile(e **expr.Expr) bool { return expr.VolatilityOf(*e) == expr.Volatile }

func (b *binder) equalKeys(x, y []expr.OrderKey) bool {
	return slices.EqualFunc(x, y, func(x, y expr.OrderKey) bool { return x.Direction == y.Direction && b.equal(x.Expr, y.Expr) })
}

// sameAggregate reports whether one computation can serve both calls.
func (b *binder) sameAggregate(x, y *expr.Aggregate) bool {
	if x == nil || y == nil {
		return x == y
	}
	return x.Func == y.Func && x.Distinct == y.Distinct && b.equalKeys(x.OrderBy, y.OrderBy) &&
		b.equalAll(x.Exprs(), y.Exprs()) && !slices.ContainsFunc(x.Exprs(), isVolatile)
}

func (b *binder) sameWindowCall(x, y *expr.WindowCall) bool {
	return x.Func == y.Func && x.Frame.Mode == y.Frame.Mode && x.Frame.Exclusion == y.Frame.Exclusion &&
		x.Frame.Start.Kind == y.Frame.Start.Kind && x.Frame.End.Kind == y.Frame.End.Kind &&
		b.sameAggregate(x.Aggregate, y.Aggregate) && b.equalAll(x.Exprs(), y.Exprs()) && !slices.ContainsFunc(x.Exprs(), isVolatile)
}
