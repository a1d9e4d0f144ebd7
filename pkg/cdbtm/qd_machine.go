package cdbtm

import (
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
)

// qdMachine is the coordinator's half of the protocol.
//
// Its invariant: by the time a gxid leaves the present snapshot, each writer
// has either ended its branch, or has the verdict queued on its link ahead of
// every later statement, or has no link and will get the verdict before any
// statement on the next. So whatever a snapshot shows as finished has finished
// on each segment that the snapshot reaches.
//
// A committing session calls commit and waits for its one verdict. On voted it
// calls decide, forces the commit record, and calls logged and then announce.
// Until decide has said yes, or unless the commit takes one phase, it may call
// abort instead.
type qdMachine struct {
	do      qdActions
	present snapshot.Distributed
	readers snapshot.Readers[SessionID]
	dtxs    map[Gxid]*dtx
	linked  segmentSet
}

type qdActions interface {
	// send queues a command on a link that is up.
	send(to store.ContentID, command DtxProtocolCommand, gxid Gxid)
	// tell wakes the session that called commit.
	tell(gxid Gxid, v verdict)
	// forget has the commit record deleted, unforced, and forgotten called.
	forget(gxid Gxid)
}

type verdict uint8

const (
	voted     verdict = iota // every writer is prepared
	mustAbort                // a writer refused, or was lost
	committed                // in one phase; the gxid has ended
	aborted                  // likewise
)

func newQDMachine(do qdActions, next Gxid) *qdMachine {
	return &qdMachine{
		do: do, present: snapshot.Distributed{Xmax: next},
		readers: snapshot.Readers[SessionID]{}, dtxs: map[Gxid]*dtx{},
	}
}

// takeSnapshot holds the horizon back until releaseSnapshots.
func (m *qdMachine) takeSnapshot(session SessionID) snapshot.Distributed {
	m.readers.Hold(session, &m.present)
	return m.present.Clone()
}

func (m *qdMachine) releaseSnapshots(session SessionID) { delete(m.readers, session) }

func (m *qdMachine) horizon() Gxid { return m.readers.Horizon(&m.present) }

// begin starts a transaction, whose gxid is the highest so far.
func (m *qdMachine) begin(gxid Gxid, session SessionID) {
	t := &dtx{session: session}
	t.enter(ActiveDistributed)
	m.dtxs[gxid] = t
	m.present.Start(gxid)
}

// enlist notes that a write is on its way to a segment whose link is up.
func (m *qdMachine) enlist(gxid Gxid, segment store.ContentID) { m.dtxs[gxid].writers.add(segment) }

// subtransaction passes a savepoint's command to the writers.
func (m *qdMachine) subtransaction(gxid Gxid, command DtxProtocolCommand) {
	m.broadcast(m.dtxs[gxid].writers, command, gxid)
}

// twoPhase reports whether a commit needs a commit record. local says that the
// QD wrote too.
func (m *qdMachine) twoPhase(gxid Gxid, local bool) bool {
	return local || m.dtxs[gxid].writers.size() > 1
}

func (m *qdMachine) commit(gxid Gxid, local bool) {
	t := m.dtxs[gxid]
	t.awaited = t.writers
	switch {
	case t.failed != 0:
		m.do.tell(gxid, mustAbort)
	case m.twoPhase(gxid, local):
		m.callVote(gxid, t, CommandPrepare)
	case t.writers == 0:
		t.enter(OnePhaseCommit)
		m.endOnePhase(gxid, committed)
	default:
		t.enter(OnePhaseCommit)
		t.enter(NotifyingOnePhase)
		m.broadcast(t.writers, CommandCommitOnePhase, gxid)
	}
}

func (m *qdMachine) callVote(gxid Gxid, t *dtx, command DtxProtocolCommand) {
	t.enter(Preparing)
	m.broadcast(t.writers, command, gxid)
	m.countVotes(gxid, t)
}

func (m *qdMachine) broadcast(to segmentSet, command DtxProtocolCommand, gxid Gxid) {
	for segment := range (to & m.linked).all() {
		m.do.send(segment, command, gxid)
	}
}

// awaits reports whether a reply from the segment would matter.
func (m *qdMachine) awaits(gxid Gxid, segment store.ContentID) bool {
	t := m.dtxs[gxid]
	return t != nil && t.awaited.has(segment)
}

