package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var pgbenchReport = regexp.MustCompile(`(?s)actually processed: (\d+).*tps = ([\d.]+)`)

// pgbench runs 8 clients, and returns their commits and their rate.
func (s *server) pgbench(ctx context.Context, script, protocol string, seconds int) (commits int, rate float64, err error) {
	if !strings.Contains(script, "\n") {
		script = "--builtin=" + script
	} else if err = os.WriteFile(filepath.Join(s.dir, "script.sql"), []byte(script), 0o600); err == nil {
		script = "--file=script.sql"
	} else {
		return 0, 0, err
	}
	args := []string{"--no-vacuum", script, "--client=8", "--jobs=2", "--protocol=" + protocol, "--time=" + strconv.Itoa(seconds)}
	out, err := s.client(ctx, "pgbench", append(args, s.pgbenchArgs...)...)
	if err != nil {
		return 0, 0, err
	}
	m := pgbenchReport.FindStringSubmatch(out)
	if m == nil {
		return 0, 0, fmt.Errorf("pgbench printed no rate:\n%s", out)
	}
	_, err = fmt.Sscan(m[1]+" "+m[2], &commits, &rate)
	return commits, rate, err
}

// transfer moves money between two of 100,000 accounts, locking the lower first.
const transfer = `\set a random(1, 100000)
\set b random(1, 100000)
\set low least(:a, :b)
\set high greatest(:a, :b)
BEGIN;
UPDATE pgbench_accounts SET abalance = abalance - 1 WHERE aid = :low;
UPDATE pgbench_accounts SET abalance = abalance + 1 WHERE aid = :high;
END;
`

// openBank makes pgbench's own tables at scale 10, if they are not there yet.
func (s *server) openBank(ctx context.Context) error {
	if s.loaded["bank"] {
		return nil
	}
	s.loaded["bank"] = true
	if _, err := s.client(ctx, "pgbench", "--initialize", "--scale=10"); err != nil {
		return err
	}
	_, err := s.exec(ctx, "CHECKPOINT")
	return err
}

// bank measures a script on pgbench's tables.
func bank(script, protocol string) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.openBank(ctx); err != nil {
			return sample{}, err
		}
		_, rate, err := s.pgbench(ctx, script, protocol, s.seconds)
		if err != nil {
			return sample{}, err
		}
		return sample{value: rate}, s.checkBalances(ctx)
	}
}

// checkBalances expects the four sums that every script keeps equal.
func (s *server) checkBalances(ctx context.Context) error {
	var sums []string
	for _, of := range []string{"abalance), 0) FROM pgbench_accounts", "tbalance), 0) FROM pgbench_tellers",
		"bbalance), 0) FROM pgbench_branches", "delta), 0) FROM pgbench_history"} {
		sum, err := s.exec(ctx, "SELECT coalesce(sum("+of)
		if err != nil {
			return err
		}
		sums = append(sums, sum.answer)
	}
	if slices.Min(sums) != slices.Max(sums) {
		return fmt.Errorf("the balances of accounts, tellers, branches and history are %v", sums)
	}
	return nil
}
