package vector

import (
	"math/rand/v2"
	"strings"
	"testing"

	"drupe/pkg/types"
)

func TestRepeatsAreIdentical(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	column := func(rows int) *Vector {
		values, v := New([]types.Kind{types.Int8, types.Text}[random.IntN(2)]), new(Vector)
		values.AppendNull()
		for i := range 1 + random.IntN(20) {
			values.Append(types.Value{Int: int64(i - 5), Bytes: []byte(strings.Repeat("x", i))})
		}
		sel := make(Selection, rows)
		for i := range sel {
			sel[i] = int32(random.IntN(values.Len()))
		}
		v.Select(values, sel)
		return v
	}
	var r Repeats
	for range 300 {
		columns := []*Vector{column(1000), column(1000), column(1000)}[:1+random.IntN(3)]
		if r.rest = 0; !r.Find(columns...) {
			continue
		}
		found++
		for _, v := range columns {
			for row, place := range r.Places {
				if !v.Identical(row, v, int(r.Rows[place])) {
					t.Fatalf("row %d does not repeat row %d", row, r.Rows[place])
				}
			}
		}
	}
	if found < 200 {
		t.Errorf("only %d batches had repeats", found)
	}
}
