package expr

import (
	"bytes"
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (r *registry) declareSeries() {
	declare := func(args ...types.Kind) *function {
		return r.setFunction("generate_series", args, args[0], func() rows { return &series{kind: args[0]} })
	}
	for _, k := range []types.Kind{types.Int4, types.Int8, types.Numeric} {
		declare(k, k)
		declare(k, k, k)
	}
	declare(types.Timestamp, types.Timestamp, types.Interval)
	declare(types.Timestamptz, types.Timestamptz, types.Interval).is(Stable)
}

// series is a call of generate_series that is under way.
type series struct {
	kind             types.Kind
	next, stop, step types.Value
	direction        int // the sign of step
	more             bool
}

var zeroInterval = types.Duration{}.Value()

func (s *series) begin(_ *call, args []types.Value) error {
	start, stop, step := args[0], args[1], types.IntValue(1)
	if len(args) == 3 {
		step = args[2]
	}
	s.next, s.stop, s.step = start, stop, step
	switch s.kind {
	case types.Timestamp, types.Timestamptz:
		s.direction = types.Compare(types.Interval, step, zeroInterval)
	case types.Numeric:
		if err := checkFinite(start, stop, step); err != nil {
			return err
		}
		fallthrough
	default:
		s.direction = types.Compare(s.kind, step, types.Value{})
	}
	if s.direction == 0 {
		return pgerror.New(pgerror.InvalidParameterValue, "step size cannot equal zero")
	}
	s.more = s.inRange()
	return nil
}

func checkFinite(args ...types.Value) error {
	for i, name := range [...]string{"start value", "stop value", "step size"} {
		if len(args[i].Bytes) == 0 {
			continue
		}
		switch text := types.Append(nil, types.Numeric, args[i], &types.Style{}); {
		case bytes.HasSuffix(text, []byte("NaN")):
			return pgerror.New(pgerror.InvalidParameterValue, "%s cannot be NaN", name)
		case bytes.HasSuffix(text, []byte("Infinity")):
			return pgerror.New(pgerror.InvalidParameterValue, "%s cannot be infinity", name)
		}
	}
	return nil
}

func (s *series) inRange() bool { return types.Compare(s.kind, s.next, s.stop)*s.direction <= 0 }

func (s *series) fill(c *call, columns []*vector.Vector) (more bool, err error) {
	for out := columns[0]; s.more && out.Len() < vector.BatchRows; {
		switch s.kind {
		case types.Numeric:
			out.Append(s.next)
			s.next, err = types.AddNumeric(s.next, s.step)
		case types.Timestamp, types.Timestamptz:
			out.Append(s.next)
			s.next.Int, err = types.AddInterval(s.next.Int, types.DurationOf(s.step), c.zone(s.kind))
		default:
			s.appendInts(out)
			return s.more, nil
		}
		if err != nil {
			return false, err
		}
		s.more = s.inRange()
	}
	return s.more, nil
}

// appendInts counts the steps that are left, so it never steps past the end
// of the type.
func (s *series) appendInts(out *vector.Vector) {
	next, step, sign := s.next.Int, s.step.Int, int64(s.direction)
	steps := uint64((s.stop.Int-next)*sign) / uint64(step*sign)
	room := vector.BatchRows - out.Len()
	n := min(room, int(min(steps, math.MaxInt32))+1)
	for range n {
		out.AppendInt(next)
		next += step
	}
	s.next.Int, s.more = next, steps >= uint64(n)
}
