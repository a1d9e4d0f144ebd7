package store_test

import (
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
)

func put(s *store.Store, n uint64, d store.Durability) {
	storetest.Write(s, d, func(b store.Batch) { b.Set(store.Storage.Key(n), []byte("row")) })
}

func TestForceCoversEarlierWrites(t *testing.T) {
	s := storetest.New(t)
	survivors := func(want int) {
		t.Helper()
		after := storetest.AfterPowerLoss(t, s)
		if got := storetest.Count(after, store.Storage); got != want {
			t.Errorf("%d writes survive, want %d", got, want)
		}
		if after.Position() < s.Position() {
			t.Errorf("the position steps back from %d to %d", s.Position(), after.Position())
		}
	}
	put(s, 1, store.Unforced)
	survivors(0)
	put(s, 2, store.Forced)
	survivors(2)
	older := s.Position()
	put(s, 3, store.Unforced)
	s.Commit(s.NewBatch(), store.Forced)
	survivors(3)
	if s.Position() <= older {
		t.Errorf("the position stays at %d after a durable write", older)
	}
	put(s, 4, store.Unforced)
	s.Flush()
	survivors(4)
}

func TestCounterNeverRepeats(t *testing.T) {
	const first, step = 10, 4
	s, last := storetest.New(t), uint64(first-1)
	// Power fails after each number of ids, across two ceilings.
	for ids := range 2*step + 2 {
		c, err := store.OpenCounter[uint64](s, "test", first, step)
		if err != nil {
			t.Fatal(err)
		}
		for range ids {
			peeked, id := c.Peek(), c.Next()
			if id <= last || id > last+step || id != peeked {
				t.Fatalf("after %d, Peek gives %d and Next %d", last, peeked, id)
			}
			last = id
		}
		s = storetest.AfterPowerLoss(t, s)
	}
}

func TestOpenChecksIdentity(t *testing.T) {
	identity := store.Identity{Format: store.FormatVersion, Cluster: "c", Store: "s", Content: 2, Segments: 3}
	create := func(identity store.Identity) store.Config {
		config := storetest.Config(vfs.NewMem())
		s, err := store.Create(config, identity)
		if err != nil {
			t.Fatal(err)
		}
		s.Must(s.Close())
		return config
	}
	config := create(identity)
	if _, err := store.Create(config, identity); err == nil {
		t.Error("Create overwrites a store")
	}
	s, err := store.Open(config)
	if err != nil || s.Identity() != identity {
		t.Fatalf("the store does not come back as it was made: %v", err)
	}
	s.Must(s.Close())

	identity.Format++
	for want, config := range map[string]store.Config{
		"this program reads up to version": create(identity),
		"holds no store":                   storetest.Config(vfs.NewMem()),
	} {
		if _, err := store.Open(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestFailedSyncHalts(t *testing.T) {
	broken := &errorfs.Toggle{Injector: errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData {
			return errorfs.ErrInjected
		}
		return nil
	})}
	s, err := store.Create(storetest.Config(errorfs.Wrap(vfs.NewMem(), broken)), store.Identity{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		cause, _ := recover().(error)
		if cause == nil || !strings.Contains(cause.Error(), errorfs.ErrInjected.Error()) {
			t.Errorf("the store halts with %v, want the disk's error", cause)
		}
	}()
	broken.On()
	put(s, 1, store.Forced)
}
