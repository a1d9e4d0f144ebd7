// Bench measures Drupe against one PostgreSQL node on the same machine. It alternates between
// them, so that a change in the machine's load hits both, and fails if their answers differ.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"drupe/bench/tpch"
	"drupe/regress/postgres"
)

// bench holds the sizes of a run, and the files that it makes.
type bench struct {
	rows     int
	scale    float64
	budgetMB int
	seconds  int
	rounds   int
	minutes  int
	dir      string // temporary
	pgBin    string // PostgreSQL's programs
}

func main() {
	var b bench
	pattern := pflag.String("run", "", "run only the cases whose names match this `regexp`")
	pflag.IntVar(&b.rows, "rows", 5_000_000, "rows to load and query")
	pflag.Float64Var(&b.scale, "scale", 1, "size of the TPC-H-shaped tables; 1 has six million line items")
	pflag.IntVar(&b.budgetMB, "budget", 128, "a node's memory in the peak memory cases, in `MB`")
	files := pflag.String("write-tpch", "", "in place of the cases, write the TPC-H-shaped data and scripts for psql to this `directory`")
	pflag.IntVar(&b.seconds, "seconds", 5, "length of each pgbench run")
	pflag.IntVar(&b.rounds, "rounds", 3, "measurements of each case on each system")
	pflag.IntVar(&b.minutes, "endurance", 0, "in place of the cases, run tpcb-like on Drupe for so many `minutes`")
	pflag.Parse()

	var err error
	switch {
	case min(b.rows, b.seconds, b.rounds, b.budgetMB) < 1 || !(b.scale > 0):
		err = errors.New("--rows, --scale, --budget, --seconds and --rounds must be positive")
	case *files != "":
		err = tpch.WriteFiles(*files, b.scale)
	default:
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		err = b.run(ctx, *pattern)
		stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, pattern string) (err error) {
	match, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(cases), func(c benchCase) bool { return !match.MatchString(c.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no case matches %q", pattern)
	}
	if b.pgBin, err = postgres.Find(); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "drupe-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)

	drupe, err := b.startDrupe(ctx)
	if err != nil {
		return err
	}
	defer drupe.close(&err)
	if b.minutes > 0 {
		return b.endure(ctx, drupe, b.minutes)
	}
	pg, err := b.startPostgres(ctx)
	if err != nil {
		return err
	}
	defer pg.close(&err)

	b.printHeader(ctx)
	var speeds []float64
	for _, c := range chosen {
		servers := []*server{drupe, pg}
		if c.drupeOnly {
			servers = servers[:1]
		}
		medians, err := b.measure(ctx, c, servers)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		if printRow(c, medians); c.inMean {
			speeds = append(speeds, c.speed(medians))
		}
	}
	printMean(speeds)
	return nil
}

// measure runs a case on the servers in turn, and returns the median of each.
func (b *bench) measure(ctx context.Context, c benchCase, servers []*server) ([]float64, error) {
	values := make([][]float64, len(servers))
	var first sample
	rounds := b.rounds
	if c.unit >= budgets {
		rounds = 1
	}
	for round := range rounds {
		for i, s := range servers {
			got, err := c.measure(ctx, s)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			if round == 0 && i == 0 {
				first = got
			} else if got.answer != first.answer {
				return nil, fmt.Errorf("%s answered\n%s\nbut %s answered\n%s", servers[0].name, first.answer, s.name, got.answer)
			}
			values[i] = append(values[i], got.value)
		}
	}
	medians := make([]float64, len(servers))
	for i := range servers {
		medians[i] = median(values[i])
	}
	return medians, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
