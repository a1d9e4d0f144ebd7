package cdbtm

import "drupe/pkg/store"

// This file stands for Coordinator and Transaction.

type qdState struct {
	machine  machineID
	sessions [modelWriters + 1]sessionState
	begun    txnNo // how many gxids are used; their ceiling is forced
	// A decision is in the log as soon as it is written, and on disk once forced.
	log, disk   qdRecords
	forgettable txnSet
	orphans     [modelSegments]txnSet // whose aborts a fault has swallowed
}

type qdRecords struct{ decided, parked txnSet }

type sessionState struct {
	phase    sessionPhase
	next     uint8  // how many statements it has dispatched
	pending  segSet // where the last one has yet to end
	snapshot packedSnapshot
	failed   bool // a statement has
	told     bool
	verdict  verdict
}

type sessionPhase uint8

const (
	executing sessionPhase = iota
	awaitingOutcome
	// In these three it holds a slot.
	awaitingVotes
	forcingRecord
	recordForced
	// These follow PREPARE TRANSACTION, after the votes.
	forcingPromise
	parked
	forcingVerdict
	verdictForced
	answered
)

func (m *model) linked(seg segNo) bool { return m.qdMachine().linked.has(store.ContentID(seg)) }

// proceed takes a writer's session one step on.
func (m *model) proceed(t txnNo) bool {
	s, script := &m.qd.sessions[t], &m.writers[t]
	switch s.phase {
	case executing:
		last := int(s.next) == len(script.statements)
		switch {
		case last && script.pipelined:
			return m.startCommit(t)
		case s.failed:
			m.abort(t)
		case s.pending != 0:
			return false
		case last:
			return m.startCommit(t)
		default:
			return m.nextStatement(t)
		}
	case awaitingOutcome:
		switch {
		case !s.told:
			return false
		case s.verdict == mustAbort:
			m.abort(t)
		default:
			m.answer(t, s.verdict == committed)
		}
	case awaitingVotes:
		switch {
		case !s.told && !s.failed:
			return false
		case s.told && s.verdict == voted && script.external:
			m.promise(t)
		case s.told && s.verdict == voted && (m.omits == decideBeforeRecord || m.onQD(note{op: opDecide, txn: t})):
			s.phase = forcingRecord
		default:
			m.abort(t)
		}
	case forcingRecord:
		m.forceRecord(t)
	case recordForced:
		m.onQD(note{op: opAnnounce, txn: t})
		if m.omits == acknowledgementsBeforeForget {
			m.qd.log.decided.remove(t)
		}
		m.answer(t, true)
	case answered:
		return false
	default:
		return m.proceedExternal(t)
	}
	return true
}

func (m *model) nextStatement(t txnNo) bool {
	s, script := &m.qd.sessions[t], &m.writers[t]
	st := script.statements[s.next]
	reachable := (st.on|st.misses)&^segSet(m.qdMachine().linked) == 0
	switch {
	case s.next == 0 && (m.qd.begun != t || !reachable):
		return false
	case s.next > 0 && (!reachable || m.qdMachine().dtxs[t.gxid()].failed != 0 && m.omits != doomedCheck):
		m.abort(t)
		return true
	}
	if st.op.usesSnapshot() {
		m.takeSnapshot(t)
	}
	if s.next++; s.next == 1 {
		m.qd.begun++
		m.onQD(note{op: opBegin, txn: t})
	}
	for seg := range segNo(modelSegments) {
		if st.misses.has(seg) {
			m.dispatch(t, seg, opMiss)
		} else if st.on.has(seg) {
			m.dispatch(t, seg, st.op)
		}
	}
	return true
}

func (m *model) takeSnapshot(t txnNo) {
	m.qd.sessions[t].snapshot = packSnapshot(&m.qdMachine().present)
	m.onQD(note{op: opSnapshot, txn: t})
}

func (m *model) dispatch(t txnNo, seg segNo, op noteOp) {
	s := &m.qd.sessions[t]
	if op != opRead {
		m.onQD(note{op: opEnlist, seg: seg, txn: t})
	}
	if m.awaitsEnd(t, op) {
		s.pending.add(seg)
	}
	m.postToQE(note{op, seg, t, uint8(s.snapshot)})
}

// awaitsEnd reports whether a statement's success matters to its session.
func (m *model) awaitsEnd(t txnNo, op noteOp) bool {
	return op != opInsert || !m.writers[t].insertsAndCommits()
}

// startReader may run any number of times. A reader of one segment is enough:
// what it sees of a transaction must agree with the client's answer and with
// what every segment holds in the end, and so with any other reader.
func (m *model) startReader(seg segNo) bool {
	if m.qd.sessions[theReader].pending != 0 || !m.linked(seg) {
		return false
	}
	m.takeSnapshot(theReader)
	m.dispatch(theReader, seg, opRead)
	return true
}

func (m *model) endCall(t txnNo, seg segNo, ok bool) {
	s := &m.qd.sessions[t]
	s.failed = s.failed || !ok && t != theReader && s.phase <= awaitingVotes
	if s.pending.remove(seg); s.pending == 0 && s.snapshot != 0 {
		s.snapshot = 0
		m.onQD(note{op: opRelease, txn: t})
	}
}

