package cdbtm

// This file is the part of qdMachine for a transaction that an outside manager
// decides. Towards that manager the QD is a participant, and so must not
// presume an abort: the gxid stays in progress, through restarts too, and
// settle leaves such a gxid alone.
//
// For PREPARE TRANSACTION a session calls prepare and waits for its verdict. On
// voted it calls promise, forces the QD's prepared record, and calls park. Any
// session may then call claim, force the manager's verdict, and call logged
// and then announce or abort.

// prepare asks for a vote even of a sole writer.
func (m *qdMachine) prepare(gxid Gxid) {
	t := m.dtxs[gxid]
	if t.awaited = t.writers; t.failed != 0 {
		m.do.tell(gxid, mustAbort)
	} else {
		m.callVote(gxid, t, CommandPrepareExternal)
	}
}

// promise reports whether the prepared record may be written. After a yes, a
// lost link aborts nothing.
func (m *qdMachine) promise(gxid Gxid) bool { return m.dtxs[gxid].proceed(InsertingPrepared) }

// park says that the prepared record is durable.
func (m *qdMachine) park(gxid Gxid) {
	t := m.dtxs[gxid]
	t.session = 0
	t.enter(AwaitingManager)
}

// restoreParked loads a prepared record, before any snapshot or link.
func (m *qdMachine) restoreParked(gxid Gxid, writers segmentSet) {
	m.dtxs[gxid] = &dtx{writers: writers}
	m.present.Resume(gxid)
	m.park(gxid)
}

// claim reports whether the session is the first with a verdict, and may force it.
func (m *qdMachine) claim(gxid Gxid, session SessionID, commit bool) bool {
	t := m.dtxs[gxid]
	if t == nil || t.state != AwaitingManager {
		return false
	}
	if t.session = session; commit {
		t.enter(InsertingCommitted)
	} else {
		t.enter(InsertingAborted)
	}
	return true
}
