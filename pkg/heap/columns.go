package heap

import (
	"encoding/binary"

	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// A column's id is spent even if its transaction aborts. That transaction's rows
// stay until vacuum reads them for their index keys, and it must not take their
// values for those of a later column of another kind.

// LastColumn returns the highest id that was spent on a storage, or zero.
func (h *Heap) LastColumn(id StorageID) (ColumnID, error) {
	value, err := h.store.Get(columnArea.prefix(id))
	if value == nil {
		return 0, err
	}
	d := vector.NewDecoder(value)
	return ColumnID(d.Uint()), d.Err()
}

// SpendColumns durably raises LastColumn.
func (h *Heap) SpendColumns(id StorageID, last ColumnID) {
	b := h.store.NewBatch()
	b.Set(columnArea.prefix(id), binary.AppendUvarint(nil, uint64(last)))
	h.store.Commit(b, store.Forced)
}
