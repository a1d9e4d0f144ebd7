package exec

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// sequels keeps the rows of a write for the steps that follow it.
type sequels struct {
	rows  *spill.Spool
	steps []operator
}

func newSequels(r *run, n *plan.Sequels, columns []types.Type) sequels {
	s := sequels{rows: spill.NewSpool(columns)}
	r.addWorkTable(n.Work, s.rows)
	for _, step := range n.Steps {
		s.steps = append(s.steps, r.compile(step.Node))
	}
	return s
}

// open starts to keep rows, at the expense of their writer.
func (s *sequels) open(o *outcome) (end func()) {
	if o.held == nil {
		o.account.Open(o.Memory)
	}
	s.rows.Open(&o.account)
	return func() {
		if s.rows.Close(); o.held == nil {
			o.account.Close()
		}
	}
}

// follow takes the steps, and then forgets the rows.
func (s *sequels) follow(r *run, e Ending) error {
	if s.rows.Rows() == 0 {
		return nil
	}
	defer s.rows.Clear()
	for i, step := range s.steps {
		if err := r.complete(step, e && i == len(s.steps)-1, func(*vector.Batch) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// complete runs an operator to its end. The rows that it writes are not counted, and
// unless it is the Last it does not commit.
func (r *run) complete(o operator, e Ending, consume func(*vector.Batch) error) error {
	followed, touched := r.followed, r.touched
	defer func() { r.followed, r.touched = followed, touched }()
	defer o.close()
	r.followed = followed || e == NotLast
	if err := o.start(); err != nil {
		return err
	}
	return drain(o, consume)
}

// followed runs a write, and then its sequels.
type followed struct {
	outcome
	sequels
	node  *plan.Followed
	write operator
}

func newFollowed(r *run, n *plan.Followed) *followed {
	f := &followed{node: n, write: r.compile(n.Input), sequels: newSequels(r, &n.Sequels, n.Input.Types())}
	f.outcome = newOutcome(r, n, f.writeAll)
	return f
}

func (f *followed) writeAll() error {
	defer f.open(&f.outcome)()
	err := f.complete(f.write, NotLast, func(b *vector.Batch) error {
		if err := f.rows.Append(b, nil); err != nil {
			return err
		}
		return f.hold(b, nil)
	})
	if err != nil {
		return err
	}
	f.Repeats = nil // the write has made the rows of them all
	return f.follow(f.run, Ending(f.node.Ends))
}
