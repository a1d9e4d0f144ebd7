package regex

// op is the kind of a node.
type op uint8

const (
	oneOf      op = iota // a character of set
	constraint           // a test of the characters on both sides
	lookAround           // a test for subs[0], ahead or behind
	sequence
	alternatives
	repetition
	capture
	reference // to the text that group took; subs[0] is its pattern
)

// node is a part of a pattern.
type node struct {
	op   op
	subs []*node
	traits

	set             charSet
	holds           func(before, after side) bool
	behind, negated bool
	min, max        int
	group           int

	fragment // of the program, in the last copy made of the node
}

const unbounded = -1

// traits say which length a node prefers, and what lies within it.
type traits uint8

const (
	longer traits = 1 << iota
	shorter
	mixed // both preferences
	capturing
	backReference

	preference = longer | shorter
)

func (t traits) has(some traits) bool { return t&some != 0 }

// then returns the traits of one thing followed by another. The first to have a
// preference gives it to the whole.
func (t traits) then(next traits) traits {
	all := t | next
	if all&preference == preference {
		all |= mixed
	}
	if t.has(preference) {
		return all&^preference | t&preference
	}
	return all
}

// isPlain reports whether the length of a match is all that there is to know.
func (t traits) isPlain() bool { return !t.has(mixed | capturing | backReference) }

func (n *node) append(sub *node) {
	n.subs, n.traits = append(n.subs, sub), n.then(sub.traits)
}

// repeated applies a quantifier, which has a preference unless it is {n}.
func repeated(atom *node, low, high int, prefers traits) *node {
	all := prefers.then(atom.traits)
	switch {
	case high == 0:
		return &node{op: sequence}
	case low == 1 && high == 1:
		return &node{op: sequence, subs: []*node{atom}, traits: all}
	case low == 0 || !atom.has(capturing) || atom.has(backReference):
		return &node{op: repetition, subs: []*node{atom}, min: low, max: high, traits: all}
	}
	// Only the last round sets the groups, and it gets what the others leave.
	others := &node{op: repetition, subs: []*node{atom}, min: low - 1, max: max(high-1, unbounded), traits: all & preference}
	return &node{op: sequence, subs: []*node{others, atom}, traits: all}
}

// side is what a constraint can tell about the character on one side of it.
type side uint8

const (
	edge side = iota // of the text
	newline
	word
	other
)

func sideOf(r rune) side {
	switch {
	case r == endOfText:
		return edge
	case r == '\n':
		return newline
	case classes["word"].has(r):
		return word
	}
	return other
}

// constraints are those that have an escape.
var constraints = map[rune]func(before, after side) bool{
	'A': func(before, _ side) bool { return before == edge },
	'Z': func(_, after side) bool { return after == edge },
	'm': func(before, after side) bool { return before != word && after == word },
	'M': func(before, after side) bool { return before == word && after != word },
	'y': func(before, after side) bool { return (before == word) != (after == word) },
	'Y': func(before, after side) bool { return (before == word) == (after == word) },
}

func startsLine(before, _ side) bool { return before <= newline }
func endsLine(_, after side) bool    { return after <= newline }
