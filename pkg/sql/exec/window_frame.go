package exec

// Neither end of a frame ever moves back from one row to the next. So the search
// for a RANGE bound goes on from where the last one stopped, and the rows before
// the latest frame can be forgotten.

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// framer finds the frames of one call.
type framer struct {
	window    *window
	mode      expr.FrameMode
	exclusion expr.FrameExclusion
	bounds    [2]frameBound // the start and the end
	scalars   scalars

	frames []extent // of the next rows, as far as they are known
	// open is the frame so far of the row after those, if it waits for more input.
	open  extent
	waits bool
	floor int // no frame to come starts before this row
}

type frameBound struct {
	expr.FrameBound
	distance int // of ROWS and GROUPS; negative for PRECEDING
	reach    expr.Reach
	group    int // where the search of a RANGE stopped
}

func newFramer(w *window, frame expr.Frame) framer {
	f := framer{window: w, mode: frame.Mode, exclusion: frame.Exclusion}
	for i, bound := range []expr.FrameBound{frame.Start, frame.End} {
		f.bounds[i].FrameBound = bound
		w.outline.mindsPeers = w.outline.mindsPeers || f.mode != expr.RowsFrame && bound.Kind != expr.Unbounded
		w.outline.mindsKeys = w.outline.mindsKeys || f.mode == expr.RangeFrame && bound.Offset != nil
	}
	w.outline.mindsPeers = w.outline.mindsPeers || f.exclusion == expr.ExcludeGroup || f.exclusion == expr.ExcludeTies
	return f
}

func (f *framer) start() error {
	f.frames, f.waits, f.floor = f.frames[:0], false, 0
	f.scalars.rewind()
	for i, name := range []string{"starting", "ending"} {
		b := &f.bounds[i]
		if b.Offset == nil {
			continue
		}
		offset, err := f.scalars.eval(f.window.Env, b.Offset)
		switch {
		case err != nil:
			return err
		case offset.Null:
			return pgerror.New(pgerror.NullValueNotAllowed, "frame %s offset must not be null", name)
		case f.mode == expr.RangeFrame:
			o := &f.window.outline
			descending := o.orderBy[0].Descending
			b.group, b.reach = 0, expr.Reach{
				Key: o.keys.rows.Columns[0].Kind, Offset: offset, Zone: f.window.Style.Zone,
				Subtract: b.Kind == expr.Preceding != descending, Upper: i == 1 != descending,
			}
		case offset.Int < 0:
			return pgerror.New(pgerror.InvalidPrecedingOrFollowingSize, "frame %s offset must not be negative", name)
		default:
			const beyondAllRows = 1 << 62
			if b.distance = int(min(offset.Int, beyondAllRows)); b.Kind == expr.Preceding {
				b.distance = -b.distance
			}
		}
	}
	return nil
}

func (f *framer) ready(next []place) (int, error) {
	for f.waits = false; len(f.frames) < len(next); {
		at := next[len(f.frames)]
		from, err := f.find(0, at)
		if err != nil {
			return 0, err
		}
		to, err := f.find(1, at)
		if err != nil {
			return 0, err
		}
		frame := extent{from, max(from, to)}
		if at.partition.open && to == at.partition.rows.to {
			f.open, f.waits = frame, true
			break
		}
		f.frames = append(f.frames, frame)
	}
	return min(len(next), len(f.frames)), nil
}

// pass drops the frames of rows that have been given.
func (f *framer) pass(rows int) {
	f.floor = f.frames[rows-1].from
	f.frames = f.frames[:copy(f.frames, f.frames[rows:])]
}

// find returns the first row of a frame if side is 0, or the one after its last if 1.
func (f *framer) find(side int, at place) (int, error) {
	b, p, o := &f.bounds[side], at.partition, &f.window.outline
	switch {
	case b.Kind == expr.Unbounded:
		return p.rows.from + side*p.rows.len(), nil
	case f.mode == expr.RowsFrame:
		return p.rows.clamp(at.row + b.distance + side), nil
	case f.mode == expr.GroupsFrame || b.Kind == expr.CurrentRow:
		return o.startOf(p.groups.clamp(at.group + b.distance + side)), nil
	}
	key := o.keys.value(0, at.group)
	if key.Null {
		return o.startOf(at.group + side), nil
	}
	if err := b.reach.Anchor(key); err != nil {
		return 0, err
	}
	liesBefore := func(key types.Value) bool {
		if key.Null {
			return o.orderBy[0].NullsFirst
		}
		return b.reach.Covers(key) == (side == 1)
	}
	b.group = max(b.group, p.groups.from, o.firstGroup)
	for b.group < p.groups.to && liesBefore(o.keys.value(0, b.group)) {
		b.group++
	}
	return o.startOf(b.group), nil
}

// pieces returns what the exclusion leaves of a row's frame, in order. Any may be empty.
func (f *framer) pieces(frame extent, at place) [3]extent {
	row := extent{frame.clamp(at.row), frame.clamp(at.row + 1)}
	hole := row
	switch f.exclusion {
	case expr.ExcludeNothing:
		return [3]extent{frame}
	case expr.ExcludeGroup, expr.ExcludeTies:
		peers := f.window.outline.peersOf(at.group)
		hole = extent{frame.clamp(peers.from), frame.clamp(peers.to)}
	}
	if f.exclusion != expr.ExcludeTies {
		row = extent{}
	}
	return [3]extent{{frame.from, hole.from}, row, {hole.to, frame.to}}
}
