package exec

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"drupe/pkg/spill"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// The columns of a window's input in these tests.
const (
	partitionColumn = iota
	keyColumn
	valueColumn
	offsetColumn
	textColumn
	passesColumn
)

var windowColumns = []types.Type{
	types.Int4.Type(), types.Int4.Type(), types.Int4.Type(), types.Int4.Type(), types.Text.Type(), types.Bool.Type(),
}

func windowColumn(i int) *expr.Expr { return expr.NewColumn(i, windowColumns[i]) }

func intConst(kind types.Kind, n int) *expr.Expr {
	return expr.NewConst(kind.Type(), types.IntValue(n))
}

// windowCallOf types a call.
func windowCallOf(t testing.TB, name string, args ...*expr.Expr) expr.WindowCall {
	typer := new(expr.Typer)
	if expr.IsWindowFunction(name) {
		call, err := typer.WindowFunction(name, args)
		if err != nil {
			t.Fatal(err)
		}
		return call
	}
	a, err := typer.Aggregate(name, args)
	if err != nil {
		t.Fatal(err)
	}
	return expr.WindowCall{Aggregate: &a, Type: a.Type}
}

// rowMaker is a source of rows, in batches of any size.
type rowMaker struct {
	made, rows int
	row        func(i int) []types.Value
	batchRows  func() int
	out        *vector.Batch
}

func (m *rowMaker) Next() (*vector.Batch, error) {
	if m.made == m.rows {
		return nil, nil
	}
	m.out.Reset()
	for end := min(m.rows, m.made+m.batchRows()); m.made < end; m.made++ {
		m.out.AppendRow(m.row(m.made)...)
	}
	return m.out, nil
}

func windowOver(direction expr.Direction, calls ...expr.WindowCall) *Program {
	return Compile(&plan.Window{
		Unary:       plan.Unary{Input: &plan.Receive{Leaf: plan.Leaf{Columns: windowColumns}}},
		PartitionBy: []int{partitionColumn}, OrderBy: []plan.SortKey{{Column: keyColumn, Direction: direction}}, Calls: calls,
	})
}

// runWindow runs a program with a little memory, and checks that it gives that back.
func runWindow(t testing.TB, p *Program, input *rowMaker, each func(*vector.Batch)) error {
	budget, err := spill.Open(vfs.NewMem(), "", 2<<20, 0)
	if err != nil {
		t.Fatal(err)
	}
	input.made, input.out = 0, vector.NewBatch(windowColumns)
	err = p.Start(&Env{Env: expr.Env{Context: context.Background()}, Input: input, Memory: spill.Quota{Budget: budget, WorkBytes: 4 << 10}})
	if err == nil {
		err = drain(p, func(b *vector.Batch) error { each(b); return nil })
	}
	p.Close()
	if memory, space := budget.InUse(); memory+space != 0 {
		t.Errorf("%d bytes of memory and %d of files are left", memory, space)
	}
	return err
}

// windowModel computes a window the slow way, over one partition.
type windowModel struct {
	rows      [][]types.Value
	groups    []int // of each row
	direction expr.Direction
}

// position maps a key to a line on which it ascends.
func (m *windowModel) position(row []types.Value) int {
	switch key := row[keyColumn]; {
	case key.Null && m.direction.NullsFirst:
		return -1 << 40
	case key.Null:
		return 1 << 40
	case m.direction.Descending:
		return -int(key.Int)
	default:
		return int(key.Int)
	}
}

// frame lists the rows in the frame of one.
func (m *windowModel) frame(f expr.Frame, i int) (rows []int) {
	for j := range m.rows {
		distance := map[expr.FrameMode]int{
			expr.RowsFrame: j - i, expr.GroupsFrame: m.groups[j] - m.groups[i], expr.RangeFrame: m.position(m.rows[j]) - m.position(m.rows[i]),
		}[f.Mode]
		beyond := func(b expr.FrameBound) int {
			switch {
			case b.Kind == expr.Unbounded:
				return 0
			case b.Kind == expr.CurrentRow || f.Mode == expr.RangeFrame && m.rows[i][keyColumn].Null:
				return distance
			case b.Kind == expr.Preceding:
				return distance + int(b.Offset.Value.Int)
			}
			return distance - int(b.Offset.Value.Int)
		}
		peer := m.groups[i] == m.groups[j]
		excluded := []bool{false, i == j, peer, peer && i != j}[f.Exclusion]
		if beyond(f.Start) >= 0 && beyond(f.End) <= 0 && !excluded {
			rows = append(rows, j)
		}
	}
	return rows
}

