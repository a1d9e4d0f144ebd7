package heap

import (
	"bytes"

	"drupe/pkg/store"
)

// After this many rows of one page, a cursor finds the next ones faster than Get.
const getsPerPage = 8

// looseFinder looks up the loose rows of one page number, while it is latched.
type looseFinder struct {
	gets   int
	cursor *store.Cursor
	sought RowID // the cursor is on the first row from this one on
}

// find returns a copy of a row's loose version, or nil.
func (f *looseFinder) find(s *store.Store, id StorageID, row RowID) (_ []byte, err error) {
	if f.gets++; f.gets <= getsPerPage {
		return s.Get(looseArea.key(id, row))
	}
	isNew := f.cursor == nil
	if isNew {
		if f.cursor, err = s.NewCursor(looseArea.ofPage(id, row.Page())); err != nil {
			f.cursor = nil
			return nil, err
		}
	}
	if isNew || row < f.sought || f.cursor.Valid() && rowOfKey(f.cursor.Key()) < row {
		f.sought = row
		f.cursor.Seek(looseArea.key(id, row))
	}
	if !f.cursor.Valid() || rowOfKey(f.cursor.Key()) != row {
		return nil, f.cursor.Err()
	}
	value, err := f.cursor.Value()
	return bytes.Clone(value), err
}

func (f *looseFinder) close() {
	if f.cursor != nil {
		f.cursor.Close()
	}
	*f = looseFinder{}
}
