package workload

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Deck deals a test's faults by name. It deals each once before any comes
// again, so that even a short run has them all.
type Deck[Fault any] struct {
	faults map[string]Fault
	random *rand.Rand
	left   []string
	dealt  map[string]int
	total  int
}

// NewDeck returns a deck whose order depends only on the seed.
func NewDeck[Fault any](faults map[string]Fault, seed uint64) *Deck[Fault] {
	return &Deck[Fault]{faults: faults, random: rand.New(rand.NewPCG(seed, seed)), dealt: map[string]int{}}
}

// Deal returns the next fault.
func (d *Deck[Fault]) Deal() (string, Fault) {
	if len(d.left) == 0 {
		d.left = slices.Sorted(maps.Keys(d.faults))
	}
	i := d.random.IntN(len(d.left))
	name := d.left[i]
	d.left = slices.Delete(d.left, i, i+1)
	d.dealt[name]++
	d.total++
	return name, d.faults[name]
}

// String counts the faults that have been dealt.
func (d *Deck[Fault]) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "faults: %d", d.total)
	for _, name := range slices.Sorted(maps.Keys(d.dealt)) {
		fmt.Fprintf(&out, "\n%6d %s", d.dealt[name], name)
	}
	return out.String()
}
