package cdbtm

import "drupe/pkg/store"

// This file stands for Participant, and for pkg/xact and the heap below it.

type qeState struct {
	machine machineID
	tasks   [modelWriters]qeTask
	live    txnSet // have begun here and not ended
	wrote   txnSet // have their rows here
	// overwrote are those whose version of the shared row replaced the other
	// writer's, and not the first.
	overwrote txnSet
	published txnSet // committed in memory
	// A record is in the log as soon as it is written, and on disk once forced.
	log, disk qeRecords
}

type qeRecords struct {
	prepared, committed txnSet
	// guessed have a heuristic record, and judged have the QD's verdict in it.
	guessed, judged txnSet
}

// qeTask is what goes on for a branch outside the machine's mutex.
type qeTask struct {
	statement   noteOp
	interrupted bool
	force       DtxProtocolCommand
	written     bool  // the force's record is
	owed        uint8 // calls of synced
	guessing    bool  // the heuristic record is written, and the machine has yet to hear
	judgement   fate  // that the next sync writes
}

// listed is what pg_prepared_xacts shows, and unsynced what the next sync has to write.
func (s *qeState) listed() txnSet   { return s.log.prepared & s.live }
func (s *qeState) unsynced() txnSet { return s.log.prepared &^ s.live }

// dropDeadRows lets states that differ only in invisible rows be one.
func (s *qeState) dropDeadRows() {
	s.wrote &= s.live | s.published | s.log.prepared
	s.overwrote &= s.wrote
}

func (m *model) handleOnQE(cause, n note) {
	s := &m.segments[n.seg]
	switch n.op {
	case opInsert, opUpdate, opMiss, opRead:
		m.startStatement(n)
	case opPerform:
		m.onQE(n)
	case opSweep:
		m.postToQD(note{op: opSettle, seg: n.seg, arg: uint8(s.listed() | txnSetOf(m.qeMachine(n.seg).unjudged()))})
	case opInterrupt:
		m.require(s.tasks[n.txn].statement != opNone, n, "no statement runs")
		s.tasks[n.txn].interrupted = true
	case opForce:
		m.require(cause.op == opPerform || cause.op == opEndWrite, n, "the driver runs no force after this event")
		m.require(s.live.has(n.txn) && s.tasks[n.txn].idle(), n, "the branch is busy or gone")
		s.tasks[n.txn].force = DtxProtocolCommand(n.arg)
	case opFinish:
		m.require(s.live.has(n.txn) && s.tasks[n.txn].idle(), n, "the branch is busy or gone")
		if s.live.remove(n.txn); n.arg != 0 {
			s.published.add(n.txn)
		}
		s.dropDeadRows()
	case opJudge:
		s.tasks[n.txn].judgement = fateOf(n.arg != 0)
	case opAwaitSync:
		s.tasks[n.txn].owed++
	case opReply:
		m.require(reply(n.arg) != refusedNoSlot || m.slots().segment < m.slots().qd, n, "the QD has kept to the limit")
		m.postToQD(note{opReceive, n.seg, n.txn, n.arg})
	}
}

func (t *qeTask) idle() bool { return t.statement == opNone && t.force == NoCommand }

// startStatement checks a read at once, since this is when its view is fixed.
func (m *model) startStatement(n note) {
	m.narrate(n)
	if n.op.usesSnapshot() {
		m.checkView(n.seg, n.txn, packedSnapshot(n.arg).unpack(), n.op == opRead)
	}
	switch s := &m.segments[n.seg]; {
	case n.op != opRead:
		s.live.add(n.txn)
		s.tasks[n.txn].statement = n.op
		m.onQE(note{op: opStartWrite, seg: n.seg, txn: n.txn})
	case n.txn != theReader:
		m.postToQD(note{opDone, n.seg, n.txn, 1})
	case m.links[n.seg].whole():
		m.endCall(theReader, n.seg, true) // nothing hangs on when it hears
	}
}

// completeStatement may ignore an interrupt, which can come too late.
func (m *model) completeStatement(seg segNo, t txnNo) bool {
	s, other := &m.segments[seg], 1-t
	switch s.tasks[t].statement {
	case opNone:
		return false
	case opMiss:
		return m.endStatement(seg, t, true)
	case opUpdate:
		contended := m.writers[other].updates() && s.wrote.has(other)
		if contended && s.live.has(other) {
			return false // the row is locked
		}
		if contended && s.published.has(other) {
			s.overwrote.add(t)
		}
	}
	s.wrote.add(t)
	return m.endStatement(seg, t, true)
}

func (m *model) heedInterrupt(seg segNo, t txnNo) bool {
	return m.segments[seg].tasks[t].interrupted && m.endStatement(seg, t, false)
}

func (m *model) failStatement(seg segNo, t txnNo) bool {
	task := &m.segments[seg].tasks[t]
	return task.statement != opNone && !task.interrupted && m.endStatement(seg, t, false)
}

