package cdbtm

import (
	"cmp"
	"flag"
	"slices"
	"strings"
	"testing"
)

// The model test puts the production machines in a small world of two segments,
// two writers and a reader, and visits every state that the world can reach.
//
//	model_world_test.go     the state, and the links
//	model_qd_test.go        what Coordinator and Transaction do
//	model_qe_test.go        what Participant and pkg/xact do
//	model_outside_test.go   what an outside manager and an operator do
//	model_machines_test.go  how the machines are called
//	model_checks_test.go    what must hold
//	model_search_test.go    the moves, and the search
//	model_set_test.go       the states that it has seen
//	model_weak_test.go      that the checks can fail

var modelFailures = flag.Int("model.failures", defaultModelFailures, "the most failures in one run of the model, up to 7")

type scenario struct {
	name    string
	writers [modelWriters]writerScript
	suffers moveKind
	limits  slotLimits
	// shows is an action that must come up, or the scenario has missed its point.
	shows string
}

// slotLimits is max_prepared_transactions. Zero is enough for all.
type slotLimits struct{ qd, segment int }

func (s *scenario) slots() slotLimits {
	return slotLimits{cmp.Or(s.limits.qd, modelWriters), cmp.Or(s.limits.segment, modelWriters)}
}

// writerScript is a transaction, which writes rows at most once on each segment.
type writerScript struct {
	statements []scriptLine
	pipelined  bool // the commit does not wait for the last statement
	local      bool // the QD writes too
	external   bool // it ends in PREPARE TRANSACTION
}

type scriptLine struct {
	op noteOp
	on segSet
	// misses are further segments, where it is sent to write and finds no row.
	misses segSet
}

// An insert adds a row of the writer's own. An update overwrites the one row
// that the writers share, once its last writer has ended.
const sharedRowSegment = 0

var (
	insertOnBoth  = scriptLine{op: opInsert, on: 0b11}
	insertOn0     = scriptLine{op: opInsert, on: 0b01}
	insertOn1     = scriptLine{op: opInsert, on: 0b10}
	updateRow     = scriptLine{op: opUpdate, on: 1 << sharedRowSegment}
	readRow       = scriptLine{op: opRead, on: 1 << sharedRowSegment}
	missOn0       = scriptLine{op: opMiss, misses: 0b01}
	missOnBoth    = scriptLine{op: opMiss, misses: 0b11}
	hitOn1MissOn0 = scriptLine{op: opInsert, on: 0b10, misses: 0b01}
)

func inBlock(lines ...scriptLine) writerScript { return writerScript{statements: lines} }

func pipelined(lines ...scriptLine) writerScript {
	return writerScript{statements: lines, pipelined: true}
}

func forManager(lines ...scriptLine) writerScript {
	return writerScript{statements: lines, external: true}
}

func withCatalog(w writerScript) writerScript {
	w.local = true
	return w
}

func (w *writerScript) writesOn() (on segSet) {
	for _, line := range w.statements {
		if line.op != opRead {
			on |= line.on
		}
	}
	return on
}

func (w *writerScript) updates() bool { return slices.Contains(w.statements, updateRow) }

func (w *writerScript) insertsAndCommits() bool { return w.pipelined && len(w.statements) == 1 }

func both(first, second writerScript) [modelWriters]writerScript {
	return [...]writerScript{first, second}
}

// alone leaves the second writer out, where it would only multiply the states.
func alone(w writerScript) [modelWriters]writerScript { return both(w, writerScript{}) }

func (s *scenario) cast() (present txnSet) {
	for t, w := range s.writers {
		if len(w.statements) > 0 {
			present.add(txnNo(t))
		}
	}
	return present
}

const outages = crashes | breaks

