package session

// A write counts against a table's statistics when its statement ends, which is
// when its own transaction sees it. It counts again when it is committed or rolled
// back, since a survey in between saw it only if this session took that survey.

import (
	"context"

	"drupe/pkg/heap"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/sql/planner"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
	"drupe/pkg/xact"
)

// build plans a query, and adds a lease for the statistics of each table that it used.
func (s *Session) build(q *logical.Query, params int, leases *[]stats.Lease) (*plan.Plan, error) {
	return planner.Build(q, planner.Context{
		Params: params, Segments: s.transactor.Segments(),
		Statistics: func(d *table.Descriptor) (*stats.Table, error) {
			t, lease, err := s.statistics(d)
			*leases = append(*leases, lease)
			return t, err
		},
	})
}

// statistics fails only if the statement is interrupted. A segment that is down
// should stop no query that can do without it.
func (s *Session) statistics(d *table.Descriptor) (*stats.Table, stats.Lease, error) {
	t, lease := s.host.Statistics.Get(d, stats.Observer(s.id), s.written, func() ([]*stats.Survey, error) {
		r := s.errand()
		defer r.Fail(nil)
		return s.transactor.Survey(r, d)
	})
	return t, lease, context.Cause(s.interrupts.ctx)
}

// errand returns a run that is no command of the transaction, and leaves its snapshot alone.
func (s *Session) errand() *Run {
	r := &Run{Tx: s.tx.local, Command: s.tx.command + 1, Explicit: s.tx.block == explicitBlock, Settings: s.settings.Values()}
	r.Context, r.Fail = context.WithCancelCause(s.interrupts.ctx)
	r.Style = s.style()
	return r
}

func (s *Session) holds(leases []stats.Lease) bool {
	for i := range leases {
		if !leases[i].Holds(stats.Observer(s.id), s.written) {
			return false
		}
	}
	return true
}

// targetsOf lists the tables that a query writes.
func targetsOf(q *logical.Query) (targets []heap.StorageID) {
	var add func(logical.Relation)
	add = func(r logical.Relation) {
		switch r := r.(type) {
		case *logical.Compute:
			add(r.Input)
		case *logical.Insert:
			targets = append(targets, r.Table.Storage)
		case *logical.Modify:
			targets = append(targets, r.Target.Table.Storage)
		}
	}
	add(q.Relation)
	for _, w := range q.Writes {
		add(w.Relation)
	}
	return targets
}

// countWrites counts all of a statement's rows against each of its targets.
func (s *Session) countWrites(targets []heap.StorageID, rows int64) {
	for _, id := range targets {
		if s.host.Statistics.Changed(id, rows); s.tx.local != nil {
			s.written[id] += rows
		}
	}
}

func (s *Session) recountWrites() {
	for id, rows := range s.written {
		s.host.Statistics.Changed(id, rows)
	}
}

// deferWrites has the writes counted again when a transaction ends without its session.
func (s *Session) deferWrites(tx *xact.Tx) {
	statistics := s.host.Statistics
	for id, rows := range s.written {
		tx.OnEnd(func(bool) { statistics.Changed(id, rows) })
	}
}

// settleWrites follows the end of a transaction.
func (s *Session) settleWrites() {
	if len(s.written) > 0 {
		s.recountWrites()
		clear(s.written)
	}
}
