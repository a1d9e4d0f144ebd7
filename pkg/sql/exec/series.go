package exec

import (
	"bytes"
	"math"
	"slices"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// projectSet runs some series in step for each row of its input.
type projectSet struct {
	unary
	args   projection // the start, stop and step of each series
	series []series

	in      *vector.Batch // nil if all its rows are done
	row     int
	origins vector.Selection // the input row of each row of out
	out     *vector.Batch
}

func newProjectSet(r *run, n *plan.ProjectSet) *projectSet {
	p := &projectSet{unary: r.over(n.Input), out: vector.NewBatch(n.Types())}
	var args []*expr.Expr
	for _, set := range n.Calls {
		args = append(args, set.Args...)
		p.series = append(p.series, series{kind: set.Columns[0].Kind})
	}
	p.args = newProjection(args)
	return p
}

func (p *projectSet) Next() (*vector.Batch, error) {
	p.out.Reset()
	p.origins = p.origins[:0]
	// A batch is made from one batch of the input, whose bytes it borrows.
	for len(p.origins) == 0 {
		if p.in == nil {
			if err := p.nextBatch(); p.in == nil || err != nil {
				return nil, err
			}
		}
		if err := p.fill(); err != nil {
			return nil, err
		}
	}
	p.out.Rows = len(p.origins)
	return p.emit(p.out)
}

func (p *projectSet) nextBatch() (err error) {
	if p.in, err = p.input.Next(); p.in == nil {
		return err
	}
	if _, err := p.args.eval(p.Env, p.in); err != nil {
		return err
	}
	p.row = 0
	return p.beginRow()
}

func (p *projectSet) beginRow() error {
	for i := range p.series {
		args := p.args.out.Columns[3*i:]
		if err := p.series[i].begin(args[0].Value(p.row), args[1].Value(p.row), args[2].Value(p.row)); err != nil {
			return err
		}
	}
	return nil
}

// fill makes rows until the batch is full or the input's is used up.
func (p *projectSet) fill() error {
	in := p.in
	for p.in != nil && len(p.origins) < vector.BatchRows {
		if err := p.advance(p.out.Columns[len(in.Columns):]); err != nil {
			return err
		}
		if slices.ContainsFunc(p.series, func(s series) bool { return s.more }) {
			continue
		}
		if p.row++; p.row == in.Rows {
			p.in = nil
		} else if err := p.beginRow(); err != nil {
			return err
		}
	}
	for c, v := range in.Columns {
		p.out.Columns[c].Select(v, p.origins)
	}
	return nil
}

// advance adds the rows of the current input row that there is room for.
func (p *projectSet) advance(out []*vector.Vector) error {
	rows := 0
	for i := range p.series {
		if err := p.series[i].appendTo(out[i], p.Style.Zone); err != nil {
			return err
		}
		rows = max(rows, out[i].Len())
	}
	for _, v := range out {
		for v.Len() < rows {
			v.AppendNull()
		}
	}
	for len(p.origins) < rows {
		p.origins = append(p.origins, int32(p.row))
	}
	return nil
}

func (p *projectSet) close() {
	p.in = nil
	p.args.release()
	p.out.Reset()
	p.input.close()
}

// series is a call of generate_series that is under way.
type series struct {
	kind             types.Kind
	next, stop, step types.Value
	direction        int // the sign of step
	more             bool
}

var zeroInterval = types.Duration{}.Value()

func (s *series) begin(start, stop, step types.Value) error {
	s.next, s.stop, s.step, s.more = start, stop, step, false
	if start.Null || stop.Null || step.Null {
		return nil
	}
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

// appendTo adds values until the series ends or out is as long as a batch.
func (s *series) appendTo(out *vector.Vector, zone *time.Location) (err error) {
	for s.more && out.Len() < vector.BatchRows {
		switch s.kind {
		case types.Numeric:
			out.Append(s.next)
			s.next, err = types.AddNumeric(s.next, s.step)
		case types.Timestamp:
			zone = time.UTC
			fallthrough
		case types.Timestamptz:
			out.Append(s.next)
			s.next.Int, err = types.AddInterval(s.next.Int, types.DurationOf(s.step), zone)
		default:
			s.appendInts(out)
			return nil
		}
		if err != nil {
			return err
		}
		s.more = s.inRange()
	}
	return nil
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