func (m *model) endStatement(seg segNo, t txnNo, ok bool) bool {
	s := &m.segments[seg]
	task := &s.tasks[t]
	heard, leaves := !ok || m.awaitsEnd(t, task.statement), ok && !s.wrote.has(t)
	task.statement, task.interrupted = opNone, false
	if leaves {
		m.onQE(note{op: opLeave, seg: seg, txn: t})
	}
	if heard {
		m.postToQD(note{opDone, seg, t, argOf(ok)})
	}
	if !leaves {
		m.onQE(note{opEndWrite, seg, t, argOf(ok)})
	}
	return true
}

// runForce takes two steps, so that a crash can find a record that nobody has heard of.
func (m *model) runForce(seg segNo, t txnNo) bool {
	s := &m.segments[seg]
	task, force := &s.tasks[t], forceOfPrepare
	switch {
	case task.force == NoCommand:
		return false
	case task.written:
		return m.endForce(seg, t, true)
	case task.force != CommandCommitOnePhase:
		s.log.prepared.add(t)
	default:
		s.log.committed.add(t)
		force = forceOfOnePhase
	}
	if task.written = true; m.omits != force {
		s.disk = s.log
	}
	return true
}

// failForce is an error at a fault point. After a one-phase record it only breaks the link.
func (m *model) failForce(seg segNo, t txnNo) bool {
	task := &m.segments[seg].tasks[t]
	return task.force != NoCommand && (task.force != CommandCommitOnePhase || !task.written) && m.endForce(seg, t, false)
}

func (m *model) endForce(seg segNo, t txnNo, ok bool) bool {
	task := &m.segments[seg].tasks[t]
	task.force, task.written = NoCommand, false
	m.onQE(note{opForced, seg, t, argOf(ok)})
	return true
}

func (m *model) sync(seg segNo) bool {
	s := &m.segments[seg]
	due := s.unsynced() != 0
	s.log.committed |= s.unsynced() & s.published
	s.log.prepared &= s.live
	if due {
		s.disk = s.log
		s.dropDeadRows()
	}
	due = m.writeJudgements(seg) || due
	return m.acknowledge(seg) || due
}

func (m *model) acknowledge(seg segNo) (some bool) {
	for t := range txnNo(modelWriters) {
		for task := &m.segments[seg].tasks[t]; task.owed > 0; task.owed-- {
			m.onQE(note{op: opSynced, seg: seg, txn: t})
			some = true
		}
	}
	return some
}

func (m *model) acknowledgeEarly(seg segNo) bool {
	return m.omits == syncBeforeAcknowledgement && m.acknowledge(seg)
}

func (m *model) qeDrops(seg segNo) bool {
	l := &m.links[seg]
	if !l.qeEnd {
		return false
	}
	l.qeEnd, l.toQE = false, noteQueue{}
	if m.omits != fenceOfOldLink {
		m.onQE(note{op: opFence, seg: seg})
	}
	return true
}

// sendReport opens a link, once both ends have let go of the last.
func (m *model) sendReport(seg segNo) bool {
	l, s := &m.links[seg], &m.segments[seg]
	if l.qdEnd || l.qeEnd || !m.quiet(seg) || s.tasks[0].guessing || s.tasks[1].guessing {
		return false
	}
	if m.omits != syncBeforeReport {
		m.sync(seg)
	}
	prepared := txnSetOf(m.qeMachine(seg).prepared())
	if m.omits == reportOfGuesses {
		prepared &^= s.log.guessed
	}
	committed := txnSetOf(m.qdMachine().unanswered(store.ContentID(seg))) & s.published
	l.qdEnd, l.qeEnd = true, true
	m.postToQD(note{op: opLinkUp, seg: seg, arg: uint8(prepared | committed<<modelWriters)})
	return true
}

func (m *model) quiet(seg segNo) bool {
	t := &m.segments[seg].tasks
	switch m.omits {
	case waitForForces:
		return t[0].statement == opNone && t[1].statement == opNone
	case fenceOfOldLink:
		return t[0].force == NoCommand && t[1].force == NoCommand
	}
	return m.qeMachine(seg).quiet()
}

func (m *model) crashQE(seg segNo) bool {
	s := &m.segments[seg]
	*s = qeState{
		live: s.disk.prepared, wrote: s.wrote, overwrote: s.overwrote,
		published: s.disk.committed, log: s.disk, disk: s.disk,
	}
	s.dropDeadRows()
	m.links[seg].qeEnd, m.links[seg].toQE = false, noteQueue{}
	for t := range txnNo(modelWriters) {
		if s.live.has(t) {
			m.onQE(note{opRestore, seg, t, argOf(m.writers[t].external)})
		}
		if (s.disk.guessed &^ s.disk.judged).has(t) {
			m.applyGuess(seg, t)
		}
	}
	return true
}
