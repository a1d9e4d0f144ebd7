package cdbtm

import (
	"errors"
	"slices"
	"testing"
)

// These hold the machines to what the model's properties leave open.

// A QD that keeps to the protocol never asks, so no run of the model does.
func TestSegmentAnswersForUnknownTransaction(t *testing.T) {
	for command, want := range map[DtxProtocolCommand]struct {
		actions []note
		err     error
	}{
		CommandPrepare:                {actions: []note{{op: opReply, arg: uint8(refused)}}},
		CommandCommitOnePhase:         {actions: []note{{op: opReply, arg: uint8(refused)}}},
		CommandCommitPrepared:         {err: errNotPrepared},
		CommandAbortPrepared:          {err: errNotPrepared},
		CommandRetryCommitPrepared:    {actions: []note{{op: opAwaitSync}}},
		CommandRecoveryCommitPrepared: {actions: []note{{op: opAwaitSync}}},
		CommandRetryAbortPrepared:     {},
		CommandRecoveryAbortPrepared:  {},
	} {
		log := &actionLog{}
		if err := newQEMachine(log, 1).perform(command, 1); !errors.Is(err, want.err) || !slices.Equal(log.notes, want.actions) {
			t.Errorf("%s gives %v and %v, want %v and %v", command, log.notes, err, want.actions, want.err)
		}
	}
}

// Either outcome would be safe once all have voted. This one is documented.
func TestLinkLostAroundTheDecision(t *testing.T) {
	allVoted := func() *qdMachine {
		m := newQDMachine(&actionLog{}, 1)
		m.linkUp(0, report{})
		m.begin(1, 1)
		m.enlist(1, 0)
		m.commit(1, true)
		m.receive(0, votedYes, 1)
		return m
	}
	m := allVoted()
	if m.linkDown(0); m.decide(1) {
		t.Error("a writer lost before the decision does not abort the transaction")
	}

	m = allVoted()
	m.decide(1)
	m.linkDown(0)
	m.logged(1)
	if m.announce(1); m.dtxs[1].state != RetryCommitPrepared {
		t.Errorf("a writer lost after the decision leaves it in %s", m.dtxs[1].state)
	}
}

func TestRecoveredBranchesTakeSlots(t *testing.T) {
	log := &actionLog{}
	m := newQEMachine(log, 1)
	m.restore(1, false)
	if err := errors.Join(m.startWrite(2, QETwoPhaseImplicitWriter), m.perform(CommandPrepare, 2)); err != nil {
		t.Fatal(err)
	}
	want := []note{{op: opReply, txn: 1, arg: uint8(refusedNoSlot)}, {op: opInterrupt, txn: 1}}
	if !slices.Equal(log.notes, want) {
		t.Errorf("got %v, want %v", log.notes, want)
	}
}
