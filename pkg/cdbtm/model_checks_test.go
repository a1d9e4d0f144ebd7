package cdbtm

import (
	"errors"
	"fmt"

	"drupe/pkg/snapshot"
)

// property is something that holds in every run.
type property string

const (
	atomicVisibility property = "atomic visibility"
	durability       property = "durability"
	oneVersion       property = "one visible version"
	trueAnswers      property = "true answers"
	legalProtocol    property = "a legal protocol"
	safeHorizon      property = "a safe horizon"
	settlement       property = "settlement"
	damageKnown      property = "known damage"
)

type violation struct {
	property property
	detail   string
}

func (m *model) violate(p property, format string, args ...any) {
	if m.violation == nil {
		m.violation = &violation{p, fmt.Sprintf(format, args...)}
	}
}

// require checks what a driver takes for granted about an action.
func (m *model) require(ok bool, action note, otherwise string) {
	if !ok {
		m.violate(legalProtocol, "%s, but %s", action, otherwise)
	}
}

// outcomes is what anyone outside the protocol has learnt. The checks take no
// node's word for how a transaction ended: the first witness settles it, and
// all later ones must agree.
type outcomes struct{ seenCommitted, seenAborted txnSet }

// witness reports whether all still agree.
func (o *outcomes) witness(t txnNo, commit bool) bool {
	if commit {
		o.seenCommitted.add(t)
	} else {
		o.seenAborted.add(t)
	}
	return o.seenCommitted&o.seenAborted == 0
}

func (m *model) checkAnswer(t txnNo, commit bool) {
	if !m.witness(t, commit) {
		m.violate(trueAnswers, "%s's client hears committed=%t, and a reader has seen otherwise", t, commit)
	}
	if commit && !m.qdMachine().present.Finished(t.gxid()) {
		m.violate(trueAnswers, "%s's client hears of its commit before a new snapshot shows it", t)
	}
}

// checkView applies snapshot.View.Sees to the rows of a segment. The local
// snapshot and CLOG together come to what is published when the statement starts.
func (m *model) checkView(seg segNo, viewer txnNo, d *snapshot.Distributed, reads bool) {
	s := &m.segments[seg]
	var versions txnSet // of the shared row, whose writers the statement sees
	for t := range txnNo(modelWriters) {
		if !m.writers[t].writesOn().has(seg) || m.guesses[seg][t] != noFate {
			continue
		}
		sees := s.wrote.has(t) && s.published.has(t) && d.Finished(t.gxid())
		if t == viewer {
			if sees = s.wrote.has(t) && s.live.has(t); reads && !sees {
				m.violate(atomicVisibility, "%s misses its own write on %s", t, seg)
			}
		} else if d.Finished(t.gxid()) && !m.witness(t, sees) {
			m.violate(atomicVisibility, "%s finds %s's rows visible=%t on %s, and another witness has seen otherwise", viewer, t, sees, seg)
		}
		if sees && seg == sharedRowSegment && m.writers[t].updates() {
			versions.add(t)
		}
	}
	if n := s.visibleVersions(versions); n != 1 {
		m.violate(oneVersion, "%s sees %d versions of the row", viewer, n)
	}
}

// visibleVersions counts the versions whose writer is seen and whose overwriter is not.
func (s *qeState) visibleVersions(seen txnSet) (n int) {
	if seen&^s.overwrote == 0 {
		n++ // the first
	}
	for t := range txnNo(modelWriters) {
		if seen.has(t) && !(seen & s.overwrote).has(1-t) {
			n++
		}
	}
	return n
}

var errHorizon = errors.New("the horizon")

// checkHorizonMove holds for every event, since a heartbeat can follow any.
func checkHorizonMove(m *qdMachine, before Gxid) error {
	horizon := m.horizon()
	if horizon < before {
		return fmt.Errorf("%w has stepped back from %d to %d", errHorizon, before, horizon)
	}
	for gxid := Gxid(1); gxid < horizon; gxid++ {
		// A report looks up a one-phase commit in the distributed log.
		if t := m.dtxs[gxid]; !m.present.Finished(gxid) || t != nil && t.state == NotifyingOnePhase {
			return fmt.Errorf("%w has passed gxid %d, which is in progress", errHorizon, gxid)
		}
	}
	return nil
}

func (m *model) checkSnapshotsHeld() {
	for t := range theReader + 1 {
		if p := m.qd.sessions[t].snapshot; p != 0 && p.unpack().Xmin() < m.qdMachine().horizon() {
			m.violate(safeHorizon, "the horizon has passed the snapshot of %s's statement", t)
		}
	}
}

// checkEnd looks at a world in which nothing more has to happen.
func (m *model) checkEnd() {
	for seg := range segNo(modelSegments) {
		s := &m.segments[seg]
		for t := range txnNo(modelWriters) {
			commit := s.wrote.has(t) && s.disk.committed.has(t)
			if m.guesses[seg][t] != noFate {
				m.checkGuess(seg, t, commit)
			} else if m.writers[t].writesOn().has(seg) && !s.live.has(t) && !m.witness(t, commit) {
				m.violate(durability, "%s ends with %s committed=%t on disk, and another witness has seen otherwise", seg, t, commit)
			}
		}
		if qe := m.qeMachine(seg); s.live|s.disk.prepared != 0 || len(qe.branches) > 0 || qe.freeSlots != m.slots().segment {
			m.violate(settlement, "%s is left with branches %v, prepared records %v and %d free slots",
				seg, qe.gxids(), s.disk.prepared.gxids(), qe.freeSlots)
		}
		if !m.linked(seg) {
			m.violate(settlement, "the link to %s never opens", seg)
		}
	}
	if qd := m.qdMachine(); len(qd.dtxs)+len(qd.present.Running)+len(qd.readers) > 0 || m.qd.log != (qdRecords{}) {
		m.violate(settlement, "the QD is left with transactions %v, gxids %v in progress, decisions %v and %d snapshots",
			qd.gxids(), qd.present.Running, m.qd.log.decided.gxids(), len(qd.readers))
	}
	for t := range txnNo(modelWriters) {
		if m.cast().has(t) && m.qd.sessions[t].phase != answered {
			m.violate(settlement, "%s's client waits for ever", t)
		}
	}
}
