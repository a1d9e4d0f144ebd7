package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

// The bits of a WindowDef's FrameOptions. That for the end of a frame is twice
// that for its start.
const (
	frameRange = 2 << iota
	frameRows
	frameGroups
	_
	frameFromUnbounded
	_
	_
	_
	frameFromCurrentRow
	_
	frameFromPreceding
	_
	frameFromFollowing
	_
	frameExcludesRow
	frameExcludesGroup
	frameExcludesTies

	defaultFrame = frameRange | frameFromUnbounded | frameFromCurrentRow<<1
)

var frameModeNames = [...]string{expr.RangeFrame: "RANGE", expr.RowsFrame: "ROWS", expr.GroupsFrame: "GROUPS"}

// chosen returns the place of the first of bits that options has, counted from one, or zero.
func chosen(options int32, bits ...int32) int {
	return 1 + slices.IndexFunc(bits, func(bit int32) bool { return options&bit != 0 })
}

func (s *scope) windowFrame(n *pg.WindowDef, order []expr.OrderKey) (f expr.Frame, err error) {
	f.Mode = expr.FrameMode(chosen(n.FrameOptions, frameRows, frameGroups))
	f.Exclusion = expr.FrameExclusion(chosen(n.FrameOptions, frameExcludesRow, frameExcludesGroup, frameExcludesTies))
	f.Start.Kind = expr.BoundKind(chosen(n.FrameOptions, frameFromPreceding, frameFromCurrentRow, frameFromFollowing))
	f.End.Kind = expr.BoundKind(chosen(n.FrameOptions>>1, frameFromPreceding, frameFromCurrentRow, frameFromFollowing))
	switch {
	case f.Mode == expr.RangeFrame && (n.StartOffset != nil || n.EndOffset != nil) && len(order) != 1:
		return f, errorAt(n.Location, pgerror.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	case f.Mode == expr.GroupsFrame && len(order) == 0:
		return f, errorAt(n.Location, pgerror.WindowingError, "GROUPS mode requires an ORDER BY clause")
	}
	if f.Start.Offset, err = s.frameOffset(f.Mode, order, n.StartOffset); err == nil {
		f.End.Offset, err = s.frameOffset(f.Mode, order, n.EndOffset)
	}
	return f, err
}

func (s *scope) frameOffset(mode expr.FrameMode, order []expr.OrderKey, n *pg.Node) (*expr.Expr, error) {
	if n == nil {
		return nil, nil
	}
	name := frameModeNames[mode]
	e, err := s.barring("window "+name, inWindow, inWindow).expr(n)
	if err != nil {
		return nil, err
	}
	key := e.Type
	if mode == expr.RangeFrame {
		key = order[0].Expr.Type
	}
	if e, err = s.typer.FrameOffset(mode, key, e); err != nil {
		return nil, locate(err, location(n))
	}
	return e, s.checkFixed(name, e)
}
