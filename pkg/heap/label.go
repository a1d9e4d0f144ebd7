package heap

// Reading a page's key loads the page. So each has a label, a few bytes under a key
// of their own, from which a table can be sized up without reading it.

import (
	"cmp"
	"encoding/binary"
	"slices"

	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Label says roughly what one page number holds. If it has a page, its loose
// rows are not counted.
type Label struct {
	Number      PageNumber
	Rows, Bytes int
}

// setPage stores a page, and as its label its stamp, its rows and its size.
func setPage(b store.Batch, id StorageID, number PageNumber, page []byte) {
	d := vector.NewDecoder(page)
	stamp, rows := readStamp(&d), d.Uint()
	b.Set(pageArea.key(id, number.row(0)), page)
	b.Set(labelArea.key(id, number.row(0)), binary.AppendUvarint(binary.AppendUvarint(appendStamp(nil, stamp), rows), uint64(len(page))))
}

func deletePage(b store.Batch, id StorageID, number PageNumber) {
	b.Delete(pageArea.key(id, number.row(0)))
	b.Delete(labelArea.key(id, number.row(0)))
}

// Labels lists, in order, the page numbers in which a view may see rows.
func (h *Heap) Labels(id StorageID, view *snapshot.View) ([]Label, error) {
	var labels []Label
	err := h.store.Each(labelArea.all(id), func(key, value []byte) error {
		if d := vector.NewDecoder(value); view.Sees(readStamp(&d)) {
			labels = append(labels, Label{rowOfKey(key).Page(), int(d.Uint()), int(d.Uint())})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	loose, err := h.looseLabels(id, labels)
	labels = append(labels, loose...)
	slices.SortFunc(labels, func(a, b Label) int { return cmp.Compare(a.Number, b.Number) })
	return labels, err
}

// looseLabels describes the page numbers that have only loose rows, by the last of those.
func (h *Heap) looseLabels(id StorageID, pages []Label) (labels []Label, _ error) {
	c, err := h.store.NewCursor(looseArea.all(id))
	if err != nil {
		return nil, err
	}
	defer c.Close()
	for next := PageNumber(0); c.Seek(looseArea.key(id, next.row(0))); {
		number := rowOfKey(c.Key()).Page()
		for next = number; len(pages) > 0 && pages[0].Number <= next; pages = pages[1:] {
			next = max(next, pages[0].Number+1)
		}
		if next > number {
			continue
		}
		if next++; c.SeekBelow(looseArea.key(id, next.row(0))) {
			value, err := c.Value()
			if err != nil {
				return nil, err
			}
			rows := int(rowOfKey(c.Key()).slot()) + 1
			labels = append(labels, Label{number, rows, rows * len(value)})
		}
	}
	return labels, c.Err()
}
