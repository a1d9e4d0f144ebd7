package index

import (
	"bytes"
	"slices"

	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Column is one column of an index's key.
type Column struct {
	Position   int // among the columns of the rows that are indexed
	Kind       types.Kind
	Descending bool
	NullsFirst bool
}

// Each column of a key starts with one of these. The numbers are stored on disk.
const (
	nullFirst = iota
	notNull
	nullLast
)

func (c Column) appendValue(dst []byte, v types.Value) []byte {
	switch {
	case v.Null && c.NullsFirst:
		return append(dst, nullFirst)
	case v.Null:
		return append(dst, nullLast)
	}
	start := len(dst) + 1
	dst = types.AppendOrdered(append(dst, notNull), c.Kind, v)
	if c.Descending {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}

// Key is a row's key in one index, with the index's prefix. Keys sort bytewise
// in the index's order, and none is a prefix of another.
type Key []byte

// AppendKey appends the key of one of rows to dst.
func (x *Index) AppendKey(dst []byte, rows *vector.Batch, row int) Key {
	dst = append(dst, x.Prefix...)
	for _, c := range x.Columns {
		dst = c.appendValue(dst, rows.Columns[c.Position].Value(row))
	}
	return dst
}

// HasNull reports whether a row's key has a NULL, and so equals no other.
func (x *Index) HasNull(rows *vector.Batch, row int) bool {
	return slices.ContainsFunc(x.Columns, func(c Column) bool { return rows.Columns[c.Position].IsNull(row) })
}

// Range returns the entries whose keys start with some values, and whose next
// column, unless both bounds are NULL, lies between them.
func (x *Index) Range(equal []types.Value, least, greatest types.Value) store.Range {
	prefix := append(make([]byte, 0, 32), x.Prefix...)
	for i, v := range equal {
		prefix = x.Columns[i].appendValue(prefix, v)
	}
	if len(equal) == len(x.Columns) || least.Null && greatest.Null {
		return store.Range{Start: prefix, End: successor(prefix)}
	}
	c := x.Columns[len(equal)]
	if c.Descending {
		least, greatest = greatest, least
	}
	end := func(v types.Value) []byte {
		if v.Null {
			return append(slices.Clip(prefix), notNull)
		}
		return c.appendValue(slices.Clip(prefix), v)
	}
	return store.Range{Start: end(least), End: successor(end(greatest))}
}

// successor returns the least key above all that start with prefix.
func successor(prefix []byte) []byte {
	end := bytes.Clone(prefix)
	for end[len(end)-1] == 0xff {
		end = end[:len(end)-1]
	}
	end[len(end)-1]++
	return end
}
