package exec

import (
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// loop runs its inner input once for each row of the outer one.
type loop struct {
	*run
	joinShape
	bindings     []plan.Binding
	outer, inner operator

	batch   *vector.Batch // of the outer input
	row     int
	running bool // the inner input has been started for that row
	matched []bool
	// A batch ends at this many rows, which doubles each time. So a limit above does
	// not wait for many more runs than it needs.
	enough int

	found *vector.Batch // inner rows
	pairs pairs
	out   pairRows
}

func newLoop(r *run, n *plan.Loop) operator {
	inner := n.Inner.Types()
	return &loop{
		run: r, joinShape: joinShapes[n.Kind], bindings: n.Bindings, outer: r.compile(n.Outer), inner: r.compile(n.Inner),
		found: vector.NewBatch(inner), out: newPairRows(n.Outer.Types(), inner, n.Output),
	}
}

func (l *loop) start() error {
	l.enough = 1
	return l.outer.start()
}

func (l *loop) Next() (_ *vector.Batch, err error) {
	l.found.Reset()
	for l.pairs = l.pairs.emptied(); len(l.pairs.probe) == 0; {
		if l.batch == nil || l.row == l.batch.Rows {
			if l.batch, err = l.outer.Next(); l.batch == nil {
				return nil, err
			}
			l.row, l.matched = 0, falses(l.matched, l.batch.Rows)
		}
		for l.row < l.batch.Rows && len(l.pairs.probe) < l.enough && !l.found.Full() {
			if err := l.step(); err != nil {
				return nil, err
			}
		}
	}
	if l.enough = min(2*l.enough, vector.BatchRows); l.givesPairs {
		l.out.pair(l.batch, l.found, l.pairs)
	} else {
		l.out.probeOnly(l.batch, l.pairs.probe, l.matched)
	}
	return l.emit(l.out.take())
}

// step takes one batch from the inner input.
func (l *loop) step() error {
	if !l.running {
		for _, b := range l.bindings {
			l.SetParam(b.Param, l.batch.Columns[b.Column].Value(l.row))
		}
		l.running = true
		if err := l.inner.start(); err != nil {
			return err
		}
	}
	b, err := l.inner.Next()
	if err != nil {
		return err
	}
	if b != nil {
		if l.matched[l.row] = true; l.givesPairs {
			for i := range b.Rows {
				l.pairs.add(int32(l.row), int32(l.found.Rows+i))
			}
			l.found.AppendRows(b, nil)
			return nil
		}
	}
	l.stopInner()
	if matched := l.matched[l.row]; matched && l.keepsMatchedProbe || !matched && l.keepsUnmatchedProbe {
		l.pairs.add(int32(l.row), int32(l.found.Rows))
		appendNulls(l.found)
	}
	l.row++
	return l.cancelled()
}

// appendNulls adds a row of them.
func appendNulls(b *vector.Batch) {
	for _, v := range b.Columns {
		v.AppendNull()
	}
	b.Rows++
}

// stopInner also clears the parameters, whose bytes are the outer batch's.
func (l *loop) stopInner() {
	if l.inner.close(); l.running {
		for _, b := range l.bindings {
			l.SetParam(b.Param, types.Null)
		}
	}
	l.running = false
}

func (l *loop) close() {
	l.stopInner()
	l.batch = nil
	l.out.release()
	l.outer.close()
}
