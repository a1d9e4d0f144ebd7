package heap

import (
	"bytes"
	"cmp"
	"context"
	"math"

	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Scanner reads the rows that a view sees, in the order of their ids, a chunk
// at a time. It takes no latch: its cursors all read the store as of one moment.
type Scanner struct {
	ctx                   context.Context
	view                  *snapshot.View
	bounds                []Bound
	pages, loose, history *store.Cursor
	patches               follower

	chunk  chunk
	onPage bool // the chunk holds what pages is on
	// partial is set if the chunk ended before its page number did.
	partial bool
	last    PageNumber // after which the scan ends
}

// NewScanner starts a scan, which stops with an error if ctx ends.
func (h *Heap) NewScanner(ctx context.Context, t Table, bounds []Bound, view *snapshot.View) (*Scanner, error) {
	s := &Scanner{ctx: ctx, view: view, bounds: bounds, last: math.MaxUint64}
	s.chunk.page.table = t
	pages, loose := pageArea.all(t.Storage), looseArea.all(t.Storage)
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

// Visit makes the scan start again, and read only one page number.
func (s *Scanner) Visit(number PageNumber) {
	id := s.chunk.page.table.Storage
	s.pages.Seek(pageArea.key(id, number.row(0)))
	s.loose.Seek(looseArea.key(id, number.row(0)))
	s.chunk.page.number, s.last, s.onPage, s.partial = 0, number, false, false
}

// Next moves to the next chunk and returns its rows, or zero at the end.
func (s *Scanner) Next() (int, error) {
	for {
		if s.ctx.Err() != nil {
			return 0, context.Cause(s.ctx)
		}
		if err := s.chunk.page.damage; err != nil {
			return 0, err
		}
		if !s.partial {
			if more, err := s.nextPage(); !more || err != nil {
				return 0, err
			}
		}
		if err := s.overlayLoose(); err != nil {
			return 0, err
		}
		if n := s.chunk.rows(); n > 0 {
			return n, nil
		}
	}
}

// nextPage moves to the next page number that has a page or a loose row.
func (s *Scanner) nextPage() (more bool, err error) {
	if s.chunk.page.number >= s.last {
		return false, nil
	}
	if s.onPage {
		s.pages.Next()
	}
	p := &s.chunk.page
	s.chunk.skipPage()
	s.onPage = s.pages.Valid() && (!s.loose.Valid() || rowOfKey(s.pages.Key()) <= rowOfKey(s.loose.Key()))
	if !s.onPage {
		if s.loose.Valid() {
			p.number = rowOfKey(s.loose.Key()).Page()
		}
		return s.loose.Valid() && p.number <= s.last, cmp.Or(s.pages.Err(), s.loose.Err())
	}
	p.number = rowOfKey(s.pages.Key()).Page()
	return p.number <= s.last, s.readPage()
}

func (s *Scanner) readPage() error {
	c, p := &s.chunk, &s.chunk.page
	value, err := s.pages.Value()
	if err != nil {
		return err
	}
	if s.patches.cursor == nil {
		cursor, err := s.pages.Fork(patchArea.all(p.table.Storage))
		if err != nil {
			return err
		}
		s.patches.cursor = cursor
	}
	patches, err := s.patches.find(patchArea, p.table.Storage, p.number.row(0))
	if err = cmp.Or(err, p.decode(value), p.decodePatches(patches)); err != nil {
		return err
	}
	if c.applyPatches(s.view.Sees); !s.view.Sees(p.stamp) || c.outside(s.bounds) {
		c.skipPage()
	}
	return nil
}

func (s *Scanner) overlayLoose() error {
	c := &s.chunk
	c.start()
	for ; s.loose.Valid() && rowOfKey(s.loose.Key()).Page() == c.page.number; s.loose.Next() {
		if s.partial = c.bytes >= vector.BatchBytes; s.partial {
			return nil
		}
		row := rowOfKey(s.loose.Key())
		v, visible, err := s.visibleVersion(row)
		if visible {
			err = c.overlay(row, v)
		}
		if err != nil {
			return err
		}
	}
	s.partial = false
	c.finish()
	return s.loose.Err()
}

// visibleVersion steps back from a loose row to a version that the view sees.
func (s *Scanner) visibleVersion(row RowID) (v Version, visible bool, err error) {
	value, err := s.loose.Value()
	if err == nil {
		v, err = decodeVersion(value)
	}
	for err == nil {
		if visible = s.view.Sees(v.Stamp); visible || !v.Has(replaces) {
			return v, visible, nil
		}
		if value, err = s.entry(historyKey(v.Stamp, row)); err == nil {
			v, err = replacedVersion(value)
		}
	}
	return v, false, err
}

// entry returns nil if the history has none.
func (s *Scanner) entry(key []byte) ([]byte, error) {
	if s.history == nil {
		history, err := s.pages.Fork(store.History.All())
		if err != nil {
			return nil, err
		}
		s.history = history
	}
	if !s.history.Seek(key) || !bytes.Equal(s.history.Key(), key) {
		return nil, s.history.Err()
	}
	return s.history.Value()
}

// Read sets into to the selected rows of the chunk's i-th column. Their bytes
// are good until the next call of Next, which reports any damage that this found.
func (s *Scanner) Read(i int, sel vector.Selection, into *vector.Vector) { s.chunk.read(i, sel, into) }

// Close ends the scan.
func (s *Scanner) Close() {
	s.pages.Close()
	s.loose.Close()
	s.patches.close()
	if s.history != nil {
		s.history.Close()
	}
}