// receive handles a reply. One that comes after an abort is of no interest.
func (m *qdMachine) receive(from store.ContentID, r reply, gxid Gxid) {
	t := m.dtxs[gxid]
	switch {
	case t != nil && r == left:
		m.release(gxid, t, from)
	case !m.awaits(gxid, from):
	case t.state == NotifyingOnePhase && r == committedOnePhase:
		m.endOnePhase(gxid, committed)
	case t.state == NotifyingOnePhase:
		m.endOnePhase(gxid, aborted)
	case t.state == Preparing && r == votedYes:
		t.awaited.remove(from)
		m.countVotes(gxid, t)
	case t.state == Preparing:
		m.fail(gxid, t, from)
	case r == acknowledged:
		t.awaited.remove(from)
		m.countAcknowledgements(gxid, t)
	}
}

// release takes a segment that only read out of the protocol. A command may be
// on its way there; its refusal will not be awaited.
func (m *qdMachine) release(gxid Gxid, t *dtx, segment store.ContentID) {
	switch t.state {
	case ActiveDistributed:
		t.writers.remove(segment)
	case Preparing:
		t.writers.remove(segment)
		t.awaited.remove(segment)
		m.countVotes(gxid, t)
	case NotifyingOnePhase:
		m.endOnePhase(gxid, committed)
	}
}

// endOnePhase runs before the link's next reply is read. That reply may be from
// a statement that has seen this commit on the segment.
func (m *qdMachine) endOnePhase(gxid Gxid, v verdict) {
	m.present.Finish(gxid)
	delete(m.dtxs, gxid)
	m.do.tell(gxid, v)
}

func (m *qdMachine) countVotes(gxid Gxid, t *dtx) {
	if t.awaited == 0 && t.failed == 0 {
		t.enter(Prepared)
		m.do.tell(gxid, voted)
	}
}

func (m *qdMachine) fail(gxid Gxid, t *dtx, segment store.ContentID) {
	if t.state == Preparing && t.failed == 0 {
		m.do.tell(gxid, mustAbort)
	}
	t.failed.add(segment)
}

// decide reports whether the commit record may be written. After a yes, only a
// crash before the record is durable aborts the transaction.
func (m *qdMachine) decide(gxid Gxid) bool { return m.dtxs[gxid].proceed(InsertingCommitted) }

func (t *dtx) proceed(next DtxState) bool {
	if t.failed == 0 {
		t.enter(next)
	}
	return t.failed == 0
}

// logged says that the verdict is durable.
func (m *qdMachine) logged(gxid Gxid) {
	if t := m.dtxs[gxid]; t.state == InsertingAborted {
		t.enter(InsertedAborted)
	} else {
		t.enter(InsertedCommitted)
	}
}

// announce makes the commit visible. No snapshot is taken between queueing
// the commands and ending the gxid.
func (m *qdMachine) announce(gxid Gxid) {
	t := m.dtxs[gxid]
	t.enter(NotifyingCommitPrepared)
	t.awaited = t.writers
	m.broadcast(t.writers, CommandCommitPrepared, gxid)
	m.present.Finish(gxid)
	if t.writers&^m.linked != 0 {
		t.enter(RetryCommitPrepared)
	}
	m.countAcknowledgements(gxid, t)
}

func (m *qdMachine) countAcknowledgements(gxid Gxid, t *dtx) {
	if t.awaited == 0 {
		t.enter(InsertingForgetCommitted)
		m.do.forget(gxid)
	}
}

// forgotten says that the commit record has been deleted.
func (m *qdMachine) forgotten(gxid Gxid) {
	m.dtxs[gxid].enter(InsertedForgetCommitted)
	delete(m.dtxs, gxid)
}

// abort writes nothing and awaits nothing: a gxid that the QD does not know is aborted.
func (m *qdMachine) abort(gxid Gxid) {
	t := m.dtxs[gxid]
	state, command := NotifyingAbortNoPrepared, CommandAbortNoPrepared
	switch t.state {
	case Preparing:
		state, command = NotifyingAbortSomePrepared, CommandAbortSomePrepared
	case Prepared, InsertedAborted:
		state, command = NotifyingAbortPrepared, CommandAbortPrepared
	}
	t.enter(state)
	m.broadcast(t.writers, command, gxid)
	m.present.Finish(gxid)
	if t.awaited = t.writers &^ m.linked; t.awaited != 0 && state != NotifyingAbortNoPrepared {
		t.enter(RetryAbortPrepared)
	} else {
		delete(m.dtxs, gxid)
	}
}
