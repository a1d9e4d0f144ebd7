package types

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"drupe/pkg/pgerror"
)

// AppendBounds appends the bounds of each dimension, as in [1:2][0:5].
func (a *Array) AppendBounds(dst []byte) []byte {
	for _, d := range a.Dimensions() {
		dst = fmt.Appendf(dst, "[%d:%d]", d.Lower, d.Upper())
	}
	return dst
}

// Boundaries returns how many dimensions start anew at element i, and so end
// with the one before it.
func (a *Array) Boundaries(i int) (n int) {
	for stride := 1; n < a.Rank; n++ {
		if stride *= int(a.dimensions[a.Rank-1-n].Len); i%stride != 0 {
			break
		}
	}
	return n
}

func appendArray(dst []byte, a Array, style *Style) []byte {
	if a.Rank == 0 {
		return append(dst, "{}"...)
	}
	if slices.ContainsFunc(a.Dimensions(), func(d Dimension) bool { return d.Lower != 1 }) {
		dst = append(a.AppendBounds(dst), '=')
	}
	for i := range a.Len() {
		braces := a.Boundaries(i)
		if i > 0 {
			dst = append(appendRepeated(dst, '}', braces), ',')
		}
		dst = appendElement(appendRepeated(dst, '{', braces), a.Element, a.At(i), style)
	}
	return appendRepeated(dst, '}', a.Rank)
}

func appendElement(dst []byte, k Kind, v Value, style *Style) []byte {
	if v.Null {
		return append(dst, "NULL"...)
	}
	return QuoteElement(Append(dst, k, v, style), len(dst))
}

// QuoteElement puts dst[start:] in quotes, if an element of an array needs them.
func QuoteElement(dst []byte, start int) []byte {
	if text := dst[start:]; len(text) == 0 || isNullWord(text) || bytes.ContainsAny(text, `"\{},`+spaces) {
		return quoteTail(dst, start, '\\')
	}
	return dst
}

func isNullWord(text []byte) bool { return bytes.EqualFold(text, []byte("null")) }

// arrayParser reads the text of an array.
type arrayParser struct {
	scanner
	text []byte
	// lens holds the length of each dimension, once a list at its depth has ended.
	lens [MaxDimensions]int32
	rank int // the depth of the elements, once one was seen
	word []byte
	// add takes each element.
	add func(text []byte, null bool)
}

// ParseArray reads an array whose elements parse reads, as values of a kind.
func ParseArray(text []byte, element Kind, parse func([]byte) (Value, error)) (Value, error) {
	var b Builder
	var badElement error // which counts only if the syntax is right
	p := arrayParser{scanner: text, text: text, add: func(word []byte, null bool) {
		v := Null
		if !null && badElement == nil && b.Size() <= MaxBytes {
			if v, badElement = parse(word); badElement != nil {
				return
			}
		}
		b.Add(element, v)
	}}
	dimensions, err := p.array()
	if err != nil {
		return Value{}, err
	}
	if badElement != nil {
		return Value{}, badElement
	}
	return b.Array(dimensions...)
}

func parseArray(t Type, text []byte, style *Style, scratch *[]byte) (Value, error) {
	return ParseArray(text, t.Kind.Element(), func(word []byte) (Value, error) { return Parse(t.Element(), word, style, scratch) })
}

func (p *arrayParser) malformed(detail string, args ...any) error {
	return pgerror.New(pgerror.InvalidTextRepresentation, `malformed array literal: "%s"`, p.text).WithDetail(detail, args...)
}

func (p *arrayParser) array() ([]Dimension, error) {
	given, err := p.bounds()
	switch {
	case err != nil:
		return nil, err
	case given != nil && !p.skip('='):
		return nil, p.malformed(`Missing "=" after array dimensions.`)
	}
	p.span(isSpace)
	switch {
	case p.peek() != '{' && given == nil:
		return nil, p.malformed(`Array value must start with "{" or dimension information.`)
	case p.peek() != '{':
		return nil, p.malformed(`Array contents must start with "{".`)
	}
	if err := p.list(0); err != nil {
		return nil, err
	}
	if p.span(isSpace); !p.done() {
		return nil, p.malformed("Junk after closing right brace.")
	}
	found := make([]Dimension, p.rank)
	for i := range found {
		found[i] = Dimension{1, p.lens[i]}
	}
	if given == nil {
		return found, nil
	}
	if !slices.EqualFunc(given, found, func(a, b Dimension) bool { return a.Len == b.Len }) {
		return nil, p.malformed("Specified array dimensions do not match array contents.")
	}
	return given, nil
}

