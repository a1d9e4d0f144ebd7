package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"drupe/regress/compare"
	"drupe/regress/sqlgen"
)

// report gathers the outcomes of all lanes.
type report struct {
	options
	out   io.Writer
	start time.Time

	mu                                sync.Mutex
	total, writes, nonEmpty, rejected int
	different, printed                int
	rejections, differences           map[string]int // by signature
	pgTime, subjectTime               time.Duration
}

func newReport(o options, out io.Writer) *report {
	return &report{options: o, out: out, start: time.Now(), rejections: map[string]int{}, differences: map[string]int{}}
}

var particulars = regexp.MustCompile(`"[^"]*"|SQLSTATE \w+|\d+`)

// signature takes the names and numbers from a message.
func signature(message string) string {
	return particulars.ReplaceAllStringFunc(message, func(part string) string {
		if strings.HasPrefix(part, "SQLSTATE") {
			return part
		}
		return "_"
	})
}

// count records a statement, and reports whether it shows a difference to print. Wrong answers look alike
// whatever their cause, so each is printed; an error is printed once.
func (r *report) count(q *sqlgen.Query, want, got reply, d *compare.Difference) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total, r.pgTime, r.subjectTime = r.total+1, r.pgTime+want.took, r.subjectTime+got.took
	if q.After != nil {
		r.writes++
	}
	if r.verbose {
		fmt.Fprintf(r.out, "%s-- PostgreSQL %.1f ms, the other %.1f ms, empty: %t, error: %v\n",
			q.Script(), want.took.Seconds()*1000, got.took.Seconds()*1000, want.empty(), want.err())
	}
	if want.err() != nil {
		r.rejected++
		r.rejections[signature(want.err().Error())]++
	} else if !want.empty() {
		r.nonEmpty++
	}
	if d == nil {
		return false
	}
	kind := signature(d.Kind)
	r.different++
	r.differences[kind]++
	if r.printed == r.maxDifferences || r.differences[kind] > 1 && !strings.HasPrefix(kind, "wrong ") {
		return false
	}
	r.printed++
	return true
}

func (r *report) full() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.printed == r.maxDifferences
}

// maxScriptBytes is the most that goes to the terminal. A longer script is left in a file.
const maxScriptBytes = 8000

func (r *report) print(script string, round, statement int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(r.out, "-- ==== statement %d of --seed %d --round %d --per-round %d\n", statement, r.seed, round, r.perRound)
	if len(script) > maxScriptBytes {
		path := fmt.Sprintf("%s/drupe-differential-%d-%d-%d.sql", os.TempDir(), r.seed, round, statement)
		if os.WriteFile(path, []byte(script), 0o600) == nil {
			lines := slices.Collect(strings.Lines(script))
			script = fmt.Sprintf("%s-- The whole script is %s. It ends with\n%s", lines[0], path, strings.Join(lines[len(lines)-1:], ""))
		}
	}
	fmt.Fprintln(r.out, script)
}

// summarize prints the totals, and returns an error if there was a difference.
func (r *report) summarize() error {
	share := func(n int) float64 { return 100 * float64(n) / float64(max(r.total, 1)) }
	fmt.Fprintf(r.out, "%d statements in %.0f s (%.0f s waiting for PostgreSQL, %.0f s for the other): %.1f%% are writes, %.1f%% return or change rows\n",
		r.total, time.Since(r.start).Seconds(), r.pgTime.Seconds(), r.subjectTime.Seconds(), share(r.writes), share(r.nonEmpty))
	fmt.Fprintf(r.out, "%d (%.2f%%) are rejected by PostgreSQL\n", r.rejected, share(r.rejected))
	r.printCounts(r.rejections)
	fmt.Fprintf(r.out, "%d differ\n", r.different)
	r.printCounts(r.differences)
	if r.different > 0 {
		return fmt.Errorf("%d differences with seed %d", r.different, r.seed)
	}
	return nil
}

func (r *report) printCounts(counts map[string]int) {
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		fmt.Fprintf(r.out, "%8d  %s\n", counts[key], key)
	}
}
