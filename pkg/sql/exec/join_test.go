package exec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
)

// joinNaively gives each probe row, build row and mark that a kind of join has.
func joinNaively(kind plan.JoinKind, probe, build []tuple, match func(p, b tuple) bool) (rows []tuple) {
	is := func(kinds ...plan.JoinKind) bool { return slices.Contains(kinds, kind) }
	nulls, found := slices.Repeat(tuple{types.Null}, sampleWidth), make([]bool, len(build))
	give := func(p, b tuple, mark bool) { rows = append(rows, slices.Concat(p, b, tuple{types.BoolValue(mark)})) }
	for _, p := range probe {
		matched := false
		for i, b := range build {
			if match(p, b) {
				if matched, found[i] = true, true; is(plan.Inner, plan.Left, plan.Right, plan.Full) {
					give(p, b, true)
				}
			}
		}
		if is(plan.Mark) || matched && is(plan.Semi) || !matched && is(plan.Left, plan.Full, plan.Anti) {
			give(p, nulls, matched)
		}
	}
	for i, b := range build {
		if is(plan.RightMark) || found[i] && is(plan.RightSemi) || !found[i] && is(plan.Right, plan.Full, plan.RightAnti) {
			give(nulls, b, found[i])
		}
	}
	return rows
}

// outputOf picks the columns that a kind of join has to give, and narrows rows to them.
func outputOf(kind plan.JoinKind, rows []tuple) (output []int, columns []types.Type, narrowed []tuple) {
	const mark = 2 * sampleWidth
	switch kind {
	case plan.Semi, plan.Anti, plan.Mark:
		output = []int{serial, word}
	case plan.RightSemi, plan.RightAnti, plan.RightMark:
		output = []int{sampleWidth + serial, sampleWidth + decimal}
	default:
		output = []int{serial, sampleWidth + serial, word, sampleWidth + decimal}
	}
	if columns = typesOf(sampleColumns(output)); kind == plan.Mark || kind == plan.RightMark {
		output, columns = append(output, mark), append(columns, types.Bool.Type())
	}
	for _, row := range rows {
		var picked tuple
		for _, position := range output {
			picked = append(picked, row[position])
		}
		narrowed = append(narrowed, picked)
	}
	return output, columns, narrowed
}

func holds(a types.Value, column int, b types.Value, order int) bool {
	return !a.Null && !b.Null && compareValues(column, a, b) == order
}

// randomJoin returns a join without its output, and its rows with all columns.
func (r *rig) randomJoin(probe plan.Node, probeRows []tuple, build plan.Node, buildRows []tuple, kind plan.JoinKind) (*plan.Join, []tuple) {
	keys, guarded, residual := r.keys(0), r.IntN(4) == 0, r.IntN(2) == 0
	n := &plan.Join{Probe: probe, Build: build, Kind: kind, ProbeKeys: sampleColumns(keys), BuildKeys: sampleColumns(keys)}
	if guarded {
		n.Guard = r.operator(">", sampleColumn(digit), bigint(0))
	}
	if residual {
		n.Residual = r.operator("<", sampleColumn(digit), sampleColumn(sampleWidth+digit))
	}
	if _, scans := probe.(*plan.Scan); slices.Contains(keys, whole) {
		switch k := slices.Index(keys, whole); {
		case guarded: // the key would fail without its guard
			n.ProbeKeys[k] = r.operator("+", n.ProbeKeys[k], r.operator("/", bigint(0), sampleColumn(digit)))
		case scans && !joinShapes[kind].keepsUnmatchedProbe && r.IntN(2) == 0:
			n.Index = &plan.JoinIndex{Keys: []int{k}}
		}
	}
	return n, joinNaively(kind, probeRows, buildRows, func(p, b tuple) bool {
		return (!guarded || holds(p[digit], digit, types.IntValue(0), 1)) && (!residual || holds(p[digit], digit, b[digit], -1)) &&
			!slices.ContainsFunc(keys, func(c int) bool { return !holds(p[c], c, b[c], 0) })
	})
}

func (r *rig) anyKind() plan.JoinKind { return plan.JoinKind(r.IntN(len(joinShapes))) }