// bounds reads any number of [upper] or [lower:upper].
func (p *arrayParser) bounds() (dimensions []Dimension, err error) {
	bound := func() (int64, bool) {
		word := scanner(p.span(func(c byte) bool { return isDigit(c) || c == '+' || c == '-' }))
		ok, sign := !word.done(), word.sign()
		return sign * min(word.number(), math.MaxUint32), ok
	}
	for p.span(isSpace); p.skip('['); p.span(isSpace) {
		if err := CheckRank(len(dimensions) + 1); err != nil {
			return nil, err
		}
		lower := int64(1)
		upper, ok := bound()
		if !ok {
			return nil, p.malformed(`"[" must introduce explicitly-specified array dimensions.`)
		}
		if p.skip(':') {
			lower = upper
			if upper, ok = bound(); !ok {
				return nil, p.malformed("Missing array dimension value.")
			}
		}
		switch {
		case !p.skip(']'):
			return nil, p.malformed(`Missing "]" after array dimensions.`)
		case upper < lower:
			return nil, pgerror.New(pgerror.ArraySubscriptError, "upper bound cannot be less than lower bound")
		case lower < math.MinInt32 || upper > math.MaxInt32:
			return nil, pgerror.New(pgerror.ProgramLimitExceeded, "array bound is out of integer range")
		}
		dimensions = append(dimensions, Dimension{int32(lower), int32(min(upper-lower+1, math.MaxInt32))})
	}
	return dimensions, nil
}

// list reads what stands in one pair of braces: elements, or lists.
func (p *arrayParser) list(depth int) error {
	if err := CheckRank(depth + 1); err != nil {
		return err
	}
	p.advance(1)
	p.span(isSpace)
	if depth == 0 && p.skip('}') {
		return nil
	}
	nested, n := p.peek() == '{', int32(0)
	for more := true; more; more = p.skip(',') {
		p.span(isSpace)
		var err error
		switch c := p.peek(); {
		case p.done() || c == ',' || c == '}' || nested != (c == '{'):
			return p.unexpected()
		case nested:
			err = p.list(depth + 1)
		default:
			err = p.element()
		}
		if err != nil {
			return err
		}
		p.span(isSpace)
		n++
	}
	if !p.skip('}') {
		return p.unexpected()
	}
	if !nested && p.rank == 0 {
		p.rank = depth + 1
	}
	if p.lens[depth] != 0 && p.lens[depth] != n || !nested && p.rank != depth+1 {
		return p.malformed("Multidimensional arrays must have sub-arrays with matching dimensions.")
	}
	p.lens[depth] = n
	return nil
}

func (p *arrayParser) unexpected() error {
	switch c := p.peek(); {
	case p.done():
		return p.malformed("Unexpected end of input.")
	case c == '{' || c == '}' || c == ',' || c == '\\':
		return p.malformed(`Unexpected "%c" character.`, c)
	}
	return p.malformed("Unexpected array element.")
}

func (p *arrayParser) element() error {
	quoted := p.skip('"')
	word, kept := p.word[:0], 0 // spaces that are quoted or escaped are kept
	for ; !p.done() && p.peek() != '"'; p.advance(1) {
		c := p.peek()
		if !quoted && (c == ',' || c == '{' || c == '}') {
			break
		}
		if c == '\\' && len(p.scanner) > 1 {
			p.advance(1)
			kept = len(word) + 1
		}
		word = append(word, p.peek())
	}
	if quoted && !p.skip('"') {
		return p.unexpected()
	}
	for !quoted && len(word) > kept && isSpace(word[len(word)-1]) {
		word = word[:len(word)-1]
	}
	p.word = word
	p.add(word, !quoted && kept == 0 && isNullWord(word))
	return nil
}
