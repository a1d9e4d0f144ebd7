package regex

import "unicode/utf8"

// scan runs an automaton over a span. It calls ended at each position where a
// match ends, until that returns false. It returns a position before which none
// of those matches starts, and which is worth having for a floating goal.
func (re *Regexp) scan(g goal, within Span, ended func(at int) bool) (idle int) {
	s, text := re.begin(g, within.Start), re.text
	idle = within.Start
	for at := within.Start; at <= within.End && re.spend(1); {
		if s.threads == "" {
			if idle = at; !g.floating {
				break
			}
		}
		here := at
		if at < len(text) && text[at] < utf8.RuneSelf && s.ascii[text[at]] != nil {
			s, at = s.ascii[text[at]], at+1
		} else {
			s, at = re.advance(s, at)
		}
		if s.matched && !ended(here) {
			break
		}
	}
	return idle
}

// firstEnd returns the first position at which a match ends, and one at or
// after which the first match starts.
func (re *Regexp) firstEnd(from int) (earliestStart, end int) {
	end = nowhere
	earliestStart = re.scan(goal{re.root.fragment, true}, Span{from, len(re.text)}, func(at int) bool {
		end = at
		return false
	})
	return earliestStart, end
}

// longest returns the last position within a span at which f, begun at its start, can end.
func (re *Regexp) longest(f fragment, within Span) int {
	end := nowhere
	re.scan(goal{fragment: f}, within, func(at int) bool {
		end = at
		return true
	})
	return end
}

// shortest is like longest, for the first position past another.
func (re *Regexp) shortest(f fragment, within Span, past int) int {
	end := nowhere
	re.scan(goal{fragment: f}, within, func(at int) bool {
		if at > past {
			end = at
		}
		return end == nowhere
	})
	return end
}

// preferredEnd returns the end that n likes best after one that was tried,
// which is nowhere at first.
func (re *Regexp) preferredEnd(n *node, within Span, tried int) int {
	if n.has(shorter) {
		return re.shortest(n.fragment, within, tried)
	}
	if tried != nowhere {
		within.End = tried - 1
	}
	return re.longest(n.fragment, within)
}

func (re *Regexp) covers(f fragment, s Span) bool { return re.longest(f, s) == s.End }

type bitset []uint64

// maxBehindBits bounds the memory of look-behinds, which take a bit for each byte of text.
const maxBehindBits = 1 << 29

// look reports whether the body of a look-around matches from or up to a position.
func (re *Regexp) look(n *node, body fragment, at int) bool {
	if !n.behind {
		return re.shortest(body, Span{at, len(re.text)}, nowhere) != nowhere
	}
	ends := re.behind[body.start]
	if ends == nil {
		if (len(re.behind)+1)*len(re.text) > maxBehindBits {
			re.err = invalid(tooComplex)
			return false
		}
		ends = make(bitset, len(re.text)/64+1)
		re.scan(goal{body, true}, Span{0, len(re.text)}, func(at int) bool {
			ends[at/64] |= 1 << (at % 64)
			return true
		})
		if re.behind == nil {
			re.behind = map[int32]bitset{}
		}
		re.behind[body.start] = ends
	}
	return ends[at/64]&(1<<(at%64)) != 0
}
