package table_test

import (
	"cmp"
	"maps"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// read returns the rows of a scan, and their ids. It reads the notes of every
// other row on their own, as a filter would.
func (w *world) read(a *table.Access, bounds []heap.Bound, lookup *table.Lookup) (list []row, ids []int64) {
	s := must(a.Scan(fruit, []int{2, table.RowIDColumn, 0, 1}, bounds, lookup))
	defer s.Close()
	var columns [4]vector.Vector
	var some vector.Vector
	for n := must(s.Next()); n > 0; n = must(s.Next()) {
		for i := range columns {
			s.Read(i, nil, &columns[i])
		}
		sel := vector.Selection{}
		for i := range n {
			list = append(list, row{columns[2].Ints[i], columns[3].Ints[i], string(columns[0].Bytes(i))})
			if i%2 == 1 {
				sel = append(sel, int32(i))
			}
		}
		ids = append(ids, columns[1].Ints...)
		if s.Read(0, sel, &some); some.Len() != len(sel) {
			w.t.Fatalf("selected %d notes and got %d", len(sel), some.Len())
		}
		for i, at := range sel {
			if string(some.Bytes(i)) != string(columns[0].Bytes(int(at))) {
				w.t.Fatalf("row %d has another note when it is selected", at)
			}
		}
	}
	return list, ids
}

func (w *world) ids(a *table.Access) map[int64]int64 {
	list, ids := w.read(a, nil, nil)
	if !slices.IsSorted(ids) {
		w.t.Fatalf("a scan is not in the order of row ids: %v", ids)
	}
	byKey := map[int64]int64{}
	for i, r := range list {
		byKey[r.key] = ids[i]
	}
	return byKey
}

// check reads in every way, and compares with what the statement should see.
func (w *world) check(a *table.Access, sees rows) {
	low := w.rand.Int64N(keys)
	high, tag := low+w.rand.Int64N(100), w.rand.Int64N(8)
	between := func(r row) bool { return low <= r.key && r.key <= high }
	keyRange := table.Range{Min: types.IntValue(low), Max: types.IntValue(high)}
	tags := []table.Range{{Equal: []types.Value{types.IntValue(tag)}, Min: types.Null, Max: types.Null}, {Min: types.IntValue(tag), Max: types.Null}}
	keyOrder := func(a, b row) int { return cmp.Compare(a.key, b.key) }
	for _, c := range []struct {
		name   string
		bounds []heap.Bound
		lookup *table.Lookup
		filter func(row) bool
		order  func(a, b row) int
	}{
		{name: "scan", filter: func(row) bool { return true }},
		{name: "bounds", bounds: []heap.Bound{{Column: 2, Min: keyRange.Min, Max: keyRange.Max}}, filter: between},
		{name: "keys", lookup: &table.Lookup{Index: byKey, Ranges: []table.Range{keyRange}}, filter: between},
		{name: "keys in order", lookup: &table.Lookup{Index: byKey, Ranges: []table.Range{keyRange}, Order: table.Forward}, filter: between, order: keyOrder},
		{name: "tags", lookup: &table.Lookup{Index: byTag, Ranges: tags}, filter: func(r row) bool { return r.tag >= tag }},
		{
			name: "tags backward", lookup: &table.Lookup{Index: byTag, Ranges: tags, Order: table.Backward},
			filter: func(r row) bool { return r.tag >= tag }, order: func(a, b row) int { return cmp.Compare(a.tag, b.tag) },
		},
	} {
		unwanted := func(r row) bool { return !c.filter(r) }
		got, _ := w.read(a, c.bounds, c.lookup)
		got = slices.DeleteFunc(got, unwanted)
		if c.order != nil && !slices.IsSortedFunc(got, c.order) {
			w.t.Fatalf("%s: out of order", c.name)
		}
		slices.SortFunc(got, keyOrder)
		if want := slices.DeleteFunc(slices.SortedFunc(maps.Values(sees), keyOrder), unwanted); !slices.Equal(got, want) {
			w.t.Fatalf("%s: got %d rows, want %d, or their values differ", c.name, len(got), len(want))
		}
	}
}

// checkNothingLeft ends everything, and expects vacuum to leave only what is live.
func (w *world) checkNothingLeft() {
	for len(w.running) > 0 {
		w.end(w.running[0], w.rand.IntN(2) == 0)
	}
	for _, r := range w.readers {
		w.tables.Xacts.Unpin(r.view.Local)
	}
	w.clean(true)
	s := w.tables.Store
	if n := storetest.Count(s, store.History); n != 0 {
		w.t.Errorf("%d entries of history are left", n)
	}
	for _, x := range fruit.Indexes {
		n := 0
		w.ok(s.Each(x.Storage.Keys(), func(_, _ []byte) error { n++; return nil }))
		if n != len(w.committed) {
			w.t.Errorf("index %s has %d entries for %d rows", x.Name, n, len(w.committed))
		}
	}
	tx := &transaction{Tx: w.tables.Xacts.Begin(1), writes: rows{}}
	a := w.statement(tx)
	w.check(a, w.committed)

	must(a.Writer(fruit).Delete(slices.Collect(maps.Values(w.ids(a))), false, table.Seen))
	w.end(tx, true)
	w.clean(true)
	if n := storetest.Count(s, store.Storage); n != 0 {
		w.t.Errorf("%d keys are left of a table whose rows are all deleted", n)
	}
}
