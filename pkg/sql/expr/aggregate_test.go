package expr

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func aggregateOf(name string, kind types.Kind) Aggregate {
	return must(new(Typer).Aggregate(name, []*Expr{NewColumn(0, kind.Type())}))
}

// inTwoStages aggregates each vector apart, as a segment would, and merges the
// states. Row i is in group i%groups.
func inTwoStages(a Aggregate, groups int, parts ...*vector.Vector) (*vector.Vector, error) {
	groupsOf := func(rows int) (ids []int32) {
		for i := 0; i < rows && groups > 1; i++ {
			ids = append(ids, int32(i%groups))
		}
		return ids
	}
	partial, final, states := a.NewAccumulator(), a.NewAccumulator(), vector.NewBatch(a.StateTypes()).Columns
	final.Grow(groups)
	for _, part := range parts {
		partial.Reset(nil)
		partial.Grow(groups)
		if err := partial.Add(groupsOf(part.Len()), part.Len(), []*vector.Vector{part}); err != nil {
			return nil, err
		}
		must(0, partial.States(0, groups, states))
		if err := final.Merge(groupsOf(groups), groups, states); err != nil {
			return nil, err
		}
	}
	out := vector.New(a.Type.Kind)
	return out, final.Results(0, groups, out)
}

func TestAggregates(t *testing.T) {
	for _, c := range []struct {
		name         string
		kind         types.Kind
		values, want string
	}{
		{"count", types.Text, "a,NULL,b", "int8 [2]"},
		{"sum", types.Int4, "2147483647,1,NULL", "int8 [2147483648]"},
		{"sum", types.Int4, "NULL", "int8 NULL"},
		{"sum", types.Int8, "9223372036854775807,9223372036854775807,2", "numeric [18446744073709551616]"},
		{"sum", types.Numeric, "1.5,2.250,1", "numeric [4.750]"},
		{"sum", types.Numeric, "1,NaN", "numeric [NaN]"},
		{"sum", types.Float4, "16777216,1", "float4 [1.6777216e+07]"},
		{"sum", types.Float8, "1e308,1e308", "ERROR 22003 value out of range: overflow"},
		{"sum", types.Float8, "0.5,1,2", "float8 [3.5]"},
		{"sum", types.Interval, "1 day,2 hours", "interval [1 day 02:00:00]"},
		{"avg", types.Int2, "1,2,NULL", "numeric [1.5000000000000000]"},
		{"avg", types.Int8, "NULL", "numeric NULL"},
		{"avg", types.Float4, "16777216,1", "float8 [8388608.5]"},
		{"avg", types.Interval, "1 day,2 hours", "interval [13:00:00]"},
		{"min", types.Text, "b,ab,NULL,c", "text [ab]"},
		{"max", types.Text, "a,bcd,c", "text [c]"},
		{"min", types.Int4, "3,-2,5", "int4 [-2]"},
		{"max", types.Date, "1999-01-01,1998-01-01", "date [1999-01-01]"},
		{"max", types.Numeric, "1.5,10,2.25", "numeric [10]"},
		{"max", types.Float8, "1,NaN,Infinity", "float8 [NaN]"},
		{"min", types.Float8, "NaN,1", "float8 [1]"},
		{"bool_and", types.Bool, "t,NULL,f", "bool [f]"},
		{"bool_or", types.Bool, "f,t", "bool [t]"},
	} {
		whole := vector.New(c.kind)
		var singles []*vector.Vector
		for text := range strings.SplitSeq(c.values, ",") {
			x, single := types.Null, vector.New(c.kind)
			if text != "NULL" {
				x = must(types.Parse(c.kind.Type(), []byte(text), &testStyle, new([]byte)))
			}
			whole.Append(x)
			single.Append(x)
			singles = append(singles, single)
		}
		for _, parts := range [][]*vector.Vector{{whole}, singles} {
			out, err := inTwoStages(aggregateOf(c.name, c.kind), 1, parts...)
			got := outcome(0, types.Null, err)
			if err == nil {
				got = outcome(out.Kind, out.Value(0), nil)
			}
			if got != c.want {
				t.Errorf("%s(%s) in %d parts: got %s, want %s", c.name, c.values, len(parts), got, c.want)
			}
		}
	}
}

func TestNumericAggregatesAgreeWithArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.IntRange(1, 3).Draw(t, "groups")
		sums, maxes := make([]types.Value, groups), make([]types.Value, groups)
		for g := range groups {
			sums[g], maxes[g] = types.Null, types.Null
		}
		var parts []*vector.Vector
		for range 3 {
			part := drawBatch(t, types.Numeric).Columns[0]
			parts = append(parts, part)
			for i := range part.Len() {
				switch g, x := i%groups, part.Value(i); {
				case x.Null:
				case sums[g].Null:
					sums[g], maxes[g] = x, x
				default:
					if sums[g] = must(types.AddNumeric(sums[g], x)); types.Compare(types.Numeric, x, maxes[g]) > 0 {
						maxes[g] = x
					}
				}
			}
		}
		gotSums := must(inTwoStages(aggregateOf("sum", types.Numeric), groups, parts...))
		gotMaxes := must(inTwoStages(aggregateOf("max", types.Numeric), groups, parts...))
		for g := range groups {
			if got, want := outcome(types.Numeric, gotSums.Value(g), nil), outcome(types.Numeric, sums[g], nil); got != want {
				t.Fatalf("sum: got %s, want %s", got, want)
			}
			if got := gotMaxes.Value(g); got.Null != maxes[g].Null || !got.Null && types.Compare(types.Numeric, got, maxes[g]) != 0 {
				t.Fatalf("max: got %v, want %v", got, maxes[g])
			}
		}
	})
}
