package regress

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// endless reads as the same bytes over and over.
type endless struct {
	text []byte
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

// copyLines is COPY data whose rows reach every segment.
var copyLines = bytes.Repeat([]byte("1\n2\n5\n"), 10_000)

// longStatements would each run for minutes. They write to "target", and read "source" and "locked".
var longStatements = map[string]func(*client) error{
	"sleep":    simply("SELECT pg_sleep(600)"),
	"series":   simply("SELECT count(*) FROM generate_series(1, 1e15::int8)"),
	"scan":     simply("SELECT count(*) FROM source WHERE md5(repeat(a::text, 2000)) = ''"),
	"insert":   simply("INSERT INTO target SELECT g % 100 FROM generate_series(1, 1e15::int8) g"),
	"lock":     simply("SELECT * FROM locked"),
	"pattern":  simply("SELECT count(*) FROM source WHERE a < 9 AND repeat('a', 1000000 + a) LIKE '%' || repeat('a_', 100000) || 'b%'"),
	"constant": simply("SELECT repeat('a', 1000000) LIKE '%' || repeat('a_', 100000) || 'b%'"),
	"extended": func(c *client) error {
		_, err := c.Exec(c.ctx, "INSERT INTO target SELECT a FROM source WHERE md5(repeat(a::text, $1)) > ''", 2000)
		return err
	},
	"copy in": func(c *client) error {
		_, err := c.PgConn().CopyFrom(c.ctx, &endless{text: copyLines}, "COPY target FROM STDIN")
		return err
	},
	"copy out": func(c *client) error {
		_, err := c.PgConn().CopyTo(c.ctx, io.Discard, "COPY (SELECT generate_series(1, 1e15::int8)) TO STDOUT")
		return err
	},
}

func simply(sql string) func(*client) error {
	return func(c *client) error {
		_, err := c.try(sql)
		return err
	}
}

func TestCancelAndTimeout(t *testing.T) {
	const runFor, stopWithin = 100 * time.Millisecond, 10 * time.Second
	c := newCluster(t)
	holder := connect(t, c, cluster.QD)
	holder.run(`CREATE TABLE target (a int); CREATE TABLE locked (a int); CREATE TABLE source (a int);
		INSERT INTO source SELECT generate_series(1, 1000000)`)
	holder.run("BEGIN; TRUNCATE locked")

	// Each arranges to interrupt the next statement, and returns what undoes that.
	interrupters := map[string]func(*client) func(){
		"user request": func(conn *client) func() {
			sent := make(chan error, 1)
			time.AfterFunc(runFor, func() { sent <- conn.PgConn().CancelRequest(conn.ctx) })
			return func() { must(conn.t, <-sent) }
		},
		"statement timeout": func(conn *client) func() {
			conn.run("SET statement_timeout = '" + runFor.String() + "'")
			return func() { conn.run("RESET statement_timeout") }
		},
	}
	for cause, arrange := range interrupters {
		for name, statement := range longStatements {
			t.Run(cause+"/"+name, func(t *testing.T) {
				conn := connect(t, c, cluster.QD)
				undo, start := arrange(conn), time.Now()
				err := statement(conn)
				undo()
				wantCode(t, err, pgerror.QueryCanceled)
				if !strings.Contains(err.Error(), cause) {
					t.Errorf("the error is %v", err)
				}
				// The segments have stopped too, if their locks are free.
				conn.run("BEGIN; TRUNCATE source, target; ROLLBACK")
				conn.want("SELECT count(*) FROM target", "0")
				if took := time.Since(start); took > stopWithin {
					t.Errorf("stopping took %s", took)
				}
			})
		}
	}

	// A cancel that finds nothing running is forgotten.
	must(t, holder.PgConn().CancelRequest(holder.ctx))
	holder.want("SELECT count(*) FROM source", "1000000")
	holder.run("COMMIT")
	wantNothingLeft(t, c, "target")
}

func TestDroppedConnectionLeavesNothing(t *testing.T) {
	c := newCluster(t)
	watcher := connect(t, c, cluster.QD)
	watcher.run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	const insert = "INSERT INTO t SELECT generate_series(1, 1000)"
	startCopy, rows := &pgproto3.Query{String: "COPY t FROM STDIN"}, &pgproto3.CopyData{Data: bytes.Repeat(copyLines, 50)}
	for name, messages := range map[string][]pgproto3.FrontendMessage{
		"in a block":  {&pgproto3.Query{String: "BEGIN; CREATE TABLE u (a int); INSERT INTO t VALUES (1), (2), (5); " + insert}},
		"before Sync": {&pgproto3.Parse{Query: insert}, &pgproto3.Bind{}, &pgproto3.Execute{}, &pgproto3.Flush{}},
		"in COPY":     {startCopy, rows},
		"in a line":   {startCopy, rows, &pgproto3.CopyData{Data: []byte("12")}},
	} {
		t.Run(name, func(t *testing.T) {
			conn := connect(t, c, cluster.QD)
			for _, m := range messages {
				conn.PgConn().Frontend().Send(m)
			}
			must(t, conn.PgConn().Frontend().Flush())
			connect(t, c, cluster.QD).await("SELECT count(DISTINCT segment_id) FROM gp_transaction_log WHERE status = 'InProgress'", "3")
			conn.drop()
			wantNothingLeft(t, c, "t")
		})
	}
	watcher.run("CREATE TABLE u (a int)")
}
