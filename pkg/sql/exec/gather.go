package exec

import (
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

func newGather(r *run, n *plan.Gather) operator {
	g := gather{run: r, fragment: n.Fragment, targets: newTargets(r, &n.Dispatch), feeder: newFeeder(r, n.Fragment)}
	if len(n.Merge) == 0 {
		g.mixed = n.Fragment.HasMotion()
		return &g
	}
	return &merge{gather: g, keys: n.Merge, out: vector.NewBatch(n.Types())}
}

// gather runs a fragment on segments, and takes a batch from each in turn. If
// they wait for each other, it takes from whichever has one.
type gather struct {
	*run
	fragment *plan.Fragment
	targets  *targets
	feeder   *feeder
	mixed    bool

	streams []Stream
	live    []Stream // those that have not ended
	turn    int
}

func (g *gather) start() error {
	segments, err := g.targets.choose(g.Env)
	if err != nil {
		return err
	}
	defer g.feeder.close()
	job, err := g.feeder.job(g.fragment, segments)
	if err != nil {
		return err
	}
	job.Mixed = g.mixed
	if g.streams, err = g.Cluster.Gather(job, segments); err != nil {
		return err
	}
	g.live, g.turn = append(g.live[:0], g.streams...), 0
	return nil
}

func (g *gather) Next() (*vector.Batch, error) {
	for len(g.live) > 0 {
		g.turn %= len(g.live)
		if b, err := g.pull(g.live[g.turn]); b != nil || err != nil {
			g.turn++
			return b, err
		}
		g.live = slices.Delete(g.live, g.turn, g.turn+1)
	}
	return nil, nil
}

func (g *gather) close() {
	for _, s := range g.streams {
		s.Close()
	}
	clear(g.live)
	g.streams, g.live = nil, g.live[:0]
	g.targets.release()
}

// merge is a gather of sorted streams that keeps their order.
type merge struct {
	gather
	keys  []plan.SortKey
	heads []head // in the order of their rows
	out   *vector.Batch
}

// head is the next row of a stream.
type head struct {
	stream Stream
	batch  *vector.Batch
	row    int
}

func (m *merge) Next() (*vector.Batch, error) {
	// Here live holds the streams that are not among the heads.
	for ; len(m.live) > 0; m.live = slices.Delete(m.live, 0, 1) {
		b, err := m.pull(m.live[0])
		if err != nil {
			return nil, err
		}
		if b != nil {
			m.heads = slices.Insert(m.heads, 0, head{m.live[0], b, 0})
			m.sink()
		}
	}
	if len(m.heads) == 0 {
		return nil, nil
	}
	// The batch ends where a stream's does, so that a limit above never waits
	// for rows that it does not need.
	m.out.Reset()
	for m.out.Rows < vector.BatchRows {
		first := &m.heads[0]
		for c, v := range m.out.Columns {
			v.Append(first.batch.Columns[c].Value(first.row))
		}
		m.out.Rows++
		if first.row++; first.row == first.batch.Rows {
			m.live = append(m.live, first.stream)
			m.heads = slices.Delete(m.heads, 0, 1)
			break
		}
		m.sink()
	}
	return m.emit(m.out)
}

// sink moves the first head back to its place.
func (m *merge) sink() {
	for h := m.heads; len(h) > 1 && compareRows(m.keys, h[0].batch, h[0].row, h[1].batch, h[1].row) > 0; h = h[1:] {
		h[0], h[1] = h[1], h[0]
	}
}

func (m *merge) close() {
	clear(m.heads)
	m.heads = m.heads[:0]
	m.gather.close()
}
