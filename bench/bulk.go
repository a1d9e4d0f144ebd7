package main

// The ways in which many rows come and go, other than by psql's \copy from CSV.

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const salesDigest = "SELECT count(*), sum(id), sum(customer), sum(amount), max(day), sum(length(note)) FROM "

// timed measures work on a new connection, which returns its answer.
func (s *server) timed(ctx context.Context, work func(*pgconn.PgConn) (answer string, err error)) (sample, error) {
	conn, err := pgconn.ConnectConfig(ctx, s.config)
	if err != nil {
		return sample{}, err
	}
	defer conn.Close(ctx)
	start := time.Now()
	answer, err := work(conn)
	return sample{value: time.Since(start).Seconds(), answer: answer}, err
}

// timedLoad measures the filling of a new table like sales, whose contents are the answer.
func (s *server) timedLoad(ctx context.Context, load func(*pgconn.PgConn) error) (sample, error) {
	if err := s.recreate(ctx, "loaded", salesColumns); err != nil {
		return sample{}, err
	}
	result, err := s.timed(ctx, func(conn *pgconn.PgConn) (string, error) { return "", load(conn) })
	if err != nil {
		return sample{}, err
	}
	digest, err := s.exec(ctx, salesDigest+"loaded")
	if result.answer = digest.answer; err == nil {
		_, err = s.exec(ctx, append([]string{"DROP TABLE loaded"}, s.settle...)...)
	}
	return result, err
}

// copyFromBinary measures a load of the file that the first server exported.
func copyFromBinary(ctx context.Context, s *server) (sample, error) {
	path := filepath.Join(s.dir, "sales.bin")
	if _, err := os.Stat(path); err != nil {
		if err := s.needSales(ctx); err != nil {
			return sample{}, err
		}
		if _, err := s.client(ctx, "psql", "--no-psqlrc", "--command", `\copy sales TO sales.bin (FORMAT binary)`); err != nil {
			return sample{}, err
		}
	}
	f, err := os.Open(path)
	if err != nil {
		return sample{}, err
	}
	defer f.Close()
	if err := f.Sync(); err != nil { // or its write-back would slow the load
		return sample{}, err
	}
	return s.timedLoad(ctx, func(conn *pgconn.PgConn) error {
		_, err := conn.CopyFrom(ctx, f, "COPY loaded FROM STDIN (FORMAT binary)")
		return err
	})
}

// insertThousands measures one INSERT of 1,000 rows of the sales file, as the mean of 100 different ones.
func insertThousands(ctx context.Context, s *server) (sample, error) {
	if err := s.writeSales(); err != nil {
		return sample{}, err
	}
	f, err := os.Open(filepath.Join(s.dir, salesFile))
	if err != nil {
		return sample{}, err
	}
	defer f.Close()
	var statements, rows []string
	for lines := bufio.NewScanner(f); len(statements) < 100 && lines.Scan(); {
		v := strings.Split(lines.Text(), ",")
		if rows = append(rows, fmt.Sprintf("(%s, '%s', '%s')", strings.Join(v[:4], ", "), v[4], v[5])); len(rows) == 1000 {
			statements, rows = append(statements, "INSERT INTO loaded VALUES "+strings.Join(rows, ", ")), rows[:0]
		}
	}
	if len(statements) == 0 {
		return sample{}, errors.New("--rows is too small")
	}
	result, err := s.timedLoad(ctx, func(conn *pgconn.PgConn) error {
		for _, sql := range statements {
			if err := conn.Exec(ctx, sql).Close(); err != nil {
				return err
			}
		}
		return nil
	})
	result.value /= float64(len(statements))
	return result, err
}

// copyTo measures the export of the sales table.
func copyTo(format string) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.needSales(ctx); err != nil {
			return sample{}, err
		}
		return s.timed(ctx, func(conn *pgconn.PgConn) (string, error) {
			var sum rowChecksum
			tag, err := conn.CopyTo(ctx, &sum, "COPY sales TO STDOUT (FORMAT "+format+")")
			return fmt.Sprint(tag, ", checksum ", sum), err
		})
	}
}

// fetchMillion measures a SELECT of a million rows, in one format of the protocol.
func fetchMillion(format int16) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.needSales(ctx); err != nil {
			return sample{}, err
		}
		err := s.need(ctx, "million", s.statements("CREATE TABLE million ("+salesColumns+")",
			"INSERT INTO million SELECT * FROM sales WHERE id <= 1000000"))
		if err != nil {
			return sample{}, err
		}
		return s.timed(ctx, func(conn *pgconn.PgConn) (string, error) {
			var sum rowChecksum
			rows := conn.ExecParams(ctx, "SELECT * FROM million", nil, nil, nil, []int16{format})
			for rows.NextRow() {
				for _, value := range rows.Values() {
					sum.add(value)
				}
			}
			tag, err := rows.Close()
			return fmt.Sprint(tag, ", checksum ", sum), err
		})
	}
}

// rowChecksum is a checksum of rows or values that ignores their order.
type rowChecksum uint64

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (c *rowChecksum) add(data []byte) { *c += rowChecksum(crc32.Checksum(data, castagnoli)) }

// Write takes a message of COPY, which is one row. The first may have the binary header before it.
func (c *rowChecksum) Write(row []byte) (int, error) {
	c.add(bytes.TrimPrefix(row, []byte("PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00")))
	return len(row), nil
}
