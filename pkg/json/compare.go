package json

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
)

// rank orders whole values by type. As in PostgreSQL, an empty array comes first.
func (b Binary) rank() byte {
	if b.Type() == Array && b.Len() == 0 {
		return 0
	}
	return 1 + byte(b.Type())
}

// Compare orders two values: by type, then containers by length, then by items.
func Compare(a, b Binary) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), compare(a, b)) }

func compare(a, b Binary) int {
	switch t := a.Type(); {
	case t != b.Type():
		return cmp.Compare(t, b.Type())
	case t == Number && isNatural(a.Scalar()) && isNatural(b.Scalar()):
		return compareKeys(a, b)
	case t == Number && !bytes.Equal(a, b):
		var x, y [48]byte
		return bytes.Compare(appendOrderedNumber(x[:0], a.Scalar()), appendOrderedNumber(y[:0], b.Scalar()))
	case t.IsScalar():
		return bytes.Compare(a, b)
	}
	x, y := a.items(), b.items()
	order := cmp.Compare(x.n, y.n)
	for i := 0; order == 0 && i < x.n; i++ {
		if a.Type() == Object && i%2 == 0 {
			order = bytes.Compare(x.at(i), y.at(i))
		} else {
			order = compare(x.at(i), y.at(i))
		}
	}
	return order
}

// AppendOrdered appends bytes that sort as Compare does. None is a prefix of
// another. They are stored on disk.
func (b Binary) AppendOrdered(dst []byte) []byte { return b.appendOrdered(append(dst, b.rank())) }

func (b Binary) appendOrdered(dst []byte) []byte {
	switch dst = append(dst, byte(b.Type())); {
	case b.Type() == Number:
		return appendOrderedNumber(dst, b.Scalar())
	case b.Type().IsScalar():
		return append(append(dst, b.Scalar()...), 0) // which no string holds
	}
	s := b.items()
	dst = binary.BigEndian.AppendUint32(dst, uint32(s.n))
	for i := range s.n {
		if b.Type() == Object && i%2 == 0 {
			dst = append(append(dst, s.at(i)...), 0)
		} else {
			dst = Binary(s.at(i)).appendOrdered(dst)
		}
	}
	return dst
}

// Contains is the operator @>.
func (b Binary) Contains(ctx context.Context, part Binary) (found bool, err error) {
	s := search{ctx: ctx}
	if b.Type() == Array && part.Type().IsScalar() {
		found = s.hasElement(b, part)
	} else {
		found = s.contains(b, part)
	}
	return found, s.err
}

// search can take quadratic time, so it gives up when its context ends.
type search struct {
	ctx   context.Context
	steps int
	err   error
}

func (s *search) contains(b, part Binary) bool {
	const stepsPerCheck = 1 << 16
	if s.steps++; s.steps%stepsPerCheck == 0 {
		s.err = context.Cause(s.ctx)
	}
	if s.err != nil {
		return false
	}
	if b.Type() != part.Type() || b.Type().IsScalar() {
		return compare(b, part) == 0
	}
	wanted := part.items()
	if b.Type() == Object {
		for i := 0; i < wanted.n; i += 2 {
			if got := b.Field(wanted.at(i)); got == nil || !s.contains(got, wanted.at(i+1)) {
				return false
			}
		}
		return true
	}
	scalars := b.scalarSet(wanted.n)
	for i := range wanted.n {
		if element := Binary(wanted.at(i)); scalars != nil && element.Type().IsScalar() {
			if !scalars(element) {
				return false
			}
		} else if !s.hasElement(b, element) {
			return false
		}
	}
	return true
}

// few is the most calls, or elements, for which a search is quicker than making a set.
const few = 16

// KeyTest returns Has, made quick for so many calls.
func (b Binary) KeyTest(calls int) func(key []byte) bool {
	has := b.scalarSet(calls)
	if has == nil {
		return b.Has
	}
	return func(key []byte) bool { return has(append(Binary{byte(String)}, key...)) }
}

// scalarSet returns a test for the scalars in an array, or nil if so many calls are not worth it.
func (b Binary) scalarSet(calls int) func(Binary) bool {
	if b.Type() != Array || min(calls, b.Len()) <= few {
		return nil
	}
	var key []byte
	scalars := map[string]bool{}
	for _, element := range b.Members() {
		if element.Type().IsScalar() {
			key = element.appendOrdered(key[:0])
			scalars[string(key)] = true
		}
	}
	return func(part Binary) bool {
		key = part.appendOrdered(key[:0])
		return scalars[string(key)]
	}
}

func (s *search) hasElement(b, part Binary) bool {
	for _, element := range b.Members() {
		if s.contains(element, part) {
			return true
		}
	}
	return false
}

// Has is the operator ?: whether b is the string, or has it as a key or element.
func (b Binary) Has(s []byte) bool {
	if b.Type() != Array {
		return b.isString(s) || b.Field(s) != nil
	}
	for _, element := range b.Members() {
		if element.isString(s) {
			return true
		}
	}
	return false
}

func (b Binary) isString(s []byte) bool { return b.Type() == String && bytes.Equal(b.Scalar(), s) }
