package types

// Arrays and records are ordered by their values in turn, with NULL equal to
// itself and after all else; then by their shapes.

import (
	"cmp"
	"slices"
)

// isComposite reports whether k's values hold other values.
func (k Kind) isComposite() bool { return k.IsArray() || k == Record }

func compareComposites(k Kind, a, b Value) int {
	if k == Record {
		return compareRecords(FieldsOf(a), FieldsOf(b))
	}
	x, y := ArrayOf(k, a), ArrayOf(k, b)
	for i := range min(x.Len(), y.Len()) {
		if c := compareParts(x.Element, x.At(i), y.At(i)); c != 0 {
			return c
		}
	}
	return cmp.Or(cmp.Compare(x.Len(), y.Len()), cmp.Compare(x.Rank, y.Rank),
		slices.CompareFunc(x.Dimensions(), y.Dimensions(), func(d, e Dimension) int { return cmp.Compare(d.Len, e.Len) }),
		slices.CompareFunc(x.Dimensions(), y.Dimensions(), func(d, e Dimension) int { return cmp.Compare(d.Lower, e.Lower) }))
}

func compareRecords(x, y Fields) int {
	for i := range min(x.Len(), y.Len()) {
		j, a := x.At(i)
		k, b := y.At(i)
		if c := cmp.Compare(rankOfPart(j, a), rankOfPart(k, b)); c != 0 {
			return c
		}
		if c := compareParts(k, a, b); c != 0 {
			return c
		}
	}
	return cmp.Compare(x.Len(), y.Len())
}

// rankOfPart orders values that cannot be compared. It is never zero.
func rankOfPart(k Kind, v Value) byte {
	switch {
	case v.Null:
		return 0xff
	case k == Int2 || k == Int4:
		k = Int8
	case k == Float4:
		k = Float8
	case k == Varchar:
		k = Text
	}
	return byte(k) + 1
}

func compareParts(k Kind, a, b Value) int {
	if a.Null || b.Null {
		return cmp.Compare(rankOfPart(k, a), rankOfPart(k, b))
	}
	return Compare(k, a, b)
}

func appendOrderedComposite(dst []byte, k Kind, v Value) []byte {
	part := func(k Kind, v Value) {
		if dst = append(dst, rankOfPart(k, v)); !v.Null {
			dst = AppendOrdered(dst, k, v)
		}
	}
	if k == Record {
		fields := FieldsOf(v)
		for i := range fields.Len() {
			part(fields.At(i))
		}
		return append(dst, 0)
	}
	a := ArrayOf(k, v)
	for i := range a.Len() {
		part(a.Element, a.At(i))
	}
	dst = append(dst, 0, byte(a.Rank))
	for _, d := range a.Dimensions() {
		dst = appendOrderedInt(dst, int64(d.Len))
	}
	for _, d := range a.Dimensions() {
		dst = appendOrderedInt(dst, int64(d.Lower))
	}
	return dst
}

func hashComposite(k Kind, v Value) (hash uint32) {
	part := func(k Kind, v Value) {
		if hash *= 31; !v.Null {
			hash += Hash(k, v)
		}
	}
	if k == Record {
		fields := FieldsOf(v)
		for i := range fields.Len() {
			part(fields.At(i))
		}
		return hash
	}
	hash = 1
	a := ArrayOf(k, v)
	for i := range a.Len() {
		part(a.Element, a.At(i))
	}
	return hash
}

// HasEquality reports whether t's values can be grouped, joined and hashed.
func (t Type) HasEquality() bool { return !t.holds(JSON, Void) }

// HasOrder reports whether t's values can be sorted and indexed.
func (t Type) HasOrder() bool { return !t.holds(JSON, Void, Xid) }

// holds reports whether t is one of the kinds, or has a part that is.
func (t Type) holds(kinds ...Kind) bool {
	return slices.Contains(kinds, t.Kind.Element()) ||
		t.Kind.Element() == Record && slices.ContainsFunc(t.Fields(), func(f Field) bool { return f.Type.holds(kinds...) })
}
