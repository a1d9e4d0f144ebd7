package expr

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (r *registry) declareBitwise() {
	declare := func(name string, combine func(a, b int64) int64) {
		for _, k := range integerKinds {
			r.aggregate(name, signature{k}, k, aggregation{states: resultAsState, accumulate: func(*Aggregate) Accumulator {
				return &bitwise{kind: k, combine: combine}
			}})
		}
	}
	declare("bit_and", func(a, b int64) int64 { return a & b })
	declare("bit_or", func(a, b int64) int64 { return a | b })
	declare("bit_xor", func(a, b int64) int64 { return a ^ b })
}

// bitwise is bit_and, bit_or or bit_xor.
type bitwise struct {
	kind    types.Kind
	combine func(a, b int64) int64
	bits    []int64
	present []bool
}

func (b *bitwise) Size() int  { return 9 * len(b.bits) }
func (b *bitwise) Reset(*Env) { b.bits, b.present = b.bits[:0], b.present[:0] }
func (b *bitwise) Grow(groups int) {
	b.bits, b.present = grown(b.bits, groups), grown(b.present, groups)
}

func (b *bitwise) Add(groups []int32, rows int, args []*vector.Vector) error {
	for i, x := range args[0].Ints[:rows] {
		if args[0].IsNull(i) {
			continue
		}
		g := groupOf(groups, i)
		if b.present[g] {
			x = b.combine(b.bits[g], x)
		}
		b.bits[g], b.present[g] = x, true
	}
	return nil
}

func (b *bitwise) Merge(groups []int32, rows int, states []*vector.Vector) error {
	return b.Add(groups, rows, states)
}

func (b *bitwise) States(from, to int, out []*vector.Vector) error {
	return b.Results(from, to, out[0])
}

func (b *bitwise) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, b.kind, from, to, func(g int) (types.Value, error) {
		return types.Value{Int: b.bits[g], Null: !b.present[g]}, nil
	})
}
