package cdbtm

import (
	"iter"
	"math/bits"
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
)

// Gxid names a distributed transaction.
type Gxid = snapshot.Gxid

// SessionID names a client's session on the QD.
type SessionID = lock.SessionID

// DtxState is where a distributed transaction stands on the QD.
type DtxState uint8

// The states, named as in Cloudberry. It lacks the last four, which follow PREPARE TRANSACTION.
const (
	StateNone DtxState = iota
	ActiveDistributed
	OnePhaseCommit
	NotifyingOnePhase
	Preparing
	Prepared
	InsertingCommitted
	InsertedCommitted
	NotifyingCommitPrepared
	InsertingForgetCommitted
	InsertedForgetCommitted
	NotifyingAbortNoPrepared
	NotifyingAbortSomePrepared
	NotifyingAbortPrepared
	RetryCommitPrepared
	RetryAbortPrepared
	InsertingPrepared
	AwaitingManager
	InsertingAborted
	InsertedAborted
)

// states gives each state's name, and the states that may follow it. No path
// leads from InsertingCommitted or NotifyingOnePhase to an abort, and none from
// AwaitingManager to a verdict that is not logged.
var states = [...]struct {
	name string
	next []DtxState
}{
	StateNone:                  {"None", []DtxState{ActiveDistributed, RetryCommitPrepared, AwaitingManager}},
	ActiveDistributed:          {"Active Distributed", []DtxState{OnePhaseCommit, Preparing, NotifyingAbortNoPrepared}},
	OnePhaseCommit:             {"One Phase Commit", []DtxState{NotifyingOnePhase}},
	NotifyingOnePhase:          {"Notifying One Phase", nil},
	Preparing:                  {"Preparing", []DtxState{Prepared, NotifyingAbortSomePrepared}},
	Prepared:                   {"Prepared", []DtxState{InsertingCommitted, InsertingPrepared, NotifyingAbortPrepared}},
	InsertingCommitted:         {"Inserting Committed", []DtxState{InsertedCommitted}},
	InsertedCommitted:          {"Inserted Committed", []DtxState{NotifyingCommitPrepared}},
	NotifyingCommitPrepared:    {"Notifying Commit Prepared", []DtxState{InsertingForgetCommitted, RetryCommitPrepared}},
	InsertingForgetCommitted:   {"Inserting Forget Committed", []DtxState{InsertedForgetCommitted}},
	InsertedForgetCommitted:    {"Inserted Forget Committed", nil},
	NotifyingAbortNoPrepared:   {"Notifying Abort (No Prepared)", nil},
	NotifyingAbortSomePrepared: {"Notifying Abort (Some Prepared)", []DtxState{RetryAbortPrepared}},
	NotifyingAbortPrepared:     {"Notifying Abort Prepared", []DtxState{RetryAbortPrepared}},
	RetryCommitPrepared:        {"Retry Commit Prepared", []DtxState{InsertingForgetCommitted}},
	RetryAbortPrepared:         {"Retry Abort Prepared", nil},
	InsertingPrepared:          {"Inserting Prepared", []DtxState{AwaitingManager}},
	AwaitingManager:            {"Awaiting Manager", []DtxState{InsertingCommitted, InsertingAborted}},
	InsertingAborted:           {"Inserting Aborted", []DtxState{InsertedAborted}},
	InsertedAborted:            {"Inserted Aborted", []DtxState{NotifyingAbortPrepared}},
}

func (s DtxState) String() string { return states[s].name }

// dtx is a distributed transaction as the QD's machine knows it.
type dtx struct {
	state   DtxState
	session SessionID // zero if it was recovered from the decision log, or awaits a manager
	writers segmentSet
	// awaited are the writers that owe a vote or an acknowledgement, or that an
	// abort has yet to reach.
	awaited segmentSet
	// failed are the writers that refused, or lost the branch with their link.
	failed segmentSet
	// watcher, if there is one, is told of each new state.
	watcher func(DtxState)
}

func (t *dtx) enter(next DtxState) {
	if !slices.Contains(states[t.state].next, next) {
		panic("cdbtm: no transition from " + t.state.String() + " to " + next.String())
	}
	if t.state = next; t.watcher != nil {
		t.watcher(next)
	}
}

