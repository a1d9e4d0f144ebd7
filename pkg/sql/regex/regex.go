// Package regex matches PostgreSQL's regular expressions, in the C locale.
//
// Go's engine cannot stand in. PostgreSQL first fixes where the whole match
// lies, as the longest or the shortest by the pattern's first preference, and
// only then divides it among the groups, by the same rule. So a match here has
// two steps: automata that are built as the text needs them find the extent, and
// dissect places the groups and checks back references.
package regex

import (
	"context"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

// Regexp is a compiled pattern and the state of a search with it. It serves one
// goroutine at a time.
type Regexp struct {
	root    *node
	program []instruction
	options Options
	cache

	ctx    context.Context
	text   []byte
	groups []Span
	behind map[int32]bitset // where each look-behind holds in text
	work   int              // steps since the last look at ctx
	err    error
}

// Span is where a match or a group lies, in bytes. Start is negative for a
// group that took no part in the match.
type Span struct{ Start, End int }

var unset = Span{nowhere, nowhere}

const nowhere = -1

// Compile reads a pattern.
func Compile(pattern string, options Options) (*Regexp, error) {
	p := parser{rest: pattern, Options: options, groups: []*node{nil}}
	root := p.pattern()
	if p.err != nil {
		return nil, p.err
	}
	c := compiler{}
	if c.emit(root, false); c.size > maxSize {
		return nil, invalid(tooComplex)
	}
	return &Regexp{root: root, program: c.program, options: p.Options, groups: make([]Span, len(p.groups))}, nil
}

func invalid(reason string) error {
	return pgerror.New(pgerror.InvalidRegularExpression, "invalid regular expression: %s", reason)
}

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return len(re.groups) - 1 }

// Reset sets the text to search, which must be UTF-8. A search that takes long
// ends when ctx does.
func (re *Regexp) Reset(ctx context.Context, text []byte) {
	re.ctx, re.text, re.work, re.err = ctx, text, 0, nil
	clear(re.behind)
}

// Match reports whether the text has a match.
func (re *Regexp) Match() (bool, error) {
	if re.root.has(backReference) {
		groups, err := re.Find(0)
		return groups != nil, err
	}
	_, end := re.firstEnd(0)
	return end != nowhere && re.err == nil, re.err
}

// Find returns the first match that starts at or after a position, and then its
// groups; or nil. The result lasts until the next call.
func (re *Regexp) Find(from int) ([]Span, error) {
	for from <= len(re.text) && re.err == nil {
		start, end := re.firstEnd(from)
		if end == nowhere {
			break
		}
		for from = start; from <= end; from = re.After(from) {
			if re.matchAt(from) && re.err == nil {
				return re.groups, nil
			}
		}
	}
	return nil, re.err
}

// After returns the position that follows the character at another.
func (re *Regexp) After(at int) int {
	_, size := utf8.DecodeRune(re.text[at:])
	return at + max(size, 1)
}

func (re *Regexp) matchAt(start int) bool {
	for i := range re.groups {
		re.groups[i] = unset
	}
	within := Span{start, len(re.text)}
	for end := re.preferredEnd(re.root, within, nowhere); end != nowhere; end = re.preferredEnd(re.root, within, end) {
		if re.groups[0] = (Span{start, end}); re.dissect(re.root, re.groups[0]) {
			return true
		}
	}
	return false
}

// spend counts steps, and reports whether the search may go on.
func (re *Regexp) spend(steps int) bool {
	if re.work += steps; re.work > stepsPerCheck && re.err == nil {
		re.work, re.err = 0, context.Cause(re.ctx)
	}
	return re.err == nil
}

const stepsPerCheck = 1 << 16
