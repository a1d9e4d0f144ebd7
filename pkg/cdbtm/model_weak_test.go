package cdbtm

import "testing"

// weakening breaks one rule in the world around the machines.
type weakening struct {
	omits safeguard
	// delays picks the actions and messages that are put off to a later step.
	delays func(cause, n note) bool
}

type safeguard uint8

const (
	_ safeguard = iota
	forceOfPrepare
	forceOfCommitRecord
	forceOfOnePhase
	syncBeforeAcknowledgement
	syncBeforeReport
	decideBeforeRecord
	deafnessAfterDecision
	unknownOutcome
	acknowledgementsBeforeForget
	waitForForces
	fenceOfOldLink
	doomedCheck
	snapshotUntilStatementEnds
	forceOfPromise
	restoreOfPromise
	forceOfRollback
	forceOfGuess
	reportOfGuesses
)

func without(s safeguard) weakening { return weakening{omits: s} }

// delaying puts off one kind of action of one kind of event.
func delaying(event, action noteOp) weakening {
	return weakening{delays: func(cause, n note) bool { return cause.op == event && n.op == action }}
}

func TestModelCatchesWeakenings(t *testing.T) {
	// The second writer keeps out of the way, which keeps the search short.
	lone := func(w writerScript) *scenario {
		return &scenario{writers: both(w, pipelined(insertOn1)), suffers: outages | givingUp}
	}
	twoPhase, onePhase := lone(withCatalog(pipelined(insertOn0))), lone(pipelined(insertOn0))
	managed := &scenario{writers: alone(forManager(insertOnBoth)), suffers: outages}
	guessed := &scenario{writers: alone(pipelined(insertOnBoth)), suffers: outages | guessing}
	sessionEndsGxid := weakening{delays: func(_, n note) bool { return n.op == opReceive && reply(n.arg) == committedOnePhase }}
	for _, c := range []struct {
		name string
		weakening
		scenario *scenario
		failures int
		breaks   property
	}{
		{"prepare record not forced", without(forceOfPrepare), twoPhase, 1, durability},
		{"commit record not forced", without(forceOfCommitRecord), twoPhase, 1, durability},
		{"one-phase commit not forced", without(forceOfOnePhase), onePhase, 1, durability},
		{"acknowledgement before the sync", without(syncBeforeAcknowledgement), twoPhase, 1, durability},
		{"report before the sync", without(syncBeforeReport), twoPhase, 2, durability},

		{"verdict applied after a later statement starts", delaying(opPerform, opFinish), twoPhase, 0, atomicVisibility},
		{"gxid ended before COMMIT_PREPARED is queued", delaying(opAnnounce, opSend), twoPhase, 0, atomicVisibility},
		{"abort after the record's write began", without(decideBeforeRecord), twoPhase, 2, durability},
		{"cancel heeded after the decision", without(deafnessAfterDecision), twoPhase, 1, legalProtocol},
		{"abort after COMMIT_ONEPHASE is queued", without(unknownOutcome), onePhase, 1, durability},
		{"FORGET before the acknowledgements", without(acknowledgementsBeforeForget), twoPhase, 1, durability},
		{"one-phase published before its reply is queued", delaying(opForced, opReply), overwriteOnePhase, 0, oneVersion},
		{"one-phase replied before it is published", delaying(opForced, opFinish), onePhase, 0, trueAnswers},
		{"gxid ended by the session and not the link's reader", sessionEndsGxid, overwriteOnePhase, 0, oneVersion},
		{"report while a one-phase force is in flight", without(waitForForces), onePhase, 1, durability},
		{"report while a prepare is in flight", without(waitForForces), twoPhase, 1, settlement},
		{"report without the fence", without(fenceOfOldLink), onePhase, 1, durability},
		{"link opened before settling", delaying(opLinkUp, opSend), twoPhase, 1, atomicVisibility},
		{"a transaction outlives its link", without(doomedCheck), overwriteOnePhase, 1, atomicVisibility},
		{"a statement ends before its segment has left", delaying(opLeave, opReply),
			&scenario{writers: alone(inBlock(missOn0, insertOn0))}, 0, atomicVisibility},
		{"snapshot released before its statement ends", without(snapshotUntilStatementEnds),
			&scenario{writers: both(pipelined(insertOn1), pipelined(updateRow))}, 0, safeHorizon},

		{"the QD's prepared record not forced", without(forceOfPromise), managed, 1, durability},
		{"recovery presumes an abort for a manager", without(restoreOfPromise), managed, 1, durability},
		{"a manager's commit not forced", without(forceOfCommitRecord), managed, 1, settlement},
		{"a manager's rollback not forced", without(forceOfRollback), managed, 1, settlement},
		{"a guess not forced", without(forceOfGuess), guessed, 2, damageKnown},
		{"a guess left out of the report", without(reportOfGuesses), guessed, 1, damageKnown},
		{"a guess acknowledged before its verdict is written", without(syncBeforeAcknowledgement), guessed, 2, damageKnown},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := newModel(c.scenario, c.weakening, c.failures).search(c.breaks)
			if result.trace == "" {
				t.Fatalf("%s holds in all %d states", c.breaks, result.states)
			}
			t.Logf("after %d states, %s", result.states, result.trace)
			if sound := newModel(c.scenario, weakening{}, min(c.failures, *modelFailures)).search(""); sound.trace != "" {
				t.Errorf("without the weakening too, %s", sound.trace)
			}
		})
	}
}
