package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// copyWithKeys measures a load of a million users, whose addresses come in no order.
// Each refers to one of many teams, which are distributed by another key.
func copyWithKeys(ctx context.Context, s *server) (sample, error) {
	const users, teams, scramble = 1_000_000, 100_000, 2_654_435_761
	var data bytes.Buffer
	for id := range uint32(min(users, s.rows)) {
		fmt.Fprintf(&data, "%d\t%08x@example.com\tuser %d\t%d\n", id, id*scramble, id, id*scramble%teams)
	}
	if _, err := s.exec(ctx, "DROP TABLE IF EXISTS users, teams", "CREATE TABLE teams (id int PRIMARY KEY)",
		fmt.Sprintf("INSERT INTO teams SELECT generate_series(0, %d)", teams-1), "ANALYZE teams",
		"CREATE TABLE users (id int PRIMARY KEY, email text UNIQUE, name text, team int REFERENCES teams)"); err != nil {
		return sample{}, err
	}
	result, err := s.timed(ctx, func(conn *pgconn.PgConn) (string, error) {
		tag, err := conn.CopyFrom(ctx, &data, "COPY users FROM STDIN")
		return tag.String(), err
	})
	if err == nil {
		_, err = s.exec(ctx, append([]string{"DROP TABLE users, teams"}, s.settle...)...)
	}
	return result, err
}
