// Differential puts random statements to Drupe and to PostgreSQL, and reports where they disagree.
//
// A run is a series of rounds, each with new tables. A round's tables, statements, number of segments and
// work_mem follow from the seed and the round's number alone.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"drupe/regress/postgres"
)

// options are those of a run.
type options struct {
	seed           uint64
	queries        int
	perRound       int
	round          int // the only one to run, or -1
	maxDifferences int
	selfCheck      bool
	verbose        bool
}

// laneSegments gives the segments of each cluster. The clusters take rounds in turn, and run at once.
var laneSegments = []int{3, 3, 1}

func main() {
	var o options
	pflag.Uint64Var(&o.seed, "seed", 1, "decides all tables and statements")
	pflag.IntVar(&o.queries, "queries", 10_000, "statements to compare")
	pflag.IntVar(&o.perRound, "per-round", 250, "statements on each set of tables")
	pflag.IntVar(&o.round, "round", -1, "run only the round with this `number`")
	pflag.IntVar(&o.maxDifferences, "max-differences", 10, "stop after printing so many; one error message is printed once")
	pflag.BoolVar(&o.selfCheck, "self-check", false, "test the generator: in Drupe's place, run PostgreSQL with other plans and rows in another order")
	pflag.BoolVar(&o.verbose, "verbose", false, "print every statement, with PostgreSQL's time and outcome")
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	_, err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "differential:", err)
		os.Exit(1)
	}
}

// run returns an error if it finds a difference.
func run(ctx context.Context, o options, out io.Writer) (_ *report, err error) {
	if min(o.queries, o.perRound, o.maxDifferences) < 1 {
		return nil, errors.New("--queries, --per-round and --max-differences must be positive")
	}
	pg, err := postgres.New(ctx, "fsync=off", "jit=off", "autovacuum=off", "max_parallel_workers_per_gather=0", "work_mem=64MB", "TimeZone=UTC")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, pg.Destroy()) }()

	r := newReport(o, out)
	group, ctx := errgroup.WithContext(ctx)
	for i, segments := range laneSegments {
		var rounds []int
		for n := i; n*o.perRound < o.queries && o.round < 0; n += len(laneSegments) {
			rounds = append(rounds, n)
		}
		if o.round >= 0 && o.round%len(laneSegments) == i {
			rounds = []int{o.round}
		}
		if rounds != nil {
			l := &lane{options: o, report: r, name: fmt.Sprint("lane", i), segments: segments}
			group.Go(func() error { return l.run(ctx, pg, rounds) })
		}
	}
	err = group.Wait()
	return r, errors.Join(err, r.summarize())
}
