package table

// A global index enforces a unique key whose equal values could be on different
// segments. Its entries, each a key and the segment that has its row, are the rows of
// a table that no catalog lists, hashed by the key, with an ordinary unique index. So
// they are versioned, awaited, committed and vacuumed as any rows are. A key with a
// NULL has no entry. Each segment also indexes its own rows, without a check.

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/lists"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Global says where the entries of a global index are. Nobody changes one.
type Global struct {
	Rows, Keys heap.StorageID
	// BuiltBy made entries for rows that were there before. A snapshot that does not
	// show it as finished may see rows that have none. It is zero if nothing did.
	BuiltBy snapshot.Gxid
}

// Entries returns the table of the entries of the i-th index, which is global. Its
// columns are the key's, and then the segment. It shares the locks of d.
func (d *Descriptor) Entries(i int) *Descriptor {
	x := &d.Indexes[i]
	unique := Index{OID: x.OID, Name: x.Name, Storage: x.Global.Keys, Unique: true}
	e := &Descriptor{OID: d.OID, Name: x.Name, Storage: x.Global.Rows, Policy: Policy{Key: lists.UpTo(len(x.Key))}, Indexed: d.Name}
	for position, k := range x.Key {
		c := d.KeyColumn(k)
		e.Columns = append(e.Columns, Column{ID: heap.ColumnID(position + 1), Name: c.Name, Type: c.Type})
		unique.Key = append(unique.Key, IndexColumn{Column: position})
	}
	e.LastColumnID, e.Indexes = heap.ColumnID(len(x.Key)+1), []Index{unique}
	e.Columns = append(e.Columns, Column{ID: e.LastColumnID, Name: "segment", Type: types.Int4.Type()})
	return e
}

// storedIn returns the table itself, or the entries of one of its indexes.
func (d *Descriptor) storedIn(id heap.StorageID) *Descriptor {
	for i, x := range d.Indexes {
		if x.Global != nil && x.Global.Rows == id {
			return d.Entries(i)
		}
	}
	return d
}

// isChecked reports whether each segment enforces the index by itself.
func (x *Index) isChecked() bool { return x.Unique && x.Global == nil }

// Withdraw deletes the entries of a global index that have the keys of some others,
// whatever the snapshot. The caller has changed their rows, and so nobody else will.
func (w *Writer) Withdraw(entries *vector.Batch) error {
	ids, err := w.settledHolders(entries)
	if err != nil {
		return err
	}
	for row, id := range ids {
		if id != 0 {
			continue
		}
		r, err := w.holder(entries, row, 0)
		if err != nil {
			return err
		}
		if r == nil {
			return fmt.Errorf(`global index "%s" lacks key %s`, w.d.Name, w.describeKey(0, entries, row))
		}
		ids[row] = int64(r.id)
	}
	slices.Sort(ids) // by page
	_, err = w.Delete(ids, false, Locked)
	return err
}

// settledHolders is holder for many keys of the first index, in one pass over it and one
// over the pages. It gives zero for a key that nobody has, or that is in doubt.
func (w *Writer) settledHolders(rows *vector.Batch) ([]int64, error) {
	for row := range rows.Rows {
		w.entries.add(w, 0, rows, row, heap.RowID(row))
	}
	list, err := w.takeEntries()
	if err != nil {
		return nil, err
	}
	cursor, err := index.NewCursor[heap.RowID](w.Store, lists.Map(list, func(e entry) store.Range { return e.key.Range() }), false)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	var candidates []rival
	for key, id, ok := cursor.Next(); ok; key, id, ok = cursor.Next() {
		for !bytes.Equal(list[0].key, key) {
			list = list[1:]
		}
		candidates = append(candidates, rival{of: list[0], id: id})
	}
	slices.SortFunc(candidates, func(a, b rival) int { return cmp.Compare(a.id, b.id) })
	defer w.Release()
	ids := make([]int64, rows.Rows)
	for _, c := range candidates {
		r, err := w.judge(c.of, c.id)
		if err != nil {
			return nil, err
		}
		if r != nil && r.running == 0 {
			ids[c.of.id] = int64(r.id)
		}
	}
	return ids, cursor.Err()
}

// holder returns the row, if any, that has a key of the x-th index once all who
// could change that have ended.
func (w *Writer) holder(rows *vector.Batch, row, x int) (*rival, error) {
	w.entries.add(w, x, rows, row, 0)
	list, err := w.takeEntries()
	if err != nil {
		return nil, err
	}
	return w.awaitHolder(list)
}

func (w *Writer) awaitHolder(list []entry) (r *rival, err error) {
	for err == nil {
		if r, err = w.findRival(list); r == nil || r.running == 0 || err != nil {
			return r, err
		}
		err = w.a.Tx.WaitFor(w.a.Ctx, r.running)
	}
	return nil, err
}

// Probe returns the entry of a global index, if any, that has the key of one of some others.
func (w *Writer) Probe(entries *vector.Batch, row int) (*Conflict, error) {
	r, err := w.holder(entries, row, 0)
	if r == nil || err != nil {
		return nil, err
	}
	return &Conflict{Row: r.id, Values: w.one}, w.checkSeen(r.version)
}

// Seize locks the row, if this node has it, that one of rows conflicts with in one of
// some global indexes. A row that only a running transaction has given the key does not
// count: that one has yet to ask for the entry, or to be refused it.
func (w *Writer) Seize(rows *vector.Batch, row int, arbiters []int) (*Conflict, error) {
	for _, x := range arbiters {
		w.entries.add(w, x, rows, row, 0)
	}
	list, err := w.takeEntries()
	for _, e := range list {
		if c, err := w.seize(e); c != nil || err != nil {
			return c, err
		}
	}
	return nil, err
}

func (w *Writer) seize(e entry) (*Conflict, error) {
	cursor, err := index.NewCursor[heap.RowID](w.Store, []store.Range{e.key.Range()}, false)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	defer w.Release()
	for _, id, ok := cursor.Next(); ok; _, id, ok = cursor.Next() {
		v, found, err := w.Newest(id)
		for found && w.Xacts.Status(v.Stamp.Xid) != clog.Committed && !w.a.Tx.Owns(v.Stamp.Xid) {
			v, found, err = w.Older(id, v)
		}
		if found {
			found, err = w.hasKey(e, id, v)
		}
		if err != nil {
			return nil, err
		}
		if found {
			return w.lockRival(&rival{of: e, id: id})
		}
	}
	return nil, cursor.Err()
}
