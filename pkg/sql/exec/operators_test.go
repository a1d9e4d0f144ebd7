package exec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"

	"drupe/pkg/spill"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// The columns of the tables that operators are tried on. All but the first may be NULL.
const (
	serial = iota // counts the rows
	whole
	sparse
	decimal // equal values have different scales
	word
	float
	digit
	sampleWidth
)

var sampleTypes = []types.Type{
	types.Int8.Type(), types.Int8.Type(), types.Int8.Type(), types.Numeric.Type(), types.Text.Type(), types.Float8.Type(), types.Int8.Type(),
}

// sampleColumn refers to a column of a sample, or of several side by side.
func sampleColumn(i int) *expr.Expr { return expr.NewColumn(i, sampleTypes[i%sampleWidth]) }

func sampleColumns(positions []int) (exprs []*expr.Expr) {
	for _, i := range positions {
		exprs = append(exprs, sampleColumn(i))
	}
	return exprs
}

type tuple []types.Value

// rig runs plans that are made by hand, over random tables and with little memory.
type rig struct {
	generator
	t       *testing.T
	storage *fakeStorage
	quota   spill.Quota
	spilled bool // in the latest run
}

func newRig(t *testing.T, seed int) *rig {
	g := generator{rand.New(rand.NewPCG(uint64(seed), 1))}
	return &rig{generator: g, t: t, storage: newFakeStorage(pick(g, 3, 50, 700)), quota: newQuota(t, 64<<20, pick(g, 1<<10, 16<<10, 64<<20))}
}

func newQuota(t testing.TB, memoryBytes int64, workBytes int) spill.Quota {
	budget, err := spill.Open(vfs.NewMem(), "", memoryBytes, 0)
	if err != nil {
		t.Fatal(err)
	}
	return spill.Quota{Budget: budget, WorkBytes: workBytes}
}

func checkReturned(t testing.TB, q spill.Quota) {
	t.Helper()
	if memory, space := q.Budget.InUse(); memory != 0 || space != 0 {
		t.Fatalf("%d bytes of memory and %d of files are left", memory, space)
	}
}

// sample returns a scan of a new table, and its rows. Their keys are skewed or not.
func (r *rig) sample(rows int) (*plan.Scan, []tuple) {
	keys, skew, nulls, scales := pick(r.generator, 1, 4, 40, 2000), pick(r.generator, 0, 0, 9), pick(r.generator, 0, 0, 2), pick(r.generator, 1, 3)
	unique := r.IntN(4) == 0
	d := &table.Descriptor{Name: fmt.Sprint(len(r.storage.chunks)), Indexes: []table.Index{{Key: []table.IndexColumn{{Column: whole}}}}}
	scan := &plan.Scan{Table: d, Width: sampleWidth}
	for i, t := range sampleTypes {
		d.Columns, scan.Columns = append(d.Columns, table.Column{Type: t}), append(scan.Columns, i)
	}
	var tuples []tuple
	for i := range rows {
		key, scale := int64(r.IntN(keys)*bit(r.IntN(10) >= skew)), r.IntN(scales)
		if unique {
			key = int64(i)
		}
		row := tuple{
			types.IntValue(i), {Int: key - 2}, {Int: key*(math.MaxInt64/2001) + math.MinInt64*(key%2)},
			{Int: key * types.Pow10[scale], Scale: int16(scale + 1)}, types.TextValue(fmt.Sprint("a long prefix ", key)),
			{Float: math.Copysign(float64(key), float64(r.IntN(2))-0.5)}, types.IntValue(r.IntN(10)),
		}
		if key%10 == 0 && scales > 1 {
			row[decimal] = types.Value{Int: key / 10}
		}
		for c := range row[1:] {
			if r.IntN(10) < nulls {
				row[1+c] = types.Null
			}
		}
		tuples = append(tuples, row)
	}
	r.storage.chunks[d.Name] = nil
	for part := range slices.Chunk(tuples, r.storage.chunkRows) {
		chunk := newChunk(d)
		for _, row := range part {
			chunk.AppendRow(append(slices.Clip(row), row[serial])...)
		}
		r.storage.chunks[d.Name] = append(r.storage.chunks[d.Name], chunk)
	}
	return scan, tuples
}

// keys picks some columns to join, group or sort by.
func (r *rig) keys(least int) (columns []int) {
	for range max(least, pick(r.generator, 0, 1, 1, 1, 2)) {
		columns = append(columns, pick(r.generator, whole, whole, sparse, decimal, word, float, digit))
	}
	return columns
}

