package exec

import "drupe/pkg/vector"

// trickle passes on one row at a time, so that a condition that takes a lock
// takes none for the rows beyond a LIMIT.
type trickle struct {
	unary
	batch *vector.Batch
	row   int
	sel   vector.Selection
	piece subset
}

func (t *trickle) Next() (_ *vector.Batch, err error) {
	if t.batch == nil || t.row == t.batch.Rows {
		if t.batch, err = t.input.Next(); t.batch == nil {
			return nil, err
		}
		t.row = 0
	}
	t.sel = t.sel.Range(t.row, t.row+1)
	t.row++
	return t.piece.of(t.batch, t.sel), nil
}

func (t *trickle) close() {
	t.batch = nil
	t.piece.release()
	t.input.close()
}
