// Package compare puts statements to Drupe and to PostgreSQL, and tells whether their answers agree.
package compare

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

// Statement goes by the extended protocol if it has parameters, and otherwise by the simple one.
type Statement struct {
	SQL    string
	Params [][]byte // as text; nil is NULL
	Types  []uint32 // of Params; 0 leaves the type to the server
	Input  string   // for COPY FROM STDIN
}

// Client is a connection that outlives its server's failures, so that one crash costs one statement.
type Client struct {
	Timeout time.Duration // of one statement

	config  *pgconn.Config
	conn    *pgconn.PgConn
	cluster *cluster.Cluster // nil for PostgreSQL
	logged  map[cluster.Node]int
}

const defaultTimeout = time.Minute

// Drupe returns a client of the coordinator, which restarts the nodes that die. Each setting is name=value.
func Drupe(c *cluster.Cluster, settings ...string) (*Client, error) {
	config, err := c.Config(cluster.QD)
	if err != nil {
		return nil, err
	}
	client := newClient(&config.Config, settings)
	client.cluster, client.logged = c, map[cluster.Node]int{}
	return client, nil
}

// Postgres returns a client that works in a schema of its own, which starts empty.
func Postgres(ctx context.Context, s *postgres.Server, schema string, settings ...string) (*Client, error) {
	client := newClient(&s.Config.Config, append([]string{"search_path=" + schema}, settings...))
	if err := client.Exec(ctx, fmt.Sprintf("DROP SCHEMA IF EXISTS %[1]s CASCADE; CREATE SCHEMA %[1]s", schema)).Err; err != nil {
		client.Close()
		return nil, err
	}
	return client, nil
}

func newClient(config *pgconn.Config, settings []string) *Client {
	config = config.Copy()
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		config.RuntimeParams[name] = value
	}
	return &Client{Timeout: defaultTimeout, config: config}
}

// Close ends the connection. A later statement opens a new one.
func (c *Client) Close() {
	if c.conn != nil {
		_ = c.conn.Close(context.Background())
	}
}

// Exec runs a statement that is all text.
func (c *Client) Exec(ctx context.Context, sql string) Answer { return c.Run(ctx, Statement{SQL: sql}) }

// Run runs a statement. If that killed a node, the answer's error holds the node's panic.
func (c *Client) Run(ctx context.Context, s Statement) Answer {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	a := c.run(limited, s)
	if a.Err != nil && c.cluster != nil && ctx.Err() == nil {
		a.Err = errors.Join(a.Err, c.revive(ctx, a.Err))
	}
	return a
}

func (c *Client) run(ctx context.Context, s Statement) (a Answer) {
	if c.conn == nil || c.conn.IsClosed() {
		if c.conn, a.Err = pgconn.ConnectConfig(ctx, c.config); a.Err != nil {
			return a
		}
	}
	switch {
	case s.Input != "":
		tag, err := c.conn.CopyFrom(ctx, strings.NewReader(s.Input), s.SQL)
		return Answer{Tag: tag.String(), Err: err}
	case len(s.Params) > 0:
		return read(c.conn.ExecParams(ctx, s.SQL, s.Params, s.Types, nil, nil))
	}
	results := c.conn.Exec(ctx, s.SQL)
	for results.NextResult() {
		a = read(results.ResultReader())
	}
	a.Err = results.Close()
	return a
}

// revive starts the nodes that are down after a failure, and returns what they died of.
func (c *Client) revive(ctx context.Context, failure error) error {
	if code := Code(failure); code == "" || strings.HasPrefix(code, "08") || strings.HasPrefix(code, "58") {
		time.Sleep(200 * time.Millisecond) // A dying process may close its sockets before its lock.
	}
	var deaths []error
	for _, n := range c.cluster.Nodes() {
		if _, up := c.cluster.PID(n); !up {
			log := c.cluster.Log(n)
			deaths = append(deaths, fmt.Errorf("%s died: %s", n, cluster.Panic(log[c.logged[n]:])))
			c.logged[n] = len(log)
		}
	}
	if deaths == nil {
		return nil
	}
	c.Close()
	return errors.Join(append(deaths, c.cluster.Start(ctx))...)
}

// Code returns an error's SQLSTATE, or "" if no server sent it.
func Code(err error) string {
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		return sent.Code
	}
	return ""
}
