package exec

import (
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// concatenation gives the rows of one input after another.
type concatenation struct {
	parts []operator
	at    int
}

func newConcatenation(r *run, n *plan.Append) *concatenation {
	c := new(concatenation)
	for _, part := range n.Parts {
		c.parts = append(c.parts, r.compile(part))
	}
	return c
}

func (c *concatenation) start() error {
	c.at = 0
	return c.parts[0].start()
}

func (c *concatenation) Next() (*vector.Batch, error) {
	for {
		if b, err := c.parts[c.at].Next(); b != nil || err != nil || c.at == len(c.parts)-1 {
			return b, err
		}
		c.parts[c.at].close()
		c.at++
		if err := c.parts[c.at].start(); err != nil {
			return nil, err
		}
	}
}

func (c *concatenation) close() {
	for _, part := range c.parts {
		part.close()
	}
}
