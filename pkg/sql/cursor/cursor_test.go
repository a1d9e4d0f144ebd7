package cursor

import (
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"pgregory.net/rapid"

	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var columns = []types.Type{types.Int8.Type(), types.Text.Type()}

// numbers gives the rows 1 to last, and overwrites each batch with the next.
type numbers struct {
	given, last, batchRows int64
	filler                 string
	out                    *vector.Batch
}

func (n *numbers) Next() (*vector.Batch, error) {
	n.out.Reset()
	for ; n.given < n.last && int64(n.out.Rows) < n.batchRows; n.given++ {
		n.out.AppendRow(types.IntValue(n.given+1), types.TextValue(n.filler))
	}
	if n.out.Rows == 0 {
		return nil, nil
	}
	return n.out, nil
}

func open(t rapid.TB, source *numbers, s Scrolling, workBytes int) (*Cursor, spill.Quota) {
	budget, err := spill.Open(vfs.NewMem(), "", 1<<30, 0)
	if err != nil {
		t.Fatal(err)
	}
	c, quota := &Cursor{}, spill.Quota{Budget: budget, WorkBytes: workBytes}
	source.out = vector.NewBatch(columns)
	c.Open(source)
	c.SetScrolling(s, quota, columns)
	return c, quota
}

// model moves a row at a time.
type model struct{ position, rows int64 }

func (m *model) walk(count int64) (passed []int64) {
	for step := min(max(count, -1), 1); count != 0; count -= step {
		if m.position = min(max(m.position+step, 0), m.rows+1); m.position == 0 || m.position > m.rows {
			break
		}
		passed = append(passed, m.position)
	}
	return passed
}

func (m *model) move(move Move) []int64 {
	if move.Direction == Absolute {
		if m.position = 0; move.Count < 0 {
			m.position = m.rows + 1
		}
	}
	if passed := m.walk(move.Count); move.Direction == Forward && move.Count != 0 {
		return passed
	}
	if m.position == 0 || m.position > m.rows {
		return nil
	}
	return []int64{m.position}
}

func TestAgainstAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := &numbers{last: rapid.Int64Range(0, 60).Draw(t, "rows"), batchRows: rapid.Int64Range(1, 20).Draw(t, "batch"), filler: strings.Repeat("x", 100)}
		scrolling := rapid.SampledFrom([]Scrolling{NoScroll, ScrollIfSmall, Scroll}).Draw(t, "scrolling")
		c, quota := open(t, source, scrolling, rapid.SampledFrom([]int{1, 4 << 10, 1 << 20}).Draw(t, "work_mem"))
		m, holdAt := model{rows: source.last}, rapid.IntRange(0, 30).Draw(t, "hold")
		for i := range 20 {
			if i == holdAt {
				if err := c.Hold(quota, columns); err != nil {
					t.Fatal(err)
				}
			}
			move := Move{
				rapid.SampledFrom([]Direction{Forward, Relative, Absolute}).Draw(t, "direction"),
				rapid.OneOf(rapid.Int64Range(-5, 9), rapid.Int64Range(-70, 70), rapid.SampledFrom([]int64{All, -All})).Draw(t, "count"),
			}
			if scrolling == NoScroll && (move.Count <= 0 || move.Direction == Absolute && move.Count <= m.position) {
				continue
			}
			var got []int64
			emit := func(b *vector.Batch, from, to int) error {
				got = append(got, b.Columns[0].Ints[from:to]...)
				return nil
			}
			want := m.move(move)
			if rapid.Bool().Draw(t, "quiet") {
				got, emit = want, nil
			}
			if rows, err := c.Move(move, emit); err != nil || int(rows) != len(want) || !slices.Equal(got, want) {
				t.Fatalf("%+v: got %d rows, %v and %v; want %v", move, rows, got, err, want)
			}
		}
		c.Close()
		if memory, space := quota.Budget.InUse(); memory != 0 || space != 0 {
			t.Fatalf("%d bytes of memory and %d of files are left", memory, space)
		}
	})
}

func TestLongReadKeepsNothing(t *testing.T) {
	source := &numbers{last: 10_000, batchRows: 100, filler: strings.Repeat("x", 1000)}
	c, quota := open(t, source, ScrollIfSmall, 1<<20)
	if _, err := c.Move(Move{Forward, 9000}, nil); err != nil || source.given != 9000 {
		t.Fatalf("took %d rows: %v", source.given, err)
	}
	if memory, space := quota.Budget.InUse(); memory != 0 || space != 0 {
		t.Errorf("it holds %d bytes of memory and %d of files", memory, space)
	}
	if _, err := c.Move(Move{Forward, -1}, nil); !pgerror.Is(err, pgerror.ObjectNotInPrerequisiteState) {
		t.Errorf("going back gave %v", err)
	}
}
