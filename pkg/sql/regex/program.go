package regex

// maxSize bounds the nodes of a pattern, counting each copy that a bound makes.
const maxSize = 200_000

// instruction is a state of the nondeterministic automaton. One with a node
// takes a character or makes a test, and goes on at next. One without goes on at
// both next and also.
type instruction struct {
	node       *node
	next, also int32
}

// fragment is the instructions of one node, which has matched when a thread that
// began at start comes to end.
type fragment struct{ start, end int32 }

type compiler struct {
	program []instruction
	size    int
}

func (c *compiler) here() int32 { return int32(len(c.program)) }

// add appends an instruction that falls through, and returns its position.
func (c *compiler) add(n *node) int32 {
	at := c.here()
	c.program = append(c.program, instruction{n, at + 1, at + 1})
	return at
}

// emit appends a copy of n. No automaton can check a back reference, so one gets
// a loose copy of its group, without tests, which matches at least as much.
func (c *compiler) emit(n *node, loose bool) {
	if c.size++; c.size > maxSize {
		return
	}
	start := c.here()
	switch {
	case loose && (n.op == constraint || n.op == lookAround):
	case n.op == oneOf || n.op == constraint:
		c.add(n)
	case n.op == lookAround:
		c.add(n)
		c.emit(n.subs[0], false)
		c.program[start].next = c.here()
	case n.op == alternatives:
		c.alternatives(n, loose)
	case n.op == repetition:
		c.repetition(n, loose)
	default:
		for _, sub := range n.subs {
			c.emit(sub, loose || n.op == reference)
		}
	}
	if !loose {
		n.fragment = fragment{start, c.here()}
	}
}

func (c *compiler) alternatives(n *node, loose bool) {
	var exits []int32
	for _, sub := range n.subs[1:] {
		fork := c.add(nil)
		c.emit(sub, loose)
		exits = append(exits, c.add(nil))
		c.program[fork].also = c.here()
	}
	c.emit(n.subs[0], loose)
	for _, exit := range exits {
		c.program[exit] = instruction{next: c.here(), also: c.here()}
	}
}

func (c *compiler) repetition(n *node, loose bool) {
	var skips []int32
	rounds := max(n.min, n.max)
	if n.max == unbounded {
		rounds = max(n.min, 1)
	}
	for round := range rounds {
		if round >= n.min {
			skips = append(skips, c.add(nil))
		}
		start := c.here()
		if c.emit(n.subs[0], loose); n.max == unbounded && round == rounds-1 {
			again := c.add(nil)
			c.program[again].also = start
		}
	}
	for _, skip := range skips {
		c.program[skip].also = c.here()
	}
}
