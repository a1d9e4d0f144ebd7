package types

// An integer[] has one dimension, which starts at 1. Its Bytes are five for each
// element, spelled so that arrays sort bytewise: whether it is NULL, and then
// the integer, big-endian, with its sign flipped.

import (
	"encoding/binary"
	"iter"
	"math"
	"strconv"

	"drupe/pkg/pgerror"
)

const elementSize = 5

// AppendElement adds an integer, or NULL, to the Bytes of an array.
func AppendElement(array []byte, v Value) []byte {
	if v.Null {
		return append(array, 1, 0, 0, 0, 0)
	}
	return binary.BigEndian.AppendUint32(append(array, 0), uint32(v.Int)^1<<31)
}

// Cardinality counts an array's elements.
func Cardinality(array Value) int { return len(array.Bytes) / elementSize }

// Elements gives an array's elements in order.
func Elements(array Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for b := array.Bytes; len(b) >= elementSize; b = b[elementSize:] {
			v := Null
			if b[0] == 0 {
				v = IntValue(int32(binary.BigEndian.Uint32(b[1:]) ^ 1<<31))
			}
			if !yield(v) {
				return
			}
		}
	}
}

func appendArray(dst []byte, array Value) []byte {
	dst = append(dst, '{')
	for v := range Elements(array) {
		if dst[len(dst)-1] != '{' {
			dst = append(dst, ',')
		}
		if v.Null {
			dst = append(dst, "NULL"...)
		} else {
			dst = strconv.AppendInt(dst, v.Int, 10)
		}
	}
	return append(dst, '}')
}

func manyDimensions() error { return pgerror.Unsupported("an array of more than one dimension") }

func arrayBounds() error { return pgerror.Unsupported("an array with bounds of its own") }

func parseArray(text []byte, _ *Style, _ *[]byte) (array Value, err error) {
	malformed := func(detail string, args ...any) (Value, error) {
		return Value{}, pgerror.New(pgerror.InvalidTextRepresentation, `malformed array literal: "%s"`, text).WithDetail(detail, args...)
	}
	s := scanner(trimSpace(text))
	switch {
	case s.peek() == '[':
		return Value{}, arrayBounds()
	case !s.skip('{'):
		return malformed(`Array value must start with "{" or dimension information.`)
	}
	s.span(isSpace)
	for more := !s.skip('}'); more; more = !s.skip('}') && s.skip(',') {
		element, plain := s.arrayElement()
		switch {
		case s.done():
			return malformed("Unexpected end of input.")
		case s.peek() == '{' && len(element) == 0:
			return Value{}, manyDimensions()
		case s.peek() == '{' || plain && len(element) == 0:
			return malformed(`Unexpected "%c" character.`, s.peek())
		}
		v := Null
		if word := scanner(element); !plain || !word.is("null") {
			if v, err = parseInt(Int4, element); err != nil {
				return Value{}, err
			}
		}
		array.Bytes = AppendElement(array.Bytes, v)
	}
	if !s.done() {
		return malformed("Junk after closing right brace.")
	}
	return array, nil
}

// arrayElement reads up to a comma or a brace. A plain element has no quotes or escapes.
func (s *scanner) arrayElement() (element []byte, plain bool) {
	plain = true
	for quoted := false; !s.done(); s.advance(1) {
		switch c := s.peek(); {
		case c == '"':
			quoted, plain = !quoted, false
		case c == '\\' && len(*s) > 1:
			s.advance(1)
			element, plain = append(element, s.peek()), false
		case !quoted && (c == ',' || c == '{' || c == '}'):
			return trimSpace(element), plain
		default:
			element = append(element, c)
		}
	}
	return nil, plain
}

// appendBinaryArray appends words of 32 bits: the number of dimensions, whether
// there are NULLs, the elements' type, each dimension's length and lower bound,
// and each element after its size.
func appendBinaryArray(dst []byte, array Value) []byte {
	word := binary.BigEndian.AppendUint32
	count, hasNulls := uint32(Cardinality(array)), len(dst)+7
	if dst = word(word(word(dst, min(count, 1)), 0), uint32(Int4.OID())); count > 0 {
		dst = word(word(dst, count), 1)
	}
	for v := range Elements(array) {
		if v.Null {
			dst[hasNulls] = 1
			dst = word(dst, math.MaxUint32)
		} else {
			dst = word(word(dst, 4), uint32(v.Int))
		}
	}
	return dst
}

func parseBinaryArray(b []byte) (array Value, err error) {
	word := func() (n int32) {
		if len(b) < 4 {
			err = checkSize(b, 4)
			return 0
		}
		n, b = int32(binary.BigEndian.Uint32(b)), b[4:]
		return n
	}
	dimensions, flags, element, count, lower := word(), word(), OID(word()), int32(0), int32(1)
	if dimensions == 1 {
		count, lower = word(), word()
	}
	switch {
	case err != nil:
		return Value{}, err
	case dimensions < 0 || count < 0 || flags&^1 != 0:
		return Value{}, pgerror.New(pgerror.InvalidBinaryRepresentation, "invalid array header")
	case element != Int4.OID():
		return Value{}, pgerror.New(pgerror.DatatypeMismatch,
			"binary data has array element type %d instead of expected %d (%s)", element, Int4.OID(), Int4)
	case dimensions > 1:
		return Value{}, manyDimensions()
	case lower != 1 && count > 0:
		return Value{}, arrayBounds()
	}
	for i := range count {
		v, size := Null, word()
		if size == 4 {
			v = IntValue(word())
		}
		if err != nil {
			return Value{}, err
		}
		if size != 4 && size != -1 {
			return Value{}, pgerror.New(pgerror.InvalidBinaryRepresentation, "improper binary format in array element %d", i+1)
		}
		array.Bytes = AppendElement(array.Bytes, v)
	}
	return array, checkSize(b, 0)
}
