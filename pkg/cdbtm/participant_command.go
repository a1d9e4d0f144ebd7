package cdbtm

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"drupe/pkg/fault"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/twophase"
)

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
	case branchesRequest:
		return p.answerBranches(m)
	case remedy:
		p.Xacts.Locks.Apply(lock.Remedy{Wait: lock.WaitID(m.number), Err: m.cause})
	case sweepRequest:
		p.mu.Lock()
		defer p.mu.Unlock()
		answer := message{kind: sweepAnswer, gxids: p.machine.unjudged()}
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
		if m.command == CommandPrepareExternal {
			w.tx.External = &twophase.External{Gid: string(m.body)}
		}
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
