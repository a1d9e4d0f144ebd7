package exec

// A window reads ahead of the rows that it gives, only as far as its calls need.
// Rows are numbered from the start of the input, and three things are kept apart:
//
//   - the rows that wait to be given, in spools, which may spill;
//   - the outline: where partitions and peer groups begin;
//   - each call's arguments, from the first row that it may still look at.
//
// The last partition is open until a row of the next one is read. A call works on
// it as if it ended there, and holds back the rows for which that would matter.

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// windowCall computes one column of a window.
type windowCall interface {
	arguments() *windowArgs
	start() error
	// ready returns for how many of the next rows it has seen enough.
	ready(next []place) (int, error)
	// compute sets out for the next rows, which are ready.
	compute(next []place, out *vector.Vector) error
	// settle is called before more input is read, with the next row to be given.
	// It returns the first row that the call may still look at.
	settle(next int) (int, error)
	// size returns the bytes held, besides the arguments.
	size() int
}

// window adds the results of window functions to its input.
type window struct {
	unary
	holder
	outline outline
	calls   []windowCall

	// Rows are added to one spool while the other is read.
	filling, draining *spill.Spool
	reader            spill.Reader
	chunk             *vector.Batch // the reader's latest
	chunkGiven        int

	given  int
	ended  bool // the input has
	grows  bool // a result may be as large as its frame
	stride int  // the most rows to give at once
	places []place
	sel    vector.Selection
	part   subset
	out    vector.Batch
}

func newWindow(r *run, n *plan.Window) *window {
	columns := n.Input.Types()
	w := &window{unary: r.over(n.Input), outline: newOutline(n), filling: spill.NewSpool(columns), draining: spill.NewSpool(columns)}
	w.out.Columns = make([]*vector.Vector, len(columns))
	for i := range n.Calls {
		w.calls = append(w.calls, w.newCall(&n.Calls[i]))
		w.out.Columns = append(w.out.Columns, vector.New(n.Calls[i].Type.Kind))
	}
	return w
}

func (w *window) newCall(n *expr.WindowCall) windowCall {
	if n.Aggregate != nil {
		w.grows = w.grows || !n.Aggregate.Splittable()
		if n.Frame.Start.Kind == expr.Unbounded && n.Frame.Exclusion == expr.ExcludeNothing {
			return newRunningAggregate(w, n)
		}
		return newSlidingAggregate(w, n)
	}
	switch f := expr.WindowFunc(n.Name()); f {
	case expr.Lag, expr.Lead:
		return newNeighbour(n, f)
	case expr.FirstValue, expr.LastValue, expr.NthValue:
		return &framedValue{windowArgs: newWindowArgs(n.Args, nil), framer: newFramer(w, n.Frame), function: f}
	default:
		return newRanking(w, n, f)
	}
}

func (w *window) start() error {
	w.account.Open(w.Memory)
	w.filling.Open(&w.account)
	w.draining.Open(&w.account)
	w.reader.Open(w.draining)
	w.outline.reset()
	w.chunk, w.given, w.ended, w.stride = nil, 0, false, vector.BatchRows
	if w.grows {
		w.stride = 1
	}
	for _, c := range w.calls {
		c.arguments().reset()
		if err := c.start(); err != nil {
			return err
		}
	}
	return w.input.start()
}

func (w *window) close() {
	w.handledBytes += w.size()
	for _, c := range w.calls {
		c.arguments().release()
	}
	w.part.release()
	w.filling.Close()
	w.draining.Close()
	w.account.Close()
	w.input.close()
}

func (w *window) size() int {
	size := w.outline.size()
	for _, c := range w.calls {
		size += c.arguments().bytes() + c.size()
	}
	return size
}

// charge accounts for what the window holds, and notices a cancel.
func (w *window) charge() error {
	if err := w.cancelled(); err != nil {
		return err
	}
	return w.account.Need(w.size())
}

func (w *window) Next() (*vector.Batch, error) {
	for {
		w.places = w.outline.locate(w.places[:0], w.given, w.stride)
		for _, c := range w.calls {
			n, err := c.ready(w.places)
			if err != nil {
				return nil, err
			}
			w.places = w.places[:n]
		}
		if len(w.places) > 0 {
			return w.give()
		}
		if w.ended {
			return nil, nil
		}
		if err := w.load(); err != nil {
			return nil, err
		}
	}
}

// load drops what no call needs any more, and reads on. It reads as many rows as
// a call has kept, so that the call can afford to index them all again.
func (w *window) load() error {
	first, wanted := w.given, 1
	for _, c := range w.calls {
		needed, err := c.settle(w.given)
		if err != nil {
			return err
		}
		c.arguments().dropBefore(needed)
		first, wanted = min(first, needed), max(wanted, c.arguments().values.rows.Rows)
	}
	w.outline.dropBefore(first)
	for wanted > 0 {
		b, err := w.input.Next()
		if b == nil {
			w.ended = true
			w.outline.closePartition()
			return err
		}
		if err := w.add(b); err != nil {
			return err
		}
		wanted -= b.Rows
	}
	return nil
}

func (w *window) add(b *vector.Batch) error {
	w.outline.add(b)
	for _, c := range w.calls {
		if err := c.arguments().add(w.Env, b); err != nil {
			return err
		}
	}
	if err := w.filling.Append(b, nil); err != nil {
		return err
	}
	return w.charge()
}

// give returns some or all of the rows in w.places.
func (w *window) give() (*vector.Batch, error) {
	rows, err := w.takeRows(len(w.places))
	if err != nil {
		return nil, err
	}
	w.out.Rows = rows.Rows
	results := vector.Batch{Columns: w.out.Columns[copy(w.out.Columns, rows.Columns):]}
	for i, c := range w.calls {
		if err := c.compute(w.places[:rows.Rows], results.Columns[i]); err != nil {
			return nil, err
		}
	}
	if w.given += rows.Rows; w.grows {
		w.stride = min(2*w.stride, vector.BatchRows, 1+rows.Rows*vector.BatchBytes/results.Size())
	}
	return w.emit(&w.out)
}

// takeRows returns the first of the waiting rows: at least one, and at most n.
func (w *window) takeRows(n int) (_ *vector.Batch, err error) {
	for w.chunk == nil || w.chunkGiven == w.chunk.Rows {
		if w.chunk, err = w.reader.Next(); err != nil {
			return nil, err
		}
		if w.chunkGiven = 0; w.chunk == nil {
			w.draining.Clear()
			w.filling, w.draining = w.draining, w.filling
			w.reader.Open(w.draining)
		}
	}
	from := w.chunkGiven
	if w.chunkGiven = min(from+n, w.chunk.Rows); w.chunkGiven-from == w.chunk.Rows {
		return w.chunk, nil
	}
	w.sel = w.sel.Range(from, w.chunkGiven)
	return w.part.of(w.chunk, w.sel), nil
}
