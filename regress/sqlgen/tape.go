package sqlgen

import (
	"math/rand/v2"
	"slices"
)

// tape records the choices that made a piece of SQL, with a child for each piece inside it. Any tape
// makes a valid statement, and 0 is always the simplest choice. So shrinking edits the tape and not the
// SQL, and cannot break the rules that make an answer unique.
type tape struct {
	label    string
	draws    []int
	children []*tape
}

// chooser plays a tape, and records what it played.
type chooser struct {
	rng     *rand.Rand // makes the choices that the tape lacks; if nil, they are 0
	in, out *tape
}

func newChooser(rng *rand.Rand, in *tape) chooser { return chooser{rng, in, &tape{}} }

// draw returns a choice below n. A new one is fresh().
func (c *chooser) draw(n int, fresh func() int) (choice int) {
	if i := len(c.out.draws); i < len(c.in.draws) {
		choice = c.in.draws[i] % n
	} else if c.rng != nil {
		choice = fresh()
	}
	c.out.draws = append(c.out.draws, choice)
	return choice
}

func (c *chooser) intn(n int) int { return c.draw(n, func() int { return c.rng.IntN(n) }) }

// weighted returns the index of one of the weights.
func (c *chooser) weighted(weights ...int) int {
	return c.draw(len(weights), func() int {
		total := 0
		for _, w := range weights {
			total += w
		}
		n, i := c.rng.IntN(total), 0
		for ; n >= weights[i]; i++ {
			n -= weights[i]
		}
		return i
	})
}

func (c *chooser) chance(percent int) bool { return c.weighted(100-percent, percent) == 1 }

// piece moves to a child of the tape until the function that it returns is called.
func (c *chooser) piece(label string) (end func()) {
	in, out := c.in, c.out
	c.in, c.out = &tape{}, &tape{label: label}
	seen := 0
	for _, child := range out.children {
		if child.label == label {
			seen++
		}
	}
	for _, child := range in.children {
		if child.label == label {
			if seen--; seen < 0 {
				c.in = child
				break
			}
		}
	}
	out.children = append(out.children, c.out)
	return func() { c.in, c.out = in, out }
}

func pick[T any](g *generator, options ...T) T { return options[g.intn(len(options))] }

func shuffled[T any](g *generator, items []T) []T {
	items = slices.Clone(items)
	for i := range items {
		j := i + g.intn(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items
}

// all lists the tape and its descendants, parents first.
func (t *tape) all() []*tape {
	list := []*tape{t}
	for _, child := range t.children {
		list = append(list, child.all()...)
	}
	return list
}

// without returns a copy that lacks the pieces with a label.
func (t *tape) without(label string) *tape {
	rest := &tape{label: t.label, draws: t.draws}
	for _, child := range t.children {
		if child.label != label {
			rest.children = append(rest.children, child.without(label))
		}
	}
	return rest
}

// simpler lists tapes that could take this one's place, the boldest first.
func (t *tape) simpler() []tape {
	list := []tape{{label: t.label}}
	for _, inner := range t.all()[1:] {
		if inner.label == t.label {
			list = append(list, *inner)
		}
	}
	for i, choice := range t.draws {
		for _, less := range slices.Compact([]int{0, choice - 1})[:min(choice, 2)] {
			edited := *t
			edited.draws = slices.Clone(t.draws)
			edited.draws[i] = less
			list = append(list, edited)
		}
	}
	for i := range t.children {
		list = append(list, tape{t.label, t.draws, slices.Delete(slices.Clone(t.children), i, i+1)})
	}
	return list
}