func TestJoinsAtAnySize(t *testing.T) {
	trySeeds(t, 1000, func(r *rig) {
		probe, probeRows := r.sample(pick(r.generator, 0, 3, 40, 130))
		build, buildRows := r.sample(pick(r.generator, 0, 1, 30, 130))
		n, want := r.randomJoin(probe, probeRows, build, buildRows, r.anyKind())
		n.Output, n.Columns, want = outputOf(n.Kind, want)
		got, lines := r.run(n), textOf(n.Columns, want)
		switch {
		case joinShapes[n.Kind].marksBuild():
			r.compareUnordered(got, lines)
		case r.spilled: // only the matches of one probe row are in order
			first := func(line string) int { n, _ := strconv.Atoi(strings.Split(line, "|")[0]); return n }
			slices.SortStableFunc(got, func(a, b string) int { return cmp.Compare(first(a), first(b)) })
			fallthrough
		default:
			r.compare(got, lines)
		}
	})
}

// The upper join's sieves go through the lower one, to either of its sides.
func TestJoinsOfJoins(t *testing.T) {
	trySeeds(t, 400, func(r *rig) {
		a, aRows := r.sample(25)
		b, bRows := r.sample(25)
		c, cRows := r.sample(pick(r.generator, 2, 20))
		lower, rows := r.randomJoin(a, aRows, b, bRows, pick(r.generator, plan.Inner, plan.Left, plan.Right, plan.Full))
		side := sampleWidth * r.IntN(2)
		for i, row := range rows {
			rows[i] = row[side : side+sampleWidth]
		}
		for i := range sampleWidth {
			lower.Output, lower.Columns = append(lower.Output, side+i), sampleTypes
		}
		upper, want := r.randomJoin(lower, rows, c, cRows, r.anyKind())
		upper.Output, upper.Columns, want = outputOf(upper.Kind, want)
		r.compareUnordered(r.run(upper), textOf(upper.Columns, want))
	})
}

func TestJoinsSpareTheirProbeSide(t *testing.T) {
	const rows = 5000
	r := newRig(t, 0)
	r.quota.WorkBytes, r.storage.chunkRows = 1<<20, 100
	probe, _ := r.sample(rows)
	for _, c := range []struct {
		keys           []int
		chunks, values int
	}{{nil, 0, 0}, {[]int{250}, 1, 100 + sampleWidth}, {[]int{1, rows - 1}, rows / 100, rows + 2*sampleWidth}} {
		build := &plan.Values{Leaf: plan.Leaf{Columns: sampleTypes[:1]}}
		for _, key := range c.keys {
			build.Rows = append(build.Rows, []*expr.Expr{bigint(key)})
		}
		key := sampleColumns([]int{serial})
		got := r.run(&plan.Join{Probe: probe, Build: build, ProbeKeys: key, BuildKeys: key, Output: []int{serial}, Columns: sampleTypes[:1]})
		if s := r.storage; len(got) != len(c.keys) || s.chunksRead != c.chunks || s.valuesRead != c.values {
			t.Errorf("keys %v: %d rows from %d chunks and %d values", c.keys, len(got), s.chunksRead, s.valuesRead)
		}
	}
}

// The inner side is a sort, which spills, under an IN list that has the parameter.
func TestLoops(t *testing.T) {
	for seed := range 100 {
		r := newRig(t, seed)
		outer, outerRows := r.sample(pick(r.generator, 0, 3, 40))
		scan, innerRows := r.sample(pick(r.generator, 0, 5, 100))
		scan.Filter = &expr.Expr{Op: expr.In, Type: types.Bool.Type(), Args: []*expr.Expr{sampleColumn(word), expr.NewParam(0, sampleTypes[word])}}
		n := &plan.Loop{
			Outer: outer, Inner: &plan.Sort{Unary: plan.Unary{Input: scan}, Keys: []plan.SortKey{{Column: serial}}},
			Kind: pick(r.generator, plan.Inner, plan.Left, plan.Semi, plan.Anti, plan.Mark), Bindings: []plan.Binding{{Column: word}},
		}
		want := joinNaively(n.Kind, outerRows, innerRows, func(p, b tuple) bool { return holds(p[word], word, b[word], 0) })
		n.Output, n.Columns, want = outputOf(n.Kind, want)
		r.compare(r.run(n), textOf(n.Columns, want))
	}
}
