package exec

import (
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Under a limit, a lock asks for this many more candidates than it needs, since
// others may hold the first ones; and then for so many times more.
const (
	spareCandidates = 12
	candidateGrowth = 8
)

// lockRows locks the rows of its input in their order, and no more of them than
// are wanted. It works on a run of rows at a time: neighbours on one segment.
type lockRows struct {
	writer
	node  *plan.Lock
	bound int64 // no more rows than this will be read; set by the limit above

	// tried has the candidates of earlier passes over the input, which may come
	// again in any place, if they tie in the order.
	tried      map[rowAddress]struct{}
	candidates []rowAddress // of this pass

	storage Writer
	recheck recheck
	sel     vector.Selection // the run in hand
	part    subset
	keep    replyFunc // made once, to save an allocation a run
}

type rowAddress struct{ segment, id int64 }

func newLockRows(r *run, n *plan.Lock) *lockRows {
	l := &lockRows{node: n, bound: noBound, recheck: newRecheck(&n.Writes, n.Where)}
	l.writer = newWriter(r, &n.Writes, l.lockAll)
	l.keep = func(_ store.ContentID, b *vector.Batch) error { return l.hold(b, nil) }
	return l
}

func (l *lockRows) setBound(rows int64) { l.bound = rows }

// start leaves the input to lockAll, which may start it several times.
func (l *lockRows) start() error { return l.outcome.start() }

func (l *lockRows) wanted() int64 { return l.bound - int64(l.written) }

func (l *lockRows) lockAll() error {
	if l.node.Fragment == nil {
		l.storage = l.Storage.Writer(l.node.Table)
	}
	for asked := l.bound + min(spareCandidates, noBound-l.bound); ; asked *= candidateGrowth {
		if l.node.Candidates != nil {
			l.SetParam(l.node.Candidates.Index, types.IntValue(asked))
		}
		seen, err := l.pass()
		if err != nil || l.wanted() == 0 || seen < asked {
			return err
		}
		if l.tried == nil {
			l.tried = map[rowAddress]struct{}{}
		}
		for _, address := range l.candidates {
			l.tried[address] = struct{}{}
		}
	}
}

// pass runs the input once, and counts the candidates that it gives.
func (l *lockRows) pass() (seen int64, err error) {
	defer l.input.close()
	l.candidates = l.candidates[:0]
	for err = l.input.start(); err == nil && l.wanted() > 0; {
		var b *vector.Batch
		if b, err = l.input.Next(); b == nil {
			break
		}
		seen += int64(b.Rows)
		for row := 0; err == nil && row < b.Rows && l.wanted() > 0; {
			if row = l.nextRun(b, row); len(l.sel) > 0 {
				err = l.lockRun(b)
			}
		}
	}
	return seen, err
}

// nextRun sets l.sel from the rows of b from one on, and returns where it ends.
func (l *lockRows) nextRun(b *vector.Batch, row int) int {
	segments, ids := l.segmentsOf(b), rowIDs(b)
	l.sel = l.sel[:0]
	for first := row; row < b.Rows && segments[row] == segments[first] && int64(len(l.sel)) < l.wanted(); row++ {
		address := rowAddress{segments[row], ids[row]}
		if _, tried := l.tried[address]; tried {
			continue
		}
		if l.sel = append(l.sel, int32(row)); l.bound < noBound {
			l.candidates = append(l.candidates, address)
		}
	}
	return row
}

func (l *lockRows) segmentsOf(b *vector.Batch) []int64 { return b.Columns[len(b.Columns)-2].Ints }

func rowIDs(b *vector.Batch) []int64 { return b.Columns[len(b.Columns)-1].Ints }

func (l *lockRows) extras(b *vector.Batch) []*vector.Vector {
	end := len(b.Columns) - 2
	return b.Columns[end-len(l.node.Extras) : end]
}

func (l *lockRows) lockRun(b *vector.Batch) error {
	if l.node.Fragment != nil {
		return l.exchange(l.node.Fragment, store.ContentID(l.segmentsOf(b)[l.sel[0]]), b, l.sel, NotLast, l.keep)
	}
	rows := l.part.of(b, l.sel)
	result, err := l.storage.Lock(rowIDs(rows), l.node.Mode, l.node.Policy)
	if err != nil {
		return err
	}
	l.recheck.rows.Reset()
	l.recheck.add(l.Env, result, rowIDs(rows), l.extras(rows))
	var newest vector.Selection
	if len(result.Changed) > 0 {
		if newest, err = l.recheck.qualifying(l.Env); err != nil {
			return err
		}
	}
	// A row that has changed keeps its place in the order.
	done := result.Done
	for i := range newest.Count(len(result.Changed)) {
		before, _ := slices.BinarySearch(done, result.Changed[newest.Row(i)])
		if err := l.holdSome(rows, done[:before]); err != nil {
			return err
		}
		if err := l.give(l.recheck.rows, vector.Selection{int32(newest.Row(i))}); err != nil {
			return err
		}
		done = done[before:]
	}
	return l.holdSome(rows, done)
}

func (l *lockRows) holdSome(rows *vector.Batch, sel vector.Selection) error {
	if len(sel) == 0 {
		return nil
	}
	return l.hold(rows, sel)
}

func (l *lockRows) close() {
	l.storage, l.tried = nil, nil
	l.part.release()
	l.writer.close()
}
