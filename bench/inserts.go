package main

import (
	"context"
	"fmt"
	"strings"
)

const eventColumns = "id int, amount int, note text"

// The keys of one INSERT; :n is random. Keys 1 to 12 reach all three segments.
var (
	twelveRows = strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12")
	oneRow     = []string{":n"}
)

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
		script, columns := "\\set n random(1, 1000000000)\n"+insertStatement(keys, ":n")+";\n", eventColumns
		if len(keys) == 1 { // from so many keys, none comes twice
			script, columns = "\\set n random(1, 9000000000000000000)\n"+insertStatement(keys, "1")+";\n", "id bigint PRIMARY KEY, amount int, note text"
		}
		if err := s.recreate(ctx, "events", columns); err != nil {
			return sample{}, err
		}
		commits, rate, err := s.pgbench(ctx, script, protocol, s.seconds)
		if err != nil {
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
