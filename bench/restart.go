package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"drupe/regress/cluster"
)

// startCluster measures cluster.sh start on a new directory.
func startCluster(ctx context.Context, s *server) (sample, error) {
	start := time.Now()
	fresh, err := s.startDrupe(ctx)
	if err != nil {
		return sample{}, err
	}
	result := sample{value: time.Since(start).Seconds()}
	return result, fresh.destroy()
}

// lightLoad commits a thousand small transactions.
func lightLoad(ctx context.Context, s *server) (sample, error) {
	return s.exec(ctx, slices.Repeat([]string{insertStatement(twelveRows, "0")}, 1000)...)
}

// restart kills a node of a new cluster just after load, and measures from its restart until a
// write to all segments has committed.
func restart(node cluster.Node, load measurement) measurement {
	return func(ctx context.Context, shared *server) (_ sample, err error) {
		s, err := shared.startDrupe(ctx)
		if err != nil {
			return sample{}, err
		}
		defer s.close(&err)
		if err := s.recreate(ctx, "events", eventColumns); err != nil {
			return sample{}, err
		}
		if _, err := load(ctx, s); err != nil {
			return sample{}, err
		}
		if err := s.cluster.Kill(ctx, node); err != nil {
			return sample{}, err
		}

		start := time.Now()
		if err := s.cluster.Start(ctx); err != nil {
			return sample{}, err
		}
		_, err = s.exec(ctx, insertStatement(twelveRows, "0"))
		result := sample{value: time.Since(start).Seconds()}
		if s.loaded["sales"] {
			err = errors.Join(err, s.wantRows(ctx, "sales", s.rows))
		}
		return result, err
	}
}
