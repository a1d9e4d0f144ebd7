package cdbtm

import (
	"errors"
	"fmt"
	"slices"

	"drupe/pkg/snapshot"
)

const (
	modelSegments = 2
	modelWriters  = 2
	allWriters    = 1<<modelWriters - 1
	// theReader has a session after the writers', and never gets a gxid.
	theReader txnNo = modelWriters
)

type segNo uint8

func (s segNo) String() string { return fmt.Sprintf("seg%d", uint8(s)) }

// txnNo numbers the sessions. Writers begin in this order, so it gives their gxids.
type txnNo uint8

func txnOf(gxid Gxid) txnNo    { return txnNo(gxid - 1) }
func (t txnNo) gxid() Gxid     { return Gxid(t + 1) }
func (t txnNo) String() string { return [...]string{"T1", "T2", "reader"}[t] }

type bitSet[T ~uint8] uint8

func (s bitSet[T]) has(x T) bool { return s&(1<<x) != 0 }
func (s *bitSet[T]) add(x T)     { *s |= 1 << x }
func (s *bitSet[T]) remove(x T)  { *s &^= 1 << x }

func (s bitSet[T]) gxids() (gxids []Gxid) {
	for t := range txnNo(modelWriters) {
		if s.has(T(t)) {
			gxids = append(gxids, t.gxid())
		}
	}
	return gxids
}

type (
	txnSet = bitSet[txnNo]
	segSet = bitSet[segNo]
)

func txnSetOf(gxids []Gxid) (s txnSet) {
	for _, gxid := range gxids {
		s.add(txnOf(gxid))
	}
	return s
}

// packedSnapshot is a snapshot's Xmax above its running set. Zero is none.
type packedSnapshot uint8

func packSnapshot(s *snapshot.Distributed) packedSnapshot {
	return packedSnapshot(s.Xmax<<modelWriters) | packedSnapshot(txnSetOf(s.Running))
}

var unpackedSnapshots = func() (all [(modelWriters + 2) << modelWriters]snapshot.Distributed) {
	for p := range all {
		all[p] = snapshot.Distributed{Xmax: Gxid(p >> modelWriters), Running: txnSet(p).gxids()}
	}
	return all
}()

func (p packedSnapshot) unpack() *snapshot.Distributed { return &unpackedSnapshots[p] }

// noteQueue is first in, first out. Its unused places are zero.
type noteQueue [9]note

func (q *noteQueue) empty() bool { return q[0].op == opNone }
func (q *noteQueue) push(n note) { q[slices.Index(q[:], note{})] = n }

func (q *noteQueue) pop() note {
	n := q[0]
	copy(q[:], q[1:])
	q[len(q)-1] = note{}
	return n
}

// world is one state of the cluster. It holds no pointers, so that assignment
// copies it and its bytes can be hashed.
type world struct {
	qd       qdState
	segments [modelSegments]qeState
	links    [modelSegments]linkState
	late     noteQueue // what a weakening has put off
	outcomes
	outsiders
	failures uint16 // how many more may happen
}

// linkState is a control link. It breaks when either end drops it. The other
// end can read what was sent until then, and notices whenever it likes.
type linkState struct {
	toQE, toQD noteQueue
	qdEnd      bool // the QD holds it, open or waiting for the report
	qeEnd      bool
}

func (l *linkState) whole() bool { return l.qdEnd && l.qeEnd }

// model runs a scenario. Its methods change the world that it is at.
type model struct {
	world
	*scenario
	weakening
	qdGraph *machineGraph[qdMachine]
	qeGraph *machineGraph[qeMachine]

	violation *violation
	narration *[]string // set while a trace is printed
}

func newModel(s *scenario, weak weakening, failures int) *model {
	m := &model{
		scenario: s, weakening: weak,
		qdGraph: newMachineGraph(func(l *actionLog) *qdMachine { return newQDMachine(l, 1) }, applyToQD),
		qeGraph: newMachineGraph(func(l *actionLog) *qeMachine { return newQEMachine(l, s.slots().segment) }, applyToQE),
	}
	m.failures = uint16(min(failures, failuresMask))
	for seg := range segNo(modelSegments) {
		m.sendReport(seg)
		m.qdReads(seg)
	}
	return m
}

func (m *model) qdMachine() *qdMachine          { return m.qdGraph.machines[m.qd.machine] }
func (m *model) qeMachine(seg segNo) *qeMachine { return m.qeGraph.machines[m.segments[seg].machine] }

// onQD gives the QD's machine an event. It returns false if decide says no.
func (m *model) onQD(event note) bool {
	e := m.qdGraph.step(m.qd.machine, event)
	m.qd.machine = e.to
	m.follow(event, e)
	return e.err == nil
}

func (m *model) onQE(event note) {
	s := &m.segments[event.seg]
	e := m.qeGraph.step(s.machine, event)
	s.machine = e.to
	m.follow(event, e)
}

func (m *model) follow(event note, e *machineEdge) {
	m.narrate(event)
	switch {
	case e.err == nil || errors.Is(e.err, errDoomed):
	case errors.Is(e.err, errHorizon):
		m.violate(safeHorizon, "%v", e.err)
	default:
		m.violate(legalProtocol, "%s: %v", event, e.err)
	}
	for _, action := range e.actions {
		m.narrate(action)
		m.handleOrDelay(event, action)
	}
}

func (m *model) narrate(n note) {
	if m.narration != nil {
		*m.narration = append(*m.narration, n.String())
	}
}

func (m *model) handleOrDelay(cause, n note) {
	if m.delays != nil && m.delays(cause, n) {
		m.late.push(n)
	} else {
		m.handle(cause, n)
	}
}

// handle does what the drivers do with an action or a message.
func (m *model) handle(cause, n note) {
	switch n.op {
	case opSend, opTell, opForget, opReceive, opLinkUp, opSettle, opDone:
		m.handleOnQD(n)
	default:
		m.handleOnQE(cause, n)
	}
}

func (m *model) catchUp() bool {
	if m.late.empty() {
		return false
	}
	n := m.late.pop()
	m.narrate(n)
	m.handle(note{}, n)
	return true
}

func (m *model) postToQE(n note) {
	if l := &m.links[n.seg]; l.whole() {
		l.toQE.push(n)
	}
}

func (m *model) postToQD(n note) {
	if l := &m.links[n.seg]; l.whole() {
		l.toQD.push(n)
	}
}

func (m *model) qdReads(seg segNo) bool { return m.read(&m.links[seg].toQD) }
func (m *model) qeReads(seg segNo) bool { return m.read(&m.links[seg].toQE) }

func (m *model) read(q *noteQueue) bool {
	if q.empty() {
		return false
	}
	m.handleOrDelay(note{}, q.pop())
	return true
}

func (m *model) qdBreaks(seg segNo) bool  { return m.links[seg].whole() && m.qdDrops(seg) }
func (m *model) qeBreaks(seg segNo) bool  { return m.links[seg].whole() && m.qeDrops(seg) }
func (m *model) qdNotices(seg segNo) bool { return !m.links[seg].qeEnd && m.qdDrops(seg) }
func (m *model) qeNotices(seg segNo) bool { return !m.links[seg].qdEnd && m.qeDrops(seg) }
