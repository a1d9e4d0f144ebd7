package exec

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// recursion is WITH RECURSIVE. It gives each row as soon as it is found.
type recursion struct {
	*run
	holder
	seed, step operator
	round      operator // one of those two

	work, found *spill.Spool   // the rows of the last round, and of this one
	seen        *hashed.Groups // nil unless rows are to be distinct
	fresh       subset
}

func newRecursion(r *run, n *plan.Recursion) *recursion {
	columns := n.Types()
	c := &recursion{run: r, seed: r.compile(n.Seed), work: spill.NewSpool(columns), found: spill.NewSpool(columns)}
	if n.Distinct {
		c.seen = hashed.NewGroups(columns)
	}
	r.addWorkTable(n.Work, c.work)
	c.step = r.compile(n.Step)
	return c
}

func (r *run) addWorkTable(id plan.WorkID, rows *spill.Spool) {
	if r.workTables == nil {
		r.workTables = map[plan.WorkID]*spill.Spool{}
	}
	r.workTables[id] = rows
}

func (c *recursion) start() error {
	c.account.Open(c.Memory)
	c.work.Open(&c.account)
	c.found.Open(&c.account)
	if c.seen != nil {
		c.seen.Reset(c.account.WorkBytes() / 2)
	}
	c.round = c.seed
	return c.round.start()
}

func (c *recursion) Next() (*vector.Batch, error) {
	for {
		b, err := c.round.Next()
		switch {
		case err != nil:
			return nil, err
		case b != nil:
			if b, err = c.keep(b); b != nil || err != nil {
				return b, err
			}
		case c.found.Rows() == 0:
			return nil, nil
		default:
			if err := c.nextRound(); err != nil {
				return nil, err
			}
		}
	}
}

// keep returns the rows of b that count, or nil if none does.
func (c *recursion) keep(b *vector.Batch) (*vector.Batch, error) {
	if c.seen != nil {
		_, fresh := c.seen.Find(b)
		if err := c.account.Need(c.seen.Size()); err != nil || len(fresh) == 0 {
			return nil, err
		}
		b = c.fresh.of(b, fresh)
	}
	if err := c.found.Append(b, nil); err != nil {
		return nil, err
	}
	return b, nil
}

func (c *recursion) nextRound() error {
	c.round.close()
	c.work.Clear()
	*c.work, *c.found = *c.found, *c.work
	c.round = c.step
	return c.round.start()
}

func (c *recursion) close() {
	c.seed.close()
	c.step.close()
	c.fresh.release()
	if c.seen != nil {
		c.seen.Reset(0)
	}
	c.work.Close()
	c.found.Close()
	c.account.Close()
}

// workScan gives the rows that a recursion found in its last round.
type workScan struct {
	*run
	table  *spill.Spool
	reader spill.Reader
}

func (w *workScan) start() error {
	w.reader.Open(w.table)
	return nil
}

func (w *workScan) Next() (*vector.Batch, error) { return w.pull(&w.reader) }
func (*workScan) close()                         {}
