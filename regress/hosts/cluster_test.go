//go:build hosts

package hosts

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/regress/cluster"
	"drupe/regress/workload"
)

const (
	qd, qe = "../../bin/qd", "../../bin/qe"
	port   = "7100"

	heartbeatTimeout = time.Second
	// patience bounds every wait. Left to TCP, a silent connection would last for minutes.
	patience = 30 * time.Second
)

// server is a node's process, or the lack of one.
type server struct {
	content store.ContentID
	host    host
	dir     string
	process *exec.Cmd
}

func (s *server) address() string { return s.host.ip() + ":" + port }
func (s *server) log() string {
	text, _ := os.ReadFile(s.dir + ".log")
	return string(text)
}

func (s *server) start(t *testing.T) {
	command := s.host.command(qe)
	if s.content == store.Coordinator {
		command = s.host.command(qd, "run")
	}
	log, err := os.OpenFile(s.dir+".log", os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	must(t, err)
	defer log.Close()
	s.process = exec.Command(command[0], command[1:]...)
	s.process.Stderr = log
	s.process.Env = append(os.Environ(), "DRUPE_DIR="+s.dir, "DRUPE_HTTP="+s.host.ip()+":7101",
		"DRUPE_SET=gp_dtx_commit_timeout=2s;gp_segment_heartbeat_timeout="+heartbeatTimeout.String())
	must(t, s.process.Start())
}

func (s *server) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

// site is a QD and three segments, each in a directory that stands for its host's disk.
type site struct {
	dir      string // the coordinator's
	password string
	qd       *server
	segments []*server
}

func (s *site) servers() []*server { return append([]*server{s.qd}, s.segments...) }

func newSite(t *testing.T) *site {
	s := &site{dir: filepath.Join(t.TempDir(), "drupe")}
	s.qd = &server{content: store.Coordinator, dir: filepath.Join(s.dir, "qd")}
	create := []string{qd, "init", "--dir", s.dir, "--coordinator", s.qd.address()}
	for content := range store.ContentID(3) {
		s.segments = append(s.segments, &server{content: content, host: host(1 + content), dir: filepath.Join(t.TempDir(), content.String())})
		create = append(create, "--segment", s.segments[content].address())
	}
	run(t, create...)
	for _, segment := range s.segments {
		must(t, os.Rename(filepath.Join(s.dir, segment.content.String()), segment.dir))
	}
	password, err := os.ReadFile(filepath.Join(s.dir, "password"))
	must(t, err)
	s.password = strings.TrimSpace(string(password))
	for _, n := range s.servers() {
		n.start(t)
		t.Cleanup(func() {
			if n.kill(); t.Failed() || cluster.Panic([]byte(n.log())) != nil {
				t.Errorf("the log of %s:\n%s", n.content, n.log())
			}
		})
	}
	return s
}

func (s *site) reach() workload.Cluster {
	of := func(content store.ContentID) *server { return s.servers()[content-store.Coordinator] }
	return workload.Cluster{
		Nodes: []store.ContentID{store.Coordinator, 0, 1, 2}, Password: s.password, TLS: true,
		Address: func(content store.ContentID) string { return of(content).address() },
		List: func(content store.ContentID, dir string) ([]string, error) {
			return filepath.Glob(filepath.Join(of(content).dir, dir, "*"))
		},
	}
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func (s *site) dial(ctx context.Context, n *server, options string) (*pgx.Conn, error) {
	return pgx.Connect(ctx, "postgres://postgres:"+s.password+"@"+n.address()+"/postgres?sslrootcert="+s.qd.dir+"/server.crt&"+options)
}

// connect checks the coordinator's certificate.
func (s *site) connect(t *testing.T) *pgx.Conn {
	conn, err := s.dial(patient(t), s.qd, "sslmode=verify-full")
	must(t, err)
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	return conn
}

// await repeats a statement until it succeeds, or, given a cause, until it fails with that.
func (s *site) await(t *testing.T, sql, cause string) {
	t.Helper()
	for ctx := patient(t); ; time.Sleep(20 * time.Millisecond) {
		conn, err := s.dial(ctx, s.qd, "sslmode=verify-full")
		if err == nil {
			_, err = conn.Exec(ctx, sql)
			_ = conn.Close(ctx)
		}
		e, _ := errors.AsType[*pgconn.PgError](err)
		switch {
		case cause == "" && err == nil, cause != "" && e != nil && strings.Contains(e.Message+e.Detail, cause):
			return
		case ctx.Err() != nil:
			t.Fatalf("%s: want %q, got %#v", sql, cause, err)
		}
	}
}

func wantError(t *testing.T, err error, code pgerror.Code, text string) {
	t.Helper()
	if e, ok := errors.AsType[*pgconn.PgError](err); !ok || e.Code != string(code) || !strings.Contains(e.Message+e.Detail, text) {
		t.Fatalf("got %v (%+v), want %s with %q", err, errors.Unwrap(err), code, text)
	}
}
