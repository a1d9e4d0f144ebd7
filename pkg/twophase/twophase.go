// Package twophase keeps a node's prepared transactions.
//
// A record is forced to the store, where it shares an fsync with its
// neighbours. One that is still there at a checkpoint moves to a file in
// pg_twophase. At every moment it is durable in at least one of the two places.
//
// A file can outlive its transaction, because no write covers both it and the
// store. If the transaction committed, CLOG says so and recovery removes the
// file. If it aborted, it comes back prepared and is aborted again.
package twophase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"drupe/pkg/clog"
	"drupe/pkg/store"
)

// DirName names the directory of the files, in a node's.
const DirName = "pg_twophase"

const tempSuffix = ".tmp"

// Table lists the prepared transactions.
type Table struct {
	store *store.Store
	fs    vfs.FS
	dir   string

	mu      sync.Mutex // never held across I/O
	records map[clog.Xid]Record

	// filesMu keeps a checkpoint from writing the file of a transaction after
	// Erase has looked for it.
	filesMu sync.Mutex
	files   map[clog.Xid]bool
}

// Open recovers the transactions that are prepared and that commits does not
// show committed, and gives each its file.
func Open(s *store.Store, commits *clog.Log) (*Table, error) {
	t, err := Load(s, commits)
	if err == nil {
		t.Checkpoint()
	}
	return t, err
}

// Load is Open without a write to the store.
func Load(s *store.Store, commits *clog.Log) (*Table, error) {
	fs, nodeDir := s.Dir()
	t := &Table{
		store: s, fs: fs, dir: fs.PathJoin(nodeDir, DirName),
		records: map[clog.Xid]Record{}, files: map[clog.Xid]bool{},
	}
	if err := store.MakeDir(fs, nodeDir, DirName); err != nil {
		return nil, err
	}
	if err := t.readFiles(commits); err != nil {
		return nil, err
	}
	err := s.Each(store.Prepared.All(), func(key, value []byte) error {
		r, err := decode(value)
		if err != nil {
			return fmt.Errorf("the prepared record of xid %d is corrupt: %w", store.Number(key), err)
		}
		t.records[r.Xid] = r
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Table) readFiles(commits *clog.Log) error {
	names, err := t.fs.List(t.dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		path := t.fs.PathJoin(t.dir, name)
		if strings.HasSuffix(name, tempSuffix) {
			t.store.Must(t.fs.Remove(path))
			continue
		}
		data, err := store.ReadFile(t.fs, path)
		if err != nil {
			return err
		}
		r, err := decode(data)
		switch {
		case err != nil:
			return fmt.Errorf("%s is corrupt: %w", path, err)
		case path != t.path(r.Xid):
			return fmt.Errorf("%s is misnamed: it holds xid %d", path, r.Xid)
		case commits.Status(r.Xid) == clog.Committed:
			t.store.Must(t.fs.Remove(path))
		default:
			t.records[r.Xid], t.files[r.Xid] = r, true
		}
	}
	return nil
}

func (t *Table) path(xid clog.Xid) string { return t.fs.PathJoin(t.dir, fmt.Sprintf("%016X", xid)) }

// Prepare forces a record, and with it the transaction's earlier writes.
func (t *Table) Prepare(r Record) {
	b := t.store.NewBatch()
	b.Set(store.Prepared.Key(uint64(r.Xid)), r.encode())
	t.store.Commit(b, store.ForcedPrepare)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.records[r.Xid] = r
}

// List returns the prepared transactions in the order of their xids.
func (t *Table) List() []Record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.SortedFunc(maps.Values(t.records), func(a, b Record) int { return cmp.Compare(a.Xid, b.Xid) })
}

// Oldest returns how many transactions are prepared, and since when the oldest is.
func (t *Table) Oldest() (count int, since time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.records {
		if since.IsZero() || r.Prepared.Before(since) {
			since = r.Prepared
		}
	}
	return len(t.records), since
}

// Finish takes a transaction off the list. It does no I/O; Erase comes later.
func (t *Table) Finish(xid clog.Xid) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.records, xid)
}

// Erase forces a batch that holds the outcomes of finished transactions, and
// removes their records with it and their files after it.
func (t *Table) Erase(b store.Batch, xids []clog.Xid, force store.Durability) {
	for _, xid := range xids {
		b.Delete(store.Prepared.Key(uint64(xid)))
	}
	t.store.Commit(b, force)
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	for _, xid := range xids {
		if t.files[xid] {
			t.store.Must(t.fs.Remove(t.path(xid)))
			t.store.Must(store.SyncDir(t.fs, t.dir))
			delete(t.files, xid)
		}
	}
}

// Checkpoint moves every record to its file.
func (t *Table) Checkpoint() {
	t.filesMu.Lock()
	defer t.filesMu.Unlock()
	records := t.List()
	if len(records) == 0 {
		return
	}
	b := t.store.NewBatch()
	for _, r := range records {
		if !t.files[r.Xid] {
			// A crash must not leave half a file, which would read as corruption.
			path := t.path(r.Xid)
			t.store.Must(store.WriteFile(t.fs, path+tempSuffix, r.encode()))
			t.store.Must(t.fs.Rename(path+tempSuffix, path))
			t.files[r.Xid] = true
		}
		b.Delete(store.Prepared.Key(uint64(r.Xid)))
	}
	t.store.Must(store.SyncDir(t.fs, t.dir))
	t.store.Commit(b, store.Unforced)
}
