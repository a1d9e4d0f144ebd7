package regex

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

const maxChar = math.MaxInt32 - 1

// charRange includes both its ends.
type charRange struct{ low, high rune }

// charSet holds ranges that ascend and do not touch, once it is tidy.
type charSet []charRange

// pairs makes a set of the ends of its ranges.
func pairs(ends string) (s charSet) {
	for ; ends != ""; ends = ends[2:] {
		s = append(s, charRange{rune(ends[0]), rune(ends[1])})
	}
	return s
}

// classes are those of the C locale.
var classes = map[string]charSet{
	"alnum": pairs("09AZaz"), "alpha": pairs("AZaz"), "ascii": pairs("\x00\x7f"), "blank": pairs("\t\t  "),
	"cntrl": pairs("\x00\x1f\x7f\x9f"), "digit": pairs("09"), "graph": pairs("!~"), "lower": pairs("az"),
	"print": pairs(" ~"), "punct": pairs("!/:@[`{~"), "space": pairs("\t\r  "), "upper": pairs("AZ"),
	"word": pairs("09AZ__az"), "xdigit": pairs("09AFaf"),
}

func (s charSet) has(r rune) bool {
	i, _ := slices.BinarySearchFunc(s, r, func(c charRange, r rune) int { return cmp.Compare(c.high, r) })
	return i < len(s) && s[i].low <= r
}

func (s charSet) tidy() (merged charSet) {
	slices.SortFunc(s, func(a, b charRange) int { return cmp.Compare(a.low, b.low) })
	for _, c := range s {
		if last := len(merged) - 1; last >= 0 && c.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, c.high)
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}

func (s charSet) complement() (gaps charSet) {
	var low rune
	for _, c := range s {
		if low < c.low {
			gaps = append(gaps, charRange{low, c.low - 1})
		}
		low = c.high + 1
	}
	return append(gaps, charRange{low, math.MaxInt32})
}

// cased tidies s, and adds its letters' other cases if case is ignored.
func (p *parser) cased(s charSet) charSet {
	for _, c := range s {
		for _, a := range [...]rune{'A', 'a'} {
			if low, high := max(c.low, a), min(c.high, a+'z'-'a'); p.IgnoreCase && low <= high {
				s = append(s, charRange{low ^ 'a' ^ 'A', high ^ 'a' ^ 'A'})
			}
		}
	}
	return s.tidy()
}

func (p *parser) char(r rune) *node { return &node{set: p.cased(charSet{{r, r}})} }

func (p *parser) allBut(s charSet) *node {
	if p.stopAtNewline {
		s = append(s, charRange{'\n', '\n'})
	}
	return &node{set: p.cased(s).complement()}
}

func (p *parser) brackets() *node {
	var s charSet
	negated := p.take("^")
	for first := true; p.err == nil && (first || !p.take("]")); first = false {
		if p.atoms++; p.atoms > maxSize {
			return p.fail(tooComplex)
		}
		if !first && p.atDash() {
			return p.fail(badRange)
		}
		class, low := p.member()
		high := low
		if class != nil {
			s = append(s, class...)
			continue
		}
		if p.atDash() {
			p.next()
			if class, high = p.member(); class != nil || high < low {
				return p.fail(badRange)
			}
		}
		s = append(s, charRange{low, high})
	}
	if negated {
		return p.allBut(s)
	}
	return &node{set: p.cased(s)}
}

// atDash reports whether a dash comes next that makes a range.
func (p *parser) atDash() bool {
	return strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]")
}

// member reads a class within brackets, or else one character.
func (p *parser) member() (class charSet, r rune) {
	switch {
	case p.rest == "":
		p.fail(badBrackets)
	case p.take("[:"):
		if class = classes[p.until(":]")]; class == nil {
			p.fail(badClass)
		}
	case p.take("[."):
		r = p.element(".]")
	case p.take("[="):
		r = p.element("=]")
		class = charSet{{r, r}}
	case p.take(`\`):
		var n *node
		if n, r = p.escape(); n != nil {
			if class = n.set; class == nil {
				p.err = invalid(badEscape)
			}
		}
	default:
		r = p.next()
	}
	return class, r
}

func (p *parser) until(end string) string {
	name, rest, found := strings.Cut(p.rest, end)
	if p.rest = rest; !found {
		p.fail(badBrackets)
	}
	return name
}

func (p *parser) element(end string) rune {
	name := p.until(end)
	r, size := utf8.DecodeRuneInString(name)
	switch {
	case name == "":
		p.fail(badElement)
	case size < len(name):
		p.stop(pgerror.Unsupported("a named collating element in a regular expression"))
	}
	return r
}
