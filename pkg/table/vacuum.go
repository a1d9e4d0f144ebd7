package table

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
)

const (
	// The history is followed often, because index scans pay for each stale entry:
	// the head of a queue is all stale entries. Pages are looked at less often.
	followInterval = 50 * time.Millisecond
	roundInterval  = time.Second
	// A page is repacked after this many writes to its rows, or after fewer once
	// they have stopped. Below that, rewriting it would cost more than it saves.
	repackWrites     = 256
	coldRepackWrites = 32
	coldAfter        = 3 * time.Second
	// choreBytes bounds the history that is held in memory at once.
	choreBytes = 4 << 20
)

// Vacuum cleans up after the writes that every snapshot has come to agree on.
// It follows the history, so its cost is that of the writes and not of the
// tables: it undoes those that aborted, removes the index entries that the
// others left stale, drops their history, and folds loose rows into pages.
type Vacuum struct {
	tables *Tables
	// find returns the committed table with a storage, or nil.
	find func(heap.StorageID) *Descriptor

	mu     sync.Mutex   // one round at a time
	done   snapshot.Xid // the history below it has been followed
	dirty  map[heap.PageNumber]dirt
	seeded bool // dirty includes what was loose when the node started
}

type dirt struct {
	storage heap.StorageID
	writes  int
	last    time.Time
}

// NewVacuum returns the node's vacuum, before anything writes.
func NewVacuum(t *Tables, find func(heap.StorageID) *Descriptor) (*Vacuum, error) {
	oldest, err := t.Heap.OldestWrite(t.Xacts.Snapshot().Xmax)
	t.settled.Store(uint64(oldest))
	return &Vacuum{tables: t, find: find, done: oldest, dirty: map[heap.PageNumber]dirt{}}, err
}

// Run vacuums in the background until ctx ends.
func (v *Vacuum) Run(ctx context.Context, failed func(error)) {
	follow, round := time.NewTicker(followInterval), time.NewTicker(roundInterval)
	defer follow.Stop()
	defer round.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-follow.C:
			v.mu.Lock()
			_ = v.followHistory(ctx) // the next round meets the same error
			v.mu.Unlock()
		case <-round.C:
			if err := v.Round(ctx, nil); err != nil && ctx.Err() == nil {
				failed(err)
			}
			v.tables.Store.Rest()
			if v.caughtUp() { // an idle node should not wake twenty times a second
				follow.Stop()
			} else {
				follow.Reset(followInterval)
			}
		}
	}
}

func (v *Vacuum) caughtUp() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.done >= v.tables.Xacts.Snapshot().Xmax
}

var errBusy = errors.New("the table is being altered")

// Round does what can be done now. In the thorough storages it repacks every
// page that has a loose row.
func (v *Vacuum) Round(ctx context.Context, thorough []heap.StorageID) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	err := v.seed(ctx)
	if err == nil {
		err = v.followHistory(ctx)
	}
	if err != nil && !errors.Is(err, errBusy) {
		return err
	}
	for _, number := range slices.Sorted(maps.Keys(v.dirty)) {
		d := v.dirty[number]
		if v.find(d.storage) == nil {
			delete(v.dirty, number)
			continue
		}
		if d.writes < repackWrites && (d.writes < coldRepackWrites || time.Since(d.last) < coldAfter) && !slices.Contains(thorough, d.storage) {
			continue
		}
		err := v.edit(ctx, d.storage, func(e *editor) error { return e.Repack(number, e.seenByAll, v.done) })
		if err == nil {
			delete(v.dirty, number)
		} else if !errors.Is(err, errBusy) && !errors.Is(err, heap.ErrPageTooNew) {
			return err
		}
	}
	return nil
}

func (v *Vacuum) seed(ctx context.Context) error {
	if v.seeded {
		return nil
	}
	storages, err := v.tables.Heap.Storages()
	for _, id := range storages {
		if err == nil && v.find(id) != nil {
			err = v.tables.Heap.EachChanged(id, func(row heap.RowID) error {
				v.soil(id, row, 1)
				return ctx.Err()
			})
		}
	}
	v.seeded = err == nil
	return err
}

func (v *Vacuum) soil(id heap.StorageID, row heap.RowID, writes int) {
	v.dirty[row.Page()] = dirt{id, v.dirty[row.Page()].writes + writes, time.Now()}
}

