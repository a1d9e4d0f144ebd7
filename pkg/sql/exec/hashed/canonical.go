package hashed

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// keyColumn makes one column of a key canonical.
type keyColumn struct {
	kind types.Kind
	// first holds each group's value as it first came, if that can differ from
	// the canonical one: 2.00 is printed as 2.00.
	first *vector.Vector
	// Numerics are scaled for as long as each is an integer at one scale.
	scaled bool
	scale  int16

	scratch vector.Vector
	unfit   vector.Selection // the rows in scratch that are no such integer
}

// isCanonical reports whether equal values of k always have equal bits.
func isCanonical(k types.Kind) bool {
	return k.Bytewise() || k.Form() == types.Ints && k != types.Numeric
}

func newKeyColumn(k types.Kind) keyColumn {
	if isCanonical(k) {
		return keyColumn{kind: k}
	}
	return keyColumn{kind: k, first: vector.New(k)}
}

func (c *keyColumn) reset() {
	c.scaled = c.kind == types.Numeric
	if c.first != nil {
		(&vector.Batch{Columns: []*vector.Vector{c.first}}).Shed()
	}
}

// canonicalKind returns the kind that stands for the column's own in a table.
func (c *keyColumn) canonicalKind() types.Kind {
	switch {
	case c.first == nil:
		return c.kind
	case c.scaled || c.kind.Form() == types.Floats:
		return types.Int8
	default:
		return types.Bytea
	}
}

func (c *keyColumn) canonical(v *vector.Vector) *vector.Vector {
	if c.first == nil {
		return v
	}
	out := &c.scratch
	out.Resize(c.canonicalKind(), v.Len())
	out.Nulls, c.unfit = append(out.Nulls, v.Nulls...), c.unfit[:0]
	if c.scaled {
		c.rescale(v)
	}
	for i, f := range v.Floats {
		out.Ints[i] = int64(types.FloatWord(f))
	}
	for i := range out.Spans {
		if !v.IsNull(i) {
			start := len(out.Data)
			out.Data = types.AppendKey(out.Data, c.kind, v.Value(i))
			out.Spans[i] = vector.Span{Off: uint32(start), Len: uint32(len(out.Data) - start)}
		}
	}
	return out
}

func (c *keyColumn) rescale(v *vector.Vector) {
	out := c.scratch.Ints
	if v.Form == types.Ints && v.Scale == c.scale {
		copy(out, v.Ints)
		return
	}
	for i := range out {
		var fits bool
		if out[i], fits = types.NumericAtScale(v.Value(i), c.scale); !fits {
			c.unfit = append(c.unfit, int32(i))
		}
	}
}
