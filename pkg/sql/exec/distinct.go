package exec

import (
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// distinct is an aggregate without calls. While it has memory it gives each group as
// soon as it appears, so that a limit above can stop early.
type distinct struct {
	unary
	*grouper
	partial *reduction // nil unless it is the first of two stages

	source vector.Source
	out    subset
}

func newDistinct(r *run, n *plan.Aggregate) *distinct {
	keys := r.project(r.compile(n.Input), n.GroupBy)
	return &distinct{unary: unary{r, keys}, grouper: newGrouper(n.Types(), n.Types()), partial: newReduction(n)}
}

func (d *distinct) start() error {
	d.open(d.Memory)
	d.source = d.input
	d.partial.reset()
	return d.input.start()
}

func (d *distinct) Next() (*vector.Batch, error) {
	for d.source != nil {
		b, err := d.source.Next()
		var fresh vector.Selection
		switch {
		case err != nil:
		case b == nil:
			d.input.close()
			d.source, err = d.nextPart(d.run)
		case d.partial == nil:
			fresh, err = d.unseen(b)
		case d.partial.skips(b.Rows):
			return b, nil
		default:
			if _, fresh = d.table.Find(b); !d.account.Fits(d.table.Size()) {
				d.partial.flushed(d.table.Len())
				d.clear()
			}
		}
		if err != nil {
			return nil, err
		}
		if len(fresh) > 0 {
			return d.out.of(b, fresh), nil
		}
	}
	return nil, nil
}

func (d *distinct) close() {
	d.source = nil
	d.out.release()
	d.grouper.close()
	d.input.close()
}

// When a partial stage has filled its memory to little effect, it lets this many
// times as many rows go by before it tries again.
const skipFactor = 16

// reduction decides whether a partial stage is worth its time. A nil one says yes.
type reduction struct{ taken, toSkip int }

func newReduction(n *plan.Aggregate) *reduction {
	// To start afresh would be to forget which values DISTINCT has counted.
	if n.Stage != plan.Partial || len(n.GroupBy) == 0 || slices.ContainsFunc(n.Calls, func(c plan.Call) bool { return c.Aggregate.Distinct }) {
		return nil
	}
	return new(reduction)
}

func (r *reduction) reset() {
	if r != nil {
		*r = reduction{}
	}
}

// skips reports whether the next rows should each be a group of their own.
func (r *reduction) skips(rows int) bool {
	if r == nil {
		return false
	}
	if r.toSkip > 0 {
		r.toSkip -= rows
		return true
	}
	r.taken += rows
	return false
}

// flushed says how many groups the rows taken so far have made.
func (r *reduction) flushed(groups int) {
	if 4*groups > 3*r.taken {
		r.toSkip = skipFactor * r.taken
	}
	r.taken = 0
}
