package exec

// A writer does all of its work in its first Next, and holds the rows that it is
// to give. So no two writing fragments overlap, and a client that stops fetching
// cannot leave a statement half done.

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// outcome is the common part of the operators that change or lock rows.
type outcome struct {
	*run
	holder
	work  func() error
	tally bool
	done  bool

	written int
	held    *spill.Spool // a row for each one written; nil if they have no columns
	reader  spill.Reader
	counted vector.Batch
}

func newOutcome(r *run, n plan.Node, work func() error) outcome {
	o := outcome{run: r, work: work}
	if columns := n.Types(); len(columns) > 0 {
		o.held = spill.NewSpool(columns)
	}
	return o
}

func (o *outcome) start() error {
	if o.done, o.written = false, 0; o.held != nil {
		o.account.Open(o.Memory)
		o.held.Open(&o.account)
		o.reader.Open(o.held)
	}
	return nil
}

func (o *outcome) Next() (*vector.Batch, error) {
	first := !o.done
	if first {
		o.done = true
		if err := o.work(); err != nil {
			return nil, err
		}
		o.affected, o.touched = int64(o.written), o.touched+int64(o.written)
	}
	switch {
	case o.held != nil:
		return o.pull(&o.reader)
	case first && o.tally && o.written > 0:
		o.counted.Rows = o.written
		return &o.counted, nil
	default: // the work may have committed, so it is too late for a cancel
		return nil, nil
	}
}

func (o *outcome) close() {
	if o.held != nil {
		o.held.Close()
		o.account.Close()
	}
}

// hold counts the selected rows as written, and keeps their first columns to be given.
func (o *outcome) hold(b *vector.Batch, sel vector.Selection) error {
	if o.written += sel.Count(b.Rows); o.held == nil {
		return nil
	}
	return o.held.Append(b, sel)
}

// writer is an outcome that is made from an input, for one table.
type writer struct {
	outcome
	input   operator
	returns []int
	width   int // of the table

	segmentIDs vector.Vector
	// These only point at the columns of other batches.
	storedView, locatedView, returnedView vector.Batch
}

func newWriter(r *run, n *plan.Writes, work func() error) writer {
	w := writer{outcome: newOutcome(r, n, work), input: r.compile(n.Input), returns: n.Returns, width: len(n.Table.Columns)}
	w.tally = n.Tally
	return w
}

func (w *writer) start() error {
	if err := w.outcome.start(); err != nil {
		return err
	}
	return w.input.start()
}

func (w *writer) close() {
	w.outcome.close()
	w.input.close()
}

// stored returns the table's own columns of b.
func (w *writer) stored(b *vector.Batch) *vector.Batch {
	w.storedView = vector.Batch{Rows: b.Rows, Columns: b.Columns[:w.width]}
	return &w.storedView
}

// located returns the table's own columns of b, this node's gp_segment_id, and
// then more columns.
func (w *writer) located(b *vector.Batch, more ...*vector.Vector) *vector.Batch {
	w.segmentIDs.Repeat(types.Int4, types.IntValue(w.Content), b.Rows)
	columns := append(append(w.locatedView.Columns[:0], b.Columns[:w.width]...), &w.segmentIDs)
	w.locatedView = vector.Batch{Rows: b.Rows, Columns: append(columns, more...)}
	return &w.locatedView
}

// give counts the selected rows of b as written. Its columns are numbered as in
// plan.Writes.Returns.
func (w *writer) give(b *vector.Batch, sel vector.Selection) error {
	w.returnedView = vector.Batch{Rows: b.Rows, Columns: w.returnedView.Columns[:0]}
	for _, position := range w.returns {
		w.returnedView.Columns = append(w.returnedView.Columns, b.Columns[position])
	}
	return w.hold(&w.returnedView, sel)
}

// insert stores rows on this node.
type insert struct {
	writer
	node *plan.Insert
}

func newInsert(r *run, n *plan.Insert) *insert {
	i := &insert{node: n}
	i.writer = newWriter(r, &n.Writes, i.insertAll)
	return i
}

func (i *insert) insertAll() error {
	storage := i.Storage.Writer(i.node.Table)
	err := drain(i.input, func(b *vector.Batch) error {
		if err := storage.Insert(i.stored(b)); err != nil {
			return err
		}
		return i.give(i.located(b, b.Columns[i.width:]...), nil)
	})
	if err != nil {
		return err
	}
	return storage.Flush()
}

// write runs a writing fragment on one segment after another, or on all together.
type write struct {
	outcome
	node    *plan.Write
	targets *targets
	feeder  *feeder
	first   store.ContentID
	keep    replyFunc // made once, to save an allocation a run
}

func newWrite(r *run, n *plan.Write) *write {
	w := &write{node: n, targets: newTargets(r, &n.Dispatch), feeder: newFeeder(r, n.Fragment)}
	w.outcome = newOutcome(r, n, w.writeAll)
	w.keep = func(segment store.ContentID, b *vector.Batch) error {
		if n.Copies && segment != w.first {
			return nil
		}
		return w.hold(b, nil)
	}
	return w
}

func (w *write) writeAll() error {
	defer w.targets.release()
	segments, err := w.targets.pinned(w.Env)
	if err != nil {
		return err
	}
	defer w.feeder.close()
	job, err := w.feeder.job(w.node.Fragment, segments)
	if err != nil || len(segments) == 0 {
		return err
	}
	w.first = segments[0]
	if len(segments) == 1 || w.node.Together && len(segments) == w.node.Segments {
		return w.Cluster.Write(job, segments, w.ending(w.node.Ends), w.keep)
	}
	for i := range segments {
		if err := w.Cluster.Write(job, segments[i:i+1], NotLast, w.keep); err != nil || w.node.Copies && w.written == 0 {
			return err
		}
	}
	return nil
}
