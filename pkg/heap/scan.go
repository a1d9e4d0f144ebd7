package heap

import (
	"bytes"
	"cmp"
	"context"

	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Scan says what to read.
type Scan struct {
	Storage StorageID
	Columns []Column // no two alike
	Bounds  []Bound
	View    *snapshot.View
}

// Scanner reads the rows that a view sees, in the order of their ids, a chunk
// at a time: a page, or a run of loose rows. Its cursors all read the store as
// of one moment.
type Scanner struct {
	Scan
	ctx                   context.Context
	pages, loose, history *store.Cursor

	// The chunk is page if onPage, and otherwise rows.
	onPage bool
	page   page
	rows   *vector.Batch
	rowIDs []RowID
}

// NewScanner starts a scan, which stops with an error if ctx ends.
func (h *Heap) NewScanner(ctx context.Context, scan Scan) (*Scanner, error) {
	s := &Scanner{Scan: scan, ctx: ctx, rows: newBatch(scan.Columns)}
	pages, loose := pageArea.all(s.Storage), looseArea.all(s.Storage)
	var err error
	if s.pages, err = h.store.NewCursor(pages); err != nil {
		return nil, err
	}
	if s.loose, err = s.pages.Fork(loose); err != nil {
		s.pages.Close()
		return nil, err
	}
	s.pages.Seek(pages.Start)
	s.loose.Seek(loose.Start)
	return s, nil
}

// Next moves to the next chunk and returns its rows, or zero at the end.
func (s *Scanner) Next() (int, error) {
	for {
		if s.ctx.Err() != nil {
			return 0, context.Cause(s.ctx)
		}
		if s.onPage {
			s.pages.Next()
		}
		if err := cmp.Or(s.pages.Err(), s.loose.Err()); err != nil {
			return 0, err
		}
		s.onPage = !s.looseIsNext()
		if s.onPage && !s.pages.Valid() {
			s.onPage = false
			return 0, nil
		}
		read := s.readLoose
		if s.onPage {
			read = s.readPage
		}
		if n, err := read(); n > 0 || err != nil {
			return n, err
		}
	}
}

func (s *Scanner) looseIsNext() bool {
	return s.loose.Valid() && (!s.pages.Valid() || rowOfKey(s.loose.Key()) < rowOfKey(s.pages.Key()))
}

func (s *Scanner) readPage() (int, error) {
	value, err := s.pages.Value()
	if err == nil {
		err = s.page.decode(value, s.Columns)
	}
	if err != nil || !s.View.Sees(s.page.stamp) || s.page.outside(s.Bounds, s.Columns) {
		return 0, err
	}
	return s.page.rows, nil
}

func (s *Scanner) readLoose() (int, error) {
	s.rows.Reset()
	s.rowIDs = s.rowIDs[:0]
	for n, size := 0, 0; n < vector.BatchRows && size < vector.BatchBytes && s.looseIsNext(); n++ {
		row := rowOfKey(s.loose.Key())
		v, visible, err := s.visibleVersion(row)
		if visible {
			err = v.appendTo(s.rows, s.Columns)
			s.rowIDs = append(s.rowIDs, row)
			size += len(v.values)
		}
		if err != nil {
			return 0, err
		}
		s.loose.Next()
	}
	return s.rows.Rows, nil
}

// visibleVersion steps back from a row's newest version to one that the view sees.
func (s *Scanner) visibleVersion(row RowID) (v version, visible bool, err error) {
	value, err := s.loose.Value()
	for err == nil {
		if v, err = decodeVersion(value); err != nil {
			break
		}
		if s.View.Sees(v.stamp) {
			return v, v.flags&deleted == 0, nil
		}
		if v.flags&replaces == 0 {
			break
		}
		value, err = s.replacedBy(v.stamp, row)
	}
	return version{}, false, err
}

func (s *Scanner) replacedBy(stamp snapshot.Stamp, row RowID) ([]byte, error) {
	if s.history == nil {
		history, err := s.pages.Fork(historyArea.all(s.Storage))
		if err != nil {
			return nil, err
		}
		s.history = history
	}
	key := historyKey(s.Storage, stamp, row)
	if !s.history.Seek(key) || !bytes.Equal(s.history.Key(), key) {
		return nil, cmp.Or[error](s.history.Err(),
			pgerror.New(pgerror.DataCorrupted, "an old version of row %d is missing", row))
	}
	return s.history.Value()
}

// Read sets into to the selected rows of the chunk's i-th column. Their bytes
// are good until the next call of Next.
func (s *Scanner) Read(i int, sel vector.Selection, into *vector.Vector) {
	if s.onPage {
		s.page.columns[i].Read(s.Columns[i].Kind, sel, into)
	} else {
		into.Select(s.rows.Columns[i], sel)
	}
}

// RowID returns the id of the chunk's i-th row.
func (s *Scanner) RowID(i int) RowID {
	if s.onPage {
		return rowOfKey(s.pages.Key()) + RowID(i)
	}
	return s.rowIDs[i]
}

// Close ends the scan.
func (s *Scanner) Close() {
	s.pages.Close()
	s.loose.Close()
	if s.history != nil {
		s.history.Close()
	}
}
