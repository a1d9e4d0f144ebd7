// Package storetest gives tests a store in memory that can lose power.
package storetest

import (
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/store"
)

// Config returns the configuration of a store on fs. A failed write panics.
func Config(fs vfs.FS) store.Config {
	return store.Config{FS: fs, Dir: "/", Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }}
}

// New returns an empty store, which is closed when the test ends.
func New(t *testing.T) *store.Store {
	t.Helper()
	s, err := store.Create(Config(vfs.NewCrashableMem()), store.Identity{Format: store.FormatVersion})
	return keep(t, s, err)
}

// AfterPowerLoss returns the store that a restart would find if s lost all
// that it has not synced. s itself goes on.
func AfterPowerLoss(t *testing.T, s *store.Store) *store.Store {
	t.Helper()
	fs, _ := s.Dir()
	s, err := store.Open(Config(fs.(*vfs.MemFS).CrashClone(vfs.CrashCloneCfg{})))
	return keep(t, s, err)
}

func keep(t *testing.T, s *store.Store, err error) *store.Store {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Must(s.Close()) })
	return s
}

// Write commits the batch that fill makes.
func Write(s *store.Store, d store.Durability, fill func(store.Batch)) {
	b := s.NewBatch()
	fill(b)
	s.Commit(b, d)
}

// Count returns the number of keys in a space.
func Count(s *store.Store, space store.Space) (n int) {
	s.Must(s.Each(space.All(), func(_, _ []byte) error {
		n++
		return nil
	}))
	return n
}