func (m *model) startCommit(t txnNo) bool {
	if m.writers[t].external {
		m.qd.sessions[t].phase = awaitingVotes
		return m.onQD(note{op: opPrepare, txn: t})
	}
	phase, local := awaitingOutcome, m.writers[t].local
	if m.qdMachine().twoPhase(t.gxid(), local) {
		other := m.qd.sessions[1-t].phase
		if phase = awaitingVotes; m.slots().qd == 1 && other >= awaitingVotes && other <= recordForced && !m.writers[1-t].external {
			return false
		}
	}
	if m.omits == snapshotUntilStatementEnds {
		m.onQD(note{op: opRelease, txn: t})
	}
	m.qd.sessions[t].phase = phase
	m.onQD(note{op: opCommit, txn: t, arg: argOf(local)})
	return true
}

func (m *model) forceRecord(t txnNo) {
	if m.qdMachine().dtxs[t.gxid()].writers != 0 || m.writers[t].local { // or else all have left
		if m.qd.log.decided.add(t); m.omits != forceOfCommitRecord {
			m.qd.disk = m.qd.log
		}
	}
	if m.omits == decideBeforeRecord && !m.onQD(note{op: opDecide, txn: t}) {
		m.qd.log.decided.remove(t)
		m.abort(t)
		return
	}
	m.onQD(note{op: opLogged, txn: t})
	m.qd.sessions[t].phase = recordForced
}

func (m *model) abort(t txnNo) {
	m.onQD(note{op: opAbort, txn: t})
	m.answer(t, false)
}

func (m *model) answer(t txnNo, commit bool) {
	m.checkAnswer(t, commit)
	m.leave(t)
}

// leave keeps the snapshot of a statement that still runs.
func (m *model) leave(t txnNo) {
	s := &m.qd.sessions[t]
	*s = sessionState{phase: answered, pending: s.pending, snapshot: s.snapshot}
}

// giveUp is a ROLLBACK, a cancel or a timeout.
func (m *model) giveUp(t txnNo) bool {
	switch s := &m.qd.sessions[t]; {
	case s.phase == executing && s.next > 0, s.phase == awaitingVotes, s.phase == forcingRecord && m.omits == deafnessAfterDecision:
		m.abort(t)
	case s.phase != awaitingOutcome || s.told:
		return false
	case m.omits == unknownOutcome:
		m.answer(t, false)
	default:
		m.leave(t) // with 08007
	}
	return true
}

// giveUpMuted loses the abort on its way, as a fault at dtm_broadcast_abort_prepared does.
func (m *model) giveUpMuted(t txnNo) bool {
	if m.qd.sessions[t].phase != awaitingVotes || m.qdMachine().dtxs[t.gxid()].state == ActiveDistributed {
		return false
	}
	links := m.links
	m.abort(t)
	m.links = links
	for seg := range m.qd.orphans {
		m.qd.orphans[seg].add(t)
	}
	return true
}

func (m *model) sweep(seg segNo) bool {
	if !m.linked(seg) || !m.links[seg].whole() {
		return false
	}
	m.postToQE(note{op: opSweep, seg: seg})
	return true
}

// sweepOrphans is the one sweep that must come, of the many that do.
func (m *model) sweepOrphans(seg segNo) bool {
	ripe := m.qd.orphans[seg] & (m.segments[seg].listed() | txnSetOf(m.qeMachine(seg).unjudged()))
	if ripe == 0 || !m.sweep(seg) {
		return false
	}
	m.qd.orphans[seg] &^= ripe
	return true
}

func (m *model) writeForget(t txnNo) bool {
	if !m.qd.forgettable.has(t) {
		return false
	}
	m.qd.forgettable.remove(t)
	m.qd.log.decided.remove(t)
	m.onQD(note{op: opForgotten, txn: t})
	return true
}

func (m *model) handleOnQD(n note) {
	switch s := &m.qd.sessions[n.txn]; n.op {
	case opSend:
		m.require(m.linked(n.seg), n, "the link is down")
		m.postToQE(note{opPerform, n.seg, n.txn, n.arg})
	case opTell:
		if s.phase != answered {
			m.require(!s.told && s.phase <= awaitingVotes, n, "the session has had its verdict")
			s.told, s.verdict = true, verdict(n.arg)
		}
	case opForget:
		m.require(!m.qd.forgettable.has(n.txn), n, "it is being forgotten already")
		m.qd.forgettable.add(n.txn)
	case opDone:
		m.narrate(n)
		m.endCall(n.txn, n.seg, n.arg != 0)
	default:
		m.onQD(n)
	}
}

func (m *model) qdDrops(seg segNo) bool {
	l := &m.links[seg]
	if !l.qdEnd {
		return false
	}
	l.qdEnd, l.toQD = false, noteQueue{}
	for t := range theReader + 1 {
		if m.qd.sessions[t].pending.has(seg) {
			m.endCall(t, seg, false)
		}
	}
	m.onQD(note{op: opLinkDown, seg: seg})
	return true
}

// killQD leaves the operating system to write out what was not forced.
func (m *model) killQD() bool {
	if m.qd.disk == m.qd.log {
		return false
	}
	m.qd.disk = m.qd.log
	return m.crashQD()
}

// crashQD restarts the node at once. Time spent down is a link that is slow to open.
func (m *model) crashQD() bool {
	sessions := m.qd.sessions
	m.qd = qdState{begun: m.qd.begun, log: m.qd.disk, disk: m.qd.disk}
	for seg := range m.links {
		m.links[seg].qdEnd, m.links[seg].toQD = false, noteQueue{}
	}
	m.onQD(note{op: opBoot, arg: uint8(m.qd.begun)})
	for t := range m.qd.begun {
		if m.qd.sessions[t].phase = answered; m.qd.disk.decided.has(t) {
			m.onQD(note{op: opRestore, txn: t, arg: uint8(m.writers[t].writesOn())})
		}
		m.restoreExternal(t, sessions[t].phase)
	}
	return true
}
