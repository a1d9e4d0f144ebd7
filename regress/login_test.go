package regress

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// configAs is for a role whose password is its name.
func configAs(t *testing.T, c *cluster.Cluster, n cluster.Node, role string) *pgx.ConnConfig {
	t.Helper()
	config, err := c.Config(n)
	must(t, err)
	config.User, config.Password = role, role
	return config
}

func wantRefused(t *testing.T, config *pgx.ConnConfig, code pgerror.Code, message string) {
	t.Helper()
	_, err := pgx.ConnectConfig(interrupted, config)
	wantServerError(t, err, code, message)
}

// runTool runs one of PostgreSQL's programs without a terminal, so that it prompts on stdin.
func runTool(t *testing.T, c *cluster.Cluster, env []string, input string, command ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "setsid", append([]string{"--wait"}, command...)...)
	cmd.Env, cmd.Stdin = append(append(c.Env(), "PATH="+os.Getenv("PATH"), "LC_ALL=C"), env...), strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func mustRunTool(t *testing.T, c *cluster.Cluster, env []string, input string, command ...string) string {
	t.Helper()
	out, err := runTool(t, c, env, input, command...)
	if err != nil {
		t.Fatalf("%s: %v: %s", command, err, out)
	}
	return out
}

func TestWhoMayLogIn(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run(`CREATE USER ann PASSWORD 'ann' CONNECTION LIMIT 1; CREATE ROLE staff PASSWORD 'staff' ROLE ann;
		CREATE USER late PASSWORD 'late' VALID UNTIL '2001-01-01'; CREATE USER bare; CREATE USER "été ⅸ" PASSWORD 'été ⅸ';
		ALTER ROLE ann SET work_mem = '2MB'; ALTER ROLE ann SET lock_timeout = '7s'; ALTER ROLE ann SET role = staff`)
	must(t, c.Kill(interrupted, cluster.QD))
	must(t, c.Start(interrupted))
	admin = connect(t, c, cluster.QD)

	for _, role := range []string{"late", "bare", "nobody", "pg_monitor"} {
		wantRefused(t, configAs(t, c, cluster.QD, role), pgerror.InvalidPassword, "password authentication failed")
	}
	wantRefused(t, configAs(t, c, cluster.QD, "staff"), pgerror.InvalidAuthorizationSpecification, "not permitted to log in")
	mustRunTool(t, c, []string{"PGUSER=été ⅸ", "PGPASSWORD=été ⅸ"}, "", "psql", "-Xc", "SELECT")
	for option, value := range map[string]string{"allow_segment_dml": "on", "role": "postgres", "session_authorization": "postgres"} {
		config := configAs(t, c, cluster.QD, "ann")
		config.RuntimeParams["options"] = "-c " + option + "=" + value
		wantRefused(t, config, pgerror.InsufficientPrivilege, "permission denied to set")
	}

	config := configAs(t, c, cluster.QD, "ann")
	config.RuntimeParams["lock_timeout"] = "1s"
	ann := connectTo(t, config)
	ann.want("SELECT session_user, current_user, current_setting('work_mem'), current_setting('lock_timeout')", "ann|staff|2MB|1s")
	if got := ann.PgConn().ParameterStatus("is_superuser"); got != "off" {
		t.Errorf("is_superuser is %q", got)
	}
	_, err := ann.try("SET SESSION AUTHORIZATION postgres")
	wantCode(t, err, pgerror.InsufficientPrivilege)
	wantRefused(t, config, pgerror.TooManyConnections, `for role "ann"`)

	admin.run("ALTER ROLE ann CONNECTION LIMIT -1; REVOKE CONNECT ON DATABASE postgres FROM PUBLIC")
	wantRefused(t, config, pgerror.InsufficientPrivilege, "permission denied for database")
	admin.run("GRANT CONNECT ON DATABASE postgres TO staff")
	connectTo(t, config)
}

