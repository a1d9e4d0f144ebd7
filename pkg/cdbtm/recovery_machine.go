package cdbtm

import (
	"maps"
	"slices"

	"drupe/pkg/store"
)

// This file is the part of qdMachine that deals with failure. A restart of the
// QD, a restart of a segment and a broken link all end the same way, in linkUp.

// report is what a segment says when a link opens, once nothing of the old
// link is running and all that it has done is durable.
type report struct {
	// Prepared includes those that an operator has ended: they too need a verdict.
	Prepared []Gxid
	// Committed are those of the unanswered one-phase commits that took effect.
	Committed []Gxid
}

// restore loads a commit record that has no FORGET, before any link opens.
func (m *qdMachine) restore(gxid Gxid, writers segmentSet) {
	t := &dtx{writers: writers, awaited: writers}
	t.enter(RetryCommitPrepared)
	m.dtxs[gxid] = t
	m.countAcknowledgements(gxid, t)
}

// linkDown dooms what had state on the link, unless it is too late for that.
func (m *qdMachine) linkDown(segment store.ContentID) {
	m.linked.remove(segment)
	for _, gxid := range m.gxids() {
		switch t := m.dtxs[gxid]; {
		case !t.writers.has(segment):
		case t.state == ActiveDistributed, t.state == Preparing, t.state == Prepared:
			m.fail(gxid, t, segment)
		case t.state == NotifyingCommitPrepared && t.awaited.has(segment):
			t.enter(RetryCommitPrepared)
		}
	}
}

// unanswered lists the one-phase commits whose outcome only the segment knows.
// The list cannot grow while its link is down.
func (m *qdMachine) unanswered(segment store.ContentID) []Gxid {
	return slices.DeleteFunc(m.gxids(), func(gxid Gxid) bool {
		t := m.dtxs[gxid]
		return t.state != NotifyingOnePhase || !t.awaited.has(segment)
	})
}

// linkUp queues every verdict that the segment lacks before any statement.
func (m *qdMachine) linkUp(segment store.ContentID, r report) {
	m.linked.add(segment)
	m.settle(segment, r.Prepared)
	for _, gxid := range m.gxids() {
		switch t := m.dtxs[gxid]; {
		case !t.awaited.has(segment):
		case t.state == NotifyingOnePhase && slices.Contains(r.Committed, gxid):
			m.endOnePhase(gxid, committed)
		case t.state == NotifyingOnePhase:
			m.endOnePhase(gxid, aborted)
		case t.state == RetryCommitPrepared && !slices.Contains(r.Prepared, gxid):
			m.receive(segment, acknowledged, gxid)
		case t.state == RetryAbortPrepared:
			if t.awaited.remove(segment); t.awaited == 0 {
				delete(m.dtxs, gxid)
			}
		}
	}
}

// settle rules on transactions that a segment has said are prepared. None of
// them can have been forgotten since, because its acknowledgement would have
// to come later on the same link.
func (m *qdMachine) settle(segment store.ContentID, prepared []Gxid) {
	for _, gxid := range prepared {
		switch t := m.dtxs[gxid]; {
		case t == nil:
			m.do.send(segment, CommandRecoveryAbortPrepared, gxid)
		case !m.present.Finished(gxid): // its session or its manager will decide
		case t.state == RetryAbortPrepared:
			m.do.send(segment, CommandRetryAbortPrepared, gxid)
		case t.session == 0:
			m.do.send(segment, CommandRecoveryCommitPrepared, gxid)
		default:
			m.do.send(segment, CommandRetryCommitPrepared, gxid)
		}
	}
}

// Decision is what the QD has to say to a branch that is prepared.
type Decision string

// The decisions.
const (
	DecidedCommit   Decision = "commit"
	DecidedRollback Decision = "rollback"
	Undecided       Decision = "undecided"        // the session is still at it
	LeftToManager   Decision = "awaiting manager" // after PREPARE TRANSACTION
)

// decision holds, like settle, only for what a segment has just said is prepared.
func (m *qdMachine) decision(gxid Gxid) Decision {
	switch t := m.dtxs[gxid]; {
	case t == nil, t.state == RetryAbortPrepared, t.state == InsertedAborted:
		return DecidedRollback
	case t.state == InsertedCommitted, m.present.Finished(gxid):
		return DecidedCommit
	case t.state == AwaitingManager:
		return LeftToManager
	}
	return Undecided
}

// gxids is sorted, so that the same events always give the same actions.
func (m *qdMachine) gxids() []Gxid { return slices.Sorted(maps.Keys(m.dtxs)) }
