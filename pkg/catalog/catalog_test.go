package catalog

import (
	"cmp"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/heap"
	"drupe/pkg/sequence"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// node is a segment with one transaction at a time.
type node struct {
	*Catalog
	t       *testing.T
	store   *store.Store
	tx      *xact.Tx
	command snapshot.CommandID
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newNode(t *testing.T) *node {
	config := store.Config{FS: vfs.NewMem(), Dir: "/", Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }}
	n := &node{t: t, store: must(store.Create(config, store.Identity{}))}
	t.Cleanup(func() { n.store.Close() })
	n.restart()
	return n
}

// restart forgets all that is in memory.
func (n *node) restart() {
	n.Catalog = must(Open(n.store, must(heap.Open(n.store)), must(xact.Open(n.store))))
	if n.tx = n.xacts.Begin(1); len(n.xacts.Recovered()) > 0 {
		n.tx = n.xacts.Recovered()[0]
	}
}

func (n *node) end(commit bool) {
	if commit {
		n.tx.ForceCommit(n.store.NewBatch())
		n.tx.Commit()
	} else {
		n.tx.Abort()
	}
	n.xacts.Sync()
	n.tx = n.xacts.Begin(1)
}

// put replaces relation 1 with one of that name, and writes to its storage.
func (n *node) put(isSequence bool, name string, storage heap.StorageID) {
	n.command++
	a := &table.Access{
		Tables: &table.Tables{Store: n.store, Heap: n.heap, Xacts: n.xacts}, Ctx: n.t.Context(), Tx: n.tx,
		View: n.xacts.View(n.tx, n.command, n.xacts.Snapshot(), snapshot.Latest),
	}
	r := &Object{Kind: Table, OID: 1, Parent: publicSchema, Name: name}
	if isSequence {
		r.Kind = Sequence
		r.Sequence = &sequence.Descriptor{OID: 1, Name: name, Storage: storage, Increment: 1, Max: 99}
		must(n.Counters.Of(r.Sequence).Next(r.Sequence))
	} else {
		r.Table = &table.Descriptor{OID: 1, Name: name, Storage: storage}
		a.Writer(r.Table).InsertOne(&vector.Batch{Rows: 1})
	}
	if err := n.Apply(n.t.Context(), a, Change{Remove: []types.OID{1}, Add: []*Object{r}}); err != nil {
		n.t.Fatal(err)
	}
}

func (n *node) expect(name string, storage heap.StorageID) {
	n.t.Helper()
	for _, other := range []string{"old", "renamed", "emptied", "undone"} {
		if found := n.named(nil, key{Relations, publicSchema, other}) != nil; found != (other == name) {
			n.t.Errorf("%s exists: %t", other, found)
		}
	}
	stored := append(must(n.heap.Storages()), n.Counters.Storages()...)
	if want := []heap.StorageID{ownTable.Storage, storage}; !slices.Equal(stored, want) {
		n.t.Errorf("storages %v, want %v", stored, want)
	}
}

func TestOnlyTheCommittedStorageIsKept(t *testing.T) {
	for bits := range 8 {
		isSequence, crashes, commits := bits&1 != 0, bits&2 != 0, bits&4 != 0
		n := newNode(t)
		n.put(isSequence, "old", 10)
		n.end(true)
		n.put(isSequence, "renamed", 10)
		n.put(isSequence, "emptied", 11)
		n.tx.Savepoint()
		n.put(isSequence, "undone", 12)
		n.tx.RollbackTo(0)
		if crashes {
			n.tx.Gxid = 1
			n.tx.Prepare()
			n.restart()
		}
		n.end(commits)
		for range 2 {
			if commits {
				n.expect("emptied", 11)
			} else {
				n.expect("old", 10)
			}
			n.restart()
		}
	}
}

// COMMIT_PREPARED frees the locks before it is durable, so the next change can prepare ahead of the sync.
func TestCrashAfterAChangeOnTopOfAnUnsyncedCommit(t *testing.T) {
	n := newNode(t)
	n.put(false, "old", 10)
	n.end(true)
	n.put(false, "renamed", 11)
	n.tx.Gxid = 2
	n.tx.Prepare()
	n.tx.Commit()
	n.tx = n.xacts.Begin(1)
	n.put(false, "emptied", 12)
	n.tx.Gxid = 1
	n.tx.Prepare()
	n.restart()
	// Verdicts come in the order of the gxids.
	for _, tx := range slices.SortedFunc(slices.Values(n.xacts.Recovered()), func(a, b *xact.Tx) int { return cmp.Compare(a.Gxid, b.Gxid) }) {
		tx.Commit()
	}
	n.xacts.Sync()
	n.expect("emptied", 12)
}
