package regex

// Deterministic automata, built as texts need them. A constraint looks at the
// characters on both sides, so a state follows its forks and tests only when it
// sees the next character, and learns of a match one character late.

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

const (
	endOfText = -1
	// maxCacheBytes roughly bounds the states that are kept. Past it, all go.
	maxCacheBytes = 2 << 20
	stateBytes    = 8 * utf8.RuneSelf
	edgeBytes     = 32
)

// goal is what an automaton looks for.
type goal struct {
	fragment
	floating bool // a match may start anywhere
}

type stateKey struct {
	goal
	threads string // their instructions, four bytes each
	before  side
	matched bool // a match ended before the last character
}

type state struct {
	stateKey
	ascii  [utf8.RuneSelf]*state
	atEnd  *state
	others map[rune]*state
}

type cache struct {
	states map[stateKey]*state
	starts []*[2][other + 1]*state // by instruction, floating and side, for the last goal there
	bytes  int
	// visits marks the instructions that a step has reached, with its number.
	visits []int
	steps  int
}

func (c *cache) intern(key stateKey) *state {
	if s := c.states[key]; s != nil {
		return s
	}
	if c.bytes += stateBytes + len(key.threads); c.bytes > maxCacheBytes || c.states == nil {
		c.states, c.bytes = map[stateKey]*state{}, 0
		clear(c.starts)
	}
	s := &state{stateKey: key}
	c.states[key] = s
	return s
}

// begin returns the state of an automaton that starts at a position.
func (re *Regexp) begin(g goal, at int) *state {
	if re.starts == nil {
		re.starts, re.visits = make([]*[2][other + 1]*state, len(re.program)+1), make([]int, len(re.program)+1)
	}
	key, mode := stateKey{goal: g}, 1
	if at > 0 {
		key.before = sideOf(rune(re.text[at-1]))
	}
	if !g.floating {
		mode = 0
	}
	if known := re.starts[g.start]; known != nil && known[mode][key.before] != nil && known[mode][key.before].goal == g {
		return known[mode][key.before]
	}
	if !g.floating {
		key.threads = encode([]int32{g.start})
	}
	s := re.intern(key)
	if re.starts[g.start] == nil {
		re.starts[g.start] = new([2][other + 1]*state)
	}
	re.starts[g.start][mode][key.before] = s
	return s
}

func encode(threads []int32) string {
	slices.Sort(threads)
	b, _ := binary.Append(nil, binary.LittleEndian, threads) // which has a fixed size
	return string(b)
}

// advance returns the state after the character at a position, and the next position.
func (re *Regexp) advance(s *state, at int) (*state, int) {
	r, size, next := rune(endOfText), 1, s.atEnd
	if at < len(re.text) {
		if r, size = utf8.DecodeRune(re.text[at:]); r < utf8.RuneSelf {
			next = s.ascii[r]
		} else {
			next = s.others[r]
		}
	}
	if next != nil {
		return next, at + size
	}
	next, lookedAround := re.step(s, r, at)
	switch {
	case lookedAround: // so the character alone does not decide
	case r == endOfText:
		s.atEnd = next
	case r < utf8.RuneSelf:
		s.ascii[r] = next
	case re.bytes < maxCacheBytes:
		if re.bytes += edgeBytes; s.others == nil {
			s.others = map[rune]*state{}
		}
		s.others[r] = next
	}
	return next, at + size
}

// step runs the threads of s over the character r, which is at a position.
func (re *Regexp) step(s *state, r rune, at int) (next *state, lookedAround bool) {
	var pending, moved []int32
	for i := 0; i < len(s.threads); i += 4 {
		pending = append(pending, int32(binary.LittleEndian.Uint32([]byte(s.threads[i:i+4]))))
	}
	if s.floating {
		pending = append(pending, s.start)
	}
	re.steps++
	key, step := stateKey{goal: s.goal, before: sideOf(r)}, re.steps
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; pc == s.end {
			key.matched = true
			continue
		}
		if re.visits[pc] == step {
			continue
		}
		re.visits[pc] = step
		re.work += 4
		switch in := re.program[pc]; {
		case in.node == nil:
			pending = append(pending, in.next, in.also)
		case in.node.op == oneOf:
			if in.node.set.has(r) {
				moved = append(moved, in.next)
			}
		case in.node.op == constraint:
			if in.node.holds(s.before, key.before) {
				pending = append(pending, in.next)
			}
		default:
			if lookedAround = true; re.look(in.node, fragment{pc + 1, in.next}, at) != in.node.negated {
				pending = append(pending, in.next)
			}
		}
	}
	key.threads = encode(moved)
	return re.intern(key), lookedAround
}
