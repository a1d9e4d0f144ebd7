package table

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// series returns the integers 1 to n.
func series(kind types.Kind, n int) *vector.Batch {
	rows := vector.NewBatch([]types.Type{{Kind: kind}})
	for i := range n {
		rows.AppendRow(types.IntValue(i + 1))
	}
	return rows
}

func routerFor(d Distribution, segments int, key ...int) *Router {
	return NewRouter(&Descriptor{Policy: Policy{Distribution: d, Key: key}}, segments)
}

func sizes(routes []vector.Selection) (n []int) {
	for _, rows := range routes {
		n = append(n, len(rows))
	}
	return n
}

func TestIntegersLandAsInCloudberry(t *testing.T) {
	for _, kind := range []types.Kind{types.Int2, types.Int4, types.Int8} {
		r := routerFor(Hashed, 3, 0)
		if got := sizes(r.Route(series(kind, 1000))); !slices.Equal(got, []int{338, 322, 340}) {
			t.Errorf("1..1000 as %s split into %v", kind, got)
		}
		var got [3][]int32
		for segment, rows := range r.Route(series(kind, 12)) {
			for _, row := range rows {
				got[segment] = append(got[segment], row+1)
			}
		}
		if want := [3][]int32{{2, 3, 4, 7, 8}, {1, 12}, {5, 6, 9, 10, 11}}; !reflect.DeepEqual(got, want) {
			t.Errorf("1..12 as %s land as %v", kind, got)
		}
	}
}

// Direct dispatch must look for a row where the router put it, and one more
// segment must take rows without moving any between the others.
func TestRouterAgreesWithSegmentOf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segments := rapid.IntRange(1, store.MaxSegments-1).Draw(t, "segments")
		number := rapid.OneOf(rapid.Just(types.Null), rapid.Map(rapid.Int64(), types.IntValue)).Draw(t, "number")
		text := rapid.OneOf(rapid.Just(types.Null), rapid.Map(rapid.String(), types.TextValue)).Draw(t, "text")
		kinds, key := []types.Kind{types.Text, types.Int8}, []types.Value{text, number}
		rows := vector.NewBatch([]types.Type{{Kind: types.Int8}, {Kind: types.Int4}, {Kind: types.Text}})
		rows.AppendRow(number, types.IntValue(1), text)

		home, want := SegmentOf(kinds, key, segments), make([]int, segments)
		want[home] = 1
		if got := sizes(routerFor(Hashed, segments, 2, 0).Route(rows)); !slices.Equal(got, want) {
			t.Fatalf("the row goes to %v, and is looked for on %s", got, home)
		}
		if next := SegmentOf(kinds, key, segments+1); next != home && int(next) != segments {
			t.Fatalf("a new segment moves the row from %s to %s", home, next)
		}
	})
}

func TestRandomAndReplicated(t *testing.T) {
	r, totals := routerFor(Random, 3), make([]int, 3)
	for range 6 {
		for segment, rows := range r.Route(series(types.Int4, 2)) {
			if totals[segment] += len(rows); rows == nil {
				t.Fatal("a nil selection would mean every row")
			}
		}
	}
	if !slices.Equal(totals, []int{4, 4, 4}) {
		t.Errorf("small random batches add up to %v", totals)
	}
	if got := routerFor(Replicated, 2).Route(series(types.Int4, 3)); !reflect.DeepEqual(got, []vector.Selection{{0, 1, 2}, {0, 1, 2}}) {
		t.Errorf("replicated rows go to %v", got)
	}
}
