package regex

import (
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

const (
	maxDepth = 1000
	maxCount = 255 // in a bound
)

// PostgreSQL's reasons to refuse a pattern.
const (
	tooComplex     = "regular expression is too complex"
	badBrackets    = "brackets [] not balanced"
	badParentheses = "parentheses () not balanced"
	badBraces      = "braces {} not balanced"
	badCount       = "invalid repetition count(s)"
	badRange       = "invalid character range"
	badOperand     = "quantifier operand invalid"
	badEscape      = `invalid escape \ sequence`
	badReference   = "invalid backreference number"
	badClass       = "invalid character class"
	badElement     = "invalid collating element"
	badOption      = "invalid embedded option"
)

// parser keeps its first error, and then acts as if the pattern had ended.
type parser struct {
	Options
	rest   string
	err    error
	groups []*node // by number; nil until closed

	atoms, depth int
	looking      bool // within a look-around
}

func (p *parser) stop(err error) *node {
	if p.rest = ""; p.err == nil {
		p.err = err
	}
	return &node{op: sequence}
}

func (p *parser) fail(reason string) *node { return p.stop(invalid(reason)) }

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

// sees reports whether the next character is of a class.
func (p *parser) sees(class string) bool { return p.rest != "" && classes[class].has(rune(p.rest[0])) }

// skipSpace passes what the expanded syntax ignores.
func (p *parser) skipSpace() {
	for p.expanded {
		switch {
		case p.take("#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.sees("space"):
			p.next()
		default:
			return
		}
	}
}

func (p *parser) skipComments() {
	for p.skipSpace(); p.take("(?#"); p.skipSpace() {
		_, p.rest, _ = strings.Cut(p.rest, ")")
	}
}

func (p *parser) pattern() *node {
	if p.literal && (p.expanded || p.stopAtNewline || p.anchorLines) {
		return p.fail("invalid argument to regex function")
	}
	if !p.literal {
		p.prefixes()
	}
	if p.posix {
		return p.stop(pgerror.Unsupported("a basic or extended regular expression").WithHint("Leave out the flag b or e."))
	}
	n := p.alternatives()
	if p.rest != "" {
		return p.fail(badParentheses)
	}
	return n
}

func (p *parser) prefixes() {
	switch {
	case p.take("***?"):
		p.fail("invalid regexp (reg version 0.8)")
	case p.take("***="):
		p.literal, p.posix = true, false
		return
	case p.take("***:"):
		p.posix = false
	}
	if len(p.rest) < len("(?i") || !classes["alpha"].has(rune(p.rest[2])) || !p.take("(?") {
		return
	}
	for !p.take(")") && p.err == nil {
		if !p.set(p.next()) {
			p.fail(badOption)
		}
	}
}

func (p *parser) alternatives() *node {
	n := &node{op: alternatives, traits: longer}
	for n.append(p.branch()); p.take("|"); {
		n.append(p.branch())
	}
	if len(n.subs) == 1 {
		return n.subs[0]
	}
	return n
}

// branch gathers runs of plain pieces into one node, since a run takes its share
// of the text as a whole.
func (p *parser) branch() *node {
	n, run := &node{op: sequence}, &node{op: sequence}
	endRun := func() {
		if len(run.subs) > 0 {
			n.append(run)
			run = &node{op: sequence}
		}
	}
	for !p.atBranchEnd() {
		if p.atoms++; p.atoms > maxSize {
			return p.fail(tooComplex)
		}
		if piece := p.piece(); run.then(piece.traits).isPlain() {
			run.append(piece)
		} else {
			endRun()
			n.append(piece)
		}
	}
	endRun()
	return n
}

func (p *parser) atBranchEnd() bool {
	if p.literal {
		return p.rest == ""
	}
	p.skipComments()
	return p.rest == "" || p.rest[0] == '|' || p.rest[0] == ')'
}

func (p *parser) piece() *node {
	if p.literal {
		return p.char(p.next())
	}
	atom := p.atom()
	if atom.op == constraint || atom.op == lookAround {
		return atom
	}
	low, high, prefers := 0, unbounded, longer
	switch p.skipComments(); {
	case p.take("*"):
	case p.take("+"):
		low = 1
	case p.take("?"):
		high = 1
	case p.takeBound():
		low, high, prefers = p.bound()
	default:
		return atom
	}
	if p.take("?") && prefers != 0 {
		prefers = shorter
	}
	return repeated(atom, low, high, prefers)
}

// takeBound takes a brace if a digit follows. Any other is an ordinary character.
func (p *parser) takeBound() bool {
	before := p.rest
	if p.take("{") {
		if p.skipSpace(); p.sees("digit") {
			return true
		}
	}
	p.rest = before
	return false
}

func (p *parser) bound() (low, high int, prefers traits) {
	low = p.count()
	if high = low; p.take(",") {
		high, prefers = unbounded, longer
		if p.skipSpace(); p.sees("digit") {
			high = p.count()
		}
	}
	switch {
	case p.rest == "":
		p.fail(badBraces)
	case !p.take("}") || high != unbounded && low > high:
		p.fail(badCount)
	}
	return low, high, prefers
}

func (p *parser) count() (n int) {
	for ; p.sees("digit"); p.skipSpace() {
		if n = 10*n + int(p.next()-'0'); n > maxCount {
			p.fail(badCount)
		}
	}
	return n
}

func (p *parser) atom() *node {
	switch {
	case p.takeBound():
		return p.fail(badOperand)
	case p.take("[[:<:]]"):
		return &node{op: constraint, holds: constraints['m']}
	case p.take("[[:>:]]"):
		return &node{op: constraint, holds: constraints['M']}
	}
	switch r := p.next(); r {
	case '*', '+', '?':
		return p.fail(badOperand)
	case '^':
		return p.anchor(constraints['A'], startsLine)
	case '$':
		return p.anchor(constraints['Z'], endsLine)
	case '.':
		return p.allBut(nil)
	case '[':
		return p.brackets()
	case '(':
		return p.parentheses()
	case '\\':
		n, r := p.escape()
		if n == nil {
			return p.char(r)
		}
		return n
	default:
		return p.char(r)
	}
}

func (p *parser) anchor(ofText, ofLine func(before, after side) bool) *node {
	if p.anchorLines {
		return &node{op: constraint, holds: ofLine}
	}
	return &node{op: constraint, holds: ofText}
}

func (p *parser) parentheses() *node {
	if p.depth++; p.depth > maxDepth {
		return p.fail(tooComplex)
	}
	n, wasLooking := &node{op: sequence}, p.looking
	switch {
	case p.take("?:"):
	case p.take("?"):
		n.op, n.behind, p.looking = lookAround, p.take("<"), true
		if n.negated = p.take("!"); !n.negated && !p.take("=") {
			return p.fail(badOperand)
		}
	case !p.looking:
		n.op, n.group, n.traits = capture, len(p.groups), capturing
		p.groups = append(p.groups, nil)
	}
	if n.append(p.alternatives()); !p.take(")") {
		return p.fail(badParentheses)
	}
	p.depth, p.looking = p.depth-1, wasLooking
	switch n.op {
	case capture:
		p.groups[n.group] = n
	case lookAround:
		n.traits = 0
	}
	return n
}
