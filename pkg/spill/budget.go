// Package spill rations a node's memory among the operators of its queries, and
// keeps in temporary files the rows that they have no room for.
//
// A quarter of the budget is for memory that an operator could do without; while a
// buffer doubles, it takes three times its rows. An operator asks for that with Fits,
// and spills if refused. The rest is kept for what cannot spill, and for the little
// that a spilling operator needs to go on. So many queries at once get slower, and
// only one that needs too much fails.
package spill

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Dir is where temporary files go, within a node's directory.
const Dir = "pgsql_tmp"

// Budget is a node's memory and temporary space. It is safe for concurrent use.
type Budget struct {
	fs                      vfs.FS
	dir                     string
	memoryLimit, spaceLimit int64

	memory, space counter
	lastFile      atomic.Uint64
}

// Open returns a node's budget, and removes the files that a crash has left.
// Zero bytes of space stand for no limit.
func Open(fs vfs.FS, nodeDir string, memoryBytes, spaceBytes int64) (*Budget, error) {
	if spaceBytes == 0 {
		spaceBytes = math.MaxInt64
	}
	b := &Budget{fs: fs, dir: fs.PathJoin(nodeDir, Dir), memoryLimit: memoryBytes, spaceLimit: spaceBytes}
	err := fs.RemoveAll(b.dir)
	if err == nil {
		err = fs.MkdirAll(b.dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot clear the temporary files in %s: %w", b.dir, err)
	}
	return b, nil
}

// InUse returns the bytes of memory and of temporary space that are handed out.
func (b *Budget) InUse() (memory, space int64) { return b.memory.Load(), b.space.Load() }

// counter is an amount that has been handed out.
type counter struct{ atomic.Int64 }

// take adds to it, unless that would pass the limit.
func (c *counter) take(bytes, limit int64) bool {
	for {
		used := c.Load()
		if bytes > limit-used {
			return false
		}
		if c.CompareAndSwap(used, used+bytes) {
			return true
		}
	}
}

// Quota is a statement's share of a budget. Any number of goroutines may open
// accounts with it.
type Quota struct {
	Budget *Budget
	// WorkBytes is what one operator may hold before it spills.
	WorkBytes int
}
