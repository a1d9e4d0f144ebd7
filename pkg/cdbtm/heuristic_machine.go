package cdbtm

import "slices"

// This file is the part of qeMachine for an operator's guess at a verdict.
//
// If the branch simply went, the QD would miss it in the next report and count
// that as an acknowledgement, and a wrong guess would never come to light. So the
// branch gives up its locks, but is reported as prepared until the real verdict
// has come and is durable beside the guess. The QD's machine needs no part in this.

// mayGuess reports whether a branch is prepared and has no outcome.
func (m *qeMachine) mayGuess(gxid Gxid) bool {
	b := m.branches[gxid]
	return b != nil && b.context == QEPrepared
}

// guess follows a guess that is durable and has no verdict, when it is made and
// at each start. No link may open between mayGuess and it.
func (m *qeMachine) guess(gxid Gxid, commit bool) {
	if m.mayGuess(gxid) {
		m.freeSlot(m.branches[gxid])
		m.do.finish(gxid, commit)
	}
	m.branches[gxid] = &branch{context: QEHeuristic}
}

func (m *qeMachine) judge(gxid Gxid, commit bool) {
	delete(m.branches, gxid)
	m.do.judge(gxid, commit)
	if commit {
		m.do.awaitSync(gxid)
	}
}

func (m *qeMachine) unjudged() []Gxid { return slices.DeleteFunc(m.prepared(), m.mayGuess) }
