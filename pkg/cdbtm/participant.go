package cdbtm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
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
	running context.Context // ends when the node starts to shut down
	tls     *tls.Config
	execute Executor
	peer    *peer
	// turn is held by the link in use, from before its recovery to its fence.
	turn      chan struct{}
	workers   workers                // statements and forces
	complaint atomic.Pointer[string] // the last one logged

	// mu is the machine's mutex. Nothing blocks while holding it.
	mu      sync.Mutex
	machine *qeMachine
	work    map[Gxid]*work
	link    *dispatch.Server // nil between links
	epoch   dispatch.Epoch   // the highest offered
	evict   func()           // ends the link with that epoch
	quiet   chan struct{}    // if a new link waits for the machine, closed when it is quiet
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

// NewParticipant takes over the prepared transactions that the node recovered.
func NewParticipant(running context.Context, config Config, tls *tls.Config, execute Executor) (*Participant, error) {
	p := &Participant{
		Config: config, running: running, tls: tls, execute: execute,
		workers: workers{running: running, jobs: make(chan func())},
		turn:    make(chan struct{}, 1), work: map[Gxid]*work{}, evict: func() {},
	}
	p.machine = newQEMachine(p, p.MaxPrepared)
	for _, tx := range p.Xacts.Recovered() {
		p.Log.Info("recovered a prepared transaction", "gxid", tx.Gxid, "xid", tx.Xid())
		p.machine.restore(tx.Gxid)
		p.work[tx.Gxid] = &work{tx: tx}
	}
	var err error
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

// start fixes what a statement sees before the link's next message is read.
func (p *Participant) start(r *dispatch.Request) error {
	info, err := decodeContextInfo(r.Context)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.work[info.gxid]
	if info.context.writes() {
		if err := p.machine.startWrite(info.gxid, info.context); err != nil {
			return fmt.Errorf("a statement of gxid %d: %w", info.gxid, err)
		}
		if w == nil {
			w = &work{tx: p.Xacts.Begin(info.session)}
			w.tx.Gxid, p.work[info.gxid] = info.gxid, w
			for range info.savepoints {
				w.tx.Savepoint()
			}
		}
		w.request = r
	}
	var tx *xact.Tx
	if w != nil {
		tx = w.tx
	}
	view, link := p.Xacts.View(tx, info.command, p.Xacts.Pin(), info.snapshot), p.link
	p.workers.Go(func() { p.runStatement(link, r, tx, view, &info) })
	return nil
}

func (p *Participant) runStatement(link *dispatch.Server, r *dispatch.Request, tx *xact.Tx, view snapshot.View, info *contextInfo) {
	err := info.debug.before(r.Ctx, p.Faults)
	if err == nil {
		err = cmp.Or(p.execute(r, tx, view), info.debug.after(r.Ctx, p.Faults))
	}
	p.Xacts.Unpin(view.Local)
	if err != nil && p.running.Err() != nil { // the client must not take this for the QD's shutdown
		err = dispatch.Unavailable(p.Store.Identity().Content, errors.New("it is shutting down"))
	}
	if !info.context.writes() {
		_ = r.Finish(err)
		link.Flush()
		return
	}
	// The QD may send the next statement as soon as it hears of this one's end.
	p.mu.Lock()
	p.work[tx.Gxid].request = nil
	if err == nil && tx.Xid() == 0 {
		p.machine.leave(tx.Gxid) // first, so that the QD knows before the statement ends
		_ = r.Finish(nil)
	} else {
		p.machine.endWrite(tx.Gxid, r.Finish(err) == nil)
	}
	if due := p.unlock(); due != nil {
		p.runForce(due) // whose reply takes the outcome along
	} else {
		link.Flush()
	}
}

// Receive implements dispatch.Protocol.
func (p *Participant) Receive(ctx context.Context, encoded []byte) error {
	m, err := decodeMessage(encoded)
	if err != nil {
		return err
	}
	p.peer.advance(m.position)
	switch m.kind {
	case commandMessage:
		if err := p.perform(ctx, m); err != nil {
			return fmt.Errorf("%s of gxid %d: %w", m.command, m.gxid, err)
		}
	case heartbeat:
		p.Xacts.SetHorizon(m.gxid)
	case waitsRequest, locksRequest:
		return p.answerLocks(m)
	case remedy:
		p.Xacts.Locks.Apply(lock.Remedy{Wait: lock.WaitID(m.number), Err: m.cause})
	case sweepRequest:
		answer := message{kind: sweepAnswer}
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, r := range p.Xacts.Prepared.List() {
			if time.Since(r.Prepared) >= m.age {
				answer.gxids = append(answer.gxids, r.Gxid)
			}
		}
		p.post(answer)
	}
	return nil
}

// perform cannot refuse a verdict, nor let a later statement overtake it. So if
// a fault stops one, the link breaks, and the next link delivers it again.
func (p *Participant) perform(ctx context.Context, m message) error {
	if !m.command.forces() {
		if err := p.beforeVerdict(ctx, m); err != nil {
			return err
		}
	}
	p.mu.Lock()
	if w := p.work[m.gxid]; w != nil && m.command.forces() {
		w.debug = m.debug
	}
	err := p.step(m)
	if due := p.unlock(); due != nil {
		p.workers.Go(func() { p.runForce(due) })
	}
	if err != nil || m.command.forces() {
		return err
	}
	return m.debug.after(ctx, p.Faults)
}

func (p *Participant) step(m message) error {
	if !m.command.subtransaction() {
		return p.machine.perform(m.command, m.gxid)
	}
	apply, err := p.machine.subtransaction(m.command, m.gxid)
	if apply {
		applySubtransaction(p.work[m.gxid].tx, m.command, int(m.number))
	}
	return err
}

func (p *Participant) beforeVerdict(ctx context.Context, m message) error {
	if m.command != CommandAbortNoPrepared && !m.command.subtransaction() {
		if _, err := p.Faults.Hit(ctx, fault.FinishPrepared); err != nil {
			return err
		}
	}
	return m.debug.before(ctx, p.Faults)
}

func (p *Participant) runForce(w *work) {
	before, after := fault.BeforePrepare, fault.AfterPrepare
	if w.command == CommandCommitOnePhase {
		before, after = fault.BeforeOnePhase, fault.AfterOnePhase
	}
	_, err := p.Faults.Hit(p.running, before)
	err = cmp.Or(err, w.debug.before(p.running, p.Faults))
	irrevocable := err == nil && w.command == CommandCommitOnePhase
	if err == nil {
		if irrevocable {
			if w.tx.Xid() == 0 {
				w.tx.Stamp(0) // all was rolled back, but the outcome may be asked for
			}
			w.tx.ForceCommit(p.Store.NewBatch())
		} else {
			w.tx.Prepare()
		}
		_, err = p.Faults.Hit(p.running, after)
		err = cmp.Or(err, w.debug.after(p.running, p.Faults))
	}

	p.mu.Lock()
	defer p.unlock()
	if err != nil && p.link != nil && (irrevocable || pgerror.From(err).Severity == pgerror.Fatal) {
		p.link.Break()
	}
	p.cause = err
	p.machine.forced(w.tx.Gxid, err == nil || irrevocable)
	p.cause = nil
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
