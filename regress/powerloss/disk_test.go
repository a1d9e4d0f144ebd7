package powerloss

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

// An operation picks out some of what a node does to its disk.
type operation func(errorfs.Op) bool

func isSync(op errorfs.Op) bool {
	return op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData
}

func inLog(op errorfs.Op) bool { return strings.HasSuffix(op.Path, ".log") }

func logSync(op errorfs.Op) bool { return isSync(op) && inLog(op) }

// anyWrite leaves out what may fail without harm, such as removing an old file.
func anyWrite(op errorfs.Op) bool {
	return isSync(op) || slices.Contains([]errorfs.OpKind{errorfs.OpFileWrite, errorfs.OpCreate, errorfs.OpRename}, op.Kind)
}

// fileWrite is the work of checkpoints, flushes and recovery.
func fileWrite(op errorfs.Op) bool {
	return anyWrite(op) && (!inLog(op) || op.Kind == errorfs.OpCreate)
}

func twoPhaseWrite(op errorfs.Op) bool {
	return anyWrite(op) && strings.Contains(op.Path, "pg_twophase")
}

// A trap waits for the nth operation of a kind. It then fails it, or else holds
// it until the power goes. That keeps a window of microseconds open for as long
// as the rest of the cluster needs to act on what is not yet durable.
type trap struct {
	on     operation
	left   atomic.Int64
	fails  bool
	sprung chan struct{}
}

func holdAt(on operation, nth int) *trap {
	t := &trap{on: on, sprung: make(chan struct{})}
	t.left.Store(int64(nth))
	return t
}

func failAt(on operation, nth int) *trap {
	t := holdAt(on, nth)
	t.fails = true
	return t
}

// disk decides the fate of each file operation in one life of a node.
type disk struct {
	trap     atomic.Pointer[trap]
	syncTime atomic.Int64 // a time.Duration
	failed   atomic.Bool
	// off stops all operations until imaged is closed. What the node does after
	// that goes to a file system that nobody will read.
	off    atomic.Bool
	imaged chan struct{}
}

func (d *disk) operate(op errorfs.Op) error {
	if t := d.trap.Load(); t != nil && !d.off.Load() && t.on(op) && t.left.Add(-1) == 0 {
		d.failed.Store(t.fails)
		close(t.sprung)
		if t.fails {
			return errorfs.ErrInjected
		}
		<-d.imaged
	}
	if logSync(op) && !d.off.Load() {
		time.Sleep(time.Duration(d.syncTime.Load()))
	}
	if d.off.Load() {
		<-d.imaged
	}
	return nil
}
