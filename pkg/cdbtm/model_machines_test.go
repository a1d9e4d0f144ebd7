package cdbtm

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"drupe/pkg/store"
)

// A machine is deterministic and has few states. So the model runs the
// production code once for each pair of a state and an event, remembers what it
// did, and keeps only the state's number in the world.

// note is an event for a machine, an action of one, or a message on a link.
type note struct {
	op  noteOp
	seg segNo
	txn txnNo
	arg uint8
}

type noteOp uint8

const (
	opNone noteOp = iota
	// Events.
	opBoot // arg is how many gxids have been used
	opSnapshot
	opRelease
	opBegin
	opEnlist
	opCommit
	opReceive
	opDecide
	opLogged
	opAnnounce
	opForgotten
	opAbort
	opRestore // on the QD, arg is the writers
	opLinkDown
	opLinkUp // arg is the prepared set, with the committed set above it
	opSettle
	opPrepare
	opPromise
	opPark
	opRestoreParked
	opClaim
	opGuess
	opStartWrite
	opEndWrite
	opLeave
	opPerform
	opForced
	opSynced
	opFence
	// Actions.
	opSend
	opTell
	opForget
	opInterrupt
	opForce
	opFinish
	opAwaitSync
	opReply
	opJudge
	// Messages that no machine sees. A statement's arg is its snapshot.
	opInsert
	opUpdate
	opMiss // is sent to write, and finds no row
	opRead
	opDone
	opSweep
)

// usesSnapshot reports whether a snapshot makes a difference to a statement.
func (op noteOp) usesSnapshot() bool { return op == opUpdate || op == opRead }

var opNames = [...]string{
	"", "boot", "takeSnapshot", "releaseSnapshots", "begin", "enlist", "commit", "receive", "decide", "logged",
	"announce", "forgotten", "abort", "restore", "linkDown", "linkUp", "settle",
	"prepare", "promise", "park", "restoreParked", "claim", "guess", "startWrite", "endWrite", "leave",
	"perform", "forced", "synced", "fence", "send", "tell", "forget", "interrupt", "force", "finish", "awaitSync", "reply", "judge",
	"INSERT", "UPDATE", "MISS", "SELECT", "done", "sweep",
}

func (n note) String() string {
	name := opNames[n.op]
	switch n.op {
	case opSend, opPerform, opForce:
		return fmt.Sprintf("%s(%s, %s, %s)", name, n.seg, n.txn, DtxProtocolCommand(n.arg))
	case opReceive, opReply:
		replies := [...]string{"votedYes", "refused", "refusedNoSlot", "committedOnePhase", "acknowledged", "left"}
		return fmt.Sprintf("%s(%s, %s, %s)", name, n.seg, n.txn, replies[n.arg])
	case opTell:
		return fmt.Sprintf("%s(%s, %s)", name, n.txn, [...]string{"voted", "mustAbort", "committed", "aborted"}[n.arg])
	case opEndWrite, opForced, opFinish, opDone, opClaim, opGuess, opJudge:
		return fmt.Sprintf("%s(%s, %t)", name, n.txn, n.arg != 0)
	case opLinkUp, opSettle:
		return fmt.Sprintf("%s(%s, %+v)", name, n.seg, n.report())
	case opUpdate, opRead:
		return fmt.Sprintf("%s(%s, %+v)", name, n.txn, *packedSnapshot(n.arg).unpack())
	case opLinkDown, opFence, opSweep:
		return fmt.Sprintf("%s(%s)", name, n.seg)
	case opBoot:
		return name
	}
	return fmt.Sprintf("%s(%s)", name, n.txn)
}

func (n note) report() report {
	return report{Prepared: txnSet(n.arg & allWriters).gxids(), Committed: txnSet(n.arg >> modelWriters).gxids()}
}

func argOf(ok bool) uint8 {
	if ok {
		return 1
	}
	return 0
}

var errDoomed = errors.New("decide said no")

func applyToQD(m *qdMachine, n note) error {
	gxid, session, segment := n.txn.gxid(), SessionID(n.txn+1), store.ContentID(n.seg)
	before := m.horizon()
	switch n.op {
	case opBoot:
		*m = *newQDMachine(m.do, Gxid(n.arg+1))
	case opSnapshot:
		m.takeSnapshot(session)
	case opRelease:
		m.releaseSnapshots(session)
	case opBegin:
		m.begin(gxid, session)
	case opEnlist:
		m.enlist(gxid, segment)
	case opCommit:
		m.commit(gxid, n.arg != 0)
	case opReceive:
		m.receive(segment, reply(n.arg), gxid)
	case opDecide:
		if !m.decide(gxid) {
			return errDoomed
		}
	case opLogged:
		m.logged(gxid)
	case opAnnounce:
		m.announce(gxid)
	case opForgotten:
		m.forgotten(gxid)
	case opAbort:
		m.abort(gxid)
	case opRestore:
		m.restore(gxid, segmentSet(n.arg))
	case opLinkDown:
		m.linkDown(segment)
	case opLinkUp:
		m.linkUp(segment, n.report())
	case opSettle:
		m.settle(segment, n.report().Prepared)
	case opPrepare:
		m.prepare(gxid)
	case opPromise:
		if !m.promise(gxid) {
			return errDoomed
		}
	case opPark:
		m.park(gxid)
	case opRestoreParked:
		m.restoreParked(gxid, segmentSet(n.arg))
		before = 0 // no horizon has left the node yet
	case opClaim:
		if !m.claim(gxid, session, n.arg != 0) {
			return errors.New("the transaction awaits no verdict")
		}
	}
	return checkHorizonMove(m, before)
}

