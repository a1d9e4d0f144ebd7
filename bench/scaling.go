package main

// Cases that compare Drupe with itself, in harder conditions. Each gives how many
// times slower it then is.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"drupe/regress/cluster"
)

// slowdown compares the rates of two loads.
func slowdown(base, harder measurement) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		before, err := base(ctx, s)
		if err != nil {
			return sample{}, err
		}
		after, err := harder(ctx, s)
		return sample{value: before.value / after.value}, err
	}
}

// withClients runs a load with another number of pgbench's clients.
func withClients(clients int, m measurement) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		s.pgbenchArgs = []string{"--client=" + strconv.Itoa(clients)}
		defer func() { s.pgbenchArgs = nil }()
		return m(ctx, s)
	}
}

// onSegments runs a load on a new cluster of a size.
func onSegments(segments int, m measurement) measurement {
	return func(ctx context.Context, shared *server) (_ sample, err error) {
		c, err := cluster.NewSized(ctx, segments)
		if err != nil {
			return sample{}, err
		}
		s, err := shared.serve(c)
		if err != nil {
			return sample{}, err
		}
		defer s.close(&err)
		return m(ctx, s)
	}
}

// manySegments compares a lone client's look-ups on a cluster of a size with those on one segment.
func manySegments(segments int) measurement {
	return slowdown(onSegments(1, withClients(1, selects)), onSegments(segments, withClients(1, selects)))
}

// scanTime is the best of some runs of a scan. It has vacuum's rounds to wait for, but does not ask for one.
func (s *server) scanTime(ctx context.Context, table string) (float64, error) {
	sql := "SELECT region, count(*), sum(amount) FROM " + table + " GROUP BY region"
	var times []float64
	for range 5 {
		got, err := s.exec(ctx, "SELECT pg_sleep(1)")
		if err == nil {
			got, err = s.exec(ctx, sql, sql, sql)
		}
		if err != nil {
			return 0, err
		}
		times = append(times, got.value)
	}
	return slices.Min(times), nil
}

// scanAfter compares the time per row of two tables: sales or a part of it, and one that fill makes.
func scanAfter(fill func(ctx context.Context, s *server) (base string, rowsPerBaseRow float64, err error)) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		if err := errors.Join(s.needSales(ctx), s.recreate(ctx, "worn", salesColumns)); err != nil {
			return sample{}, err
		}
		base, size, err := fill(ctx, s)
		if err != nil {
			return sample{}, err
		}
		worn, err1 := s.scanTime(ctx, "worn")
		best, err2 := s.scanTime(ctx, base)
		_, err = s.exec(ctx, "DROP TABLE worn")
		return sample{value: worn / size / best}, errors.Join(err1, err2, err)
	}
}

func updateTenth(ctx context.Context, s *server) (string, float64, error) {
	_, err := s.exec(ctx, "INSERT INTO worn SELECT * FROM sales", "UPDATE worn SET amount = amount + 1 WHERE id % 10 = 0")
	return "sales", 1, err
}

func tenTimesTheRows(ctx context.Context, s *server) (string, float64, error) {
	_, err := s.exec(ctx, slices.Repeat([]string{"INSERT INTO worn SELECT * FROM sales"}, 10)...)
	return "sales", 10, err
}

func insertSingly(ctx context.Context, s *server) (string, float64, error) {
	const script = "\\set n random(1, 1000000000)\nINSERT INTO worn VALUES (:n, 1, :n % 100, 9.99, '2024-01-01', 'a note');\n"
	_, _, err := s.pgbench(ctx, script, "prepared", 3*s.seconds)
	if err == nil {
		_, err = s.exec(ctx, "DROP TABLE IF EXISTS fresh", "CREATE TABLE fresh AS SELECT * FROM worn")
	}
	return "fresh", 1, err
}

// latencyBesideScan measures the 99th percentile of transfers while another client scans without a pause.
func latencyBesideScan(ctx context.Context, s *server) (sample, error) {
	if err := errors.Join(s.needSales(ctx), s.openBank(ctx)); err != nil {
		return sample{}, err
	}
	var scanner errgroup.Group
	scanning, stop := context.WithCancel(ctx)
	scanner.Go(func() (err error) {
		for err == nil && scanning.Err() == nil {
			_, err = s.exec(ctx, "SELECT customer, sum(amount) FROM sales GROUP BY customer ORDER BY 2 DESC LIMIT 1")
		}
		return err
	})
	s.pgbenchArgs = []string{"--log", "--log-prefix=latency"}
	_, _, err := s.pgbench(ctx, transfer, "prepared", s.seconds)
	s.pgbenchArgs = nil
	stop()
	if err = errors.Join(err, scanner.Wait()); err != nil {
		return sample{}, err
	}
	latencies, err := takeLatencies(filepath.Join(s.dir, "latency.*"))
	if err != nil {
		return sample{}, err
	}
	slices.Sort(latencies)
	return sample{value: latencies[len(latencies)*99/100]}, nil
}

// takeLatencies reads and removes pgbench's logs.
func takeLatencies(pattern string) (seconds []float64, err error) {
	paths, _ := filepath.Glob(pattern) // it is well formed
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err = errors.Join(err, os.Remove(path)); err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(log)) {
			var client, transaction, microseconds float64
			if _, err := fmt.Sscan(line, &client, &transaction, &microseconds); err != nil {
				return nil, err
			}
			seconds = append(seconds, microseconds/1e6)
		}
	}
	if seconds == nil {
		return nil, errors.New("pgbench logged no transaction")
	}
	return seconds, nil
}
