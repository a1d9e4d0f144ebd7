package regress

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// clientLimit bounds all that one client does, so that a hang fails its own test.
const clientLimit = 2 * time.Minute

// client is a connection whose methods fail its test.
type client struct {
	*pgx.Conn
	t   *testing.T
	ctx context.Context
}

// connect opens a connection that lasts until the test ends.
func connect(t *testing.T, c *cluster.Cluster, n cluster.Node) *client {
	t.Helper()
	config, err := c.Config(n)
	must(t, err)
	return connectTo(t, config)
}

func connectTo(t *testing.T, config *pgx.ConnConfig) *client {
	t.Helper()
	ctx, cancel := context.WithTimeout(interrupted, clientLimit)
	t.Cleanup(cancel)
	conn, err := pgx.ConnectConfig(ctx, config)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(ctx) })
	return &client{conn, t, ctx}
}

// try sends a simple query, and returns its last result as psql -At prints it.
func (c *client) try(sql string) (string, error) {
	results, err := c.PgConn().Exec(c.ctx, sql).ReadAll()
	if err != nil || len(results) == 0 {
		return "", err
	}
	var rows []string
	for _, row := range results[len(results)-1].Rows {
		rows = append(rows, string(bytes.Join(row, []byte("|"))))
	}
	return strings.Join(rows, "\n"), nil
}

func (c *client) run(sql string) string {
	c.t.Helper()
	answer, err := c.try(sql)
	if err != nil {
		c.t.Fatalf("%.200s: %v", sql, err)
	}
	return answer
}

func (c *client) want(sql, want string) {
	c.t.Helper()
	if got := c.run(sql); got != want {
		c.t.Fatalf("%.200s: got %.200q, want %.200q", sql, got, want)
	}
}

// await repeats a query until it gives the answer.
func (c *client) await(sql, want string) {
	c.t.Helper()
	_ = poll(c.ctx, func() bool { return c.run(sql) == want }) // want explains a timeout
	c.want(sql, want)
}

// drop closes the socket without a word to the server.
func (c *client) drop() { must(c.t, c.PgConn().Conn().Close()) }

func wantCode(t *testing.T, err error, code pgerror.Code) {
	t.Helper()
	if e, ok := errors.AsType[*pgconn.PgError](err); !ok || e.Code != string(code) {
		t.Fatalf("got %.200v, want SQLSTATE %s", err, code)
	}
}

// wantNothingLeft checks that no node holds a transaction, a lock on a table, or a row in it.
func wantNothingLeft(t *testing.T, c *cluster.Cluster, table string) {
	t.Helper()
	must(t, settle(interrupted, c))
	for _, n := range c.Nodes() {
		conn := connect(t, c, n)
		conn.await("SELECT count(*) FROM gp_transaction_log WHERE status = 'InProgress'", "0")
		conn.want("SELECT count(*) FROM "+table, "0")
		conn.run("BEGIN; TRUNCATE " + table + "; ROLLBACK")
	}
}
