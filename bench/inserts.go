package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const eventColumns = "id int, amount int, note text"

// The keys of one INSERT; :n is random. Keys 1 to 12 reach all three segments.
var (
	twelveRows = strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12")
	oneRow     = []string{":n"}
)

var pgbenchReport = regexp.MustCompile(`(?s)actually processed: (\d+).*tps = ([\d.]+)`)

func insertStatement(keys []string, amount string) string {
	rows := make([]string, len(keys))
	for i, key := range keys {
		rows[i] = fmt.Sprintf("(%s, %s, 'an event')", key, amount)
	}
	return "INSERT INTO events VALUES " + strings.Join(rows, ", ")
}

// inserts measures the commits a second of 8 pgbench clients.
func inserts(keys []string, protocol string) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		script := "\\set n random(1, 1000000000)\n" + insertStatement(keys, ":n") + ";\n"
		if err := os.WriteFile(filepath.Join(s.dir, "insert.sql"), []byte(script), 0o600); err != nil {
			return sample{}, err
		}
		if err := s.recreate(ctx, "events", eventColumns); err != nil {
			return sample{}, err
		}
		out, err := s.client(ctx, "pgbench", "--no-vacuum", "--file=insert.sql", "--client=8", "--jobs=2",
			"--protocol="+protocol, "--time="+strconv.Itoa(s.seconds))
		if err != nil {
			return sample{}, err
		}
		var commits int
		var rate float64
		if m := pgbenchReport.FindStringSubmatch(out); m == nil {
			return sample{}, fmt.Errorf("pgbench printed no rate:\n%s", out)
		} else if _, err := fmt.Sscan(m[1]+" "+m[2], &commits, &rate); err != nil {
			return sample{}, err
		}
		if err := s.wantRows(ctx, "events", commits*len(keys)); err != nil {
			return sample{}, err
		}
		// Left in place, the table would get background work during the other server's turn.
		_, err = s.exec(ctx, "DROP TABLE events")
		return sample{value: rate}, err
	}
}
