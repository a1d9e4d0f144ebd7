// Package node holds what the coordinator and the segments have in common: a
// directory with a store, a heap and a catalog in it, and a port for clients.
package node

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/catalog"
	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/monitor"
	"drupe/pkg/pgwire"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/xact"
)

// Config is everything that a node takes from its surroundings.
type Config struct {
	FS       vfs.FS
	Dir      string
	Listener net.Listener
	Monitor  *monitor.Server // nil if the node has no HTTP port
	Settings *settings.Values
	Log      hclog.Logger
	// Halt ends the node at once, as a crash would, and does not return.
	Halt func(error)
}

// Node is a node whose directory has been recovered.
type Node struct {
	Config
	Content store.ContentID
	Store   *store.Store
	Xacts   *xact.Manager
	Heap    *heap.Heap
	Catalog *catalog.Catalog
	Budget  *spill.Budget
	Faults  *fault.Injector
	TLS     *tls.Config
	// Locks lists those of this node, and on the QD those of the segments too.
	Locks func(context.Context) ([]lock.NodeStatus, error)
	// Doubts must be set before the node runs.
	Doubts

	tables    *table.Tables
	vacuum    *table.Vacuum
	clientTLS *pgwire.TLS
	views     map[string]*view
	sessions  *session.Registry
	sweep     func(context.Context) error
}

// Open recovers the directory of the QD, or else of a segment.
func Open(c Config, coordinator bool) (*Node, error) {
	s, err := store.Open(c.storeConfig())
	if err != nil {
		return nil, err
	}
	n := &Node{Config: c, Store: s, Content: s.Identity().Content}
	n.Log = c.Log.With("node", n.Content.String())
	if coordinator != (n.Content == store.Coordinator) {
		err = fmt.Errorf("%s is the data directory of %s, which this program does not run", c.Dir, n.Content)
	} else {
		err = n.recover()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	points := fault.SegmentPoints
	if coordinator {
		points = fault.CoordinatorPoints
	}
	n.Faults = fault.NewInjector(points, func(p fault.Point) { c.Halt(fmt.Errorf("the fault injected at %s", p)) })
	n.sessions = session.NewRegistry(n.Content, n.Settings.MaxConnections)
	n.Locks = func(context.Context) ([]lock.NodeStatus, error) {
		return lock.On(n.Content, n.Xacts.Locks.Statuses(true)), nil
	}
	n.addViews()
	return n, nil
}

func (c Config) storeConfig() store.Config {
	return store.Config{
		FS: c.FS, Dir: c.Dir, CacheBytes: c.Settings.SharedBuffersBytes, Log: c.Log,
		Halt: func(err error) { c.Halt(fmt.Errorf("the store in %s failed: %w", c.Dir, err)) },
	}
}

func (n *Node) recover() error {
	path := n.FS.PathJoin(n.Dir, certificateFile)
	bundle, err := store.ReadFile(n.FS, path)
	if err == nil {
		n.TLS, err = dispatch.TLSConfig(bundle)
	}
	if err != nil {
		return fmt.Errorf("cannot use the certificate in %s: %w", path, err)
	}
	if n.clientTLS, err = n.loadClientTLS(); err != nil {
		return err
	}
	if n.Budget, err = spill.Open(n.FS, n.Dir, n.Settings.MemoryBytes, n.Settings.TemporaryBytes); err != nil {
		return err
	}
	if n.Xacts, err = xact.Open(n.Store); err != nil {
		return err
	}
	if n.Heap, err = heap.Open(n.Store); err != nil {
		return err
	}
	if n.Catalog, err = catalog.Open(n.Store, n.Heap, n.Xacts); err != nil {
		return err
	}
	n.tables = &table.Tables{Store: n.Store, Heap: n.Heap, Xacts: n.Xacts, Compile: exec.CompileFormula}
	n.vacuum, err = table.NewVacuum(n.tables, n.Catalog.ByStorage)
	return err
}

// TransactionConfig returns what the node's transaction manager is built from.
func (n *Node) TransactionConfig() cdbtm.Config {
	return cdbtm.Config{
		Store: n.Store, Xacts: n.Xacts, Faults: n.Faults, Log: n.Log,
		MaxPrepared:      n.Settings.MaxPreparedTransactions,
		HeartbeatTimeout: n.Settings.SegmentHeartbeatTimeout,
		CommitTimeout:    n.Settings.DtxCommitTimeout,
		SweepInterval:    n.Settings.DtxRecoveryInterval,
		SweepAge:         n.Settings.DtxRecoveryPreparedPeriod,
	}
}

// Run serves each connection on a goroutine of its own until ctx ends, and then
// shuts down in order: the connections, the tasks such as the transaction
// manager, the store.
func (n *Node) Run(ctx context.Context, serve func(context.Context, net.Conn), tasks ...func(context.Context)) error {
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var chores sync.WaitGroup
	chores.Go(func() { n.Xacts.Run(background) })
	for _, task := range tasks {
		chores.Go(func() { task(background) })
	}
	chores.Go(func() { n.vacuum.Run(background, func(err error) { n.Log.Error("vacuum failed", "error", err) }) })
	n.Log.Info("ready", "address", n.Listener.Addr().String(), "cluster", n.Store.Identity().Cluster)
	n.accept(ctx, serve)

	n.Log.Info("shutting down")
	if n.Monitor != nil {
		n.Monitor.Close()
	}
	stop()
	chores.Wait()
	n.Catalog.Counters.Close()
	n.Xacts.Checkpoint()
	if err := n.Store.Close(); err != nil {
		return err
	}
	n.Log.Info("stopped cleanly")
	return nil
}

func (n *Node) accept(ctx context.Context, serve func(context.Context, net.Conn)) {
	context.AfterFunc(ctx, func() { n.Listener.Close() })
	var connections sync.WaitGroup
	defer connections.Wait()
	serving, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(session.ErrTerminated)
	connections.Go(func() {
		if err := n.sweep(serving); err != nil {
			n.Log.Error("cannot drop abandoned temporary schemas", "error", err)
		}
	})
	for ctx.Err() == nil {
		conn, err := n.Listener.Accept()
		if err == nil {
			connections.Go(func() { serve(serving, conn) })
		} else if ctx.Err() == nil {
			// Mostly a lack of file descriptors, which passes.
			n.Log.Warn("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}
