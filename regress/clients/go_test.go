//go:build clients

package clients

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// transcript is what a program in Go prints.
type transcript struct{ strings.Builder }

func (out *transcript) show(values ...any) { fmt.Fprintln(out, values...) }

func (out *transcript) rows(rows pgx.Rows, _ error) {
	for rows.Next() {
		out.show(rows.Values())
	}
	out.show(rows.CommandTag(), rows.Err())
}

func TestPgx(t *testing.T) {
	compare(t, func(server *pgx.ConnConfig) string {
		ctx, out := t.Context(), &transcript{}
		conn, err := pgx.ConnectConfig(ctx, server)
		must(t, err)
		defer conn.Close(ctx)
		out.show(conn.Ping(ctx))
		out.show(conn.Exec(ctx, "CREATE TABLE item (id int PRIMARY KEY, name text, tags text[], doc jsonb, at timestamp)"))
		at := time.Date(2024, 2, 29, 1, 2, 3, 0, time.UTC)
		out.show(conn.CopyFrom(ctx, pgx.Identifier{"item"}, []string{"id", "name", "tags", "doc", "at"},
			pgx.CopyFromSlice(3000, func(i int) ([]any, error) {
				return []any{i, fmt.Sprint("n", i), []string{"a", "b c"}, map[string]int{"i": i}, at}, nil
			})))
		for mode := pgx.QueryExecModeCacheStatement; mode <= pgx.QueryExecModeSimpleProtocol; mode++ {
			out.rows(conn.Query(ctx, "SELECT * FROM item WHERE id = ANY ($1) AND at = $2 ORDER BY id", mode, []int{1, 2, 5}, at))
		}
		out.rows(conn.Query(ctx, "SELECT id, name, doc, at FROM item WHERE id = 7", pgx.QueryResultFormats{1, 0, 1, 0}))

		var batch pgx.Batch
		batch.Queue("DELETE FROM item WHERE id < $1", 100)
		batch.Queue("INSERT INTO item (id) VALUES ($1)", 100)
		if e, ok := errors.AsType[*pgconn.PgError](conn.SendBatch(ctx, &batch).Close()); ok {
			out.show(e.Code, e.TableName, e.ConstraintName)
		}
		out.rows(conn.Query(ctx, "SELECT count(*) FROM item"))

		// pgx prepares FETCH once, and uses it for both cursors of that name.
		for _, from := range []int{10, 2995} {
			out.show(pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
				out.show(tx.Exec(ctx, "DECLARE c CURSOR FOR SELECT id, name FROM item WHERE id > $1 ORDER BY id", from))
				out.rows(tx.Query(ctx, "FETCH 3 FROM c"))
				out.rows(tx.Query(ctx, "FETCH 3 FROM c"))
				return nil
			}))
		}
		out.show(conn.Exec(ctx, "PREPARE named (int) AS SELECT name FROM item WHERE id = $1"))
		out.rows(conn.Query(ctx, "EXECUTE named(4)"))
		out.show(conn.DeallocateAll(ctx))
		out.rows(conn.Query(ctx, "EXECUTE named(4)"))
		return out.String()
	})
}

func TestDatabaseSQL(t *testing.T) {
	compare(t, func(server *pgx.ConnConfig) string {
		ctx, out, db := t.Context(), &transcript{}, stdlib.OpenDB(*server)
		defer db.Close()
		_, err := db.ExecContext(ctx, "CREATE TABLE item (id bigserial PRIMARY KEY, name varchar(9), price numeric(6,2))")
		must(t, err)
		insert, err := db.PrepareContext(ctx, "INSERT INTO item (name, price) VALUES ($1, $2) RETURNING id")
		must(t, err)
		for _, commit := range []bool{false, true} {
			tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead})
			must(t, err)
			for i := range 5 {
				var id int64
				must(t, tx.StmtContext(ctx, insert).QueryRowContext(ctx, sql.NullString{String: "plum", Valid: i > 0}, float64(i)/8).Scan(&id))
				out.show(id)
			}
			if commit {
				must(t, tx.Commit())
			} else {
				must(t, tx.Rollback())
			}
		}
		rows, err := db.QueryContext(ctx, "SELECT name, price FROM item WHERE id > $1 ORDER BY id", "0")
		must(t, err)
		columns, err := rows.ColumnTypes()
		must(t, err)
		out.show(columns[0].Length())
		out.show(columns[1].DecimalSize())
		for rows.Next() {
			var name, price sql.NullString
			must(t, rows.Scan(&name, &price))
			out.show(name, price)
		}
		must(t, rows.Err())
		return out.String()
	})
}
