package twophase

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
)

var (
	first  = Record{Xid: 0x1A, Gxid: 7, Prepared: time.UnixMicro(1_700_000_000_000_001), Subxids: []clog.Xid{0x1C}, Locks: []Lock{{Table: 16384, Mode: 3}, {Kind: 2, ID: 1 << 40, Mode: 8}}}
	second = Record{Xid: 0x1B, Gxid: 6, Prepared: time.UnixMicro(1_700_000_000_000_002), External: &External{Gid: "order 17", Owner: 10, Database: 5, Writers: 0b101}}
)

const firstFile, secondFile = "000000000000001A", "000000000000001B"

func recoverTable(s *store.Store) (*Table, error) {
	commits, err := clog.Open(s)
	s.Must(err)
	return Open(s, commits)
}

func open(t *testing.T, s *store.Store) *Table {
	t.Helper()
	table, err := recoverTable(s)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func restart(t *testing.T, table *Table) *Table {
	t.Helper()
	return open(t, storetest.AfterPowerLoss(t, table.store))
}

func expect(t *testing.T, table *Table, records []Record, files ...string) {
	t.Helper()
	names, err := table.fs.List(table.dir)
	table.store.Must(err)
	if slices.Sort(names); !reflect.DeepEqual(table.List(), records) || !slices.Equal(names, files) {
		t.Fatalf("got %+v in files %v, want %+v in %v", table.List(), names, records, files)
	}
}

func finish(table *Table, r Record, commit bool) {
	table.Finish(r.Xid)
	b := table.store.NewBatch()
	if commit {
		new(clog.Log).Record(b, r.Xid)
	}
	table.Erase(b, []clog.Xid{r.Xid}, store.Forced)
}

func plant(table *Table, name string, data []byte) {
	table.store.Must(store.WriteFile(table.fs, table.fs.PathJoin(table.dir, name), slices.Clone(data))) // a write may scribble on it
	table.store.Must(store.SyncDir(table.fs, table.dir))
}

func TestRecordIsDurableAtEachStep(t *testing.T) {
	table, both := open(t, storetest.New(t)), []Record{first, second}
	table.Prepare(second)
	table.Prepare(first)
	expect(t, table, both)
	expect(t, restart(t, table), both, firstFile, secondFile)

	table.Checkpoint()
	expect(t, table, both, firstFile, secondFile)
	expect(t, restart(t, table), both, firstFile, secondFile)
	table.store.Commit(table.store.NewBatch(), store.Forced)
	if n := storetest.Count(table.store, store.Prepared); n != 0 {
		t.Errorf("a checkpoint leaves %d records in the store", n)
	}
	expect(t, restart(t, table), both, firstFile, secondFile)

	// An outcome that is only in memory leaves the promise standing.
	table.Finish(first.Xid)
	expect(t, restart(t, table), both, firstFile, secondFile)
	finish(table, first, true)
	finish(table, second, false)
	expect(t, table, nil)
}

func TestErasedRecordStaysGone(t *testing.T) {
	table := open(t, storetest.New(t))
	table.Prepare(first)
	finish(table, first, false)
	table.Checkpoint()
	expect(t, restart(t, table), nil)
}

func TestStaleFiles(t *testing.T) {
	table := open(t, storetest.New(t))
	for _, r := range []Record{first, second} {
		table.Prepare(r)
		finish(table, r, r.Xid == first.Xid)
	}
	plant(table, firstFile, first.encode())
	plant(table, secondFile, second.encode())
	plant(table, firstFile+tempSuffix, first.encode()[:5])
	// The aborted one comes back, for the QD to abort again.
	expect(t, restart(t, table), []Record{second}, secondFile)
}

func TestDamageIsReported(t *testing.T) {
	table, good := open(t, storetest.New(t)), first.encode()
	refused := func(want string) {
		t.Helper()
		if _, err := recoverTable(table.store); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want an error with %q", err, want)
		}
	}
	for i := range good {
		plant(table, firstFile, good[:i])
		refused(firstFile + " is corrupt")
		flipped := slices.Clone(good)
		flipped[i] ^= 0x10
		plant(table, firstFile, flipped)
		refused(firstFile + " is corrupt")
	}
	plant(table, firstFile, second.encode())
	refused(firstFile + " is misnamed")

	plant(table, firstFile, good)
	storetest.Write(table.store, store.Unforced, func(b store.Batch) { b.Set(store.Prepared.Key(5), good[1:]) })
	refused("xid 5 is corrupt")
}
