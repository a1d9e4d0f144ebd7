package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// repeat returns the median time of a step.
func repeat(times int, step func() error) (sample, error) {
	seconds := make([]float64, times)
	for i := range seconds {
		start := time.Now()
		if err := step(); err != nil {
			return sample{}, err
		}
		seconds[i] = time.Since(start).Seconds()
	}
	return sample{value: median(seconds)}, nil
}

// pipeline times 1,000 runs of a prepared statement before one Sync. Each has a new key.
func pipeline(sql string, rowsBefore int) measurement {
	const batches, statements = 20, 1000
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.recreate(ctx, "piped", "id int PRIMARY KEY, amount int, note text"); err != nil {
			return sample{}, err
		}
		if _, err := s.exec(ctx, fmt.Sprintf("INSERT INTO piped SELECT generate_series(1, %d), 0", rowsBefore), "ANALYZE piped"); err != nil {
			return sample{}, err
		}
		conn, err := pgconn.ConnectConfig(ctx, s.config)
		if err != nil {
			return sample{}, err
		}
		defer conn.Close(ctx)
		if _, err := conn.Prepare(ctx, "each", sql, nil); err != nil {
			return sample{}, err
		}
		key := 0
		took, err := repeat(batches, func() error {
			var batch pgconn.Batch
			for range statements {
				key++
				batch.ExecPrepared("each", [][]byte{[]byte(strconv.Itoa(key)), []byte("7"), []byte("an event")}, nil, nil)
			}
			return conn.ExecBatch(ctx, &batch).Close()
		})
		if err != nil {
			return sample{}, err
		}
		return took, s.wantRows(ctx, "piped WHERE amount = 7", key)
	}
}

// connecting times a login with SCRAM and a first query.
func connecting(ctx context.Context, s *server) (sample, error) {
	return repeat(50, func() error {
		_, err := s.exec(ctx, "SELECT 1")
		return err
	})
}

// describe times psql's \d of one table among 500, without the start of psql.
func describe(ctx context.Context, s *server) (sample, error) {
	const tables, times = 500, 100
	var create strings.Builder
	for i := range tables {
		fmt.Fprintf(&create, "CREATE TABLE described%d (id serial PRIMARY KEY, name text NOT NULL CHECK (name <> ''), at date DEFAULT now());", i)
	}
	if err := s.need(ctx, "described", s.statements(create.String())); err != nil {
		return sample{}, err
	}
	var seconds [2]float64
	var shown string
	for i, count := range []int{1, 1 + times} {
		err := os.WriteFile(filepath.Join(s.dir, "describe.sql"), []byte(strings.Repeat("\\d described7\n", count)), 0o600)
		if err != nil {
			return sample{}, err
		}
		start := time.Now()
		if shown, err = s.client(ctx, "psql", "-X", "--set=ON_ERROR_STOP=1", "--file=describe.sql"); err != nil {
			return sample{}, err
		}
		seconds[i] = time.Since(start).Seconds()
	}
	return sample{(seconds[1] - seconds[0]) / times, shown}, nil
}
