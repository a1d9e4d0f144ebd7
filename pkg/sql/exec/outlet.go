package exec

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// outlet hands out rows that are held in one big batch, a batch of the usual
// size at a time.
type outlet struct {
	*run
	held  *vector.Batch
	order vector.Selection // nil for every row, as it is held
	at    int

	sel vector.Selection
	out *vector.Batch
}

func newOutlet(r *run, columns []types.Type) outlet {
	return outlet{run: r, out: vector.NewBatch(columns)}
}

func (w *outlet) open(held *vector.Batch, order vector.Selection) {
	w.held, w.order, w.at = held, order, 0
}

func (w *outlet) Next() (*vector.Batch, error) {
	if w.held == nil {
		return nil, nil
	}
	from, rows := w.at, w.order.Count(w.held.Rows)
	if from == rows {
		return nil, nil
	}
	w.at = min(rows, from+rowsPerBatch(w.held.Size(), w.held.Rows))
	if w.order != nil {
		w.out.Select(w.held, w.order[from:w.at])
	} else {
		w.sel = w.sel.Range(from, w.at)
		w.out.Select(w.held, w.sel)
	}
	return w.emit(w.out)
}

func (w *outlet) close() {
	w.held, w.order = nil, nil
	w.out.Reset()
}

// rowsPerBatch returns how many average rows fill a batch.
func rowsPerBatch(bytes, rows int) int {
	return max(1, min(vector.BatchRows, vector.BatchBytes/(1+bytes/rows)))
}
