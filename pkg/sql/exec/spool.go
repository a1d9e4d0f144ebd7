package exec

import (
	"slices"

	"drupe/pkg/spill"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// sharedSpool holds the rows of a WITH query until the run ends. The query goes only
// as far as the foremost of its readers.
type sharedSpool struct {
	holder
	node           *plan.Spool
	query          operator
	rows           *spill.Spool
	started, ended bool
}

// share returns the run's one spool for a node.
func (r *run) share(n *plan.Spool) *sharedSpool {
	if i := slices.IndexFunc(r.spools, func(s *sharedSpool) bool { return s.node == n }); i >= 0 {
		return r.spools[i]
	}
	s := &sharedSpool{node: n, query: r.compile(n.Query), rows: spill.NewSpool(n.Query.Types())}
	r.spools = append(r.spools, s)
	return s
}

// ending says whether a write that nothing follows is the Last. It is not while a
// spool's query has fragments running.
func (r *run) ending(nothingFollows bool) Ending {
	return Ending(nothingFollows && !r.followed && !r.owes && !slices.ContainsFunc(r.spools, func(s *sharedSpool) bool { return s.started && !s.ended }))
}

// extend adds a batch, or ends the query.
func (s *sharedSpool) extend() error {
	b, err := s.query.Next()
	if b != nil {
		return s.rows.Append(b, nil)
	}
	s.ended = true
	s.query.close()
	return err
}

func (s *sharedSpool) close() {
	s.query.close()
	s.rows.Close()
	s.account.Close()
	s.started, s.ended = false, false
}

// spoolScan reads a shared spool.
type spoolScan struct {
	*run
	shared *sharedSpool
	reader spill.Reader
}

func (s *spoolScan) start() error {
	s.reader.Open(s.shared.rows)
	return nil
}

func (s *spoolScan) Next() (*vector.Batch, error) {
	shared := s.shared
	if !shared.started {
		shared.started = true
		shared.account.Open(s.Memory)
		shared.rows.Open(&shared.account)
		if err := shared.query.start(); err != nil {
			return nil, err
		}
	}
	for {
		if b, err := s.pull(&s.reader); b != nil || err != nil || shared.ended {
			return b, err
		}
		if err := shared.extend(); err != nil {
			return nil, err
		}
	}
}

func (*spoolScan) close() {}

func (s *spoolScan) memoryUsage() spill.Usage { return s.shared.memoryUsage() }
