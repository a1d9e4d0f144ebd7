package regress

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// wantValues sends messages and a Sync, and checks the first value of each row
// that comes back, and the code of any error.
func (c *client) wantValues(want string, messages ...pgproto3.FrontendMessage) {
	c.t.Helper()
	wire := c.PgConn().Frontend()
	for _, m := range append(messages, &pgproto3.Sync{}) {
		wire.Send(m)
	}
	must(c.t, wire.Flush())
	for got := []string{}; ; {
		m, err := wire.Receive()
		must(c.t, err)
		switch m := m.(type) {
		case *pgproto3.DataRow:
			got = append(got, string(m.Values[0]))
		case *pgproto3.ErrorResponse:
			got = append(got, m.Code)
		case *pgproto3.ReadyForQuery:
			if strings.Join(got, " ") != want {
				c.t.Fatalf("got %q, want %q", got, want)
			}
			return
		}
	}
}

func TestPortalsAndSavepoints(t *testing.T) {
	c := connect(t, newCluster(t), cluster.QD)
	c.run("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 200000)")
	fetch := func(portal string, rows uint32) *pgproto3.Execute {
		return &pgproto3.Execute{Portal: portal, MaxRows: rows}
	}
	open := func(portal, sql, want string) {
		t.Helper()
		c.wantValues(want, &pgproto3.Parse{Query: sql}, &pgproto3.Bind{DestinationPortal: portal}, fetch(portal, 1))
	}
	const all = "SELECT id FROM t ORDER BY id"
	c.run("BEGIN")
	open("older", all, "1")
	open("doomed", "SELECT 1 / (g - 5000) FROM generate_series(1, 9999) g", "0")
	c.run("SAVEPOINT a")

	// No kind of failure reaches the older portal, or the statements after ROLLBACK TO.
	for i, failure := range [][2]string{
		{"SELECT 1 / (id - 7) FROM t ORDER BY 1", "22012"},
		{"SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(10)", "57014"},
		{"INSERT INTO t VALUES (1)", "23505"},
	} {
		open("newer", all, "1")
		open("", failure[0], failure[1])
		c.wantValues("25P02", fetch("older", 1))
		c.run("ROLLBACK TO a")
		open("", "SELECT count(*) FROM t", "200000")
		c.wantValues(fmt.Sprint(i+2), fetch("older", 1))
		c.wantValues("34000", fetch("newer", 1))
		c.run("ROLLBACK TO a")
	}

	// An older portal that fails inside the savepoint stays failed.
	c.wantValues("", &pgproto3.Close{ObjectType: 'P', Name: "older"})
	c.PgConn().Frontend().Send(fetch("doomed", 0))
	wantCode(t, c.PgConn().ExecParams(c.ctx, "", nil, nil, nil, nil).Read().Err, pgerror.DivisionByZero)
	c.run("ROLLBACK TO a")
	c.wantValues("55000", fetch("doomed", 1))

	// A portal outlives the release of its savepoint, but not a rollback of the one around that.
	c.run("ROLLBACK TO a; SAVEPOINT b")
	open("released", all, "1")
	c.run("RELEASE b; SAVEPOINT c; ROLLBACK TO c")
	c.wantValues("2", fetch("released", 1))
	c.run("ROLLBACK TO a")
	c.wantValues("34000", fetch("released", 1))
}

func TestManySavepointsTakeLinearTime(t *testing.T) {
	c := connect(t, newCluster(t), cluster.QD)
	c.run("CREATE TABLE t (id int)")
	const batch, batches = 1000, 100
	for _, step := range []string{"SAVEPOINT a; RELEASE a;", "SAVEPOINT a;"} {
		c.run("BEGIN")
		// The quickest of some batches, because a busy machine can stall any one.
		early, late := time.Hour, time.Hour
		for i := range batches {
			began := time.Now()
			c.run(strings.Repeat(step, batch) + "INSERT INTO t VALUES (1), (2), (5)")
			if i < 10 {
				early = min(early, time.Since(began))
			} else if i >= batches-10 {
				late = min(late, time.Since(began))
			}
		}
		c.run("COMMIT")
		if late > 4*early {
			t.Errorf("%s: a batch took %v at first, and %v at last", step, early, late)
		}
	}
	c.want("SELECT count(*) FROM t", fmt.Sprint(2*3*batches))
}
