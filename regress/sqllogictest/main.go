// Sqllogictest runs files of SQLite's sqllogictest corpus, each on a new cluster. The corpus holds SQLite's
// answers, so a record that Drupe fails counts only if PostgreSQL passes it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"drupe/regress/cluster"
	"drupe/regress/compare"
	"drupe/regress/postgres"
)

// runner holds the options and the totals of a run.
type runner struct {
	clusterDir   string
	postgresOnly bool
	show         int
	timeout      time.Duration
	pg           *postgres.Server

	mu    sync.Mutex // for total and the output
	total tally
}

// tally counts records.
type tally struct{ passed, failed, excused, skipped int }

func (t tally) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d fail in PostgreSQL too, %d are for other engines", t.passed, t.failed, t.excused, t.skipped)
}

func main() {
	var r runner
	pflag.StringVar(&r.clusterDir, "cluster", "", "run one file on the running cluster in this `directory`, and leave its tables there")
	pflag.BoolVar(&r.postgresOnly, "postgres-only", false, "run PostgreSQL in Drupe's place, to see what it fails")
	pflag.IntVar(&r.show, "show", 20, "failures to print of each file")
	pflag.DurationVar(&r.timeout, "timeout", 20*time.Second, "time for one record")
	pflag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: sqllogictest [OPTIONS] FILE-OR-DIRECTORY...\n", pflag.CommandLine.FlagUsages())
	}
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := r.run(ctx, pflag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sqllogictest:", err)
		os.Exit(1)
	}
}

func (r *runner) run(ctx context.Context, paths []string) (err error) {
	files, err := find(paths)
	if err != nil {
		return err
	}
	if r.clusterDir != "" && len(files) > 1 {
		return errors.New("--cluster takes one file, since each needs an empty database")
	}
	if r.pg, err = postgres.New(ctx, "fsync=off", "jit=off"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.pg.Destroy()) }()

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, file := range files {
		group.Go(func() error {
			if err := r.runFile(ctx, file, fmt.Sprint("file", i)); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Println("total:", r.total)
	if r.total.failed > 0 {
		return fmt.Errorf("%d records failed", r.total.failed)
	}
	return nil
}

// find lists the files that are named, and the .test files below the directories that are.
func find(paths []string) (files []string, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			return nil, err
		} else if !info.IsDir() {
			files = append(files, root)
			continue
		}
		err = errors.Join(err, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".test" {
				files = append(files, filepath.Join(root, path))
			}
			return err
		}))
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("no .test file in %q", paths)
	}
	return files, err
}

// runFile runs a file, for which PostgreSQL may use the schema.
func (r *runner) runFile(ctx context.Context, file, schema string) error {
	start := time.Now()
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	records, skipped, err := parse(string(text))
	if err != nil {
		return err
	}
	pg, err := compare.Postgres(ctx, r.pg, schema)
	if err != nil {
		return err
	}
	defer pg.Close()
	pg.Timeout = r.timeout

	var all, failures []failure
	if r.postgresOnly {
		all, err = play(ctx, pg, records)
		failures = all
	} else if all, err = r.playDrupe(ctx, records); len(all) > 0 && err == nil {
		failures, err = counted(ctx, pg, records, all)
	}
	if err == nil {
		r.report(file, failures, tally{len(records) - len(all), len(failures), len(all) - len(failures), skipped}, time.Since(start))
	}
	return err
}

func (r *runner) playDrupe(ctx context.Context, records []*record) (_ []failure, err error) {
	var c *cluster.Cluster
	if r.clusterDir != "" {
		c, err = cluster.Attach(r.clusterDir)
	} else if c, err = cluster.New(ctx); err == nil {
		defer func() { err = errors.Join(err, c.Destroy()) }()
	}
	if err != nil {
		return nil, err
	}
	client, err := compare.Drupe(c)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	client.Timeout = r.timeout
	return play(ctx, client, records)
}

func (r *runner) report(file string, failures []failure, t tally, took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range failures[:max(0, min(len(failures), r.show))] {
		fmt.Printf("%s:%d: %s\n    %s\n", file, f.line, f.err, strings.ReplaceAll(f.sql, "\n", "\n    "))
	}
	fmt.Printf("%s: %s (%.1f s)\n", file, t, took.Seconds())
	r.total = tally{r.total.passed + t.passed, r.total.failed + t.failed, r.total.excused + t.excused, r.total.skipped + t.skipped}
}