func TestPasswordTools(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	mustRunTool(t, c, nil, "first\nfirst\n", "createuser", "--pwprompt", "--createdb", "ann")
	mustRunTool(t, c, []string{"PGUSER=ann", "PGPASSWORD=first"}, "ann\nann\n", "psql", "-Xc", `\password`)
	connectTo(t, configAs(t, c, cluster.QD, "ann"))
	if out, err := runTool(t, c, []string{"PGUSER=ann", "PGPASSWORD=first"}, "", "psql", "-Xc", "SELECT"); err == nil {
		t.Errorf("the old password still works: %s", out)
	}
	mustRunTool(t, c, nil, "", "dropuser", "ann")
	wantRefused(t, configAs(t, c, cluster.QD, "ann"), pgerror.InvalidPassword, "password authentication failed")

	// The script does without the superuser's password, and nobody else does.
	mustRunTool(t, c, nil, "postgres\npostgres\n", "psql", "-Xc", `\password`)
	must(t, c.Stop(interrupted))
	must(t, c.Start(interrupted))
	_, err := c.Connect(interrupted, cluster.QD)
	wantCode(t, err, pgerror.InvalidPassword)
	script, err := cluster.Script()
	must(t, err)
	secure := []string{"PGSSLMODE=require"}
	mustRunTool(t, c, secure, "", script, "psql", "--dir", c.Dir, "-Xwc", "CREATE USER bob PASSWORD 'bob'")
	for what, args := range map[string][]string{
		"another role": {script, "psql", "--dir", c.Dir, "-Xwc", "SELECT", "-U", "bob"},
		"another certificate": {"psql", "-Xwc", "SELECT", fmt.Sprintf("sslcert=%s sslkey=%s",
			filepath.Join(c.Dir, "qd", "server.crt"), filepath.Join(c.Dir, "qd", "server.key"))},
	} {
		if out, _ := runTool(t, c, secure, "", args...); !strings.Contains(out, "password") {
			t.Errorf("%s: %s", what, out)
		}
	}
	must(t, os.WriteFile(filepath.Join(c.Dir, "password"), []byte("postgres"), 0o600)) // for the checks at the end
}

func TestPasswordsAreNotShown(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "log_min_duration_statement=0")
	admin, watcher := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	for _, sql := range []string{
		"CREATE USER ann PASSWORD 'hunter2'",
		"CREATE USER ann PASSWORD 'hunter2'",
		"SELECT 1; ALTER USER ann WITH ENCRYPTED PASSWORD /* new */ $x$hunter2$x$ VALID UNTIL 'never'",
		"ALTER USER ann PASSWORD hunter2",
		`ALTER USER ann PASSWORD "hunter2"`,
		"ALTER USER ann PASSWORD = 'hunter2'",
		"ALTER USER ann PASWORD 'hunter2'",
		"ALTER USER ann PASSWORD 'hunter2",
		"ALTER USER ann PASSWORD 'it'hunter2'",
		"ALTER USER ann PASSWORD 2hunter2",
		"CREATE USER bob IDENTIFIED BY 'hunter2'",
		"ALTR USER ann PASSWORD 'hunter2'",
	} {
		if _, err := admin.try(sql); strings.Contains(fmt.Sprintf("%#v", err), "hunter") {
			t.Errorf("%s: got %#v", sql, err)
		}
		if shown := watcher.run(fmt.Sprint("SELECT query FROM pg_stat_activity WHERE pid = ", admin.PgConn().PID())); !strings.HasSuffix(shown, "'********'") {
			t.Errorf("%s is shown as %s", sql, shown)
		}
	}
	_, err := admin.Prepare(admin.ctx, "p", "ALTER USER ann PASSWORD 'hunter2'")
	must(t, err)
	admin.want("SELECT statement FROM pg_prepared_statements", "ALTER USER ann PASSWORD '********'")
	config := configAs(t, c, cluster.QD, "ann")
	config.Password = "hunter2"
	connectTo(t, config)
	must(t, c.Stop(interrupted))
	must(t, filepath.Walk(c.Dir, func(path string, _ os.FileInfo, err error) error {
		if contents, _ := os.ReadFile(path); bytes.Contains(contents, []byte("hunter2")) {
			t.Errorf("%s has the password", path)
		}
		return err
	}))
	must(t, c.Start(interrupted))
}

// endlessRows is the data of a COPY that never ends.
type endlessRows struct{}

func (endlessRows) Read(b []byte) (int, error) {
	time.Sleep(50 * time.Millisecond)
	return copy(b, "1\n"), nil
}