// DtxContext is a statement's or a branch's role in a distributed transaction.
type DtxContext uint8

// The contexts on a segment, named as in Cloudberry but for the last.
const (
	LocalOnly                DtxContext = iota // no part in one
	QEAutoCommitImplicit                       // reads, for a transaction that has written nothing
	QEReader                                   // reads, and sees what its transaction wrote here
	QETwoPhaseExplicitWriter                   // writes, after BEGIN
	QETwoPhaseImplicitWriter                   // writes, without BEGIN
	QEPrepared                                 // has voted yes
	QEFinishPrepared                           // has committed, and owes the acknowledgement
	QEHeuristic                                // an operator has ended it, and the QD's verdict has yet to come
)

func (c DtxContext) writes() bool {
	return c == QETwoPhaseExplicitWriter || c == QETwoPhaseImplicitWriter
}

// DtxProtocolCommand is what the QD tells a segment to do with a transaction.
type DtxProtocolCommand uint8

// The commands, named as in Cloudberry. RETRY repeats a verdict that may not
// have arrived; RECOVERY gives one that this run of the QD did not reach itself.
// PREPARE_EXTERNAL is Drupe's own, for PREPARE TRANSACTION.
const (
	NoCommand DtxProtocolCommand = iota
	CommandPrepare
	CommandPrepareExternal
	CommandCommitOnePhase
	CommandCommitPrepared
	CommandAbortNoPrepared
	CommandAbortSomePrepared
	CommandAbortPrepared
	CommandRetryCommitPrepared
	CommandRetryAbortPrepared
	CommandRecoveryCommitPrepared
	CommandRecoveryAbortPrepared
	CommandSubtransactionBegin
	CommandSubtransactionRelease
	CommandSubtransactionRollback
)

var commandNames = [...]string{
	"NONE", "PREPARE", "PREPARE_EXTERNAL", "COMMIT_ONEPHASE", "COMMIT_PREPARED",
	"ABORT_NO_PREPARED", "ABORT_SOME_PREPARED", "ABORT_PREPARED",
	"RETRY_COMMIT_PREPARED", "RETRY_ABORT_PREPARED", "RECOVERY_COMMIT_PREPARED", "RECOVERY_ABORT_PREPARED",
	"SUBTRANSACTION_BEGIN_INTERNAL", "SUBTRANSACTION_RELEASE_INTERNAL", "SUBTRANSACTION_ROLLBACK_INTERNAL",
}

func (c DtxProtocolCommand) String() string { return commandNames[c] }

// forces reports whether the segment forces a record before it replies.
func (c DtxProtocolCommand) forces() bool { return c >= CommandPrepare && c <= CommandCommitOnePhase }

// commitsPrepared tells the verdicts for a transaction from those against it.
func (c DtxProtocolCommand) commitsPrepared() bool {
	return c == CommandCommitPrepared || c == CommandRetryCommitPrepared || c == CommandRecoveryCommitPrepared
}

func (c DtxProtocolCommand) subtransaction() bool { return c >= CommandSubtransactionBegin }

// reply is a segment's answer to a command. An abort gets none.
type reply uint8

const (
	votedYes          reply = iota
	refused                 // a PREPARE or COMMIT_ONEPHASE; the segment has aborted
	refusedNoSlot           // likewise, because of max_prepared_transactions
	committedOnePhase       // durably
	acknowledged            // the commit of a prepared transaction is durable
	left                    // unasked: a statement that was sent to write wrote nothing
)

// segmentSet is a set of content ids.
type segmentSet uint64

func (s segmentSet) has(c store.ContentID) bool { return s&(1<<c) != 0 }
func (s *segmentSet) add(c store.ContentID)     { *s |= 1 << c }
func (s *segmentSet) remove(c store.ContentID)  { *s &^= 1 << c }
func (s segmentSet) size() int                  { return bits.OnesCount64(uint64(s)) }

func (s segmentSet) first() store.ContentID { return store.ContentID(bits.TrailingZeros64(uint64(s))) }

func (s segmentSet) all() iter.Seq[store.ContentID] {
	return func(yield func(store.ContentID) bool) {
		for s != 0 && yield(s.first()) {
			s.remove(s.first())
		}
	}
}
