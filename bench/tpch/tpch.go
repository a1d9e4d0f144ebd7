// Package tpch is a workload in the shape of TPC-H: its eight tables, data with its distributions, and 22
// queries that each pose the problem of their namesake. It is not TPC-H, and its figures do not compare
// with published ones.
package tpch

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// Query has one right order of rows, and no floats, so its answers compare as text.
type Query struct{ Name, SQL string }

//go:embed queries.sql
var queriesFile string

// Queries returns the 22. A name begins with two digits.
func Queries() (queries []Query) {
	for _, text := range strings.Split("\n"+queriesFile, "\n-- ")[1:] {
		name, sql, _ := strings.Cut(text, "\n")
		queries = append(queries, Query{name, sql})
	}
	return queries
}

// Load creates, fills and indexes the tables: for Drupe if distributed, and otherwise for PostgreSQL.
// Scale 1 has six million line items. It gathers no statistics.
func Load(ctx context.Context, config *pgconn.Config, scale float64, distributed bool) error {
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, t := range tables {
		err := conn.Exec(ctx, t.create(distributed)).Close()
		if err == nil {
			err = t.copyTo(ctx, conn, scale)
		}
		if err == nil {
			err = conn.Exec(ctx, t.index()).Close()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

func (t table) copyTo(ctx context.Context, conn *pgconn.PgConn, scale float64) error {
	r, w := io.Pipe()
	defer r.Close() // Ends the writer, if COPY has failed.
	go func() { w.CloseWithError(t.write(w, scale)) }()
	_, err := conn.CopyFrom(ctx, r, "COPY "+t.name+" FROM STDIN")
	return err
}

// WriteFiles puts the data in a directory, with scripts for psql: drupe.sql and postgres.sql, which load
// it, and q01.sql to q22.sql.
func WriteFiles(dir string, scale float64) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	scripts := map[string]string{}
	for _, t := range tables {
		f, err := os.Create(filepath.Join(dir, t.name+".tsv"))
		if err != nil {
			return err
		}
		if err := errors.Join(t.write(f, scale), f.Close()); err != nil {
			return err
		}
		fill := fmt.Sprintf("\\copy %s FROM '%s'\n%s", t.name, strings.ReplaceAll(f.Name(), "'", "''"), t.index())
		scripts["drupe"] += t.create(true) + fill
		scripts["postgres"] += t.create(false) + fill + "VACUUM ANALYZE " + t.name + ";\n"
	}
	for _, q := range Queries() {
		scripts["q"+q.Name[:2]] = q.SQL
	}
	for name, script := range scripts {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name+".sql"), []byte(script), 0o666))
	}
	return err
}
