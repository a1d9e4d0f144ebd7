package workload

import (
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/store"
)

// AwaitSettled returns once every node is up and nothing is in doubt. The clients must be paused.
func (r *Run) AwaitSettled() error {
	s := r.newSession(0)
	defer s.close()
	return r.await(func() error { return s.do(settled) })
}

func settled(s *session) error {
	none := func(node store.ContentID, what string, found []string, err error) error {
		if err == nil && len(found) > 0 {
			return fmt.Errorf("the cluster has not settled: %s has %s %v", node, what, found)
		}
		return err
	}
	noRows := func(node store.ContentID, what, sql string) error {
		found, err := s.column(node, sql)
		return none(node, what, found, err)
	}
	if err := noRows(store.Coordinator, "lost the segments", "SELECT content::text FROM gp_segment_configuration WHERE status <> 'u'"); err != nil {
		return err
	}
	if err := noRows(store.Coordinator, "transactions in the states", "SELECT state FROM gp_distributed_xacts"); err != nil {
		return err
	}
	for _, node := range s.run.cluster.Nodes {
		if err := noRows(node, "prepared", "SELECT gid FROM pg_prepared_xacts"); err != nil {
			return err
		}
		files, err := s.run.cluster.List(node, "pg_twophase")
		if err := none(node, "the pg_twophase files", files, err); err != nil {
			return err
		}
	}
	return nil
}

func compareCatalogs(s *session) error {
	const tables = "SELECT localoid::text || ' ' || policytype::text || ' ' || distkey::text FROM gp_distribution_policy ORDER BY localoid"
	var want []string
	for _, node := range s.run.cluster.Nodes {
		got, err := s.column(node, tables)
		switch {
		case err != nil:
			return err
		case node == store.Coordinator:
			want = got
		case !slices.Equal(got, want):
			return fmt.Errorf("the catalogs differ: only the QD has the tables %q, and only %s has %q", without(want, got), node, without(got, want))
		}
	}
	return nil
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func (s *session) column(node store.ContentID, sql string) (values []string, err error) {
	there := *s
	if there.conn, err = s.connect(node); err != nil {
		return nil, err
	}
	return collect(&there, pgx.RowTo[string], sql)
}
