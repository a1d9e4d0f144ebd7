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

// exchange sends messages and Sync. It sums up the answers to Execute, such as "10 rows, suspended".
func (c *client) exchange(messages ...pgproto3.FrontendMessage) string {
	c.t.Helper()
	frontend := c.PgConn().Frontend()
	for _, m := range append(messages, &pgproto3.Sync{}) {
		frontend.Send(m)
	}
	must(c.t, frontend.Flush())
	var answers []string
	for rows := 0; ; {
		m, err := c.PgConn().ReceiveMessage(c.ctx)
		must(c.t, err)
		switch m := m.(type) {
		case *pgproto3.DataRow:
			rows++
		case *pgproto3.PortalSuspended:
			answers, rows = append(answers, fmt.Sprintf("%d rows, suspended", rows)), 0
		case *pgproto3.CommandComplete:
			answers, rows = append(answers, string(m.CommandTag)), 0
		case *pgproto3.ErrorResponse:
			answers = append(answers, m.Code)
		case *pgproto3.ReadyForQuery:
			return strings.Join(answers, "; ")
		}
	}
}

// open makes a portal of a query.
func (c *client) open(portal, sql string) {
	c.t.Helper()
	if got := c.exchange(&pgproto3.Parse{Query: sql}, &pgproto3.Bind{DestinationPortal: portal}); got != "" {
		c.t.Fatalf("%s: %s", sql, got)
	}
}

// fetch asks a portal for rows: for all, if rows is zero.
func (c *client) fetch(portal string, rows uint32, want string) {
	c.t.Helper()
	if got := c.exchange(&pgproto3.Execute{Portal: portal, MaxRows: rows}); got != want {
		c.t.Fatalf("%d rows of portal %q: got %s, want %s", rows, portal, got, want)
	}
}

// createWide makes a table of 60 MB, which is more than all the buffers between a segment and a client.
func (c *client) createWide() {
	c.t.Helper()
	c.run(`CREATE TABLE wide (a int, filler text) DISTRIBUTED BY (a);
		INSERT INTO wide SELECT g, lpad(g::text, 200, 'x') FROM generate_series(1, 300000) g`)
}

func TestSuspendedPortals(t *testing.T) {
	c := newCluster(t)
	conn, other := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	conn.createWide()

	// Portals take turns with each other and with writes, and each keeps its snapshot.
	conn.run("BEGIN")
	conn.open("first", "SELECT * FROM wide")
	conn.fetch("first", 10, "10 rows, suspended")
	other.run("INSERT INTO wide SELECT generate_series(-100, -1)")
	conn.open("second", "SELECT a FROM wide WHERE a <= 50 ORDER BY a")
	conn.fetch("second", 149, "149 rows, suspended")
	conn.run("INSERT INTO wide SELECT generate_series(-1000, -101)")
	conn.fetch("first", 5000, "5000 rows, suspended")
	conn.fetch("second", 1, "1 rows, suspended")
	conn.fetch("second", 1, "SELECT 0")
	conn.fetch("first", 0, "SELECT 294990")

	// The snapshot is that of Bind, however late the first Execute comes.
	conn.open("late", "SELECT a FROM wide WHERE a < 0")
	conn.run("INSERT INTO wide VALUES (-1001)")
	other.run("INSERT INTO wide VALUES (-1002)")
	conn.fetch("late", 0, "SELECT 1000")
	conn.open("no columns", "SELECT FROM wide LIMIT 3")
	conn.fetch("no columns", 0, "SELECT 3")

	// A transaction commits past a portal that is still running, and ends it.
	conn.open("unfinished", "SELECT * FROM wide")
	conn.fetch("unfinished", 1, "1 rows, suspended")
	conn.run("COMMIT")
	conn.fetch("unfinished", 1, string(pgerror.InvalidCursorName))
	other.want("SELECT count(*) FROM wide", "301002")

	// A table cannot be taken from under the session's own portal.
	for _, sql := range []string{"TRUNCATE wide", "DROP TABLE wide"} {
		conn.run("BEGIN")
		conn.open("reading", "SELECT * FROM wide")
		conn.fetch("reading", 1, "1 rows, suspended")
		_, err := conn.try(sql)
		wantCode(t, err, pgerror.ObjectInUse)
		conn.fetch("reading", 1, string(pgerror.InFailedSQLTransaction))
		conn.run("ROLLBACK")
	}

	// Outside a block, Sync ends a portal and frees its locks.
	got := conn.exchange(&pgproto3.Parse{Query: "SELECT * FROM wide"}, &pgproto3.Bind{}, &pgproto3.Execute{MaxRows: 3})
	if got != "3 rows, suspended" {
		t.Fatal(got)
	}
	other.run("TRUNCATE wide")
	wantNothingLeft(t, c, "wide")
}

func TestBigResults(t *testing.T) {
	c := newCluster(t, "gp_segment_heartbeat_timeout=1s")
	slow, other := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	other.createWide()

	// A reader that stalls holds nobody up, and is not taken for a dead segment.
	rows, err := slow.Query(slow.ctx, "SELECT a, filler FROM wide")
	must(t, err)
	var sum, a int64
	for n := 0; rows.Next(); n++ {
		must(t, rows.Scan(&a, nil))
		sum += a
		for stalled := time.Now(); n == 0 && time.Since(stalled) < 1500*time.Millisecond; time.Sleep(50 * time.Millisecond) {
			other.run("INSERT INTO wide SELECT generate_series(1, 12)")
		}
	}
	must(t, rows.Err())
	if want := int64(300000) * 300001 / 2; sum != want {
		t.Errorf("the rows add up to %d, want %d", sum, want)
	}

	// LIMIT leaves the segments in mid-result, and so does a client that goes away.
	for range 20 {
		slow.want("SELECT left(filler, 1) FROM wide WHERE filler > '' LIMIT 1 OFFSET 50000", "x")
	}
	for _, sql := range []string{"SELECT * FROM wide", "SELECT * FROM wide ORDER BY a", "COPY wide TO STDOUT"} {
		leaver := connect(t, c, cluster.QD)
		leaver.PgConn().Frontend().Send(&pgproto3.Query{String: sql})
		must(t, leaver.PgConn().Frontend().Flush())
		_, err := leaver.PgConn().ReceiveMessage(leaver.ctx)
		must(t, err)
		leaver.drop()
	}
	other.run("TRUNCATE wide")
	wantNothingLeft(t, c, "wide")
}
