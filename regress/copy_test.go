package regress

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

func (c *client) copyIn(sql string, data io.Reader) error {
	_, err := c.PgConn().CopyFrom(c.ctx, data, sql)
	return err
}

func (c *client) copyOut(sql string) string {
	c.t.Helper()
	var data strings.Builder
	_, err := c.PgConn().CopyTo(c.ctx, &data, sql)
	must(c.t, err)
	return data.String()
}

func TestBinaryCopyAgreesWithPostgreSQL(t *testing.T) {
	server, err := postgres.New(interrupted, "fsync=off")
	must(t, err)
	t.Cleanup(func() { must(t, server.Destroy()) })
	pg, drupe := connectTo(t, server.Config), connect(t, newCluster(t), cluster.QD)

	const create = `SET TimeZone = 'UTC'; CREATE TABLE t (id int, b bool, s int2, l int8, r float4, f float8, n numeric, p numeric(9,2),
		x text, c char(3), y bytea, u uuid, d date, ti time, ts timestamp, tz timestamptz, i interval, j jsonb, a int[])`
	drupe.run(create)
	pg.run(create + `; INSERT INTO t (id) VALUES (0);
		INSERT INTO t SELECT g, g % 2 = 0, -g, g * 10000000000, g / 3.0, g / 7.0, 10::numeric ^ (g % 60 - 20) * -g, g / 8.0,
			repeat('é', g % 50), 'a', decode(md5(g::text), 'hex'), md5(g::text)::uuid, '2000-01-01'::date + g, '12:00'::time + g * interval '1.5 s',
			'1999-01-01'::timestamp + g * interval '1 h', to_timestamp(g), g * interval '1 mon 1 s', jsonb_build_object('k', g), ARRAY[g, NULL]
		FROM generate_series(1, 5000) g`)
	const export = "COPY (SELECT * FROM t ORDER BY id) TO STDOUT"
	file := pg.copyOut(export + " (FORMAT binary)")
	must(t, drupe.copyIn("COPY BINARY t FROM STDIN", strings.NewReader(file)))
	if diff := cmp.Diff(strings.Split(pg.copyOut(export), "\n"), strings.Split(drupe.copyOut(export), "\n")); diff != "" {
		t.Errorf("-PostgreSQL +Drupe:\n%.2000s", diff)
	}
	if drupe.copyOut(export+" WITH BINARY") != file {
		t.Error("the exported file is not PostgreSQL's")
	}

	wantCode(t, drupe.copyIn("COPY t FROM STDIN BINARY", strings.NewReader(file[:len(file)-9])), pgerror.BadCopyFileFormat)
	_, err = drupe.CopyFrom(drupe.ctx, pgx.Identifier{"t"}, []string{"x", "id"}, pgx.CopyFromRows([][]any{{"pgx", -1}, {nil, -2}}))
	must(t, err)
	drupe.want("SELECT count(*), max(x) FILTER (WHERE id < 0) FROM t", "5003|pgx")
}

func TestCopyProgress(t *testing.T) {
	c := newCluster(t)
	loader, watcher := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	loader.run("CREATE TABLE t (a int, b text)")
	data, client := io.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- loader.copyIn("COPY t FROM STDIN (ON_ERROR ignore) WHERE a > 0", data) }()
	send := func(text string) {
		_, err := io.WriteString(client, text)
		must(t, err)
	}
	const progress = `SELECT relid = 't'::regclass, command, bytes_processed, tuples_processed, tuples_excluded, tuples_skipped
		FROM pg_stat_progress_copy`
	send("1\ta\n0\tb\nx\tc\n2\t")
	watcher.await(progress, "t|COPY FROM|14|1|1|1")
	send("and so on\n3\tend\n")
	watcher.await(progress, "t|COPY FROM|30|2|1|1")
	must(t, client.Close())
	must(t, <-ended)
	watcher.want(progress, "")
	watcher.want("SELECT sum(a) FROM t", "6")
}

// Some drivers send a whole file as one message.
func TestCopyInOneHugeMessage(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	conn.run("CREATE TABLE t (a int, b text)")
	frontend := conn.PgConn().Frontend()
	frontend.Send(&pgproto3.Query{String: "COPY t FROM STDIN WHERE a > 1"})
	frontend.Send(&pgproto3.CopyData{Data: append(bytes.Repeat([]byte("1\t"+strings.Repeat("x", 1<<10)+"\n"), 140<<10), "2\tlast\n"...)})
	frontend.Send(&pgproto3.CopyDone{})
	must(t, frontend.Flush())
	for ready := false; !ready; {
		msg, err := conn.PgConn().ReceiveMessage(conn.ctx)
		must(t, err)
		_, ready = msg.(*pgproto3.ReadyForQuery)
	}
	conn.want("SELECT * FROM t", "2|last")
}
