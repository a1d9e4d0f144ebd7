package exec

import (
	"cmp"
	"slices"

	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// joinShape says which rows a kind of join gives. They are pairs, or rows of one side
// that are each given at most once.
type joinShape struct {
	givesPairs                             bool
	keepsMatchedProbe, keepsUnmatchedProbe bool
	keepsMatchedBuild, keepsUnmatchedBuild bool
}

var joinShapes = [...]joinShape{
	plan.Inner:     {givesPairs: true},
	plan.Left:      {givesPairs: true, keepsUnmatchedProbe: true},
	plan.Right:     {givesPairs: true, keepsUnmatchedBuild: true},
	plan.Full:      {givesPairs: true, keepsUnmatchedProbe: true, keepsUnmatchedBuild: true},
	plan.Semi:      {keepsMatchedProbe: true},
	plan.Anti:      {keepsUnmatchedProbe: true},
	plan.Mark:      {keepsMatchedProbe: true, keepsUnmatchedProbe: true},
	plan.RightSemi: {keepsMatchedBuild: true},
	plan.RightAnti: {keepsUnmatchedBuild: true},
	plan.RightMark: {keepsMatchedBuild: true, keepsUnmatchedBuild: true},
}

func (s joinShape) marksProbe() bool { return s.keepsMatchedProbe || s.keepsUnmatchedProbe }
func (s joinShape) marksBuild() bool { return s.keepsMatchedBuild || s.keepsUnmatchedBuild }

// matcher makes one pass of a join.
type matcher struct {
	joinShape
	join     *join
	guard    int // a column of the probe side, or noGuard
	residual *expr.Evaluator
	tested   pairRows // what the residual reads
	out      pairRows

	held         *vector.Batch // build rows, and then perhaps one of NULLs
	buildRows    int
	index        *hashed.Index
	buildMatched []bool
	swept        int // the build rows that have had their turn at the end

	probe vector.Source // nil once it has ended
	// Whether a probe row is matched is known only in the task's last pass. Until
	// then, earlier has a bit for each.
	last, remembers bool
	earlier         []uint64
	probed          int // in this pass, before the batch in hand

	batch        *vector.Batch // nil if none is in hand
	groups       []int32       // of each of its rows
	probeMatched []bool
	row, offset  int // the next pair: a probe row, and a place in its group

	pairs, spare pairs
	open         vector.Selection
}

func newMatcher(j *join, guard int) matcher {
	n := j.node
	probe, build := n.Probe.Types(), n.Build.Types()
	var tested []int
	residual := expr.Rewrite(n.Residual, func(e *expr.Expr) *expr.Expr {
		if e.Op != expr.Column {
			return nil
		}
		if !slices.Contains(tested, e.Index) {
			tested = append(tested, e.Index)
		}
		return expr.NewColumn(slices.Index(tested, e.Index), e.Type)
	})
	return matcher{
		joinShape: joinShapes[n.Kind], join: j, guard: guard, residual: compileOptional(residual),
		tested: newPairRows(probe, build, tested), out: newPairRows(probe, build, n.Output),
		held: vector.NewBatch(j.build.columns), index: hashed.NewIndex(typesOf(n.BuildKeys)),
	}
}

// size returns roughly the bytes that the matcher takes once its rows are indexed.
func (m *matcher) size() int {
	size := m.held.Size() + hashed.BytesPerRow*m.held.Rows + 8*len(m.earlier)
	for _, c := range m.join.build.keys {
		size += m.held.Columns[c].Size()
	}
	return size
}

func (m *matcher) release() {
	m.probe, m.batch = nil, nil
	m.tested.release()
	m.out.release()
	m.held.Shed()
	m.index.Reset()
}

func (m *matcher) beginTask() { m.remembers, m.earlier = false, nil }

// beginPass follows the building of the index. There may be no probe rows.
func (m *matcher) beginPass(probe vector.Source, last bool) {
	m.probe, m.last, m.probed, m.buildRows = probe, last, 0, m.held.Rows
	m.remembers = m.remembers || !last && m.marksProbe()
	if m.swept = m.buildRows; m.marksBuild() {
		m.swept, m.buildMatched = 0, falses(m.buildMatched, m.buildRows)
	}
}

func falses(flags []bool, n int) []bool {
	flags = vector.Sized(flags, n)
	clear(flags)
	return flags
}

// next returns nil at the end of the pass.
func (m *matcher) next() (*vector.Batch, error) {
	for m.probe != nil || m.swept < m.buildRows {
		var err error
		switch {
		case m.probe == nil:
			m.sweep()
		case m.batch == nil || m.row == m.batch.Rows:
			err = m.nextBatch()
		case m.givesPairs:
			err = m.matchPairs()
		case m.marksProbe():
			err = m.matchProbeRows()
		default:
			err = m.matchBuildRows()
		}
		if err == nil && m.out.ready {
			return m.join.emit(m.out.take())
		}
		if err == nil {
			err = m.join.cancelled()
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (m *matcher) nextBatch() (err error) {
	if m.batch != nil && m.remembers {
		m.remember()
	}
	if m.batch, err = m.probe.Next(); m.batch == nil {
		m.probe = nil
		return err
	}
	m.groups, m.row, m.offset = m.index.Find(m.join.probe.keysOf(m.batch)), 0, 0
	if m.guard != noGuard {
		guard := m.batch.Columns[m.guard]
		for i, truth := range guard.Ints {
			if truth == 0 || guard.IsNull(i) {
				m.groups[i] = hashed.Absent
			}
		}
	}
	if m.marksProbe() {
		m.probeMatched = falses(m.probeMatched, m.batch.Rows)
	}
	if m.remembers {
		m.recall()
	}
	return nil
}

func (m *matcher) recall() {
	for 64*len(m.earlier) < m.probed+m.batch.Rows {
		m.earlier = append(m.earlier, 0)
	}
	for i := range m.probeMatched {
		at := m.probed + i
		m.probeMatched[i] = m.earlier[at/64]>>(at%64)&1 != 0
	}
}

func (m *matcher) remember() {
	for _, matched := range m.probeMatched {
		m.earlier[m.probed/64] |= uint64(bit(matched)) << (m.probed % 64)
		m.probed++
	}
}

// matchPairs gives the pairs of some probe rows.
func (m *matcher) matchPairs() error {
	from := m.row
	m.nextPairs()
	if err := m.test(); err != nil {
		return err
	}
	if m.marksBuild() {
		mark(m.buildMatched, m.pairs.build)
	}
	if m.marksProbe() {
		if mark(m.probeMatched, m.pairs.probe); m.last {
			m.addUnmatched(from, m.row)
		}
	}
	m.out.pair(m.batch, m.held, m.pairs)
	return nil
}

// addUnmatched pairs the probe rows in a range that have no match with the row of NULLs.
func (m *matcher) addUnmatched(from, to int) {
	if !slices.Contains(m.probeMatched[from:to], false) {
		return
	}
	if m.held.Rows == m.buildRows {
		appendNulls(m.held)
	}
	found, all, i := m.pairs, m.spare.emptied(), 0
	for row := int32(from); row < int32(to); row++ {
		if !m.probeMatched[row] {
			all.add(row, int32(m.buildRows))
		}
		for ; i < len(found.probe) && found.probe[i] == row; i++ {
			all.add(row, found.build[i])
		}
	}
	all.probe, all.build = append(all.probe, found.probe[i:]...), append(all.build, found.build[i:]...)
	m.pairs, m.spare = all, found
}

// matchProbeRows settles the whole batch. With a residual, each row tries a few more
// of its group in each round, and leaves at its first match.
func (m *matcher) matchProbeRows() error {
	m.row, m.open = m.batch.Rows, m.open[:0]
	for i, group := range m.groups {
		if m.residual == nil {
			m.probeMatched[i] = bit(m.probeMatched[i])|bit(group != hashed.Absent) != 0
		} else if group != hashed.Absent && !m.probeMatched[i] {
			m.open = append(m.open, int32(i))
		}
	}
	for tried := 0; len(m.open) > 0; {
		step := max(1, min(tried, vector.BatchRows/len(m.open)))
		m.pairs = m.pairs.emptied()
		for _, row := range m.open {
			rows := m.index.Rows(m.groups[row])[tried:]
			m.pairs.addAll(row, rows[:min(step, len(rows))])
		}
		if err := cmp.Or(m.test(), m.join.cancelled()); err != nil {
			return err
		}
		mark(m.probeMatched, m.pairs.probe)
		tried += step
		m.open = slices.DeleteFunc(m.open, func(row int32) bool {
			return m.probeMatched[row] || len(m.index.Rows(m.groups[row])) <= tried
		})
	}
	if m.last {
		m.open = selectFlags(m.open, m.probeMatched, 0, m.keepsMatchedProbe, m.keepsUnmatchedProbe)
		m.out.probeOnly(m.batch, m.open, m.probeMatched)
	}
	return nil
}

// matchBuildRows marks those that some probe rows match, and gives nothing.
func (m *matcher) matchBuildRows() error {
	if m.residual == nil {
		for _, group := range m.groups {
			if group != hashed.Absent && !m.buildMatched[m.index.Rows(group)[0]] {
				mark(m.buildMatched, m.index.Rows(group))
			}
		}
		m.row = m.batch.Rows
		return nil
	}
	m.nextPairs()
	p, n := m.pairs, 0
	for i, row := range p.build {
		p.probe[n], p.build[n] = p.probe[i], row
		n += bit(!m.buildMatched[row])
	}
	m.pairs = pairs{p.probe[:n], p.build[:n]}
	err := m.test()
	mark(m.buildMatched, m.pairs.build)
	return err
}

// sweep gives some build rows by themselves.
func (m *matcher) sweep() {
	from := m.swept
	m.swept = min(m.buildRows, from+vector.BatchRows)
	m.open = selectFlags(m.open, m.buildMatched[:m.swept], from, m.keepsMatchedBuild, m.keepsUnmatchedBuild)
	m.out.buildOnly(m.held, m.open, m.buildMatched)
}

// nextPairs sets m.pairs to the next that have equal keys. They fill at most a batch,
// even if a pair is added for each probe row that they pass.
func (m *matcher) nextPairs() {
	if m.index.Unique() {
		p, n := pairs{vector.Sized(m.pairs.probe, len(m.groups)), vector.Sized(m.pairs.build, len(m.groups))}, 0
		for i, group := range m.groups {
			p.probe[n], p.build[n] = int32(i), group
			n += bit(group != hashed.Absent)
		}
		m.pairs, m.row = pairs{p.probe[:n], p.build[:n]}, len(m.groups)
		m.index.OnlyRows(m.pairs.build)
		return
	}
	m.pairs = m.pairs.emptied()
	for room := vector.BatchRows; room > 0 && m.row < len(m.groups); m.row, m.offset = m.row+1, 0 {
		if m.groups[m.row] == hashed.Absent {
			room--
			continue
		}
		rows := m.index.Rows(m.groups[m.row])[m.offset:]
		m.pairs.addAll(int32(m.row), rows[:min(room, len(rows))])
		if len(rows) > room {
			m.offset += room
			return
		}
		room -= len(rows)
	}
}

// test drops the pairs that fail the residual.
func (m *matcher) test() error {
	if m.residual == nil || len(m.pairs.probe) == 0 {
		return nil
	}
	m.tested.pair(m.batch, m.held, m.pairs)
	sel, err := selectRows(m.join.Env, m.residual, m.tested.take())
	if sel != nil {
		p := m.pairs
		for i, at := range sel {
			p.probe[i], p.build[i] = p.probe[at], p.build[at]
		}
		m.pairs = pairs{p.probe[:len(sel)], p.build[:len(sel)]}
	}
	return err
}
