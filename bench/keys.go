package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// copyWithKeys measures a load of a million users, whose addresses come in no order.
func copyWithKeys(ctx context.Context, s *server) (sample, error) {
	const users, scramble = 1_000_000, 2_654_435_761
	var data bytes.Buffer
	for id := range uint32(min(users, s.rows)) {
		fmt.Fprintf(&data, "%d\t%08x@example.com\tuser %d\n", id, id*scramble, id)
	}
	if err := s.recreate(ctx, "users", "id int PRIMARY KEY, email text UNIQUE, name text"); err != nil {
		return sample{}, err
	}
	result, err := s.timed(ctx, func(conn *pgconn.PgConn) (string, error) {
		tag, err := conn.CopyFrom(ctx, &data, "COPY users FROM STDIN")
		return tag.String(), err
	})
	if err == nil {
		_, err = s.exec(ctx, append([]string{"DROP TABLE users"}, s.settle...)...)
	}
	return result, err
}
