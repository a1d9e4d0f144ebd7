package cdbtm

import (
	"fmt"
	"slices"
	"strings"
)

// move is one atomic step. try returns false, having changed nothing, if the
// step cannot happen now.
type move struct {
	name string
	kind moveKind
	try  func() bool
}

// moveKind is a set of kinds of move.
type moveKind uint8

const (
	// progress happens sooner or later. Each such move uses up a message, a task
	// or a line of a script, so a run without other moves comes to an end.
	progress moveKind = 1 << iota
	// guessing and reading may happen or not.
	guessing
	reading
	// The rest are failures, of which a run has only so many.
	crashes
	breaks
	givingUp
	errorsOnSegments
	sweeps
)

func (m *model) moves() (moves []move) {
	add := func(kind moveKind, name string, try func() bool) {
		if kind&(progress|reading|m.suffers) != 0 {
			moves = append(moves, move{name, kind, try})
		}
	}
	perWriter := func(kind moveKind, name string, try func(txnNo) bool) {
		for t := range txnNo(modelWriters) {
			if m.cast().has(t) {
				add(kind, fmt.Sprintf(name, t), func() bool { return try(t) })
			}
		}
	}
	perSegment := func(kind moveKind, name string, try func(segNo) bool) {
		for seg := range segNo(modelSegments) {
			add(kind, fmt.Sprintf(name, seg), func() bool { return try(seg) })
		}
	}
	perBranch := func(kind moveKind, name string, try func(segNo, txnNo) bool) {
		for seg := range segNo(modelSegments) {
			perWriter(kind, seg.String()+" "+name, func(t txnNo) bool { return try(seg, t) })
		}
	}
	perWriter(progress, "%s's session goes on", m.proceed)
	perWriter(progress, "qd writes FORGET for %s", m.writeForget)
	for _, f := range []fate{commits, rollsBack} {
		perWriter(progress, "%s's manager "+f.String(), func(t txnNo) bool { return m.order(t, f) })
		perBranch(guessing, "is told that %s "+f.String(), func(seg segNo, t txnNo) bool { return m.startGuess(seg, t, f) })
	}
	perBranch(progress, "ends %s on a guess", m.endGuess)
	perSegment(progress, "qd reads from %s", m.qdReads)
	perSegment(progress, "qd notices that the link to %s is gone", m.qdNotices)
	perSegment(progress, "qd sweeps %s for its orphan", m.sweepOrphans)
	perSegment(progress, "%s reads its link", m.qeReads)
	perSegment(progress, "%s notices that its link is gone", m.qeNotices)
	perSegment(progress, "%s reports on a new link", m.sendReport)
	perSegment(progress, "%s syncs", m.sync)
	perSegment(progress, "%s acknowledges without a sync", m.acknowledgeEarly)
	perBranch(progress, "completes %s's statement", m.completeStatement)
	perBranch(progress, "cancels %s's statement", m.heedInterrupt)
	perBranch(progress, "goes on with %s's force", m.runForce)
	add(progress, "what was put off happens", m.catchUp)
	perSegment(reading, "the reader takes a snapshot, for %s", m.startReader)
	add(crashes, "qd loses power", m.crashQD)
	add(crashes, "qd is killed", m.killQD)
	perSegment(crashes, "%s loses power", m.crashQE)
	perSegment(breaks, "qd drops the link to %s", m.qdBreaks)
	perSegment(breaks, "%s drops its link", m.qeBreaks)
	perWriter(givingUp, "%s's session gives up", m.giveUp)
	perBranch(errorsOnSegments, "fails %s's statement", m.failStatement)
	perBranch(errorsOnSegments, "fails %s's force", m.failForce)
	perWriter(sweeps, "%s's session gives up, and its abort is lost", m.giveUpMuted)
	perSegment(sweeps, "qd sweeps %s", m.sweep)
	return moves
}

func (m *model) play(mv *move) bool {
	failure := mv.kind > reading
	if failure && m.failures == 0 {
		return false
	}
	machine := m.qd.machine
	if !mv.try() {
		return false
	}
	if failure {
		m.failures--
	}
	if m.qd.machine != machine {
		m.checkSnapshotsHeld()
	}
	return true
}

// searchResult is what a search found. trace is empty if nothing was violated.
type searchResult struct {
	states       int
	allCommitted bool // in some run
	trace        string
}

// search goes breadth first, so the first violation has the shortest trace. If
// only is set, it passes over violations of other properties.
func (m *model) search(only property) (result searchResult) {
	start, moves, seen := m.world, m.moves(), newWorldSet()
	seen.add(start)
	// States are numbered in the order found, which is the order visited.
	parents, via := []int32{0}, []uint8{0}
	found := func(state int32, last ...uint8) bool {
		v := m.violation
		if m.violation = nil; only != "" && v.property != only {
			return false
		}
		for ; state != 0; state = parents[state] {
			last = append(last, via[state])
		}
		slices.Reverse(last)
		result.trace = fmt.Sprintf("%s fails: %s\n%s", v.property, v.detail, m.replay(start, moves, last))
		return true
	}

	var next []world
	for level, state := []world{start}, int32(0); len(level) > 0; level, next = next, level[:0] {
		for i := range level {
			result.states++
			m.world = level[i]
			ended := true
			for j := range moves {
				if !m.play(&moves[j]) {
					continue
				}
				ended = ended && moves[j].kind != progress
				if m.violation == nil {
					if seen.add(m.world) {
						next, parents, via = append(next, m.world), append(parents, state), append(via, uint8(j))
					}
				} else if found(state, uint8(j)) {
					return result
				}
				m.world = level[i]
			}
			if ended {
				if m.checkEnd(); m.violation != nil && found(state) {
					return result
				}
				result.allCommitted = result.allCommitted || m.seenCommitted == m.cast()
			}
			state++
		}
	}
	return result
}

func (m *model) replay(start world, moves []move, path []uint8) string {
	var trace strings.Builder
	m.world = start
	for i, j := range path {
		m.narration = new([]string)
		m.play(&moves[j])
		fmt.Fprintf(&trace, "%3d. %-42s %s\n", i+1, moves[j].name, strings.Join(*m.narration, " "))
	}
	return trace.String()
}
