package expr

import (
	"slices"

	"drupe/pkg/types"
)

// WindowCall is a call of a function over the rows around each row.
type WindowCall struct {
	// Aggregate is nil for a function that only a window has, which Func names.
	Aggregate *Aggregate
	Func      FuncID
	Args      []*Expr
	Frame     Frame
	Type      types.Type
}

// Frame picks rows of the partition for each row. The zero Frame has all of them.
type Frame struct {
	Mode       FrameMode
	Start, End FrameBound
	Exclusion  FrameExclusion
}

// FrameMode is what a frame's offsets measure.
type FrameMode uint8

// The modes.
const (
	RangeFrame FrameMode = iota
	RowsFrame
	GroupsFrame
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind   BoundKind
	Offset *Expr // of Preceding and Following; it refers to no column
}

// BoundKind says where an end of a frame lies.
type BoundKind uint8

// The kinds.
const (
	Unbounded BoundKind = iota
	Preceding
	CurrentRow
	Following
)

// FrameExclusion says which rows a frame leaves out.
type FrameExclusion uint8

// The exclusions.
const (
	ExcludeNothing FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// Exprs points at the call's expressions.
func (w *WindowCall) Exprs() []**Expr {
	exprs := []**Expr{&w.Frame.Start.Offset, &w.Frame.End.Offset}
	for i := range w.Args {
		exprs = append(exprs, &w.Args[i])
	}
	if w.Aggregate != nil {
		exprs = append(exprs, w.Aggregate.Exprs()...)
	}
	return exprs
}

// Clone returns a copy whose expressions can be replaced.
func (w WindowCall) Clone() WindowCall {
	if w.Args = slices.Clone(w.Args); w.Aggregate != nil {
		w.Aggregate = new(w.Aggregate.Clone())
	}
	return w
}
