package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

const padBytes = 512

// overBudget runs a query on a new cluster, in which each segment has ten times its memory budget in the
// table wide. It measures the highest resident size that any node reaches, in budgets.
func overBudget(query func(ctx context.Context, s *server, rows int) error) measurement {
	return func(ctx context.Context, shared *server) (_ sample, err error) {
		s, err := shared.startDrupe(ctx, fmt.Sprintf("gp_vmem_protect_limit=%dMB", shared.budgetMB), fmt.Sprintf("shared_buffers=%dMB", shared.budgetMB/4))
		if err != nil {
			return sample{}, err
		}
		defer s.close(&err)
		rows := 10 * (len(s.cluster.Nodes()) - 1) * s.budgetMB << 20 / padBytes
		_, err = s.exec(ctx, "CREATE TABLE wide (id int, next int, pad text)", fmt.Sprintf(
			"INSERT INTO wide SELECT g, g %% %d + 1, repeat(md5(g::text), %d) FROM generate_series(1, %[1]d) g", rows, padBytes/32))
		// New processes, so that the peak is not that of the load.
		if err = errors.Join(err, s.cluster.Stop(ctx), s.cluster.Start(ctx)); err != nil {
			return sample{}, err
		}
		if err := query(ctx, s, rows); err != nil {
			return sample{}, err
		}
		peaks, err := s.memoryBytes("status", "VmHWM")
		if err != nil {
			return sample{}, err
		}
		return sample{value: float64(slices.Max(peaks)) / float64(s.budgetMB<<20)}, nil
	}
}

// joinWide needs the wide column of both sides, and a Motion for one.
func joinWide(ctx context.Context, s *server, rows int) error {
	return s.wantRows(ctx, "wide a JOIN wide b ON a.next = b.id AND a.pad <> b.pad", rows)
}

// sortWide reads the whole result, which no node can hold.
func sortWide(ctx context.Context, s *server, rows int) error {
	conn, err := pgconn.ConnectConfig(ctx, s.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	result := conn.ExecParams(ctx, "SELECT pad, id FROM wide ORDER BY pad", nil, nil, nil, nil)
	var last []byte
	count := 0
	for ; result.NextRow(); count++ {
		if bytes.Compare(last, result.Values()[0]) >= 0 {
			return fmt.Errorf("row %d is out of order", count+1)
		}
		last = append(last[:0], result.Values()[0]...)
	}
	if _, err = result.Close(); err == nil && count != rows {
		return fmt.Errorf("the sort gave %d rows of %d", count, rows)
	}
	return err
}

// memoryBytes reads a field of a file in /proc/PID for each node.
func (s *server) memoryBytes(file, field string) (sizes []int64, err error) {
	pattern := regexp.MustCompile(field + `:\s*(\d+)`)
	for _, node := range s.cluster.Nodes() {
		pid, _ := s.cluster.PID(node)
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
		m := pattern.FindSubmatch(status)
		if m == nil {
			return nil, fmt.Errorf("%s is not running: %w", node, err)
		}
		kB, _ := strconv.ParseInt(string(m[1]), 10, 64) // digits
		sizes = append(sizes, kB<<10)
	}
	return sizes, nil
}
