package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// treeFanout is how many nodes of one level make a node of the next.
const treeFanout = 8

// A frame of floats is summed row by row up to this length, so that it is
// rounded as PostgreSQL rounds it.
const maxInOrderFloats = 256

// slidingAggregate is an aggregate over any frames. Each frame of a batch is a
// group of one accumulator. A long frame is covered by a few nodes of a tree of
// partial states, whose leaves are the arguments held.
type slidingAggregate struct {
	windowArgs
	framer
	aggregate   *expr.Aggregate
	accumulator expr.Accumulator
	maxDirect   int // a frame up to this long is taken row by row

	levels  []*treeLevel
	built   bool // the levels above the leaves match them
	builder expr.Accumulator

	results vector.Vector
	sel     vector.Selection
}

// treeLevel is the nodes of one height, and a queue of those to be accumulated.
type treeLevel struct {
	nodes  *vector.Batch
	queued vector.Selection
	groups []int32
	picked subset
}

func newSlidingAggregate(w *window, n *expr.WindowCall) *slidingAggregate {
	a := n.Aggregate
	s := &slidingAggregate{
		windowArgs: newWindowArgs(a.Args, a.Filter), framer: newFramer(w, n.Frame), aggregate: a,
		accumulator: a.NewAccumulator(), builder: a.NewAccumulator(), maxDirect: 2 * treeFanout, levels: []*treeLevel{{}},
	}
	switch {
	case !a.Splittable():
		s.maxDirect = noBound
	case len(a.Args) > 0 && a.Args[0].Type.Kind.Form() == types.Floats:
		s.maxDirect = maxInOrderFloats
	}
	return s
}

func (s *slidingAggregate) size() int {
	size := s.accumulator.Size() + s.builder.Size()
	for _, level := range s.levels[1:] {
		size += level.nodes.Size()
	}
	return size
}

func (s *slidingAggregate) settle(int) (int, error) {
	s.built = false
	return s.floor, nil
}

func (s *slidingAggregate) compute(next []place, out *vector.Vector) error {
	s.accumulator.Reset(&s.window.Env.Env)
	s.accumulator.Grow(len(next))
	s.levels[0].nodes, s.sel = s.values.rows, s.sel[:0]
	for _, level := range s.levels {
		level.queued, level.groups = level.queued[:0], level.groups[:0]
	}
	groups := int32(0)
	var last [3]extent
	for i, at := range next {
		if pieces := s.pieces(s.frames[i], at); i == 0 || pieces != last {
			for _, piece := range pieces {
				if err := s.cover(piece, groups); err != nil {
					return err
				}
			}
			last, groups = pieces, groups+1
		}
		s.sel = append(s.sel, groups-1)
	}
	for height := range s.levels {
		if err := s.flush(height); err != nil {
			return err
		}
	}
	s.pass(len(next))
	if err := s.accumulator.Results(0, int(groups), &s.results); err != nil {
		return err
	}
	out.Select(&s.results, s.sel)
	return nil
}

// cover adds some rows to a group.
func (s *slidingAggregate) cover(rows extent, group int32) error {
	if rows.len() == 0 {
		return nil
	}
	from, to, height := s.index(rows.from), s.index(rows.to), 0
	if to-from <= s.maxDirect {
		return s.queue(0, from, to, group)
	}
	if err := s.build(); err != nil {
		return err
	}
	for ; to-from > 2*treeFanout; height++ {
		above := extent{(from + treeFanout - 1) / treeFanout, to / treeFanout}
		if err := s.queue(height, from, above.from*treeFanout, group); err != nil {
			return err
		}
		if err := s.queue(height, above.to*treeFanout, to, group); err != nil {
			return err
		}
		from, to = above.from, above.to
	}
	return s.queue(height, from, to, group)
}

func (s *slidingAggregate) queue(height, from, to int, group int32) error {
	level := s.levels[height]
	queued, groups := level.queued, level.groups
	for node := from; node < to; node++ {
		queued, groups = append(queued, int32(node)), append(groups, group)
	}
	if level.queued, level.groups = queued, groups; len(queued) < vector.BatchRows {
		return nil
	}
	return s.flush(height)
}

func (s *slidingAggregate) flush(height int) error {
	level := s.levels[height]
	if len(level.queued) == 0 {
		return nil
	}
	err := accumulate(s.accumulator, height, level.groups, level.picked.of(level.nodes, level.queued))
	if level.queued, level.groups = level.queued[:0], level.groups[:0]; err != nil {
		return err
	}
	return s.window.charge()
}

// accumulate takes in nodes of one height.
func accumulate(into expr.Accumulator, height int, groups []int32, nodes *vector.Batch) error {
	if height == 0 {
		return into.Add(groups, nodes.Rows, nodes.Columns)
	}
	return into.Merge(groups, nodes.Rows, nodes.Columns)
}

// build makes the levels above the leaves, if they are out of date.
func (s *slidingAggregate) build() error {
	if s.built {
		return nil
	}
	parents := make([]int32, s.values.rows.Rows)
	for i := range parents {
		parents[i] = int32(i / treeFanout)
	}
	for height := 0; s.levels[height].nodes.Rows > 2*treeFanout; height++ {
		if height+1 == len(s.levels) {
			s.levels = append(s.levels, &treeLevel{nodes: vector.NewBatch(s.aggregate.StateTypes())})
		}
		below, above := s.levels[height].nodes, s.levels[height+1].nodes
		above.Rows = (below.Rows + treeFanout - 1) / treeFanout
		s.builder.Reset(&s.window.Env.Env)
		s.builder.Grow(above.Rows)
		if err := accumulate(s.builder, height, parents[:below.Rows], below); err != nil {
			return err
		}
		if err := s.builder.States(0, above.Rows, above.Columns); err != nil {
			return err
		}
	}
	s.built = true
	return s.window.charge()
}
