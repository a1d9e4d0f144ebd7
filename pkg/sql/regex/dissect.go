package regex

import "bytes"

// dissect divides a span, which the automaton of n matches, among the groups
// within n. Only a back reference can make it fail.
func (re *Regexp) dissect(n *node, s Span) bool {
	if !n.has(capturing | backReference) {
		return true
	}
	switch n.op {
	case capture:
		ok := re.dissect(n.subs[0], s)
		if ok {
			re.groups[n.group] = s
		}
		return ok
	case reference:
		return re.repeats(re.groups[n.group], s)
	case sequence:
		return re.dissectSequence(n.subs, s)
	case repetition:
		return re.dissectRounds(n, s)
	default:
		for _, sub := range n.subs {
			if re.covers(sub.fragment, s) && re.dissect(sub, s) {
				return true
			}
		}
		return false
	}
}

// repeats reports whether a span has the text of a group.
func (re *Regexp) repeats(group, s Span) bool {
	if group == unset || group.End-group.Start != s.End-s.Start {
		return false
	}
	a, b := re.text[group.Start:group.End], re.text[s.Start:s.End]
	if !re.options.IgnoreCase {
		return bytes.Equal(a, b)
	}
	for i, c := range a {
		if c != b[i] && (c^b[i] != 'a'^'A' || !classes["alpha"].has(rune(c))) {
			return false
		}
	}
	return true
}

// forget unsets the groups within n.
func (re *Regexp) forget(n *node) {
	if !n.has(capturing) {
		return
	}
	if re.work++; n.op == capture {
		re.groups[n.group] = unset
	}
	for _, sub := range n.subs {
		re.forget(sub)
	}
}

// dissectSequence gives the first part the share that it likes best among those
// that leave a match for the rest.
func (re *Regexp) dissectSequence(parts []*node, s Span) bool {
	first := parts[0]
	if len(parts) == 1 {
		return re.dissect(first, s)
	}
	rest := fragment{parts[1].start, parts[len(parts)-1].end}
	for mid := re.preferredEnd(first, s, nowhere); mid != nowhere; mid = re.preferredEnd(first, s, mid) {
		if re.covers(rest, Span{mid, s.End}) && re.dissect(first, Span{s.Start, mid}) {
			if re.dissectSequence(parts[1:], Span{mid, s.End}) {
				return true
			}
			re.forget(first)
		}
	}
	return false
}

// dissectRounds divides a span among the rounds of a repetition, each taking the
// share that it likes best. The groups are left as the last round sets them.
func (re *Regexp) dissectRounds(n *node, s Span) bool {
	body, least := n.subs[0], max(n.min, 1)
	mayBeNone := n.min == 0 && s.Start == s.End
	if mayBeNone && body.has(shorter) {
		return true
	}
	// Round i lies between bounds[i-1] and bounds[i]. The last is being chosen.
	bounds := append(make([]int32, 0, 16), int32(s.Start), nowhere)
	for len(bounds) > 1 {
		round := len(bounds) - 1
		start := int(bounds[round-1])
		end := re.preferredEnd(body, Span{start, s.End}, int(bounds[round]))
		bounds[round] = int32(end)
		switch {
		case end == nowhere:
			bounds = bounds[:round]
		case end == s.End && round >= least:
			failed := re.checkRounds(body, bounds)
			if failed == 0 {
				return true
			}
			bounds = bounds[:failed+1]
		case round == n.max:
		case end > start || round < least && least-round >= s.End-end: // an empty round only makes up the number
			bounds = append(bounds, nowhere)
		}
	}
	re.forget(body)
	// Even no rounds of a reference need its group to have matched.
	return mayBeNone && (body.op != reference || re.groups[body.group] != unset)
}

// checkRounds dissects the rounds, and returns the first that fails, or zero.
func (re *Regexp) checkRounds(body *node, bounds []int32) int {
	first := len(bounds) - 1
	if body.has(backReference) {
		first = 1
	}
	for round := first; round < len(bounds); round++ {
		if re.forget(body); !re.spend(1) || !re.dissect(body, Span{int(bounds[round-1]), int(bounds[round])}) {
			return round
		}
	}
	return 0
}
