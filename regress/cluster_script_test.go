package regress

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"drupe/regress/cluster"
)

// user runs cluster.sh from a directory of their own, on a relative path with a space in it.
type user struct {
	t      *testing.T
	script string
	home   string
	port   int
	env    []string
	as     *syscall.Credential // nil for the test's own
}

const userDir = "my cluster"

func newUser(t *testing.T) *user {
	must(t, interrupted.Err())
	script, err := cluster.Script()
	must(t, err)
	ports, err := cluster.ReservePorts()
	must(t, err)
	u := &user{t: t, script: script, home: t.TempDir(), port: ports.First}
	t.Cleanup(func() {
		_, _ = u.run("destroy") // It fails if the test left no cluster.
		ports.Release()
	})
	return u
}

func (u *user) path(name string) string { return filepath.Join(u.home, userDir, name) }

func (u *user) command(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = u.home, append(os.Environ(), u.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: u.as}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (u *user) run(verb string, args ...string) (string, error) {
	return u.command(u.script, append([]string{verb, "--dir", userDir}, args...)...)
}

func (u *user) ok(verb string, args ...string) string {
	u.t.Helper()
	out, err := u.run(verb, args...)
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", verb, args, err, out)
	}
	return out
}

// refused checks that a verb fails with one line that holds want.
func (u *user) refused(want, verb string, args ...string) {
	u.t.Helper()
	out, err := u.run(verb, args...)
	if strings.HasPrefix(out, "Building") {
		_, out, _ = strings.Cut(out, "\n")
	}
	if err == nil || !strings.Contains(out, want) || strings.Count(out, "\n") != 1 {
		u.t.Fatalf("%s %q: got %v and %q, want a failure and one line with %q", verb, args, err, out, want)
	}
}

func (u *user) start(args ...string) *cluster.Cluster {
	u.t.Helper()
	u.ok("start", append(u.portFlag(), args...)...)
	c, err := cluster.Attach(u.path(""))
	must(u.t, err)
	return c
}

func (u *user) portFlag() []string { return []string{"--port", strconv.Itoa(u.port)} }

func (u *user) wantAnswer(sql, want string) {
	u.t.Helper()
	if got := u.ok("psql", "-XAtqc", sql); strings.TrimSpace(got) != want {
		u.t.Fatalf("%s: got %q, want %q", sql, got, want)
	}
}

func (u *user) wantDown(want int) {
	u.t.Helper()
	out, err := u.run("status")
	if strings.Count(out, "down") != want || (err == nil) != (want == 0) {
		u.t.Fatalf("status: want %d nodes down, got %v:\n%s", want, err, out)
	}
}

func TestScriptLifeCycle(t *testing.T) {
	u := newUser(t)
	c := u.start("--segments", "2")
	u.wantDown(0)
	u.wantAnswer("CREATE TABLE t (a int) DISTRIBUTED BY (a); INSERT INTO t VALUES (1), (2), (3)", "")

	qd, _ := c.PID(cluster.QD)
	u.ok("kill", "seg1")
	u.wantDown(1)
	u.ok("start")
	if pid, _ := c.PID(cluster.QD); pid != qd {
		t.Errorf("start replaced a running coordinator: pid %d became %d", qd, pid)
	}
	u.wantAnswer("SELECT count(*) FROM t", "3")

	u.ok("stop")
	u.wantDown(3)
	u.ok("stop")
	u.ok("start")
	u.wantAnswer("SELECT count(*) FROM t", "3")

	if one := u.ok("logs", "seg0"); one == "" || !strings.Contains(u.ok("logs"), "seg1.log") {
		t.Errorf("logs are missing; those of seg0 are %q", one)
	}
	u.ok("destroy")
	if _, err := os.Stat(u.path("")); !os.IsNotExist(err) {
		t.Errorf("destroy left the directory: %v", err)
	}
	u.start() // The ports are free again.
}

