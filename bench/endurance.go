package main

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

// endure runs tpcb-like on Drupe for some minutes, and then for one more beside
// an old snapshot. It prints the rate, the memory and the disk space of each.
func (b *bench) endure(ctx context.Context, s *server, minutes int) error {
	if err := s.openBank(ctx); err != nil {
		return err
	}
	fmt.Printf("%-28s %8s %10s %10s\n", "minute", "tps", "memory MB", "disk MB")
	minute := func(name string) (float64, error) {
		_, rate, err := s.pgbench(ctx, "tpcb-like", "prepared", 60)
		if err != nil {
			return 0, err
		}
		sizes, err := s.memoryBytes("status", "VmRSS")
		var memory int64
		for _, size := range sizes {
			memory += size
		}
		fmt.Printf("%-28s %8.0f %10d %10d\n", name, rate, memory>>20, s.diskBytes()>>20)
		return rate, err
	}
	rates := make([]float64, minutes)
	for i := range rates {
		var err error
		if rates[i], err = minute(strconv.Itoa(i + 1)); err != nil {
			return err
		}
	}
	conn, err := pgconn.ConnectConfig(ctx, s.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM pgbench_branches").ReadAll(); err != nil {
		return err
	}
	held, err := minute("with an old snapshot open")
	if err != nil {
		return err
	}
	last := rates[minutes-1]
	fmt.Printf("last minute against the first: %.2f (goal 0.85)\nold snapshot against the last: %.2f (goal 0.80)\n", last/rates[0], held/last)
	return s.checkBalances(ctx)
}

// diskBytes passes over the files that compactions remove while it counts.
func (s *server) diskBytes() (total int64) {
	_ = filepath.Walk(s.cluster.Dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		return nil
	})
	return total
}