func (r *rig) operator(name string, args ...*expr.Expr) *expr.Expr {
	e, err := new(expr.Typer).Operator(name, args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return e
}

func bigint(n int) *expr.Expr { return expr.NewConst(types.Int8.Type(), types.IntValue(n)) }

func textOf(columns []types.Type, rows []tuple) (lines []string) {
	b := vector.NewBatch(columns)
	for i, row := range rows {
		b.AppendRow(row...)
		lines = append(lines, formatRow(b, i))
	}
	return lines
}

// run returns a plan's rows. It first stops a run part of the way, and starts again.
func (r *rig) run(root plan.Node) (lines []string) {
	r.t.Helper()
	p := Compile(root)
	env := Env{Env: expr.Env{Context: r.t.Context(), Params: []types.Value{types.Null}}, Storage: r.storage, Memory: r.quota}
	err := p.Start(&env)
	if err == nil {
		_, err = p.root.Next()
	}
	if p.root.close(); err == nil {
		r.storage.chunksRead, r.storage.valuesRead = 0, 0
		err = p.root.start()
	}
	if err == nil {
		err = drain(p, func(b *vector.Batch) error {
			if b.Rows == 0 || b.Rows > vector.BatchRows {
				return fmt.Errorf("a batch has %d rows", b.Rows)
			}
			for i := range b.Rows {
				lines = append(lines, formatRow(b, i))
			}
			return nil
		})
	}
	h, holds := as[memoryUser](p.root)
	r.spilled = holds && h.memoryUsage().SpilledBytes > 0
	if p.Close(); err != nil || r.storage.open != 0 {
		r.t.Fatalf("%v, with %d scans left open", err, r.storage.open)
	}
	checkReturned(r.t, r.quota)
	return lines
}

func (r *rig) compare(got, want []string) {
	r.t.Helper()
	if !slices.Equal(got, want) {
		diff := cmp.Diff(want, got)
		r.t.Fatalf("with work_mem of %d bytes:\n%s", r.quota.WorkBytes, diff[:min(len(diff), 2000)])
	}
}

func (r *rig) compareUnordered(got, want []string) {
	r.t.Helper()
	slices.Sort(got)
	slices.Sort(want)
	r.compare(got, want)
}

// trySeeds runs a property, and insists that a fair share of its runs have spilled.
func trySeeds(t *testing.T, seeds int, property func(*rig)) {
	spills := 0
	for seed := range seeds {
		r := newRig(t, seed)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { r.t = t; property(r) }) {
			return
		}
		spills += bit(r.spilled)
	}
	if spills < seeds/10 {
		t.Errorf("only %d of %d runs spilled", spills, seeds)
	}
}

func compareValues(column int, a, b types.Value) int {
	if a.Null || b.Null {
		return bit(a.Null) - bit(b.Null)
	}
	return types.Compare(sampleTypes[column].Kind, a, b)
}

func TestSortIsStableAtAnySize(t *testing.T) {
	trySeeds(t, 150, func(r *rig) {
		scan, rows := r.sample(pick(r.generator, 0, 5, 300, 2500))
		sorting := &plan.Sort{Unary: plan.Unary{Input: scan}}
		for _, c := range r.keys(1) {
			sorting.Keys = append(sorting.Keys, plan.SortKey{Column: c, Direction: expr.Direction{Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}})
		}
		var root plan.Node = sorting
		bound := len(rows)
		if r.IntN(3) == 0 { // which of some equal rows a top-N sort keeps is its own affair
			bound, sorting.Keys = pick(r.generator, 1, 20, 900), append(sorting.Keys, plan.SortKey{Column: serial})
			root = &plan.Limit{Unary: plan.Unary{Input: sorting}, Count: bigint(bound)}
		}
		slices.SortStableFunc(rows, func(a, b tuple) int {
			for _, key := range sorting.Keys {
				x, y := a[key.Column], b[key.Column]
				if order := compareValues(key.Column, x, y); order != 0 {
					if x.Null != y.Null {
						return order * (1 - 2*bit(key.NullsFirst))
					}
					return order * (1 - 2*bit(key.Descending))
				}
			}
			return 0
		})
		r.compare(r.run(root), textOf(sampleTypes, rows[:min(bound, len(rows))]))
	})
}

// groupTuples returns the rows of each group, in their order.
func groupTuples(rows []tuple, keys []int) (groups [][]tuple) {
	places := map[string]int{}
	for _, row := range rows {
		var key []byte
		for _, c := range keys {
			if key = append(key, byte(bit(row[c].Null))); !row[c].Null {
				key = types.AppendKey(key, sampleTypes[c].Kind, row[c])
			}
		}
		if _, seen := places[string(key)]; !seen {
			places[string(key)], groups = len(groups), append(groups, nil)
		}
		groups[places[string(key)]] = append(groups[places[string(key)]], row)
	}
	return groups
}

func (r *rig) call(name string, distinct bool, args ...*expr.Expr) plan.Call {
	a, err := new(expr.Typer).Aggregate(name, args)
	if err != nil {
		r.t.Fatal(err)
	}
	a.Distinct = distinct
	return plan.Call{Aggregate: a}
}

// inTwoStages splits an aggregation whose calls each have one column of state.
func inTwoStages(n *plan.Aggregate) *plan.Aggregate {
	final := &plan.Aggregate{Unary: plan.Unary{Input: n}, Stage: plan.Final, GroupBy: columnsAt(0, typesOf(n.GroupBy))}
	n.Stage = plan.Partial
	for i, c := range n.Calls {
		n.Calls[i].Stage = plan.Partial
		final.Calls = append(final.Calls, plan.Call{Aggregate: c.Aggregate, Stage: plan.Final, State: len(n.GroupBy) + i})
	}
	return final
}

