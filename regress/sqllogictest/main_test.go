package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"drupe/regress/compare"
	"drupe/regress/postgres"
)

const sampleFile = "testdata/sample.test"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatPostgresPassesCounts(t *testing.T) {
	r := runner{timeout: time.Minute}
	if err := r.run(t.Context(), []string{"testdata"}); err == nil {
		t.Error("the run passed")
	}
	if want := (tally{passed: 9, failed: 1, excused: 4, skipped: 1}); r.total != want {
		t.Errorf("got %v\nwant %v", r.total, want)
	}
}

func TestTheMarkedRecordsFail(t *testing.T) {
	text, err := os.ReadFile(sampleFile)
	must(t, err)
	records, _, err := parse(strings.ReplaceAll(string(text), "\n", "\r\n"))
	must(t, err)
	server, err := postgres.New(t.Context(), "fsync=off")
	must(t, err)
	defer func() { must(t, server.Destroy()) }()
	pg, err := compare.Postgres(t.Context(), server, "sample")
	must(t, err)
	defer pg.Close()
	failures, err := play(t.Context(), pg, records)
	must(t, err)

	failed := map[*record]error{}
	for _, f := range failures {
		failed[f.record] = f.err
	}
	lines := strings.Split(string(text), "\n")
	for _, r := range records {
		_, where, _ := strings.Cut(r.sql, "-- ")
		if (failed[r] != nil) != (where == "everywhere" || where == "PostgreSQL") {
			t.Errorf("%s: %v", r.sql, failed[r])
		}
		if !strings.HasPrefix(r.sql, lines[r.line]) {
			t.Errorf("%s is not after line %d", r.sql, r.line)
		}
	}
}

func TestMalformedRecords(t *testing.T) {
	for _, text := range []string{"query X\nSELECT 1", "query I sorted\nSELECT 1", "statement\nSELECT 1", "statement ok", "loop\nSELECT 1"} {
		if _, _, err := parse("\n" + text); err == nil || !strings.HasPrefix(err.Error(), "line 2:") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
