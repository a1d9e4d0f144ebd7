package hashed

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const plenty = 1 << 30

func newGroups(columns []types.Type) *Groups {
	g := NewGroups(columns)
	g.Reset(plenty)
	return g
}

func formatRow(b *vector.Batch, row int) (text string) {
	for _, v := range b.Columns {
		text += fmt.Sprint(v.Value(row))
	}
	return text
}

// checkGroups feeds batches to a table, and compares its groups with a map's.
func checkGroups(t *testing.T, g *Groups, rounds int, fill func(round int) *vector.Batch) {
	t.Helper()
	want := map[string]int32{}
	for round := range rounds {
		b, before := fill(round), g.Len()
		ids, fresh := g.Find(b)
		for i, row := range fresh {
			if key := formatRow(b, int(row)); ids[row] != int32(before+i) {
				t.Fatalf("new key %s is in group %d, want %d", key, ids[row], before+i)
			} else if _, seen := want[key]; seen {
				t.Fatalf("key %s started a second group", key)
			} else {
				want[key] = ids[row]
			}
		}
		for row, id := range ids {
			if group, ok := want[formatRow(b, row)]; !ok || group != id {
				t.Fatalf("key %s is in group %d, want %d", formatRow(b, row), id, group)
			}
		}
	}
	stored := &vector.Batch{}
	for c := range g.columns {
		stored.Columns = append(stored.Columns, g.Key(c))
	}
	for key, id := range want {
		if got := formatRow(stored, int(id)); got != key {
			t.Fatalf("group %d has key %s, want %s", id, got, key)
		}
	}
}

func TestIntegerGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	columns := []types.Type{types.Int8.Type()}
	g := newGroups(columns)
	for _, c := range []struct {
		name   string
		direct bool
		key    func(row int64) int64
	}{
		{"few", true, func(int64) int64 { return random.Int64N(100) - 50 }},
		{"rising", true, func(row int64) int64 { return row }},
		{"falling", true, func(row int64) int64 { return -3 * row }},
		{"spreading", false, func(row int64) int64 { return random.Int64N(1+row) * (row / 8) }},
		{"extreme", false, func(row int64) int64 { return math.MaxInt64 - 2 + row%5 }},
		{"few again", true, func(int64) int64 { return random.Int64N(10) }},
	} {
		g.Reset(plenty)
		checkGroups(t, g, 20, func(round int) *vector.Batch {
			b := vector.NewBatch(columns)
			for row := range 500 {
				b.AppendRow(types.Value{Int: c.key(int64(500*round + row)), Null: round%3 == 1 && row%7 == 0})
			}
			return b
		})
		if g.direct.usable != c.direct {
			t.Errorf("%s keys: direct map in use is %v", c.name, g.direct.usable)
		}
	}
}

func TestDictionaryGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	checkGroups(t, newGroups([]types.Type{types.Text.Type()}), 40, func(round int) *vector.Batch {
		// Long words make offsets collide in the memo, and "" shares its offset.
		dictionary := vector.New(types.Text)
		dictionary.AppendBytes(nil)
		for range 50 {
			dictionary.AppendBytes(fmt.Appendf(nil, "%0*d", 1<<(round%10), random.IntN(200)))
		}
		dictionary.AppendNull()
		sel := make(vector.Selection, 400)
		for i := range sel {
			sel[i] = random.Int32N(int32(dictionary.Len() - round%2))
		}
		v := vector.New(types.Text)
		v.Select(dictionary, sel)
		return &vector.Batch{Rows: len(sel), Columns: []*vector.Vector{v}}
	})
}

// Among 400,000 keys about eighteen pairs have the same 32-bit hash.
func TestCollidingGroups(t *testing.T) {
	const keys = 400_000
	columns := []types.Type{types.Int8.Type(), types.Text.Type()}
	g, b := newGroups(columns), vector.NewBatch(columns)
	var groups []int32
	for pass := range 2 {
		for first := 0; first < keys; first += 4000 {
			b.Reset()
			for key := first; key < first+4000; key++ {
				b.AppendRow(types.IntValue(key/256), types.Value{Bytes: []byte{byte(key)}})
			}
			ids, _ := g.Find(b)
			if pass == 0 {
				groups = append(groups, ids...)
			}
			for row, id := range ids {
				if id != groups[first+row] || g.Key(0).Ints[id] != b.Columns[0].Ints[row] {
					t.Fatalf("key %d is in the wrong group", first+row)
				}
			}
		}
	}
	if g.Len() != keys {
		t.Errorf("%d groups, want %d", g.Len(), keys)
	}
}
