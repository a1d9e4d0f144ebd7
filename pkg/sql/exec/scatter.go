package exec

import (
	"cmp"
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// scatter sends each row to the segments that are to hold it.
type scatter struct {
	writer
	node   *plan.Scatter
	router *table.Router
	sink   Sink
}

func newScatter(r *run, n *plan.Scatter) *scatter {
	s := &scatter{node: n, router: table.NewRouter(n.Table, n.Segments)}
	s.writer = newWriter(r, &n.Writes, s.sendAll)
	return s
}

func (s *scatter) sendAll() error {
	err := drain(s.input, s.send)
	for i := 0; i < len(s.Repeats) && err == nil; i++ {
		s.input.close()
		copy(s.Params, s.Repeats[i])
		if err = s.input.start(); err == nil {
			err = drain(s.input, s.send)
		}
	}
	// Finish may commit, so no fragment of the input may still be running.
	if s.input.close(); err != nil || s.sink == nil {
		return err
	}
	defer s.closeSink()
	return s.sink.Finish(s.ending(len(s.returns) == 0), nil)
}

func (s *scatter) close() {
	s.writer.close()
	s.closeSink()
}

func (s *scatter) closeSink() {
	if s.sink != nil {
		s.sink.Close()
		s.sink = nil
	}
}

func (s *scatter) send(b *vector.Batch) error {
	if s.sink == nil { // no sooner, since the input may have had writing of its own
		s.sink = s.Cluster.Scatter(s.node.Fragment)
	}
	rows, routes := s.route(b)
	if len(s.returns) == 0 {
		s.written += b.Rows
	} else if err := s.giveRouted(b, routes); err != nil {
		return err
	}
	for segment, sel := range routes {
		if s.node.Placed {
			sel = slices.DeleteFunc(sel, func(row int32) bool { return b.Columns[s.width].Ints[row] == int64(segment) })
		}
		if len(sel) == 0 {
			continue
		}
		if err := s.sink.Send(store.ContentID(segment), rows, sel); err != nil {
			return err
		}
	}
	return nil
}

// route returns what is sent of b, and which of its rows go to each segment.
func (s *scatter) route(b *vector.Batch) (*vector.Batch, []vector.Selection) {
	if s.node.Addressed {
		return b, s.router.RouteTo(b.Columns[s.width].Ints)
	}
	return s.stored(b), s.router.Route(b)
}

// giveRouted gives each row with the first segment that it goes to.
func (s *scatter) giveRouted(b *vector.Batch, routes []vector.Selection) error {
	rows := s.located(b, b.Columns[min(s.width+1, len(b.Columns)):]...)
	for segment, sel := range slices.Backward(routes) {
		for _, row := range sel {
			s.segmentIDs.Ints[row] = int64(segment)
		}
	}
	return s.give(rows, nil)
}

// exchange runs a fragment on some rows on one segment, to its end.
func (r *run) exchange(f *plan.Fragment, segment store.ContentID, rows *vector.Batch, sel vector.Selection, e Ending, reply replyFunc) error {
	sink := r.Cluster.Scatter(f)
	defer sink.Close()
	if err := sink.Send(segment, rows, sel); err != nil {
		return err
	}
	return sink.Finish(e, reply)
}

type replyFunc = func(store.ContentID, *vector.Batch) error

// relay sends a batch of rows at a time to one segment after another.
type relay struct {
	writer
	node   *plan.Relay
	router *table.Router

	pending *vector.Batch // rows of the input
	numbers vector.Vector
	sent    vector.Batch // pending and numbers
	replies *vector.Batch
	order   vector.Selection
	keep    replyFunc // made once, to save an allocation a run
}

func newRelay(r *run, n *plan.Relay) *relay {
	l := &relay{
		node: n, router: table.NewRouter(n.Table, n.Segments),
		pending: vector.NewBatch(n.Input.Types()), replies: vector.NewBatch(n.Fragment.Types()),
	}
	l.writer = newWriter(r, &n.Writes, l.sendAll)
	l.sent.Columns = append(slices.Clone(l.pending.Columns[:l.width]), &l.numbers)
	l.keep = func(_ store.ContentID, b *vector.Batch) error {
		l.replies.AppendRows(b, nil)
		return nil
	}
	return l
}

func (l *relay) sendAll() error {
	l.pending.Reset()
	mayEnd := len(l.replies.Columns) == 0
	err := drain(l.input, func(b *vector.Batch) error {
		if l.pending.AppendRows(b, nil); !l.pending.Full() {
			return nil
		}
		mayEnd = false
		return l.sendPending(false)
	})
	if l.input.close(); err != nil {
		return err
	}
	return l.sendPending(mayEnd)
}

func (l *relay) sendPending(mayEnd bool) error {
	defer l.pending.Reset()
	l.replies.Reset()
	l.sent.Rows = l.pending.Rows
	l.numbers.Resize(types.Int8, l.sent.Rows)
	for i := range l.numbers.Ints {
		l.numbers.Ints[i] = int64(i)
	}
	routes := l.router.Route(l.pending)
	var copies []vector.Selection
	if l.node.Table.Policy.Distribution == table.Replicated {
		routes, copies = routes[:1], routes[1:]
	}
	for segment, sel := range routes {
		if len(sel) == 0 {
			continue
		}
		ending := l.ending(mayEnd && len(sel) == l.sent.Rows && len(copies) == 0)
		if err := l.exchange(l.node.Fragment, store.ContentID(segment), &l.sent, sel, ending, l.keep); err != nil {
			return err
		}
	}
	if err := l.giveReplies(); err != nil || l.replies.Rows == 0 {
		return err
	}
	return l.copyWritten(copies)
}

// giveReplies keeps the rows in the order in which they came.
func (l *relay) giveReplies() error {
	if l.held == nil {
		l.written += l.replies.Rows
		return nil
	}
	numbers := numbersOf(l.replies)
	l.order = l.order.Range(0, len(numbers))
	slices.SortFunc(l.order, func(a, b int32) int { return cmp.Compare(numbers[a], numbers[b]) })
	if len(l.node.Extras) == 0 {
		return l.hold(l.replies, l.order)
	}
	// With extras, all rows are written, and come from the same segment in order.
	given := vector.Batch{Rows: l.replies.Rows, Columns: slices.Clone(l.replies.Columns[:len(l.replies.Columns)-1])}
	for _, position := range l.returns[len(given.Columns):] {
		given.Columns = append(given.Columns, l.pending.Columns[position])
	}
	return l.hold(&given, nil)
}

// copyWritten sends the other segments only the rows that the first one wrote.
// DO NOTHING locks no row, so what was in the way there may be gone by now.
func (l *relay) copyWritten(copies []vector.Selection) error {
	for i, sel := range copies {
		if len(l.replies.Columns) > 0 {
			sel = sel[:0]
			for _, number := range numbersOf(l.replies) {
				sel = append(sel, int32(number))
			}
		}
		ignore := func(store.ContentID, *vector.Batch) error { return nil }
		if err := l.exchange(l.node.Fragment, store.ContentID(i+1), &l.sent, sel, NotLast, ignore); err != nil {
			return err
		}
	}
	return nil
}
