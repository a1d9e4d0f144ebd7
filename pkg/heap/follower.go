package heap

import "drupe/pkg/store"

// follower looks up rows in one area. While they ascend, it seeks only when it has
// fallen behind, so a stretch without entries costs nothing.
type follower struct {
	cursor *store.Cursor // nil until it is needed
	sought RowID         // the cursor is on the first entry from this row on; zero at first
}

// find returns a row's entry, which is good until the next call, or nil.
func (f *follower) find(a area, id StorageID, row RowID) ([]byte, error) {
	if f.sought == 0 || row < f.sought || f.cursor.Valid() && rowOfKey(f.cursor.Key()) < row {
		f.sought = row
		f.cursor.Seek(a.key(id, row))
	}
	if !f.cursor.Valid() || rowOfKey(f.cursor.Key()) != row {
		return nil, f.cursor.Err()
	}
	return f.cursor.Value()
}

func (f *follower) close() {
	if f.cursor != nil {
		f.cursor.Close()
	}
	*f = follower{}
}
