package json

// A Binary is a tag and a body. This format is stored on disk.
//
// The tag holds the Type. The body of a string is its characters, and that of a
// number or a boolean is its literal. The body of a container is its items end to
// end, then the offset at which each ends, then their count; the tag also gives
// the size of these numbers. An object's items are a key and a value in turn, with
// no key twice, shorter keys first. So a member is found without reading others.

import (
	"bytes"
	"cmp"
	"iter"
)

// Binary is a value of jsonb.
type Binary []byte

const sizeShift = 4 // in a tag

// Type implements Value.
func (b Binary) Type() Type { return Type(b[0] & (1<<sizeShift - 1)) }

// Scalar returns a string's characters, or the literal of a number or boolean.
func (b Binary) Scalar() []byte { return b[1:] }

// items reads the body of a container.
type items struct {
	body    []byte
	size, n int
}

func (b Binary) items() items {
	if b.Type().IsScalar() {
		return items{}
	}
	s := items{body: b[1:], size: int(b[0] >> sizeShift)}
	s.n = s.fromEnd(1)
	return s
}

// fromEnd returns a number of the table, whose last is 1.
func (s *items) fromEnd(i int) (n int) {
	if s.size == 1 {
		return int(s.body[len(s.body)-i])
	}
	for _, c := range s.body[len(s.body)-i*s.size:][:s.size] {
		n = n<<8 | int(c)
	}
	return n
}

func (s *items) at(i int) []byte {
	start, end := 0, s.fromEnd(s.n+1-i)
	if i > 0 {
		start = s.fromEnd(s.n + 2 - i)
	}
	return s.body[start:end:end]
}

// Len implements Value.
func (b Binary) Len() int {
	if b.Type() == Object {
		return b.items().n / 2
	}
	return b.items().n
}

func compareKeys(a, b []byte) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return bytes.Compare(a, b)
}

// Field implements Value.
func (b Binary) Field(key []byte) Binary {
	if b.Type() != Object {
		return nil
	}
	s := b.items()
	for low, high := 0, s.n/2; low < high; {
		middle := (low + high) / 2
		switch order := compareKeys(key, s.at(2*middle)); {
		case order == 0:
			return s.at(2*middle + 1)
		case order < 0:
			high = middle
		default:
			low = middle + 1
		}
	}
	return nil
}

// Index implements Value.
func (b Binary) Index(i int) Binary {
	s := b.items()
	if i < 0 {
		i += s.n
	}
	if b.Type() != Array || i < 0 || i >= s.n {
		return nil
	}
	return s.at(i)
}

// Members implements Value.
func (b Binary) Members() iter.Seq2[[]byte, Binary] {
	return func(yield func([]byte, Binary) bool) {
		var key []byte
		for s, i := b.items(), 0; i < s.n; i++ {
			if b.Type() == Object {
				key, i = s.at(i), i+1
			}
			if !yield(key, s.at(i)) {
				return
			}
		}
	}
}

// AppendText implements Value.
func (b Binary) AppendText(dst []byte) []byte {
	if b.Type() == String {
		return append(dst, b.Scalar()...)
	}
	return b.Append(dst)
}

// Append implements Value.
func (b Binary) Append(dst []byte) []byte { return b.print(dst, 0, 0) }

// AppendIndented appends the JSON with each member on a line of its own. It stops
// short once dst is longer than a limit.
func (b Binary) AppendIndented(dst []byte, limit int) []byte { return b.print(dst, 0, limit) }

// print indents if it has a limit.
func (b Binary) print(dst []byte, depth, limit int) []byte {
	brackets := "[]"
	switch b.Type() {
	case Null:
		return append(dst, "null"...)
	case String:
		return AppendString(dst, b.Scalar())
	case Number:
		return appendNumber(dst, b.Scalar())
	case Boolean:
		return append(dst, b.Scalar()...)
	case Object:
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for s, i := b.items(), 0; i < s.n && (limit == 0 || len(dst) <= limit); i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		if limit > 0 {
			dst = newLine(dst, depth+1)
		} else if i > 0 {
			dst = append(dst, ' ')
		}
		if b.Type() == Object {
			dst, i = append(AppendString(dst, s.at(i)), ": "...), i+1
		}
		dst = Binary(s.at(i)).print(dst, depth+1, limit)
	}
	if limit > 0 {
		dst = newLine(dst, depth)
	}
	return append(dst, brackets[1])
}

func newLine(dst []byte, depth int) []byte {
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, "    "...)
	}
	return dst
}