func TestTLS(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	strict := []string{"PGSSLMODE=verify-full", "PGSSLROOTCERT=" + filepath.Join(c.Dir, "qd", "server.crt"), "PGCHANNELBINDING=require"}
	for _, n := range []cluster.Node{cluster.QD, 0} {
		target := strings.Replace(c.ConnInfo(n), "sslmode=disable", "", 1)
		if out := mustRunTool(t, c, strict, "", "psql", "-Xc", `\conninfo`, target); !strings.Contains(out, "TLSv1.3") {
			t.Errorf("%s: %s", n, out)
		}
	}

	config, err := c.Config(cluster.QD)
	must(t, err)
	config.TLSConfig = &tls.Config{InsecureSkipVerify: true}
	conn, admin := connectTo(t, config), connect(t, c, cluster.QD)
	conn.run("CREATE TABLE t (a text) DISTRIBUTED BY (a)")
	_, err = conn.PgConn().CopyFrom(conn.ctx, strings.NewReader(strings.Repeat("a line of text\n", 100_000)), "COPY t FROM STDIN")
	must(t, err)
	conn.want("SELECT count(*) FROM t", "100000")

	// A cancel wakes a read in the middle of the stream, which must then go on.
	for _, block := range []func() error{
		func() (err error) { _, err = conn.try("SELECT pg_sleep(100)"); return err },
		func() (err error) {
			_, err = conn.PgConn().CopyFrom(conn.ctx, endlessRows{}, "COPY t FROM STDIN")
			return err
		},
	} {
		done := make(chan error, 1)
		go func() { done <- block() }()
		admin.await(fmt.Sprint("SELECT state FROM pg_stat_activity WHERE pid = ", conn.PgConn().PID()), "active")
		must(t, conn.PgConn().CancelRequest(conn.ctx))
		wantCode(t, <-done, pgerror.QueryCanceled)
		conn.want("SELECT 1", "1")
	}
}

// beforeLogin sends some bytes, and returns the code of the error that answers them.
func beforeLogin(t *testing.T, address, sent string) pgerror.Code {
	socket, err := net.Dial("tcp", address)
	if err == nil {
		defer socket.Close()
		_ = socket.SetDeadline(time.Now().Add(stepLimit))
		_, err = io.WriteString(socket, sent)
	}
	var answer pgproto3.BackendMessage
	if err == nil {
		answer, err = pgproto3.NewFrontend(socket, socket).Receive()
	}
	e, ok := answer.(*pgproto3.ErrorResponse)
	if !ok {
		t.Errorf("%q: got %v, %v", sent, answer, err)
		return ""
	}
	return pgerror.Code(e.Code)
}

func TestLimitsOfLogin(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	admin, address := connect(t, c, cluster.QD), addressOf(c, cluster.QD)
	silent := make(chan pgerror.Code, 1)
	go func() { silent <- beforeLogin(t, address, "\x00") }()
	for what, sent := range map[string]string{
		"a start-up packet of 10,001 bytes": "\x00\x00\x27\x11\x00\x03\x00\x00",
		"plain text behind an SSLRequest":   "\x00\x00\x00\x08\x04\xd2\x16\x2fQ",
	} {
		if code := beforeLogin(t, address, sent); code != pgerror.ProtocolViolation {
			t.Errorf("%s: got %s", what, code)
		}
	}

	// The verifier of "ann" with one iteration, which makes 500 logins quick.
	admin.run("CREATE USER ann PASSWORD '" + cheapVerifier + "'; CREATE USER root SUPERUSER PASSWORD '" + cheapVerifier + "'")
	ordinary, super := configAs(t, c, cluster.QD, "ann"), configAs(t, c, cluster.QD, "root")
	super.Password = "ann"
	for range 496 {
		connectTo(t, ordinary)
	}
	wantRefused(t, ordinary, pgerror.TooManyConnections, "reserved")
	for range 3 {
		connectTo(t, super)
	}
	wantRefused(t, super, pgerror.TooManyConnections, "too many clients")
	admin.want("CREATE TABLE t AS SELECT pid FROM pg_stat_activity DISTRIBUTED BY (pid); SELECT count(*) FROM t", "500")
	admin.run("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'ann'")
	connectTo(t, ordinary)

	if code := <-silent; code != pgerror.QueryCanceled {
		t.Errorf("a client that never logs in: got %s", code)
	}
}

const cheapVerifier = "SCRAM-SHA-256$1:c2FsdA==$EGxBI6Ub/T7FcuQ0rRIvGdpzhoDURys4bXnNhCg+BwQ=:IgEFbVGQVvX/QCpiZihN8nsX4U1KwlGXxgifbxBALWA="
