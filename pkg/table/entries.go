package table

// Pebble takes keys several times faster in order, and so does the search for a
// duplicate. So a bulk write gathers many index entries before it stores them.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

const (
	maxKeyBytes = 32 << 10
	// The memory for entries that wait: of a load, and of a new index.
	loadRunBytes, buildRunBytes = 8 << 20, 24 << 20
	entryBytes                  = 56
)

// entries are index entries that are yet to be stored.
type entries struct {
	list []entry
	keys []byte
	err  error // of the first formula that failed
}

type entry struct {
	key    index.Key
	id     heap.RowID
	index  int
	lead   uint64 // the key's first bytes that not all in its index share
	unique bool   // and without a NULL
}

func (es *entries) add(w *Writer, x int, rows *vector.Batch, row int, id heap.RowID) {
	values, at, err := w.indexes[x].values(rows, row)
	if values == nil {
		es.err = cmp.Or(es.err, err)
		return
	}
	start := len(es.keys)
	es.keys = w.indexes[x].AppendKey(es.keys, values, at)
	unique := w.d.Indexes[x].isChecked() && !w.indexes[x].HasNull(values, at)
	es.list = append(es.list, entry{slices.Clip(es.keys[start:]), id, x, 0, unique})
}

// takeEntries returns the entries in the order of their keys. They are good until the next add.
func (w *Writer) takeEntries() ([]entry, error) {
	list, err := w.entries.list, w.entries.err
	if w.entries = (entries{list: list[:0], keys: w.entries.keys[:0]}); err != nil {
		return nil, err
	}
	for _, e := range list {
		if len(e.key) > maxKeyBytes {
			return nil, pgerror.New(pgerror.ProgramLimitExceeded,
				`index row size %d exceeds maximum %d for index "%s"`, len(e.key), maxKeyBytes, w.d.Indexes[e.index].Name)
		}
	}
	sortEntries(list, len(w.indexes))
	return list, nil
}

func (es *entries) size() int { return len(es.keys) + entryBytes*len(es.list) }

func sortEntries(list []entry, indexes int) {
	if len(list) < 2 {
		return
	}
	shared := make([]index.Key, indexes)
	for _, e := range list {
		if prefix := shared[e.index]; prefix == nil {
			shared[e.index] = e.key
		} else if !bytes.HasPrefix(e.key, prefix) {
			n := 0
			for n < len(e.key) && e.key[n] == prefix[n] {
				n++
			}
			shared[e.index] = prefix[:n]
		}
	}
	for i := range list {
		var lead [8]byte
		copy(lead[:], list[i].key[len(shared[list[i].index]):])
		list[i].lead = binary.BigEndian.Uint64(lead[:])
	}
	slices.SortFunc(list, func(a, b entry) int {
		if a.index == b.index && a.lead != b.lead {
			return cmp.Compare(a.lead, b.lead)
		}
		return cmp.Or(bytes.Compare(a.key, b.key), cmp.Compare(a.id, b.id))
	})
}

func (w *Writer) addEntries(b store.Batch, list []entry) {
	for _, e := range list {
		w.oldKey = index.AppendEntry(w.oldKey[:0], e.key, e.id)
		b.Set(w.oldKey, nil)
	}
}