func TestScriptEnv(t *testing.T) {
	u := newUser(t)
	u.start()
	out, err := u.command("bash", "-ec", `eval "$("$0" env --dir "$1")"; cd /
		psql -XAtwc 'SELECT 1'
		PGOPTIONS='-c gp_role=utility' psql -XAtwc 'SELECT 2' -p $((PGPORT + 2))`, u.script, userDir)
	if err != nil || out != "1\n2\n" {
		t.Errorf("got %v and %q", err, out)
	}
	for name, want := range map[string]os.FileMode{"": 0o700, "qd": 0o700, "seg2": 0o700, "password": 0o600, "pgpass": 0o600} {
		info, err := os.Stat(u.path(name))
		must(t, err)
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%q has mode %v, want %v", name, got, want)
		}
	}
}

func TestScriptRemembersOptionsThatWorked(t *testing.T) {
	u := newUser(t)
	u.start("--set", "application_name=one two")
	u.refused("stop the cluster", "start", "--set", "application_name=three")
	u.ok("stop")
	u.refused("has 3 segments", "start", "--segments", "4")
	u.refused("no_such_setting", "start", "--set", "no_such_setting=1")
	u.wantDown(4)
	u.ok("start")
	u.env = []string{"PGAPPNAME="}
	u.wantAnswer("SHOW application_name", "one two")
}

func TestScriptStartsOneNode(t *testing.T) {
	u := newUser(t)
	u.start()
	u.ok("stop")
	u.refused("qd seg0 seg1 seg2", "start", "seg3")
	u.refused("at least 1", "start", "qd", "--set", "max_prepared_transactions=0")
	u.ok("start", "qd")
	u.wantDown(3)
	u.wantAnswer("SELECT count(*) FROM gp_segment_configuration WHERE status = 'd'", "3")
}

func TestScriptTakenPort(t *testing.T) {
	u := newUser(t)
	address := fmt.Sprintf("%s:%d", cluster.Host, u.port+4)
	taken, err := net.Listen("tcp", address)
	must(t, err)
	defer taken.Close()
	u.refused(address, "start", u.portFlag()...)
	// This needs the ports of the nodes that did start, and a directory that is as good as new.
	u.start("--segments", "1")
}

func TestScriptRefusedStore(t *testing.T) {
	u := newUser(t)
	u.start()
	u.ok("kill", "seg0")
	must(t, os.RemoveAll(u.path("seg0")))
	must(t, os.Mkdir(u.path("seg0"), 0o700))
	u.refused("seg0: ", "start")
	u.wantDown(1)
}

func TestScriptSegmentNeverJoins(t *testing.T) {
	u := newUser(t)
	pid, up := u.start().PID(1)
	if !up {
		t.Fatal("seg1 is down")
	}
	u.ok("kill", "qd")
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	u.env = []string{"CLUSTER_TIMEOUT=1"}
	u.refused("queries do not work after 1 s: ", "start")
	u.env = nil
	u.ok("stop")
	u.wantDown(4)
}

func TestScriptConcurrentStarts(t *testing.T) {
	u := newUser(t)
	out, err := u.command("bash", "-ec", `"$@" & "$@"; wait $!`, "bash",
		u.script, "start", "--dir", userDir, "--port", strconv.Itoa(u.port))
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	u.wantDown(0)
}

func TestScriptLeavesForeignDirectoriesAlone(t *testing.T) {
	u := newUser(t)
	must(t, os.MkdirAll(u.path("precious"), 0o755))
	u.refused("not empty", "start", u.portFlag()...)
	u.refused("not a cluster", "destroy")
	if files, err := os.ReadDir(u.path("")); len(files) != 1 {
		t.Errorf("the directory now holds %v (%v)", files, err)
	}
}

func TestScriptBadArguments(t *testing.T) {
	u := newUser(t)
	u.refused("unknown verb", "restart")
	u.refused("no cluster", "status")
	u.refused("--segments needs", "start", "--segments", "65")
	u.refused("--port needs", "start", "--port=http")
	u.refused("--port needs", "start", "--port")
	u.refused("name=value", "start", "--set", "x")
	u.refused("unknown option --fast", "start", "--fast")
	u.refused("unexpected argument", "stop", "qd")
	u.refused("--dir needs", "start", "--dir")
	if _, err := os.Stat(u.path("")); !os.IsNotExist(err) {
		t.Errorf("a refused start made the directory: %v", err)
	}
	u.start()
	u.refused("qd seg0 seg1 seg2", "kill", "seg3")
	u.refused("qd seg0 seg1 seg2", "kill")
}
