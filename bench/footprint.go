package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// salesOnDisk measures what the server says that the table takes.
func salesOnDisk(ctx context.Context, s *server) (sample, error) {
	if err := s.needSales(ctx); err != nil {
		return sample{}, err
	}
	got, err := s.exec(ctx, "CHECKPOINT", "SELECT pg_total_relation_size('sales')")
	if err != nil {
		return sample{}, err
	}
	bytes, err := strconv.ParseFloat(got.answer, 64)
	return sample{value: bytes / (1 << 20)}, err
}

// idleMemory adds up the nodes' shares of the memory that they have in use.
func idleMemory(ctx context.Context, s *server) (sample, error) {
	if _, err := s.exec(ctx, "CREATE TABLE one AS SELECT generate_series(1, 100) AS n", "SELECT pg_sleep(2)"); err != nil {
		return sample{}, err
	}
	sizes, err := s.memoryBytes("smaps_rollup", "Pss")
	var total sample
	for _, bytes := range sizes {
		total.value += float64(bytes) / (1 << 20)
	}
	return total, err
}

// idleCPU measures the percentage of one core that all nodes take together.
func idleCPU(ctx context.Context, s *server) (sample, error) {
	_, err := s.exec(ctx, "SELECT pg_sleep(2)")
	start, before := time.Now(), s.cpuTime()
	if err == nil {
		_, err = s.exec(ctx, "SELECT pg_sleep(8)")
	}
	return sample{value: 100 * float64(s.cpuTime()-before) / float64(time.Since(start))}, err
}

func (s *server) cpuTime() (total time.Duration) {
	for _, node := range s.cluster.Nodes() {
		pid, _ := s.cluster.PID(node)
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // it is well formed
		for _, path := range threads {
			var spent time.Duration
			stat, _ := os.ReadFile(path) // a thread may have ended
			_, _ = fmt.Sscan(string(stat), &spent)
			total += spent
		}
	}
	return total
}
