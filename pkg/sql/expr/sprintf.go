package expr

import (
	"bytes"
	"math"
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// formatter is a call of format.
type formatter struct {
	*call
	args []types.Value
	rest []byte // of the format string
	next int    // the argument for a specifier that names none
}

func format(c *call, a []types.Value) (types.Value, error) {
	if a[0].Null {
		return types.Null, nil
	}
	f, out := formatter{call: c, args: a, rest: a[0].Bytes, next: 1}, c.buf[:0]
	var err error
	for len(f.rest) > 0 && len(out) <= maxValueBytes && err == nil {
		if !f.take('%') || len(f.rest) > 0 && f.rest[0] == '%' {
			out, f.rest = append(out, f.rest[0]), f.rest[1:]
		} else {
			out, err = f.appendSpecifier(out)
		}
	}
	return c.keepChecked(out, err)
}

func (f *formatter) take(b byte) bool {
	found := len(f.rest) > 0 && f.rest[0] == b
	f.rest = f.rest[bit(found):]
	return found
}

func badSpecifier(message string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InvalidParameterValue, message, args...)
}

func errNumberOutOfRange() error {
	return pgerror.New(pgerror.NumericValueOutOfRange, "number is out of range")
}

// number reads any digits, and a $ that makes them an argument's position.
func (f *formatter) number() (n int64, position bool, err error) {
	before := len(f.rest)
	for ; len(f.rest) > 0 && f.rest[0]-'0' <= 9; f.rest = f.rest[1:] {
		if n = 10*n + int64(f.rest[0]-'0'); n > math.MaxInt32 {
			return 0, false, errNumberOutOfRange()
		}
	}
	if position = len(f.rest) < before && f.take('$'); position && n == 0 {
		err = badSpecifier("format specifies argument 0, but arguments are numbered from 1")
	}
	return n, position, err
}

// specifier is %[position][-][width]letter. A position of zero means the next.
type specifier struct {
	position, width int64
	left, starred   bool // with a star, width is the position of the argument that has it
	letter          rune
}

func (f *formatter) specifier() (s specifier, err error) {
	const hint = `For a single "%%" use "%%%%".`
	before := len(f.rest)
	n, position, err := f.number()
	if err == nil && (position || len(f.rest) == before) {
		for s.position = n; f.take('-'); {
			s.left = true
		}
		s.starred = f.take('*')
		rest := f.rest
		switch n, position, err = f.number(); {
		case position && !s.starred:
			f.rest = rest[bytes.IndexByte(rest, '$'):]
		case s.starred && !position && err == nil && len(f.rest) < len(rest) && len(f.rest) > 0:
			err = badSpecifier(`width argument position must be ended by "$"`)
		}
	}
	var size int
	s.letter, size = utf8.DecodeRune(f.rest)
	switch s.width, f.rest = n, f.rest[size:]; {
	case err != nil:
	case size == 0:
		err = badSpecifier("unterminated format() type specifier").WithHint(hint)
	case !strings.ContainsRune("sIL", s.letter):
		err = badSpecifier(`unrecognized format() type specifier "%c"`, s.letter).WithHint(hint)
	}
	return s, err
}

func (f *formatter) argument(position int64) (int, error) {
	if position > 0 {
		f.next = int(position)
	}
	if f.next++; f.next > len(f.args) {
		return 0, badSpecifier("too few arguments for format()")
	}
	return f.next - 1, nil
}

func (f *formatter) width(s specifier) (int64, error) {
	if !s.starred {
		return s.width, nil
	}
	i, err := f.argument(s.width)
	if err != nil || f.args[i].Null {
		return 0, err
	}
	width, err := types.Parse(types.Int4.Type(), f.text(f.args, i), nil, nil)
	if width.Int == math.MinInt32 {
		err = errNumberOutOfRange()
	}
	return width.Int, err
}

func (f *formatter) appendSpecifier(out []byte) ([]byte, error) {
	s, err := f.specifier()
	if err != nil {
		return out, err
	}
	width, err := f.width(s)
	if err != nil {
		return out, err
	}
	i, err := f.argument(s.position)
	start := len(out)
	switch {
	case err != nil:
		return out, err
	case f.args[i].Null && s.letter == 'I':
		return out, pgerror.New(pgerror.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case f.args[i].Null && s.letter == 'L':
		out = append(out, "NULL"...)
	case f.args[i].Null:
	case s.letter == 'I':
		out = appendIdentifier(out, f.text(f.args, i))
	case s.letter == 'L':
		out = appendLiteral(out, f.text(f.args, i))
	default:
		out = append(out, f.text(f.args, i)...)
	}
	end, missing := len(out), max(width, -width)-f.count(out[start:])
	if err := checkLength(int64(end) + missing); err != nil || missing <= 0 {
		return out, err
	}
	if out = appendTimes(out, space, missing); !s.left && width > 0 {
		copy(out[start+int(missing):], out[start:end])
		appendTimes(out[:start], space, missing)
	}
	return out, nil
}
