package exec

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/vector"
)

// budgetBytes bounds what one sort or hash table holds, since none spills.
// It also keeps a vector's bytes within reach of its 32-bit spans.
var budgetBytes = 1 << 30

func checkBudget(bytes int) error {
	if bytes <= budgetBytes {
		return nil
	}
	return pgerror.New(pgerror.OutOfMemory, "out of memory").
		WithDetail("A sort or hash table may hold at most %d MB.", budgetBytes>>20)
}

// copySize returns the bytes that copies of the selected rows would take.
// That can be far more than v.Size, because spans may overlap.
func copySize(v *vector.Vector, sel vector.Selection) int {
	rows := sel.Count(v.Len())
	size := 8 * rows
	if len(v.Spans) > 0 {
		for i := range rows {
			size += int(v.Spans[sel.Row(i)].Len)
		}
	}
	return size
}

// appendWithinBudget adds the selected rows of src to held, whose operator
// also holds otherBytes.
func appendWithinBudget(held, src *vector.Batch, sel vector.Selection, otherBytes int) error {
	size := held.Size() + otherBytes
	for _, v := range src.Columns {
		size += copySize(v, sel)
	}
	if err := checkBudget(size); err != nil {
		return err
	}
	held.Accumulate(src, sel)
	return nil
}