func (m *windowModel) result(c *expr.WindowCall, i int) types.Value {
	arg := func(n int) types.Value {
		if c.Args[n].Op == expr.Const {
			return c.Args[n].Value
		}
		return m.rows[i][c.Args[n].Index]
	}
	nth := func(rows []int, n int) types.Value {
		if n < 0 || n >= len(rows) {
			return types.Null
		}
		return m.rows[rows[n]][c.Args[0].Index]
	}
	total, before := len(m.rows), slices.Index(m.groups, m.groups[i])
	switch name := c.Name(); name {
	case "row_number":
		return types.IntValue(i + 1)
	case "rank":
		return types.IntValue(before + 1)
	case "dense_rank":
		return types.IntValue(m.groups[i] + 1)
	case "percent_rank":
		return types.Value{Float: float64(before) / float64(max(1, total-1))}
	case "cume_dist":
		upTo := m.frame(expr.Frame{End: expr.FrameBound{Kind: expr.CurrentRow}}, i)
		return types.Value{Float: float64(len(upTo)) / float64(total)}
	case "ntile":
		dealt := make([]int, total)
		for j := range dealt {
			dealt[j] = j%int(arg(0).Int) + 1
		}
		slices.Sort(dealt)
		return types.IntValue(dealt[i])
	case "lag", "lead":
		switch j := i + int(arg(1).Int)*map[string]int{"lag": -1, "lead": 1}[name]; {
		case arg(1).Null || (j < 0 || j >= total) && len(c.Args) < 3:
			return types.Null
		case j < 0 || j >= total:
			return arg(2)
		default:
			return nth([]int{j}, 0)
		}
	case "first_value":
		return nth(m.frame(c.Frame, i), 0)
	case "last_value":
		rows := m.frame(c.Frame, i)
		return nth(rows, len(rows)-1)
	case "nth_value":
		return nth(m.frame(c.Frame, i), int(arg(1).Int)-1)
	}
	return m.aggregate(c.Aggregate, m.frame(c.Frame, i))
}

func (m *windowModel) aggregate(a *expr.Aggregate, rows []int) types.Value {
	var count, sum int64
	var texts []string
	for _, j := range rows {
		if row := m.rows[j]; (a.Filter == nil || row[passesColumn].Int == 1) && (len(a.Args) == 0 || !row[valueColumn].Null) {
			count, sum, texts = count+1, sum+row[valueColumn].Int, append(texts, string(row[textColumn].Bytes))
		}
	}
	switch name := a.Name(); {
	case name == "count":
		return types.IntValue(count)
	case count == 0:
		return types.Null
	case name == "sum":
		return types.IntValue(sum)
	case name == "max":
		return types.TextValue(slices.Max(texts))
	}
	return types.TextValue(strings.Join(texts, ","))
}

func drawWindowCall(t *testing.T, r *rand.Rand) expr.WindowCall {
	value, text := windowColumn(valueColumn), windowColumn(textColumn)
	offset := []*expr.Expr{intConst(types.Int4, r.IntN(9)-4), windowColumn(offsetColumn)}[r.IntN(2)]
	choices := []struct {
		name string
		args []*expr.Expr
	}{
		{"row_number", nil}, {"rank", nil}, {"dense_rank", nil}, {"percent_rank", nil}, {"cume_dist", nil},
		{"ntile", []*expr.Expr{intConst(types.Int4, 1+r.IntN(9))}},
		{"lag", []*expr.Expr{text, offset}}, {"lead", []*expr.Expr{value, offset, windowColumn(keyColumn)}},
		{"first_value", []*expr.Expr{text}}, {"last_value", []*expr.Expr{value}},
		{"nth_value", []*expr.Expr{value, intConst(types.Int4, 1+r.IntN(5))}},
		{"count", nil}, {"count", []*expr.Expr{value}}, {"sum", []*expr.Expr{value}}, {"sum", []*expr.Expr{value}}, {"max", []*expr.Expr{text}},
		{"string_agg", []*expr.Expr{text, expr.NewConst(types.Text.Type(), types.TextValue(","))}},
	}
	choice := choices[r.IntN(len(choices))]
	c := windowCallOf(t, choice.name, choice.args...)
	if c.Aggregate != nil && r.IntN(3) == 0 {
		c.Aggregate.Filter = windowColumn(passesColumn)
	}
	bound := func() expr.FrameBound {
		b := expr.FrameBound{Kind: expr.BoundKind(r.IntN(4))}
		if b.Kind == expr.Preceding || b.Kind == expr.Following {
			b.Offset = intConst(types.Int8, r.IntN(1<<r.IntN(9)))
		}
		return b
	}
	c.Frame = expr.Frame{Mode: expr.FrameMode(r.IntN(3)), Start: bound(), End: bound(), Exclusion: expr.FrameExclusion(max(0, r.IntN(7)-3))}
	return c
}

