package main

import "testing"

// A short run: twelve sets of tables, on each cluster with each work_mem.
func TestDrupeAgreesWithPostgres(t *testing.T) {
	check(t, options{seed: 1, queries: 3000, perRound: 250, round: -1, maxDifferences: 3})
}

// If PostgreSQL can disagree with itself, the generator has made a statement with two right answers.
func TestPostgresAgreesWithItself(t *testing.T) {
	check(t, options{seed: 2, queries: 1500, perRound: 250, round: -1, maxDifferences: 3, selfCheck: true})
}

func check(t *testing.T, o options) {
	r, err := run(t.Context(), o, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	if r.total != o.queries || r.rejected > r.total/100 || r.nonEmpty < r.total*3/4 {
		t.Errorf("of %d statements, PostgreSQL rejected %d and found rows for %d", r.total, r.rejected, r.nonEmpty)
	}
}