func applyToQE(m *qeMachine, n note) error {
	gxid := n.txn.gxid()
	switch n.op {
	case opRestore:
		m.restore(gxid, n.arg != 0)
	case opGuess:
		m.guess(gxid, n.arg != 0)
	case opStartWrite:
		return m.startWrite(gxid, QETwoPhaseImplicitWriter)
	case opEndWrite:
		m.endWrite(gxid, n.arg != 0)
	case opLeave:
		m.leave(gxid)
	case opPerform:
		return m.perform(DtxProtocolCommand(n.arg), gxid)
	case opForced:
		m.forced(gxid, n.arg != 0)
	case opSynced:
		m.synced(gxid)
	case opFence:
		m.fence()
	}
	return nil
}

// actionLog is a qdActions and a qeActions that only takes notes.
type actionLog struct {
	seg   segNo
	notes []note
}

func (l *actionLog) add(op noteOp, gxid Gxid, arg uint8) {
	l.notes = append(l.notes, note{op, l.seg, txnOf(gxid), arg})
}

func (l *actionLog) send(to store.ContentID, c DtxProtocolCommand, gxid Gxid) {
	l.notes = append(l.notes, note{opSend, segNo(to), txnOf(gxid), uint8(c)})
}
func (l *actionLog) tell(gxid Gxid, v verdict)             { l.add(opTell, gxid, uint8(v)) }
func (l *actionLog) forget(gxid Gxid)                      { l.add(opForget, gxid, 0) }
func (l *actionLog) interrupt(gxid Gxid)                   { l.add(opInterrupt, gxid, 0) }
func (l *actionLog) force(gxid Gxid, c DtxProtocolCommand) { l.add(opForce, gxid, uint8(c)) }
func (l *actionLog) finish(gxid Gxid, commit bool)         { l.add(opFinish, gxid, argOf(commit)) }
func (l *actionLog) awaitSync(gxid Gxid)                   { l.add(opAwaitSync, gxid, 0) }
func (l *actionLog) reply(gxid Gxid, r reply)              { l.add(opReply, gxid, uint8(r)) }
func (l *actionLog) judge(gxid Gxid, commit bool)          { l.add(opJudge, gxid, argOf(commit)) }

// machineID numbers the states of a machine. Zero is a new one.
type machineID uint32

// machineGraph is the states of one kind of machine that have been reached.
type machineGraph[M any] struct {
	create func(*actionLog) *M
	apply  func(*M, note) error

	machines  []*M     // only to be read
	histories [][]note // the events that make each, which stand in for a deep copy
	ids       map[string]machineID
	edges     map[edgeKey]*machineEdge
}

type edgeKey struct {
	from  machineID
	event note
}

type machineEdge struct {
	to      machineID
	actions []note
	err     error
}

func newMachineGraph[M any](create func(*actionLog) *M, apply func(*M, note) error) *machineGraph[M] {
	g := &machineGraph[M]{create: create, apply: apply, ids: map[string]machineID{}, edges: map[edgeKey]*machineEdge{}}
	g.intern(create(nil), nil)
	return g
}

func (g *machineGraph[M]) intern(m *M, history []note) machineID {
	key := describe(reflect.ValueOf(m))
	id, known := g.ids[key]
	if !known {
		id = machineID(len(g.machines))
		g.ids[key], g.machines, g.histories = id, append(g.machines, m), append(g.histories, history)
	}
	return id
}

func (g *machineGraph[M]) step(from machineID, event note) *machineEdge {
	e := g.edges[edgeKey{from, event}]
	if e == nil {
		e = &machineEdge{to: from}
		g.run(e, event)
		g.edges[edgeKey{from, event}] = e
	}
	return e
}

func (g *machineGraph[M]) run(e *machineEdge, event note) {
	defer func() {
		if p := recover(); p != nil {
			e.err = fmt.Errorf("panic: %v", p)
		}
	}()
	log, history := &actionLog{}, g.histories[e.to]
	m := g.create(log)
	for _, past := range history {
		_ = g.apply(m, past) // judged when it was first run
	}
	*log = actionLog{seg: event.seg}
	e.err = g.apply(m, event)
	e.to, e.actions = g.intern(m, append(slices.Clip(history), event)), log.notes
}

// describe spells out all of a machine but its actions. It goes by reflection
// so that a new field cannot be left out.
func describe(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Interface:
	case reflect.Pointer:
		return describe(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, describe(v.Field(i)))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, describe(v.Index(i)))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, describe(key)+":"+describe(value))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprint(v)
	}
	return fmt.Sprint(parts)
}
