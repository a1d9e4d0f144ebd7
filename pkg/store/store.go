// Package store is a node's one Pebble database: its key space, its identity,
// and the single path that every write takes.
package store

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"
)

// Config says where and how to keep a store.
type Config struct {
	FS         vfs.FS
	Dir        string // the node's directory
	CacheBytes int64
	Log        hclog.Logger
	// Halt stops the node, and does not return. After a failed write nobody
	// knows what the disk holds, so only recovery can go on from there.
	Halt func(error)
}

// Store is an open store.
type Store struct {
	db       *pebble.DB
	fs       vfs.FS
	dir      string
	halt     func(error)
	identity Identity
	durable  atomic.Uint64
	// written counts the bytes of all batches. Rest notes it, as of its last call and its last flush.
	written        atomic.Int64
	noted, flushed int64

	keeper *keepingFS
	gate   atomic.Pointer[chan struct{}] // set while an Image holds writes up; closed after
}

const (
	pebbleDir = "store"
	memTables = 4
	// Within these bounds a memtable is an eighth of the cache.
	minMemTableBytes, maxMemTableBytes = 2 << 20, 32 << 20
)

// Create makes a new store and opens it.
func Create(c Config, identity Identity) (*Store, error) {
	if err := MakeDir(c.FS, c.Dir, pebbleDir); err != nil {
		return nil, err
	}
	options := c.options()
	options.ErrorIfExists = true
	s, err := c.open(options)
	if err != nil {
		return nil, err
	}
	s.identity = identity
	s.Save(identityName, identity, Forced)
	return s, nil
}

// Open recovers an existing store.
func Open(c Config) (*Store, error) {
	found, err := pebble.Peek(c.FS.PathJoin(c.Dir, pebbleDir), c.FS)
	if errors.Is(err, os.ErrNotExist) || err == nil && !found.Exists {
		return nil, fmt.Errorf("%s holds no store: the data directory is empty or is not a node's", c.Dir)
	}
	options := c.options()
	options.ErrorIfNotExists = true
	s, err := c.open(options)
	if err != nil {
		return nil, err
	}
	// A crash may have left an image, whose links take up room.
	if err := errors.Join(s.loadIdentity(), c.FS.RemoveAll(s.keeper.images)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.Commit(s.NewBatch(), Forced) // learns the position
	return s, nil
}

func (c Config) open(options *pebble.Options) (*Store, error) {
	keeper := &keepingFS{FS: options.FS, plain: c.FS, images: c.FS.PathJoin(c.Dir, imageDir)}
	options.FS = keeper
	db, err := pebble.Open(c.FS.PathJoin(c.Dir, pebbleDir), options)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store in %s: %w", c.Dir, err)
	}
	return &Store{db: db, fs: c.FS, dir: c.Dir, halt: c.Halt, keeper: keeper}, nil
}

func (c Config) options() *pebble.Options {
	memTableBytes := min(maxMemTableBytes, max(minMemTableBytes, c.CacheBytes/8))
	o := &pebble.Options{
		FS:                          haltingFS{zeroingFS{markingFS{c.FS}}, c.Halt},
		FormatMajorVersion:          pebble.FormatValueSeparation,
		CacheSize:                   c.CacheBytes + 2*memTableBytes, // memtables are charged to it
		MemTableSize:                uint64(memTableBytes),
		MemTableStopWritesThreshold: memTables,
		L0StopWritesThreshold:       100,
		FlushDelayDeleteRange:       10 * time.Second, // so that a dropped table frees its space
		Logger:                      logger{c.Log, c.Halt},
		EventListener: &pebble.EventListener{
			BackgroundError: c.Halt,
			DataCorruption: func(info pebble.DataCorruptionInfo) {
				c.Log.Error("corrupt data", "file", info.Path, "error", info.Details)
			},
		},
	}
	o.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	// Pages are encoded already, and a scan should not wait for a decompressor.
	o.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionNone })
	return o
}

// Close closes the store, which nobody may be using.
func (s *Store) Close() error { return s.db.Close() }

// Flush moves the memtables to disk, which leaves recovery no log to replay.
func (s *Store) Flush() { s.Must(s.db.Flush()) }

// Rest is called at intervals, by one goroutine. Once a load has ended, it starts to
// flush the memtables, in which a key takes longer to find than in a file.
func (s *Store) Rest() {
	const loadBytes, quietBytes = 4 << 20, 4 << 10
	written := s.written.Load()
	if written-s.flushed > loadBytes && written-s.noted < quietBytes {
		_, err := s.db.AsyncFlush()
		s.Must(err)
		s.flushed = written
	}
	s.noted = written
}

// Must halts the node if a write to its directory has failed.
func (s *Store) Must(err error) {
	if err != nil {
		s.halt(err)
	}
}

// Dir returns the node's directory, for what is kept beside Pebble.
func (s *Store) Dir() (vfs.FS, string) { return s.fs, s.dir }

type logger struct {
	log  hclog.Logger
	halt func(error)
}

func (l logger) Infof(format string, args ...any)  { l.log.Debug(fmt.Sprintf(format, args...)) }
func (l logger) Errorf(format string, args ...any) { l.log.Error(fmt.Sprintf(format, args...)) }
func (l logger) Fatalf(format string, args ...any) { l.halt(fmt.Errorf(format, args...)) }
