package heap

// A statement that changes many rows of a page writes one patch, in place of a loose
// row and a history entry for each. A patch is itself a page, of the new versions in
// their slots, and has no columns if they are deletions. A page's patches are one
// value, oldest first, and lie between the page and its loose rows.
//
// An aborted patch stays until the page is repacked. So unlike a loose version that is
// aborted, one of its versions may be found under a live one.

import (
	"cmp"
	"slices"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// maxPatches bounds what a reader of a page has to look through.
const maxPatches = 4

type patch struct {
	page
	flags Flags
}

// decodePatches reads the page's, which may be none.
func (p *page) decodePatches(b []byte) error {
	p.patches = p.patches[:0]
	for d := vector.NewDecoder(b); d.Len() > 0; {
		next := patch{page{table: p.table, number: p.number}, Flags(d.Byte())}
		if err := next.decode(d.Bytes()); err != nil {
			return err
		}
		p.patches = append(p.patches, next)
	}
	return nil
}

// layer returns the page for zero, and otherwise that patch, counted from one.
func (p *page) layer(n int) (*page, Flags) {
	if n == 0 {
		return p, 0
	}
	return &p.patches[n-1].page, p.patches[n-1].flags
}

// newestUpTo returns a row's version in the highest layer, up to one, that has it.
func (p *page) newestUpTo(top int, row RowID) (v Version, found bool) {
	for n := top; n >= 0; n-- {
		layer, flags := p.layer(n)
		if i := layer.find(row.slot()); i < layer.rows && layer.slot(i) == row.slot() {
			return Version{Stamp: layer.stamp, Flags: flags | inPage, position: int32(i), layer: int8(n)}, true
		}
	}
	return Version{}, false
}

// eachPatched visits the rows of those patches whose xids match.
func (p *page) eachPatched(match func(snapshot.Xid) bool, visit func(RowID) error) error {
	for _, patch := range p.patches {
		for i := 0; match(patch.stamp.Xid) && i < patch.rows; i++ {
			if err := visit(p.number.row(patch.slot(i))); err != nil {
				return err
			}
		}
	}
	return nil
}

// EachPatched latches a page, and visits the rows of those patches whose xids match.
// visit must keep to that page.
func (e *Editor) EachPatched(number PageNumber, match func(snapshot.Xid) bool, visit func(RowID) error) error {
	e.Latch(number)
	if err := e.load(); err != nil {
		return err
	}
	return e.page.eachPatched(match, visit)
}

// EachChanged visits each row of a storage that is loose or patched, at least once.
func (h *Heap) EachChanged(id StorageID, visit func(RowID) error) error {
	err := h.store.Each(patchArea.all(id), func(key, value []byte) error {
		p := page{number: rowOfKey(key).Page()}
		if err := p.decodePatches(value); err != nil {
			return err
		}
		return p.eachPatched(func(snapshot.Xid) bool { return true }, visit)
	})
	if err != nil {
		return err
	}
	return h.store.Each(looseArea.all(id), func(key, _ []byte) error { return visit(rowOfKey(key)) })
}

// replacement is a change of a row whose newest version is in a page or a patch.
type replacement struct {
	row RowID
	old Version
	Change
}

// settle writes the replacements that were made under the latch.
func (e *Editor) settle() {
	if !e.patch() {
		for _, r := range e.pending {
			e.loosen(r.row, r.old, r.Change)
		}
	}
	clear(e.pending)
	e.pending = e.pending[:0]
}

// patch writes them as a patch, if they make a good one.
func (e *Editor) patch() bool {
	if len(e.pending) < minPageRows || len(e.page.patches) == maxPatches {
		return false
	}
	slices.SortFunc(e.pending, func(a, b replacement) int { return cmp.Compare(a.row, b.row) })
	first, kind, bytes := e.pending[0], Patch, 0
	gaps, sel := vector.New(types.Int8), make(vector.Selection, 0, len(e.pending))
	for i, r := range e.pending {
		if r.Flags != first.Flags || r.Stamp != first.Stamp || r.Rows != first.Rows {
			return false
		}
		if r.Rekeys {
			kind = RekeyingPatch
		}
		if r.Flags&Deleted == 0 {
			sel, bytes = append(sel, int32(r.Row)), bytes+rowBytes(r.Rows, r.Row)
		}
		gaps.AppendInt(r.row.slot() - int64(i))
	}
	// A patch is always folded into its page, so a page of such rows must not be too large.
	if bytes/len(e.pending)*e.page.rows > maxRepackedBytes/2 {
		return false
	}
	t, rows := Table{Storage: e.page.table.Storage}, &vector.Batch{Rows: len(e.pending)}
	if len(sel) > 0 {
		t, rows = e.page.table, e.page.table.NewBatch()
		rows.Select(first.Rows, sel)
	}
	e.value = t.appendPage(e.value[:0], &vector.Encoder{Dictionaries: true}, first.Stamp, gaps, rows)
	e.heap.patched.Store(t.Storage, true)
	e.batch.Set(patchKey(t.Storage, e.page.number), vector.AppendBytes(append(e.patches, byte(first.Flags)), e.value))
	e.batch.Set(historyKey(first.Stamp, first.row), appendEntry(e.value[:0], t.Storage, kind))
	return true
}

func patchKey(id StorageID, number PageNumber) []byte { return patchArea.key(id, number.row(0)) }

// patchesOf returns those of a page, whose latch is held.
func (h *Heap) patchesOf(id StorageID, number PageNumber) ([]byte, error) {
	may, known := h.patched.Load(id)
	if !known {
		c, err := h.store.NewCursor(patchArea.all(id))
		if err != nil {
			return nil, err
		}
		defer c.Close()
		may, _ = h.patched.LoadOrStore(id, c.Seek(patchArea.prefix(id)) || c.Err() != nil)
	}
	if may == false {
		return nil, nil
	}
	return h.store.Get(patchKey(id, number))
}

func (e *Editor) dropPatches() {
	if len(e.page.patches) > 0 {
		e.batch.Delete(patchKey(e.page.table.Storage, e.page.number))
	}
}
