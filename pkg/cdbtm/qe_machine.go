package cdbtm

import (
	"errors"
	"maps"
	"slices"
)

// qeMachine is a segment's half of the protocol. It keeps a branch for each
// transaction that writes here; one that only reads leaves no trace.
//
// Its invariant: a verdict takes effect in memory within the step that
// receives it, and a one-phase commit within the step that replies. So the
// order of the link is the order in which statements see commits.
//
// The QD need not wait for a statement before it sends PREPARE or
// COMMIT_ONEPHASE. The command then waits here, and fails if the statement does.
type qeMachine struct {
	do       qeActions
	branches map[Gxid]*branch
	// freeSlots is how many more branches may prepare. Recovery can take it
	// below zero. PREPARE_EXTERNAL needs none: the QD limits those apart.
	freeSlots int
}

type qeActions interface {
	// interrupt cancels the branch's running statement.
	interrupt(gxid Gxid)
	// force has the command's record forced, and forced called.
	force(gxid Gxid, command DtxProtocolCommand)
	// finish publishes the outcome in memory and releases the branch's locks.
	finish(gxid Gxid, commit bool)
	// awaitSync has synced called once what is published is durable.
	awaitSync(gxid Gxid)
	// reply queues an answer, if there is a link.
	reply(gxid Gxid, r reply)
	// judge has the QD's verdict written beside an operator's guess, by the next sync.
	judge(gxid Gxid, commit bool)
}

type branch struct {
	context DtxContext
	// command is the PREPARE or COMMIT_ONEPHASE that has yet to be answered.
	command DtxProtocolCommand
	running bool // a statement
	forcing bool
	failed  bool // a statement has, so the branch cannot commit
	doomed  bool // aborts as soon as it is neither running nor forcing
	hasSlot bool
}

var (
	errNotPrepared = errors.New("the transaction is not prepared here")
	errOutOfTurn   = errors.New("the transaction is busy or past that stage")
)

func newQEMachine(do qeActions, slots int) *qeMachine {
	return &qeMachine{do: do, branches: map[Gxid]*branch{}, freeSlots: slots}
}

// restore loads a prepared record, before any link opens.
func (m *qeMachine) restore(gxid Gxid, external bool) {
	m.branches[gxid] = &branch{context: QEPrepared, hasSlot: !external}
	if !external {
		m.freeSlots--
	}
}

// startWrite admits a statement that writes. An error here, as in perform,
// means that the QD has broken the protocol.
func (m *qeMachine) startWrite(gxid Gxid, context DtxContext) error {
	b := m.branches[gxid]
	if b == nil {
		b = &branch{context: context}
		m.branches[gxid] = b
	}
	if !b.idle() {
		return errOutOfTurn
	}
	b.running = true
	return nil
}

func (m *qeMachine) endWrite(gxid Gxid, ok bool) {
	b := m.branches[gxid]
	b.running, b.failed = false, b.failed || !ok
	m.advance(gxid, b)
}

// leave stands in for endWrite after a statement that went well, if the branch
// has nothing to commit and no row locked.
func (m *qeMachine) leave(gxid Gxid) {
	b := m.branches[gxid]
	if b.doomed || b.failed {
		m.endWrite(gxid, true)
		return
	}
	m.freeSlot(b)
	delete(m.branches, gxid)
	m.do.finish(gxid, false)
	m.do.reply(gxid, left)
}

// subtransaction reports whether there is a branch to apply a savepoint's command to.
func (m *qeMachine) subtransaction(command DtxProtocolCommand, gxid Gxid) (apply bool, err error) {
	b := m.branches[gxid]
	switch {
	case b == nil || b.doomed:
		return false, nil
	case !b.idle():
		return false, errOutOfTurn
	case command == CommandSubtransactionRollback:
		b.failed = false
	}
	return true, nil
}

func (b *branch) idle() bool { return b.context.writes() && !b.running && b.command == NoCommand }