var (
	overwriteOnePhase = &scenario{
		name: "one-phase overwrites one-phase", suffers: outages | givingUp | errorsOnSegments, shows: "committedOnePhase",
		writers: both(pipelined(updateRow), inBlock(updateRow, readRow)),
	}
	scenarios = []*scenario{
		{
			name: "two-phase and two-phase", suffers: outages, shows: "RECOVERY_COMMIT_PREPARED",
			writers: both(pipelined(insertOnBoth), inBlock(insertOnBoth)),
		},
		{
			name: "two-phase and one-phase", suffers: outages, shows: "RETRY_COMMIT_PREPARED",
			writers: both(pipelined(insertOnBoth), pipelined(insertOn0)),
		},
		overwriteOnePhase,
		{
			name: "one-phase and two-phase overwrite each other", suffers: outages, shows: "RETRY_ABORT_PREPARED",
			writers: both(inBlock(insertOn1, updateRow), inBlock(updateRow, readRow)),
		},
		{
			name: "giving up and failing", suffers: givingUp | errorsOnSegments | breaks, shows: "interrupt",
			writers: both(pipelined(insertOn1, updateRow), pipelined(updateRow)),
		},
		{
			name: "orphan sweep", suffers: sweeps | outages, shows: "RECOVERY_ABORT_PREPARED",
			writers: both(withCatalog(pipelined(updateRow)), withCatalog(inBlock(updateRow))),
		},
		{
			name: "one slot", suffers: givingUp | outages, limits: slotLimits{1, 1}, shows: "ABORT_SOME_PREPARED",
			writers: both(pipelined(insertOnBoth), withCatalog(pipelined(insertOn0))),
		},
		{
			name: "fewer slots on the segments", suffers: givingUp | outages, limits: slotLimits{2, 1}, shows: "refusedNoSlot",
			writers: both(withCatalog(pipelined(insertOn0)), withCatalog(inBlock(insertOn0))),
		},
		{
			name: "one segment leaves a two-phase commit", suffers: outages | givingUp | errorsOnSegments, shows: "reply(seg0, T1, left)",
			writers: alone(pipelined(hitOn1MissOn0)),
		},
		{
			name: "both segments leave", suffers: outages | givingUp | errorsOnSegments, shows: "reply(seg1, T1, left)",
			writers: alone(pipelined(missOnBoth)),
		},
		{
			name: "leaving frees the slot", suffers: outages | givingUp, limits: slotLimits{1, 1}, shows: "reply(seg0, T1, left)",
			writers: both(withCatalog(pipelined(missOn0)), withCatalog(pipelined(insertOn0))),
		},
		{
			name: "leaving and joining again", suffers: givingUp | errorsOnSegments | outages, shows: "reply(seg0, T1, left)",
			writers: both(inBlock(missOn0, insertOn0, missOn0), pipelined(missOn0)),
		},
		{
			name: "an outside manager", suffers: outages | givingUp | errorsOnSegments | sweeps, shows: "PREPARE_EXTERNAL",
			writers: alone(forManager(insertOnBoth)),
		},
		{
			name: "a writer waits for a manager", suffers: outages, limits: slotLimits{1, 1}, shows: "RETRY_ABORT_PREPARED",
			writers: both(forManager(updateRow), withCatalog(pipelined(updateRow))),
		},
		{
			name: "two managers, one with nothing to commit", suffers: outages, shows: "reply(seg0, T2, left)",
			writers: both(forManager(insertOn0), forManager(missOn0)),
		},
		{
			name: "heuristic decisions", suffers: guessing | outages | givingUp | sweeps, shows: "judge(T1, true)",
			writers: alone(pipelined(insertOnBoth)),
		},
		{
			name: "heuristic decisions under a manager", suffers: guessing | outages, shows: "judge(T1, false)",
			writers: alone(forManager(insertOnBoth)),
		},
	}
)

func TestModel(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			m := newModel(s, weakening{}, *modelFailures)
			result := m.search("")
			t.Logf("%d states with up to %d failures; the QD's machine has %d, a segment's %d",
				result.states, *modelFailures, len(m.qdGraph.machines), len(m.qeGraph.machines))
			switch {
			case result.trace != "":
				t.Error(result.trace)
			case !result.allCommitted:
				t.Error("no run commits every writer")
			case *modelFailures > 0 && !m.qdGraph.shows(s.shows) && !m.qeGraph.shows(s.shows):
				t.Errorf("no run has %s", s.shows)
			}
		})
	}
}

func (g *machineGraph[M]) shows(text string) bool {
	for _, e := range g.edges {
		if slices.ContainsFunc(e.actions, func(n note) bool { return strings.Contains(n.String(), text) }) {
			return true
		}
	}
	return false
}
