package exec

import (
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Debts takes what a statement leaves to be done for foreign keys.
type Debts interface {
	// Owe copies some keys.
	Owe(n *plan.Owe, keys *vector.Batch) error
	// Settle follows the statement's last write, and comes before its first row.
	Settle() error
}

// owe hands the keys of its input to the session.
type owe struct {
	unary
	node *plan.Owe
}

func (o *owe) Next() (*vector.Batch, error) {
	return nil, drain(o.input, func(b *vector.Batch) error {
		o.owes = true
		return o.Debts.Owe(o.node, b)
	})
}

// keyTaker is a write that gives back some of its input.
type keyTaker struct {
	outcome
	input operator
}

func newKeyTaker(r *run, n plan.Node, take func(*keyTaker) error) *keyTaker {
	s := &keyTaker{input: r.compile(n.Inputs()[0])}
	s.outcome = newOutcome(r, n, func() error {
		defer s.input.close()
		if err := s.input.start(); err != nil {
			return err
		}
		return take(s)
	})
	return s
}

func newShare(r *run, n *plan.Share) *keyTaker {
	return newKeyTaker(r, n, func(s *keyTaker) error {
		storage := s.Storage.Writer(n.Table)
		return drain(s.input, func(b *vector.Batch) error {
			missing, err := storage.ShareKeys(n.Index, b)
			if err != nil || len(missing) == 0 {
				return err
			}
			return s.hold(b, missing)
		})
	})
}

func newAsk(r *run, n *plan.Ask) *keyTaker {
	router := newRouter(n.Routing)
	var numbers vector.Vector
	var sent vector.Batch
	return newKeyTaker(r, n, func(s *keyTaker) error {
		sink, count := s.Cluster.Scatter(n.Fragment), int64(0)
		defer sink.Close()
		err := drain(s.input, func(b *vector.Batch) error {
			numbers.Resize(types.Int8, b.Rows)
			for i := range numbers.Ints {
				numbers.Ints[i], count = count, count+1
			}
			sent = vector.Batch{Rows: b.Rows, Columns: append(append(sent.Columns[:0], b.Columns...), &numbers)}
			return router.route(s.Env, &sent, sink.Send)
		})
		if err != nil {
			return err
		}
		return sink.Finish(NotLast, func(_ store.ContentID, b *vector.Batch) error { return s.hold(b, nil) })
	})
}