func (m *qeMachine) perform(command DtxProtocolCommand, gxid Gxid) error {
	b := m.branches[gxid]
	prepared := b != nil && b.context == QEPrepared
	switch {
	case command.forces():
		return m.request(command, gxid, b)
	case b != nil && b.context == QEHeuristic:
		m.judge(gxid, command.commitsPrepared())
	case !prepared && (command == CommandCommitPrepared || command == CommandAbortPrepared):
		return errNotPrepared
	case command.commitsPrepared():
		if prepared {
			m.freeSlot(b)
			b.context = QEFinishPrepared
			m.do.finish(gxid, true)
		}
		m.do.awaitSync(gxid)
	case b != nil && b.context != QEFinishPrepared:
		m.doom(gxid, b)
	}
	return nil
}

func (m *qeMachine) request(command DtxProtocolCommand, gxid Gxid, b *branch) error {
	switch {
	case b == nil:
		m.do.reply(gxid, refused)
	case !b.context.writes() || b.command != NoCommand:
		return errOutOfTurn
	case command == CommandPrepare && m.freeSlots <= 0:
		m.do.reply(gxid, refusedNoSlot)
		m.doom(gxid, b)
	default:
		if b.command = command; command == CommandPrepare {
			b.hasSlot = true
			m.freeSlots--
		}
		m.advance(gxid, b)
	}
	return nil
}

func (m *qeMachine) doom(gxid Gxid, b *branch) {
	b.doomed = true
	m.freeSlot(b) // now, as the QD has: its next PREPARE counts on that
	if b.running {
		m.do.interrupt(gxid)
	}
	m.advance(gxid, b)
}

func (m *qeMachine) freeSlot(b *branch) {
	if b.hasSlot {
		b.hasSlot = false
		m.freeSlots++
	}
}

// advance does what was waiting for the branch to be idle.
func (m *qeMachine) advance(gxid Gxid, b *branch) {
	switch {
	case b.running || b.forcing:
	case b.doomed || b.failed && b.command != NoCommand:
		m.freeSlot(b)
		delete(m.branches, gxid)
		m.do.finish(gxid, false)
		if b.command != NoCommand {
			m.do.reply(gxid, refused)
		}
	case b.command != NoCommand:
		b.forcing = true
		m.do.force(gxid, b.command)
	}
}

// forced ends a force. A one-phase commit fails only if it wrote nothing.
func (m *qeMachine) forced(gxid Gxid, ok bool) {
	b := m.branches[gxid]
	b.forcing = false
	switch {
	case ok && b.command == CommandCommitOnePhase:
		delete(m.branches, gxid)
		m.do.reply(gxid, committedOnePhase)
		m.do.finish(gxid, true)
	case ok && !b.doomed:
		b.context, b.command = QEPrepared, NoCommand
		m.do.reply(gxid, votedYes)
	default:
		m.doom(gxid, b)
	}
}

func (m *qeMachine) synced(gxid Gxid) {
	delete(m.branches, gxid)
	m.do.reply(gxid, acknowledged)
}

// fence aborts what has not begun to prepare or commit, once the link is gone.
func (m *qeMachine) fence() {
	for _, gxid := range m.gxids() {
		if b := m.branches[gxid]; b.context.writes() && !b.forcing {
			m.doom(gxid, b)
		}
	}
}

// quiet reports whether nothing is left that could prepare or commit after a
// report. A new link waits for that.
func (m *qeMachine) quiet() bool {
	for _, b := range m.branches {
		if b.context.writes() {
			return false
		}
	}
	return true
}

// prepared lists the branches that await a verdict.
func (m *qeMachine) prepared() []Gxid {
	return slices.DeleteFunc(m.gxids(), func(gxid Gxid) bool {
		context := m.branches[gxid].context
		return context != QEPrepared && context != QEHeuristic
	})
}

func (m *qeMachine) gxids() []Gxid { return slices.Sorted(maps.Keys(m.branches)) }