func (v *Vacuum) followHistory(ctx context.Context) error {
	t := v.tables
	from, to := v.done, t.Xacts.Settled()
	if from >= to {
		return nil
	}
	t.settled.Store(max(t.settled.Load(), uint64(to)))
	var chores []heap.Write
	size, found := 0, false
	err := t.Heap.EachWrite(from, to, func(w heap.Write) error {
		switch found = true; w.Kind {
		case heap.OneRow, heap.Rekey:
			v.soil(w.Storage, w.Row, 1)
		case heap.Patch, heap.RekeyingPatch:
			v.soil(w.Storage, w.Row, repackWrites)
		}
		if w.Kind == heap.Rekey || w.Kind == heap.RekeyingPatch || w.Kind != heap.Patch && t.Xacts.Status(w.Xid) == clog.Aborted {
			chores, size = append(chores, w), size+w.Size()
		}
		if size < choreBytes {
			return ctx.Err()
		}
		defer func() { chores, size = nil, 0 }()
		return v.do(ctx, chores)
	})
	if err == nil {
		err = v.do(ctx, chores)
	}
	if err != nil {
		return err
	}
	if found {
		t.Heap.DropHistory(from, to)
	}
	v.done = to
	return nil
}

// do sorts the chores, so that each row is visited once however often it was written.
func (v *Vacuum) do(ctx context.Context, chores []heap.Write) error {
	slices.SortFunc(chores, func(a, b heap.Write) int {
		return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(b.Kind, a.Kind))
	})
	for len(chores) > 0 {
		n := leading(chores, func(w heap.Write) bool { return w.Row.Page() == chores[0].Row.Page() })
		err := v.edit(ctx, chores[0].Storage, func(e *editor) error { return e.clean(chores[:n]) })
		if err != nil {
			return err
		}
		chores = chores[n:]
	}
	return nil
}

// leading counts the writes at the start of a list that match.
func leading(list []heap.Write, match func(heap.Write) bool) int {
	if n := slices.IndexFunc(list, func(w heap.Write) bool { return !match(w) }); n >= 0 {
		return n
	}
	return len(list)
}

// edit works on a table under a lock that keeps its descriptor true. It does
// nothing if the table is gone.
func (v *Vacuum) edit(ctx context.Context, id heap.StorageID, work func(*editor) error) error {
	d := v.find(id)
	if d == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	tx := v.tables.Xacts.Begin(0)
	defer tx.Commit()
	if !tx.TryLock(lock.Lock{Object: lock.Table(d.OID), Mode: lock.AccessShare}) || v.find(id) != d {
		return errBusy
	}
	e := v.tables.newEditor(d.storedIn(id))
	defer e.Release()
	return work(&e)
}

// clean does the chores of one page number.
func (e *editor) clean(chores []heap.Write) error {
	for len(chores) > 0 {
		row := chores[0].Row
		if w := chores[0]; w.Kind >= heap.WholePage {
			if err := e.cleanPage(w); err != nil {
				return err
			}
			chores = chores[1:]
			continue
		}
		n, stale := leading(chores, func(w heap.Write) bool { return w.Row == row }), keySet{}
		for _, w := range chores[:n] {
			if w.Kind == heap.Rekey {
				if err := e.eachKey(row, w.Replaced, func(k index.Key) { stale[string(k)] = true }); err != nil {
					return err
				}
			}
		}
		if _, _, err := e.newest(row, stale); err != nil {
			return err
		}
		chores = chores[n:]
	}
	return nil
}

// cleanPage does the chore of a page or a patch.
func (e *editor) cleanPage(w heap.Write) error {
	match := func(xid snapshot.Xid) bool { return xid == w.Xid || w.Kind == heap.WholePage }
	err := e.EachPatched(w.Row.Page(), match, func(row heap.RowID) error {
		stale := keySet{}
		v, found, err := e.InPage(row)
		for ; found; v, found, err = e.Older(row, v) {
			if err := e.eachKey(row, v, func(k index.Key) { stale[string(k)] = true }); err != nil {
				return err
			}
		}
		if err == nil {
			_, _, err = e.newest(row, stale)
		}
		return err
	})
	if err != nil || w.Kind != heap.WholePage {
		return err
	}
	return e.dropPage(w.Row)
}

// dropPage removes a page that was aborted, with its rows' index entries.
func (e *editor) dropPage(first heap.RowID) error {
	defer e.Release()
	rows, err := e.DropPage(first.Page())
	var key index.Key
	for x := range e.indexes {
		for i := range rows.Rows {
			if key = e.indexes[x].appendKey(key[:0], rows, i); len(key) > 0 {
				e.Batch().Delete(index.Entry(key, first+heap.RowID(i)))
			}
		}
	}
	return err
}
