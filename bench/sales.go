package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

const (
	salesColumns = "id bigint, customer int, region int, amount numeric(12,2), day date, note text"
	salesFile    = "sales.csv"
)

// writeSales writes the same rows in every run, unless the file exists: a million customers,
// 100 regions, five years, and 10,000 notes of 6 to 13 letters.
func (b *bench) writeSales() error {
	f, err := os.OpenFile(filepath.Join(b.dir, salesFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	r := rand.New(rand.NewPCG(1, 2))
	notes := make([][]byte, 10_000)
	for i := range notes {
		for range 6 + r.IntN(8) {
			notes[i] = append(notes[i], byte('a'+r.IntN(16)))
		}
	}
	w := bufio.NewWriter(f)
	for id := 1; id <= b.rows; id++ {
		day := time.Date(2020, 1, 1+r.IntN(5*365), 0, 0, 0, 0, time.UTC)
		fmt.Fprintf(w, "%d,%d,%d,%d.%02d,%s,%s\n", id, r.IntN(1_000_000), r.IntN(100),
			r.IntN(10_000), r.IntN(100), day.Format(time.DateOnly), notes[r.IntN(len(notes))])
	}
	// Synced now, its write-back cannot slow the first load.
	return errors.Join(w.Flush(), f.Sync(), f.Close())
}

// copyFrom measures psql's \copy into an empty sales table.
func copyFrom(ctx context.Context, s *server) (sample, error) {
	if err := errors.Join(s.writeSales(), s.recreate(ctx, "sales", salesColumns)); err != nil {
		return sample{}, err
	}
	start := time.Now()
	tag, err := s.client(ctx, "psql", "--no-psqlrc", "--command", `\copy sales FROM `+salesFile+` (FORMAT csv)`)
	result := sample{value: time.Since(start).Seconds(), answer: tag}
	if err == nil {
		err = s.finishLoad(ctx, "sales")
	}
	return result, err
}

func (s *server) needSales(ctx context.Context) (err error) {
	if !s.loaded["sales"] {
		_, err = copyFrom(ctx, s)
	}
	return err
}

// query measures the median of three runs, so that a cold first one does not count.
func query(sql string) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.needSales(ctx); err != nil {
			return sample{}, err
		}
		return s.exec(ctx, sql, sql, sql)
	}
}
