package cdbtm

import (
	"context"
	"crypto/tls"
	"sync"
	"sync/atomic"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/xact"
)

// Executor runs a statement on a segment. Unless it writes, tx may be nil,
// and is only there to say whose statement it is.
type Executor func(r *dispatch.Request, tx *xact.Tx, view snapshot.View) error

// Participant drives a segment's machine.
type Participant struct {
	Config
	// Backup runs a connection for a backup. It is set before Serve.
	Backup func(context.Context, *dispatch.Conn)

	running context.Context // ends when the node starts to shut down
	tls     *tls.Config
	mesh    *dispatch.Mesh
	execute Executor
	peer    *peer
	// turn is held by the link in use, from before its recovery to its fence.
	turn      chan struct{}
	workers   workers                // statements and forces
	complaint atomic.Pointer[string] // the last one logged

	heuristicMu sync.Mutex // one operator at a time

	// mu is the machine's mutex. Nothing blocks while holding it.
	mu         sync.Mutex
	machine    *qeMachine
	work       map[Gxid]*work
	heuristics map[Gxid]Heuristic // as on disk
	link       *dispatch.Server   // nil between links
	unlinked   time.Time          // when the last one ended, or the node started
	epoch      dispatch.Epoch     // the highest offered
	evict      func()             // ends the link with that epoch
	quiet      chan struct{}      // if a new link waits for the machine, closed when it is quiet
	// due is the force that the current step has asked for, if any.
	due     *work
	cause   error // of the failure that the current step deals with, if any
	scratch []byte
}

// work is the driver's side of a branch.
type work struct {
	tx      *xact.Tx
	request *dispatch.Request // the running statement
	command DtxProtocolCommand
	debug   DebugAction // for that command
}

// NewParticipant takes over the prepared transactions that the node recovered. The
// dialer is for reaching other segments, and needs no address.
func NewParticipant(running context.Context, config Config, dialer dispatch.Dialer, execute Executor) (*Participant, error) {
	identity := config.Store.Identity()
	p := &Participant{
		Config: config, running: running, tls: dialer.TLS, execute: execute,
		mesh:    dispatch.NewMesh(running, identity.Content, identity.Segments, dialer),
		workers: workers{running: running, jobs: make(chan func())},
		turn:    make(chan struct{}, 1), work: map[Gxid]*work{}, evict: func() {},
		heuristics: map[Gxid]Heuristic{}, unlinked: time.Now(),
	}
	p.machine = newQEMachine(p, p.MaxPrepared)
	for _, tx := range p.Xacts.Recovered() {
		p.Log.Info("recovered a prepared transaction", "gxid", tx.Gxid, "xid", tx.Xid())
		p.machine.restore(tx.Gxid, tx.External != nil)
		p.work[tx.Gxid] = &work{tx: tx}
	}
	err := p.loadHeuristics()
	if err != nil {
		return nil, err
	}
	p.peer, err = loadPeer(p.Store, store.Coordinator)
	p.epoch = p.peer.mark().Epoch
	return p, err
}

// Run does the participant's chores until ctx ends, which must be after every
// Serve has returned. It then waits for the work that is in flight.
func (p *Participant) Run(ctx context.Context) {
	p.workers.Go(func() { p.Xacts.Locks.Watch(ctx, p.suspectDeadlock) })
	savePeers(ctx, p.peer)
	p.workers.group.Wait()
	p.mesh.Wait()
}

// unlock ends a step, and returns the force that is due for the caller to run.
func (p *Participant) unlock() *work {
	due := p.due
	p.due = nil
	if p.quiet != nil && p.machine.quiet() {
		close(p.quiet)
		p.quiet = nil
	}
	p.mu.Unlock()
	return due
}

// Beat implements dispatch.Protocol.
func (p *Participant) Beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.post(message{kind: heartbeat})
}

// post needs mu.
func (p *Participant) post(m message) {
	if p.link != nil {
		m.position = p.Store.Position()
		p.scratch = m.appendTo(p.scratch[:0])
		p.link.Send(p.scratch)
	}
}

func (p *Participant) interrupt(gxid Gxid) { p.work[gxid].request.Cancel() }

func (p *Participant) force(gxid Gxid, command DtxProtocolCommand) {
	p.due = p.work[gxid]
	p.due.command = command
}

func (p *Participant) finish(gxid Gxid, commit bool) {
	if tx := p.work[gxid].tx; commit {
		tx.Commit()
	} else {
		tx.Abort()
	}
	delete(p.work, gxid)
}

func (p *Participant) awaitSync(gxid Gxid) {
	p.Xacts.AfterSync(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.machine.synced(gxid)
	})
}

func (p *Participant) reply(gxid Gxid, r reply) {
	p.post(message{kind: replyMessage, gxid: gxid, reply: r, cause: p.cause})
}