func drawPartition(r *rand.Rand, id int, direction expr.Direction) *windowModel {
	m, keys := &windowModel{direction: direction}, 1<<r.IntN(9)
	maybe := func(n int) types.Value {
		if r.IntN(8) == 0 {
			return types.Null
		}
		return types.IntValue(n)
	}
	for range 1 + r.IntN(1<<r.IntN(9)) {
		value, text := maybe(r.IntN(1000)), types.Null
		if !value.Null {
			text = types.TextValue(fmt.Sprint(value.Int))
		}
		m.rows = append(m.rows, []types.Value{types.IntValue(id), maybe(r.IntN(keys)), value, maybe(r.IntN(9) - 4), text, maybe(r.IntN(2))})
	}
	slices.SortFunc(m.rows, func(a, b []types.Value) int { return cmp.Compare(m.position(a), m.position(b)) })
	m.groups = make([]int, len(m.rows))
	for i := 1; i < len(m.rows); i++ {
		m.groups[i] = m.groups[i-1] + cmp.Compare(m.position(m.rows[i]), m.position(m.rows[i-1]))
	}
	return m
}

func TestWindowsAgreeWithModel(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		direction := expr.Direction{Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}
		calls := make([]expr.WindowCall, 1+r.IntN(3))
		for i := range calls {
			calls[i] = drawWindowCall(t, r)
		}
		var want [][]types.Value
		for id := range r.IntN(6) {
			m := drawPartition(r, id, direction)
			for i, row := range m.rows {
				for c := range calls {
					row = append(row, m.result(&calls[c], i))
				}
				want = append(want, row)
			}
		}
		input := &rowMaker{rows: len(want), row: func(i int) []types.Value { return want[i] }}
		program := windowOver(direction, calls...)
		for _, most := range []int{3, 300} {
			given := 0
			input.batchRows = func() int { return 1 + r.IntN(most) }
			err := runWindow(t, program, input, func(b *vector.Batch) {
				for i := range b.Rows {
					for c, v := range b.Columns {
						if got, want := fmt.Sprint(v.Value(i)), fmt.Sprint(want[given+i][c]); got != want {
							t.Fatalf("seed %d, row %d, column %d: got %s, want %s", seed, given+i, c, got, want)
						}
					}
				}
				given += b.Rows
			})
			if err != nil || given != len(want) {
				t.Fatalf("seed %d: %d rows of %d, error %v", seed, given, len(want), err)
			}
		}
	}
}

func TestWindowsOverAPartitionLargerThanMemory(t *testing.T) {
	const rows = 400_000
	one := intConst(types.Int4, 1)
	framed := func(c expr.WindowCall, start, end expr.FrameBound) expr.WindowCall {
		c.Frame = expr.Frame{Start: start, End: end}
		return c
	}
	sum, current := windowCallOf(t, "sum", one), expr.FrameBound{Kind: expr.CurrentRow}
	for _, c := range []struct {
		call expr.WindowCall
		last int64
	}{
		{windowCallOf(t, "row_number"), rows},
		{windowCallOf(t, "rank"), rows - 1},
		{windowCallOf(t, "lag", windowColumn(valueColumn)), rows - 2},
		{sum, rows},
		{framed(sum, expr.FrameBound{}, current), rows},
		{framed(sum, expr.FrameBound{Kind: expr.Preceding, Offset: intConst(types.Int8, 49)}, current), 100},
	} {
		row := make([]types.Value, len(windowColumns))
		input := &rowMaker{rows: rows, batchRows: func() int { return vector.BatchRows }, row: func(i int) []types.Value {
			row[keyColumn].Int, row[valueColumn].Int = int64(i/2), int64(i)
			return row
		}}
		var last int64
		err := runWindow(t, windowOver(expr.Direction{}, c.call), input, func(b *vector.Batch) {
			last = b.Columns[len(windowColumns)].Ints[b.Rows-1]
		})
		if err != nil || last != c.last {
			t.Errorf("%s: got %d and error %v, want %d", c.call.Name(), last, err, c.last)
		}
	}
}
