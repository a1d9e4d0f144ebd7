package main

import (
	"context"
	"slices"

	"drupe/regress/compare"
)

// counted returns those of Drupe's failures that PostgreSQL does not share. PostgreSQL runs the
// statements, which make the data, but only the queries that bear on a failure.
func counted(ctx context.Context, pg *compare.Client, records []*record, failures []failure) ([]failure, error) {
	failed, labels := map[*record]bool{}, map[string]bool{}
	for _, f := range failures {
		failed[f.record], labels[f.label] = true, f.label != ""
	}
	needed := slices.DeleteFunc(slices.Clone(records), func(r *record) bool {
		return r.isQuery() && !failed[r] && !labels[r.label]
	})
	shared, err := play(ctx, pg, needed)
	for _, f := range shared {
		delete(failed, f.record)
	}
	return slices.DeleteFunc(slices.Clone(failures), func(f failure) bool { return !failed[f.record] }), err
}
