package exec

// A Motion cuts a fragment in two. What is under it is a slice, which runs on a
// goroutine of its own on every segment, and only once some segment asks for its
// rows. A sender waits when any one receiver is behind, so the slices of all
// segments could wait for each other in a circle. They do not, because:
//
//  1. A slice reads its Motions one after another, in an order that the plan fixes:
//     a join drains its build side first, and Append starts its parts in turn.
//  2. An operator closes an input that it is not going to finish as soon as it
//     knows, and nobody waits for a receiver that is closed.
//  3. A receiver takes from whichever sender has rows.
//  4. So does the QD, of a fragment that has a Motion, unless it merges or the
//     fragment writes. Then the root has read all of its input before it gives a row.
//
// Suppose that the output of a slice is taken on all segments. Of the Motions that
// it reads, consider the first that is still open on some segment. By 1 and 2, all
// that have it open are reading it, and by 3 they take what any sender offers. So
// the output of the slice under that Motion is taken on all segments too. By 4 that
// holds of the root, unless the client has stopped fetching. So it holds all the
// way down to a slice that reads only tables, which can go on.

import (
	"context"
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// router says which segments the rows of a Motion or a Feed go to.
type router struct {
	spread plan.Spread
	keys   projection
	table  *table.Router
}

func newRouter(r plan.Routing) router {
	policy := table.Policy{Distribution: table.Hashed}
	switch r.Spread {
	case plan.ToAll:
		policy.Distribution = table.Replicated
	case plan.ToAny:
		policy.Distribution = table.Random
	default:
		for column := range r.Keys {
			policy.Key = append(policy.Key, column)
		}
	}
	return router{r.Spread, newProjection(r.Keys), policy.Router(r.Segments)}
}

// route passes each share of b to keep. A broadcast has only one, that of segment 0.
func (r *router) route(env *Env, b *vector.Batch, keep func(store.ContentID, *vector.Batch, vector.Selection) error) error {
	if r.spread == plan.ToAll {
		return keep(0, b, nil)
	}
	defer r.keys.release()
	keys, err := r.keys.eval(env, b)
	if err != nil {
		return err
	}
	var routes []vector.Selection
	if r.spread == plan.BySegmentID {
		routes = r.table.RouteTo(keys.Columns[0].Ints)
	} else {
		routes = r.table.Route(keys)
	}
	for segment, sel := range routes {
		if len(sel) > 0 && err == nil {
			err = keep(store.ContentID(segment), b, sel)
		}
	}
	return err
}

// chunkBytes is the size at which rows leave for another node.
const chunkBytes = 64 << 10

// sender runs the slice under a Motion, and sends its rows.
type sender struct {
	node    *plan.Motion
	number  int
	program *Program
	inputs  []int // the Motions that the slice reads
	env     Env

	*outboxes // nil after a big run
}

// outboxes hold a sender's rows until they make a chunk.
type outboxes struct {
	router  router
	rows    []*vector.Batch // by segment
	encoder vector.Encoder
	chunk   []byte
	all     vector.Selection
}

func (s *sender) run(ctx context.Context, statement *Env) error {
	defer stopMotions(statement.interconnect, s.inputs)
	if err := context.Cause(ctx); err != nil {
		return err
	}
	s.env = *statement
	s.env.Context, s.env.Params = ctx, slices.Clone(statement.Params) // a Loop changes them
	if s.outboxes == nil {
		s.outboxes = &outboxes{router: newRouter(s.node.Routing), rows: make([]*vector.Batch, s.node.Segments)}
	}
	defer s.release()
	err := s.program.Start(&s.env)
	if err == nil {
		err = drain(s.program, func(b *vector.Batch) error { return s.router.route(&s.env, b, s.add) })
	}
	// The last chunks may have to wait, and should not hold a hash table meanwhile.
	s.program.Close()
	for segment := range s.rows {
		if err == nil {
			err = s.flush(store.ContentID(segment))
		}
	}
	return err
}

func (s *sender) release() {
	s.env = Env{}
	for _, rows := range s.rows {
		if rows != nil {
			rows.Reset()
		}
	}
	if !s.program.small() {
		s.outboxes = nil
	}
}

func (s *sender) add(to store.ContentID, b *vector.Batch, sel vector.Selection) error {
	if s.node.Spread != plan.ToAll && !s.env.interconnect.Wants(s.number, to) {
		return nil
	}
	if s.rows[to] == nil {
		s.rows[to] = vector.NewBatch(s.node.Types())
	}
	if sel == nil {
		s.all = s.all.Range(0, b.Rows)
		sel = s.all
	}
	for rows := s.rows[to]; len(sel) > 0; {
		n := b.RowsWithin(sel, min(len(sel), vector.BatchRows-rows.Rows), chunkBytes-rows.Size())
		rows.AppendRows(b, sel[:n])
		if sel = sel[n:]; rows.Rows == vector.BatchRows || rows.Size() >= chunkBytes {
			if err := s.flush(to); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sender) flush(to store.ContentID) error {
	rows := s.rows[to]
	if rows == nil || rows.Rows == 0 {
		return nil
	}
	s.chunk = s.encoder.AppendBatch(s.chunk[:0], rows)
	rows.Reset()
	last := to
	if s.node.Spread == plan.ToAll {
		last = store.ContentID(s.node.Segments - 1)
	}
	for ; to <= last; to++ {
		if err := s.env.interconnect.Send(s.env.Context, s.number, to, s.chunk); err != nil {
			return err
		}
	}
	return nil
}

func stopMotions(through Interconnect, motions []int) {
	for _, number := range motions {
		through.Stop(number)
	}
}

// receiver gives the rows that all segments send to this one.
type receiver struct {
	*run
	node *plan.Motion
	out  *vector.Batch
}

func newReceiver(r *run, n *plan.Motion) *receiver {
	return &receiver{r, n, vector.NewBatch(n.Types())}
}

func (*receiver) start() error { return nil }

func (m *receiver) Next() (*vector.Batch, error) {
	chunk, err := m.interconnect.Receive(m.Context, m.fragment.motions[m.node])
	if chunk == nil || err != nil {
		return nil, err
	}
	if err := m.out.Decode(chunk); err != nil {
		return nil, err
	}
	return m.emit(m.out)
}

func (m *receiver) close() {
	m.out.Reset()
	m.interconnect.Stop(m.fragment.motions[m.node])
}
