package cdbtm

// This file stands for an outside transaction manager, and for an operator who guesses.

type fate uint8

const (
	noFate fate = iota
	commits
	rollsBack
)

func fateOf(commit bool) fate { return rollsBack - fate(argOf(commit)) }
func (f fate) String() string { return [...]string{"", "commits", "rolls back"}[f] }

// outsiders is what they have decided, which no crash changes.
type outsiders struct {
	orders  [modelWriters]fate
	guesses [modelSegments][modelWriters]fate
}

func (m *model) promise(t txnNo) {
	if m.onQD(note{op: opPromise, txn: t}) {
		m.qd.sessions[t].phase = forcingPromise
	} else {
		m.abort(t)
	}
}

func (m *model) forceOnQD(s safeguard) {
	if m.omits != s {
		m.qd.disk = m.qd.log
	}
}

func (m *model) proceedExternal(t txnNo) bool {
	switch s, commit := &m.qd.sessions[t], m.orders[t] == commits; {
	case s.phase == forcingPromise:
		m.qd.log.parked.add(t)
		m.forceOnQD(forceOfPromise)
		m.onQD(note{op: opPark, txn: t})
		s.phase = parked
	case s.phase == parked:
		return false
	case s.phase == forcingVerdict:
		if m.qd.log.parked.remove(t); commit {
			m.qd.log.decided.add(t)
			m.forceOnQD(forceOfCommitRecord)
		} else {
			m.forceOnQD(forceOfRollback)
		}
		m.onQD(note{op: opLogged, txn: t})
		s.phase = verdictForced
	case commit:
		m.onQD(note{op: opAnnounce, txn: t})
		m.answer(t, true)
	default:
		m.abort(t)
	}
	return true
}

// order is COMMIT PREPARED or ROLLBACK PREPARED. A manager repeats its verdict
// until it is answered, and takes an unknown gid for one that has obeyed.
func (m *model) order(t txnNo, f fate) bool {
	s := &m.qd.sessions[t]
	if s.phase != parked || m.orders[t] != noFate && m.orders[t] != f {
		return false
	}
	if m.orders[t] = f; !m.witness(t, f == commits) {
		m.violate(trueAnswers, "%s's manager %s, and a witness has seen otherwise", t, f)
	}
	if m.qd.log.parked.has(t) {
		m.onQD(note{op: opClaim, txn: t, arg: argOf(f == commits)})
		s.phase = forcingVerdict
	} else {
		m.leave(t)
	}
	return true
}

func (m *model) restoreExternal(t txnNo, before sessionPhase) {
	if before >= parked && before < answered {
		m.qd.sessions[t].phase = parked
	}
	if m.omits == restoreOfPromise {
		m.qd.log.parked, m.qd.disk.parked = 0, 0
	}
	if m.qd.disk.parked.has(t) {
		m.onQD(note{op: opRestoreParked, txn: t, arg: uint8(m.writers[t].writesOn())})
	}
}

// startGuess forces the heuristic record of a branch, on a segment without a link.
func (m *model) startGuess(seg segNo, t txnNo, f fate) bool {
	s := &m.segments[seg]
	if m.links[seg].qeEnd || m.guesses[seg][t] != noFate || !m.qeMachine(seg).mayGuess(t.gxid()) {
		return false
	}
	m.guesses[seg][t], s.tasks[t].guessing = f, true
	if s.log.guessed.add(t); m.omits != forceOfGuess {
		s.disk = s.log
	}
	return true
}

func (m *model) endGuess(seg segNo, t txnNo) bool {
	task := &m.segments[seg].tasks[t]
	if !task.guessing {
		return false
	}
	task.guessing = false
	m.applyGuess(seg, t)
	return true
}

func (m *model) applyGuess(seg segNo, t txnNo) {
	m.onQE(note{opGuess, seg, t, argOf(m.guesses[seg][t] == commits)})
}

// writeJudgements makes the verdict beside a guess a witness: damage is told by it.
func (m *model) writeJudgements(seg segNo) (some bool) {
	s := &m.segments[seg]
	for t := range txnNo(modelWriters) {
		if f := s.tasks[t].judgement; f != noFate {
			s.log.judged.add(t)
			s.disk, s.tasks[t].judgement, some = s.log, noFate, true
			if !m.witness(t, f == commits) {
				m.violate(damageKnown, "%s notes that %s %s, and another witness has seen otherwise", seg, t, f)
			}
		}
	}
	return some
}

func (m *model) checkGuess(seg segNo, t txnNo, commit bool) {
	switch guess := m.guesses[seg][t]; {
	case guess != fateOf(commit):
		m.violate(damageKnown, "%s was told that %s %s, and ends otherwise", seg, t, guess)
	case !m.segments[seg].disk.judged.has(t):
		m.violate(damageKnown, "%s never learns whether its guess at %s was right", seg, t)
	}
}
