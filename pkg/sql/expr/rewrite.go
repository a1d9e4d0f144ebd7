package expr

// Functions that make one string from another, character by character or by position.

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func (r *registry) declareRewrites() {
	const text, integer = types.Text, types.Int4
	for _, k := range []types.Kind{text, types.Bytea} {
		r.function("overlay", signature{k, k, integer}, k, overlay)
		r.function("overlay", signature{k, k, integer, integer}, k, overlay)
	}
	r.function("initcap", signature{text}, text, initcap)
	r.function("reverse", signature{text}, text, reverse)
	r.function("translate", signature{text, text, text}, text, translate)
	r.function("unistr", signature{text}, text, unistr)
	for _, args := range []signature{{text}, {text, text}} {
		r.function("normalize", args, text, normalize)
		r.function("is_normalized", args, types.Bool, func(c *call, a []types.Value) (types.Value, error) {
			normal, err := normalize(c, a)
			return types.BoolValue(bytes.Equal(normal.Bytes, a[0].Bytes)), err
		})
	}
}

func overlay(c *call, a []types.Value) (types.Value, error) {
	skipped := a[2].Int - 1
	if skipped < 0 {
		return types.Null, errNegativeSubstring()
	}
	end, err := checkedInt(types.Int4, a[2].Int+optional(a, 3, c.count(a[1].Bytes)).Int, 0)
	head, _ := c.cut(a[0].Bytes, skipped)
	_, tail := c.cut(a[0].Bytes, end.Int-1)
	return c.keepChecked(append(append(append(c.buf[:0], head...), a[1].Bytes...), tail...), err)
}

// initcap knows only ASCII's letters, as the C locale does.
func initcap(c *call, a []types.Value) (types.Value, error) {
	out, inWord := appendCase(c.buf[:0], a[0].Bytes, 'A'), false
	for i, b := range out {
		letter := b-'a' < 26
		if letter && !inWord {
			out[i] -= 'a' - 'A'
		}
		inWord = letter || b-'0' <= 9
	}
	return c.keep(out)
}

func reverse(c *call, a []types.Value) (types.Value, error) {
	out := c.buf[:0]
	for s := a[0].Bytes; len(s) > 0; {
		_, size := utf8.DecodeLastRune(s)
		out, s = append(out, s[len(s)-size:]...), s[:len(s)-size]
	}
	return c.keep(out)
}

// translation is the last two arguments of translate. A character that maps to zero is dropped.
type translation struct {
	from, to []byte
	ascii    [utf8.RuneSelf]rune
	others   map[rune]rune
}

func (t *translation) set(from, to []byte) {
	t.from, t.to, t.others = slices.Clone(from), slices.Clone(to), map[rune]rune{}
	for _, r := range string(from) {
		image, size := utf8.DecodeRune(to)
		if _, seen := t.others[r]; !seen {
			t.others[r] = image * rune(bit(size > 0))
		}
		to = to[size:]
	}
	for r := range rune(utf8.RuneSelf) {
		t.ascii[r] = t.lookUp(r)
	}
}

func (t *translation) lookUp(r rune) rune {
	if image, ok := t.others[r]; ok {
		return image
	}
	return r
}

func translate(c *call, a []types.Value) (types.Value, error) {
	t := state[translation](c)
	if t.others == nil || !bytes.Equal(t.from, a[1].Bytes) || !bytes.Equal(t.to, a[2].Bytes) {
		t.set(a[1].Bytes, a[2].Bytes)
	}
	out := c.buf[:0]
	for _, r := range string(a[0].Bytes) {
		if r < utf8.RuneSelf {
			r = t.ascii[r]
		} else {
			r = t.lookUp(r)
		}
		if r != 0 {
			out = utf8.AppendRune(out, r)
		}
	}
	return c.keepChecked(out, nil)
}

func unistr(c *call, a []types.Value) (types.Value, error) {
	out, s := c.buf[:0], a[0].Bytes
	for {
		before, after, found := bytes.Cut(s, backslash)
		if out = append(out, before...); !found {
			return c.keep(out)
		}
		if s, found = bytes.CutPrefix(after, backslash); found {
			out = append(out, '\\')
			continue
		}
		r, rest, err := cutCodePoint(s)
		if err == nil && utf16.IsSurrogate(r) {
			var low rune
			if rest, found = bytes.CutPrefix(rest, backslash); found && !bytes.HasPrefix(rest, backslash) {
				low, rest, err = cutCodePoint(rest)
			}
			if r = utf16.DecodeRune(r, low); err == nil && r == utf8.RuneError {
				err = pgerror.New(pgerror.SyntaxError, "invalid Unicode surrogate pair")
			}
		}
		if err != nil {
			return types.Null, err
		}
		out, s = utf8.AppendRune(out, r), rest
	}
}

// cutCodePoint reads what follows the backslash of a Unicode escape.
func cutCodePoint(s []byte) (_ rune, rest []byte, _ error) {
	digits := 4
	if len(s) > 0 {
		if i := bytes.IndexByte([]byte("u+U"), s[0]); i >= 0 {
			s, digits = s[1:], 4+2*i
		}
	}
	n, err := strconv.ParseUint(string(s[:min(digits, len(s))]), 16, 32)
	switch {
	case err != nil || len(s) < digits:
		return 0, nil, pgerror.New(pgerror.SyntaxError, "invalid Unicode escape").
			WithHint(`Unicode escapes must be \XXXX, \+XXXXXX, \uXXXX, or \UXXXXXXXX.`)
	case n == 0 || n > utf8.MaxRune:
		return 0, nil, pgerror.New(pgerror.InvalidParameterValue, "invalid Unicode code point: %04X", n)
	}
	return rune(n), s[digits:], nil
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func normalize(c *call, a []types.Value) (types.Value, error) {
	form, known := norm.NFC, true
	if len(a) == 2 {
		form, known = normalForms[string(appendCase(c.buf[:0], a[1].Bytes, 'a'))]
	}
	if !known {
		return types.Null, pgerror.New(pgerror.InvalidParameterValue, "invalid normalization form: %s", a[1].Bytes)
	}
	var segments norm.Iter
	out := c.buf[:0]
	for segments.Init(form, a[0].Bytes); !segments.Done() && len(out) <= maxValueBytes; {
		out = append(out, segments.Next()...)
	}
	return c.keepChecked(out, nil)
}
