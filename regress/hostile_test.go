package regress

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

func TestRefusedLogins(t *testing.T) {
	c := newCluster(t, "max_connections=2")
	for _, n := range c.Nodes() {
		login := func(change func(*pgx.ConnConfig)) error {
			config, err := c.Config(n)
			must(t, err)
			change(config)
			conn, err := pgx.ConnectConfig(interrupted, config)
			if err == nil {
				err = conn.Close(interrupted)
			}
			return err
		}
		wantCode(t, login(func(c *pgx.ConnConfig) { c.Password += "x" }), pgerror.InvalidPassword)
		wantCode(t, login(func(c *pgx.ConnConfig) { c.User = "nobody" }), pgerror.InvalidPassword)
		wantCode(t, login(func(c *pgx.ConnConfig) { c.Database = "nowhere" }), pgerror.InvalidCatalogName)
		wantCode(t, login(func(c *pgx.ConnConfig) { c.RuntimeParams["nothing"] = "1" }), pgerror.UndefinedObject)

		// Refused logins hold no place, and a lost client gives its place back.
		first, _ := connect(t, c, n), connect(t, c, n)
		unchanged := func(*pgx.ConnConfig) {}
		wantCode(t, login(unchanged), pgerror.TooManyConnections)
		first.drop()
		must(t, poll(first.ctx, func() bool { return login(unchanged) == nil }))
	}
}

func TestExtremeStatements(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	conn.run("CREATE TABLE t (a int, b text) DISTRIBUTED BY (a); INSERT INTO t SELECT g, 'x' FROM generate_series(1, 100) g")
	nest := func(depth int, before, inside, after string) string {
		return strings.Repeat(before, depth) + inside + strings.Repeat(after, depth)
	}

	// At any depth, a statement works or is refused.
	for _, depth := range []int{300, 900, 1900, 50_000} {
		for _, sql := range []string{
			"SELECT " + nest(depth, "", "a", "+1") + " FROM t",
			"SELECT " + nest(depth, "(", "a", ")") + " FROM t",
			"SELECT " + nest(depth, "abs(", "a", ")") + " FROM t",
			"SELECT " + nest(depth, "", "a", "::text::int") + " FROM t",
			"SELECT " + nest(depth, "CASE WHEN a > 0 THEN ", "a", " END") + " FROM t",
			"SELECT a FROM t WHERE " + nest(depth, "NOT ", "a > 0", ""),
			"SELECT a FROM t WHERE " + nest(depth, "a = 1 OR ", "a = 2", ""),
			"SELECT a FROM t WHERE " + nest(depth, "(", "a > 0", " BETWEEN false AND true)"),
			"SELECT " + nest(depth, "nullif(", "a", ", 1)") + " FROM t",
			"SELECT a FROM t WHERE b ~ '" + nest(depth, "(", "x", ")*") + "'",
			"SELECT * FROM " + nest(depth, "(SELECT * FROM ", "t", ") s"),
			"SELECT * FROM " + nest(depth, "", "t", " CROSS JOIN t"),
			nest(depth, "SELECT 1 UNION ", "SELECT 1", ""),
			nest(depth, "/**/", "", ""),
		} {
			if _, err := conn.try(sql); err != nil && !isRefusal(err) {
				t.Fatalf("%.60s... at depth %d: %.200v", sql, depth, err)
			}
		}
	}

	// Lists are not nesting.
	conn.want("SELECT count(*) FROM t WHERE a IN (0"+strings.Repeat(",7", 50_000)+")", "1")
	conn.want("BEGIN; INSERT INTO t VALUES (0)"+strings.Repeat(",(0)", 50_000)+"; SELECT count(*) FROM t", "50101")
	conn.run("ROLLBACK")

	big := strings.Repeat("x", 20<<20)
	_, err := conn.Exec(conn.ctx, "INSERT INTO t VALUES (0, $1)", big)
	must(t, err)
	conn.want("SELECT b FROM t WHERE a = 0", big)
	for _, sql := range []string{
		"SELECT repeat(b, 2000000000) FROM t",
		"SELECT b || b || b || b || b || b FROM t",
		"SELECT lpad(b, 2147483647, 'x') FROM t",
		"SELECT replace(b, 'x', b) FROM t",
		"SELECT (a + 9)::numeric ^ 1e9 FROM t",
		"SELECT 1e2000000000",
		"SELECT a" + strings.Repeat(", a", 70_000) + " FROM t",
		"SELECT $2000000000",
		nest(50_000, "/*", "", "*/"),
		"SELECT '\xff'",
	} {
		if _, err := conn.try(sql); !isRefusal(err) {
			t.Fatalf("%.60s: %.200v", sql, err)
		}
	}
	_, err = conn.PgConn().CopyFrom(conn.ctx, &endless{text: []byte(big)}, "COPY t (b) FROM STDIN")
	wantCode(t, err, pgerror.ProgramLimitExceeded)
	conn.want("SELECT count(*) FROM t", "101")
}

// isRefusal reports whether an error is a deliberate one, which leaves the connection usable.
func isRefusal(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.Severity == "ERROR" && e.Code != string(pgerror.InternalError)
}

func TestGarbageBytes(t *testing.T) {
	c := newCluster(t)
	bystander := connect(t, c, cluster.QD)
	bystander.run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	bystander.run("BEGIN; INSERT INTO t SELECT generate_series(1, 12)")

	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	noise := func(n int) []byte {
		b := make([]byte, n)
		_, _ = source.Read(b)
		for i := range b {
			b[i] *= byte(random.IntN(2)) // zeros end strings and keep counts small
		}
		return b
	}
	// The node must hang up once the client has no more to say.
	send := func(socket net.Conn, garbage []byte) {
		defer socket.Close()
		must(t, socket.SetDeadline(time.Now().Add(clientLimit)))
		_, _ = socket.Write(garbage) // the node may have hung up already
		_ = socket.(*net.TCPConn).CloseWrite()
		if _, err := io.Copy(io.Discard, socket); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("the connection stayed open after %q", garbage)
		}
	}
	for _, n := range c.Nodes() {
		for _, start := range []string{"", "GET / HTTP/1.1\r\n", "\x16\x03\x01", "\x7f\xff\xff\xff", "\x00\x00\x00\x20\x00\x03\x00\x00"} {
			socket, err := net.Dial("tcp", net.JoinHostPort(cluster.Host, strconv.Itoa(c.Port(n))))
			must(t, err)
			send(socket, append([]byte(start), noise(200)...))
		}
		// After login: messages of every type, with true lengths and false contents.
		for range 10 {
			var garbage []byte
			for range 200 {
				const kinds = "BBCDEFHPPQSSSdcf"
				body := noise(random.IntN(24))
				garbage = append(append(garbage, kinds[random.IntN(len(kinds))], 0, 0, 0, byte(4+len(body))), body...)
			}
			send(connect(t, c, n).PgConn().Conn(), append(garbage, noise(50)...))
		}
	}

	bystander.run("COMMIT")
	bystander.want("SELECT count(*) FROM t", "12")
}
