package exec

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// outlet hands out rows that are held in one big batch, a batch of the usual
// size at a time.
type outlet struct {
	held  *vector.Batch
	order vector.Selection // nil for every row, as it is held
	at    int

	sel vector.Selection
	out *vector.Batch
}

func newOutlet(columns []types.Type) outlet { return outlet{out: vector.NewBatch(columns)} }

func (w *outlet) open(held *vector.Batch, order vector.Selection) {
	w.held, w.order, w.at = held, order, 0
}

func (w *outlet) next(r *run) (*vector.Batch, error) {
	from, rows := w.at, w.order.Count(w.held.Rows)
	if from == rows {
		return nil, nil
	}
	w.at = min(rows, from+rowsPerBatch(w.held.Size(), w.held.Rows))
	if w.order != nil {
		w.out.Select(w.held, w.order[from:w.at])
	} else {
		w.sel = rowRange(w.sel, from, w.at)
		w.out.Select(w.held, w.sel)
	}
	return r.emit(w.out)
}

func (w *outlet) close() {
	w.held, w.order = nil, nil
	w.out.Reset()
}

// rowsPerBatch returns how many average rows fill a batch.
func rowsPerBatch(bytes, rows int) int {
	return max(1, min(vector.BatchRows, vector.BatchBytes/(1+bytes/rows)))
}

// rowRange returns the rows from one to just before another, in buffer's array.
func rowRange(buffer vector.Selection, from, to int) vector.Selection {
	buffer = vector.Sized(buffer, to-from)
	for i := range buffer {
		buffer[i] = int32(from + i)
	}
	return buffer
}
