package main

import (
	"context"

	"drupe/bench/tpch"
)

// tpchCases has a case for each query. Both servers get the same indexes, but only PostgreSQL an ANALYZE.
func tpchCases() (cases []benchCase) {
	for _, q := range tpch.Queries() {
		cases = append(cases, benchCase{name: "tpch " + q.Name, goal: 1, inMean: true, measure: func(ctx context.Context, s *server) (sample, error) {
			if err := s.need(ctx, "tpch", func(ctx context.Context) error { return tpch.Load(ctx, s.config, s.scale, s.cluster != nil) }); err != nil {
				return sample{}, err
			}
			return s.exec(ctx, q.SQL)
		}})
	}
	return cases
}
