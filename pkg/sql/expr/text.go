package expr

import (
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"slices"
	"unicode/utf8"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// maxValueBytes bounds what a string function may build.
const maxValueBytes = types.MaxBytes

func (r *registry) declareText() {
	const text, bytea, integer = types.Text, types.Bytea, types.Int4
	one, two := signature{text}, signature{text, text}
	for _, k := range []types.Kind{text, bytea} {
		r.operator("||", signature{k, k}, k, join).with(joinKernel)
		r.function("length", signature{k}, integer, length).with(lengthKernel)
		r.function("octet_length", signature{k}, integer, octetLength).with(octetLengthKernel)
		r.function("bit_length", signature{k}, integer, func(_ *call, a []types.Value) (types.Value, error) {
			return checkedInt(integer, 8*int64(len(a[0].Bytes)), 0)
		})
		r.function("position", signature{k, k}, integer, position)
		r.function("md5", signature{k}, text, md5Hex)
		for _, name := range []string{"substr", "substring"} {
			r.function(name, signature{k, integer}, k, substring).with(substringKernel)
			r.function(name, signature{k, integer, integer}, k, substring).with(substringKernel)
		}
	}
	r.operator("||", signature{text, anyNonArray}, text, join).with(joinKernel)
	r.operator("||", signature{anyNonArray, text}, text, join).with(joinKernel)
	r.function("char_length", one, integer, length).with(lengthKernel)
	r.function("character_length", one, integer, length).with(lengthKernel)
	r.function("octet_length", signature{types.Bpchar}, integer, octetLength).with(octetLengthKernel)
	r.function("strpos", two, integer, position)
	r.function("lower", one, text, changeCase('A')).with(caseKernel('A'))
	r.function("upper", one, text, changeCase('a')).with(caseKernel('a'))
	for _, args := range []signature{one, two, {bytea, bytea}} {
		r.function("btrim", args, args[0], trim(true, true))
		r.function("ltrim", args, args[0], trim(true, false))
		r.function("rtrim", args, args[0], trim(false, true))
	}
	for _, args := range []signature{{text, integer}, {text, integer, text}} {
		r.function("lpad", args, text, pad(true))
		r.function("rpad", args, text, pad(false))
	}
	r.function("left", signature{text, integer}, text, left).with(leftKernel)
	r.function("right", signature{text, integer}, text, right)
	r.function("repeat", signature{text, integer}, text, repeat)
	r.function("replace", signature{text, text, text}, text, replace)
	r.function("split_part", signature{text, text, integer}, text, splitPart)
	r.function("chr", signature{integer}, text, chr)
	r.function("ascii", one, integer, ascii)
}

func checkLength(n int64) error { return types.CheckSize(int(n)) }

func bytesValue(b []byte) (types.Value, error) { return types.Value{Bytes: b}, nil }

// count returns the length of s in characters, or in bytes if c works on bytea.
func (c *call) count(s []byte) int64 {
	if c.kind(0) == types.Bytea {
		return int64(len(s))
	}
	return int64(utf8.RuneCount(s))
}

// cut splits s after n of the units that count counts, or at its nearer end.
func (c *call) cut(s []byte, n int64) (head, tail []byte) {
	at := 0
	if c.kind(0) == types.Bytea || n >= int64(len(s)) {
		at, n = int(min(max(n, 0), int64(len(s)))), 0
	}
	for ; n > 0 && at < len(s); n-- {
		for at++; at < len(s) && !utf8.RuneStart(s[at]); {
			at++
		}
	}
	return s[:at], s[at:]
}

func join(c *call, a []types.Value) (types.Value, error) {
	if err := checkLength(int64(len(a[0].Bytes) + len(a[1].Bytes))); err != nil {
		return types.Null, err
	}
	return c.keep(append(append(c.buf[:0], a[0].Bytes...), a[1].Bytes...))
}

func length(c *call, a []types.Value) (types.Value, error) {
	return types.IntValue(c.count(a[0].Bytes)), nil
}

func octetLength(_ *call, a []types.Value) (types.Value, error) {
	return types.IntValue(len(a[0].Bytes)), nil
}

func position(c *call, a []types.Value) (types.Value, error) {
	before, _, found := bytes.Cut(a[0].Bytes, a[1].Bytes)
	if !found {
		return types.IntValue(0), nil
	}
	return types.IntValue(c.count(before) + 1), nil
}

func md5Hex(c *call, a []types.Value) (types.Value, error) {
	sum := md5.Sum(a[0].Bytes)
	return c.keep(hex.AppendEncode(c.buf[:0], sum[:]))
}

func errNegativeSubstring() error {
	return pgerror.New(pgerror.SubstringError, "negative substring length not allowed")
}

func substring(c *call, a []types.Value) (types.Value, error) {
	length := optional(a, 2, toTheEnd).Int
	if length < 0 {
		return types.Null, errNegativeSubstring()
	}
	start, end := c.bounds(a[0].Bytes, a[1].Int, length)
	return bytesValue(a[0].Bytes[start:end])
}

// toTheEnd is a length that reaches the end of any string, from any position.
const toTheEnd = 1 << 40

// bounds returns the offsets of a substring. Its position counts from one.
func (c *call) bounds(s []byte, position, length int64) (start, end int) {
	s, _ = c.cut(s, position-1+length)
	head, _ := c.cut(s, position-1)
	return len(head), len(s)
}

func left(c *call, a []types.Value) (types.Value, error) {
	n := a[1].Int
	if n < 0 {
		n += c.count(a[0].Bytes)
	}
	head, _ := c.cut(a[0].Bytes, n)
	return bytesValue(head)
}

func right(c *call, a []types.Value) (types.Value, error) {
	skipped := -a[1].Int
	if skipped <= 0 {
		skipped += c.count(a[0].Bytes)
	}
	_, tail := c.cut(a[0].Bytes, skipped)
	return bytesValue(tail)
}

// appendCase appends s with the letters of one case, named by its A, put in the
// other. As in the C locale, only ASCII has cases.
func appendCase(dst, s []byte, from byte) []byte {
	dst = append(dst, s...)
	changed := dst[len(dst)-len(s):]
	for i, b := range changed {
		changed[i] = b ^ byte(bit(b-from <= 'z'-'a'))*('a'-'A')
	}
	return dst
}

func changeCase(from byte) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		return c.keep(appendCase(c.buf[:0], a[0].Bytes, from))
	}
}