func TestAggregatesAtAnySize(t *testing.T) {
	const plain, twoStages, noCalls = 0, 1, 2
	trySeeds(t, 300, func(r *rig) {
		scan, rows := r.sample(pick(r.generator, 1, 5, 300, 2000))
		shape := r.IntN(3)
		keys, counted := r.keys(bit(shape == noCalls)), r.keys(1)
		n := &plan.Aggregate{Unary: plan.Unary{Input: scan}, GroupBy: sampleColumns(keys)}
		if shape != noCalls {
			n.Calls = []plan.Call{r.call("count", false), r.call("max", false, sampleColumn(serial))}
		}
		if shape == plain {
			asText := r.operator("||", sampleColumn(serial), expr.NewConst(types.Text.Type(), types.TextValue("")))
			n.Calls = append(n.Calls, r.call("count", true, sampleColumn(counted[0])),
				r.call("string_agg", false, asText, expr.NewConst(types.Text.Type(), types.TextValue(" "))))
		} else if shape == twoStages || r.IntN(2) == 0 {
			n = inTwoStages(n)
		}
		var want []tuple
		for _, group := range groupTuples(rows, keys) {
			var row tuple
			for _, c := range keys {
				row = append(row, group[0][c])
			}
			var serials []string
			for _, member := range group {
				serials = append(serials, fmt.Sprint(member[serial].Int))
			}
			values := slices.DeleteFunc(groupTuples(group, counted[:1]), func(equal []tuple) bool { return equal[0][counted[0]].Null })
			want = append(want, append(row, types.IntValue(len(group)), group[len(group)-1][serial],
				types.IntValue(len(values)), types.TextValue(strings.Join(serials, " "))))
		}
		r.compareUnordered(r.run(n), textOf(n.Types(), want))
	})
}

// The recursion counts each seed up to a bound, and meets the same numbers often.
func TestRecursionAtAnySize(t *testing.T) {
	trySeeds(t, 60, func(r *rig) {
		scan, rows := r.sample(pick(r.generator, 0, 5, 900, 2000))
		n, last := sampleColumn(0), r.IntN(15)
		work := &plan.WorkScan{Leaf: plan.Leaf{Columns: sampleTypes[:1]}}
		step := &plan.Project{
			Unary: plan.Unary{Input: &plan.Filter{Unary: plan.Unary{Input: work}, Predicate: r.operator("<", n, bigint(last))}},
			Exprs: []*expr.Expr{r.operator("+", n, bigint(1))},
		}
		root := &plan.Recursion{Seed: &plan.Project{Unary: plan.Unary{Input: scan}, Exprs: sampleColumns([]int{digit})}, Step: step, Distinct: r.IntN(3) == 0}
		var want []tuple
		for _, row := range rows {
			want = append(want, tuple{row[digit]})
		}
		for i := 0; i < len(want); i++ {
			if x := want[i][0]; !x.Null && x.Int < int64(last) {
				want = append(want, tuple{{Int: x.Int + 1}})
			}
		}
		lines := textOf(root.Types(), want)
		if slices.Sort(lines); root.Distinct {
			lines = slices.Compact(lines)
		}
		r.compareUnordered(r.run(root), lines)
	})
}

func TestLimitEndsAnEndlessRecursionThroughASpool(t *testing.T) {
	r, leaf := newRig(t, 0), plan.Leaf{Columns: sampleTypes[:1]}
	spool := &plan.Spool{Query: &plan.Recursion{
		Seed: &plan.Values{Leaf: leaf, Rows: [][]*expr.Expr{{bigint(1)}}},
		Step: &plan.Project{Unary: plan.Unary{Input: &plan.WorkScan{Leaf: leaf}}, Exprs: []*expr.Expr{r.operator("+", sampleColumn(0), bigint(1))}},
	}}
	first := func(rows int) plan.Node {
		return &plan.Limit{Unary: plan.Unary{Input: &plan.SpoolScan{Leaf: leaf, Spool: spool}}, Count: bigint(rows)}
	}
	r.compare(r.run(&plan.Append{Parts: []plan.Node{first(2), first(4), first(1)}}), strings.Fields("1 2 1 2 3 4 1"))
}

func TestSpoolRunsItsQueryOnce(t *testing.T) {
	r := newRig(t, 0)
	r.quota.WorkBytes = 1 << 10
	scan, rows := r.sample(1000)
	reader := &plan.SpoolScan{Leaf: plan.Leaf{Columns: sampleTypes}, Spool: &plan.Spool{Query: scan}}
	r.compare(r.run(&plan.Append{Parts: []plan.Node{reader, reader}}), textOf(sampleTypes, slices.Concat(rows, rows)))
	if r.storage.valuesRead > len(rows)*sampleWidth {
		t.Errorf("%d values were read", r.storage.valuesRead)
	}
}