var space = []byte(" ")

func pad(onLeft bool) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		s, _ := c.cut(a[0].Bytes, a[1].Int)
		missing, fill := a[1].Int-c.count(s), space
		if len(a) == 3 {
			fill = a[2].Bytes
		}
		if missing <= 0 || len(fill) == 0 {
			return bytesValue(s)
		}
		times := missing / c.count(fill)
		part, _ := c.cut(fill, missing%c.count(fill))
		if err := checkLength(times*int64(len(fill)) + int64(len(s)+len(part))); err != nil {
			return types.Null, err
		}
		if onLeft {
			return c.keep(append(append(appendTimes(c.buf[:0], fill, times), part...), s...))
		}
		return c.keep(append(appendTimes(append(c.buf[:0], s...), fill, times), part...))
	}
}

// appendTimes appends n copies of s, doubling what it has appended so far.
func appendTimes(dst, s []byte, n int64) []byte {
	if n <= 0 {
		return dst
	}
	start, size := len(dst), int(n)*len(s)
	dst = append(slices.Grow(dst, size), s...)
	for done := len(s); done < size; done = len(dst) - start {
		dst = append(dst, dst[start:][:min(done, size-done)]...)
	}
	return dst
}

func repeat(c *call, a []types.Value) (types.Value, error) {
	if err := checkLength(a[1].Int * int64(len(a[0].Bytes))); err != nil {
		return types.Null, err
	}
	return c.keep(appendTimes(c.buf[:0], a[0].Bytes, a[1].Int))
}

func replace(c *call, a []types.Value) (types.Value, error) {
	s, from, to := a[0].Bytes, a[1].Bytes, a[2].Bytes
	if len(from) == 0 {
		return a[0], nil
	}
	out := c.buf[:0]
	for {
		before, after, found := bytes.Cut(s, from)
		if !found {
			return c.keep(append(out, s...))
		}
		out, s = append(append(out, before...), to...), after
		if err := checkLength(int64(len(out))); err != nil {
			return types.Null, err
		}
	}
}

func splitPart(_ *call, a []types.Value) (types.Value, error) {
	s, separator, n := a[0].Bytes, a[1].Bytes, a[2].Int
	switch {
	case n == 0:
		return types.Null, pgerror.New(pgerror.InvalidParameterValue, "field position must not be zero")
	case len(separator) == 0 && (n == 1 || n == -1):
		return a[0], nil
	case len(separator) == 0:
		return bytesValue(nil)
	case n < 0:
		n += int64(bytes.Count(s, separator)) + 2
	}
	var field []byte
	for more := true; n > 0; n-- {
		if !more {
			return bytesValue(nil)
		}
		field, s, more = bytes.Cut(s, separator)
	}
	return bytesValue(field)
}

func chr(c *call, a []types.Value) (types.Value, error) {
	switch n := a[0].Int; {
	case n < 0:
		return types.Null, pgerror.New(pgerror.InvalidParameterValue, "character number must be positive")
	case n == 0:
		return types.Null, pgerror.New(pgerror.ProgramLimitExceeded, "null character not permitted")
	case n > utf8.MaxRune:
		return types.Null, pgerror.New(pgerror.ProgramLimitExceeded, "requested character too large for encoding: %d", n)
	case !utf8.ValidRune(rune(n)):
		return types.Null, pgerror.New(pgerror.ProgramLimitExceeded, "requested character not valid for encoding: %d", n)
	default:
		return c.keep(utf8.AppendRune(c.buf[:0], rune(n)))
	}
}

func ascii(_ *call, a []types.Value) (types.Value, error) {
	first, size := utf8.DecodeRune(a[0].Bytes)
	return types.IntValue(first * rune(bit(size > 0))), nil
}
