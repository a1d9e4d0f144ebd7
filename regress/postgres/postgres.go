// Package postgres runs a real PostgreSQL server, for tests and benchmarks to compare Drupe with.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"

	"drupe/regress/cluster"
)

// Server is one PostgreSQL node, in the C locale and UTF8.
type Server struct {
	Config *pgx.ConnConfig
	Env    []string // with which psql and pgbench connect

	bin, dir string
	owner    *syscall.Credential
	ports    *cluster.Ports
}

// Find returns the directory of the programs of Debian's newest PostgreSQL.
func Find() (string, error) {
	paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres")
	if len(paths) == 0 {
		return "", errors.New("no PostgreSQL server is installed: run scripts/need.sh postgresql")
	}
	return filepath.Dir(paths[len(paths)-1]), nil
}

// New starts a server in a temporary directory, on a free port. Each setting is name=value.
// The caller must Destroy it.
func New(ctx context.Context, settings ...string) (s *Server, err error) {
	s = &Server{}
	if s.bin, err = Find(); err != nil {
		return nil, err
	}
	if s.ports, err = cluster.ReservePorts(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "drupe-postgres-"); err != nil {
		s.ports.Release()
		return nil, err
	}
	if err := errors.Join(s.start(settings), ctx.Err()); err != nil {
		return nil, errors.Join(err, s.Destroy())
	}
	return s, nil
}

func (s *Server) start(settings []string) (err error) {
	port, password := s.ports.First, rand.Text()
	s.Env = []string{
		"PGHOST=" + cluster.Host, "PGPORT=" + strconv.Itoa(port), "PGUSER=postgres",
		"PGPASSWORD=" + password, "PGSSLMODE=disable",
	}
	s.Config, err = pgx.ParseConfig(fmt.Sprintf(
		"host=%s port=%d user=postgres dbname=postgres password=%s sslmode=disable", cluster.Host, port, password))
	if err != nil {
		return err
	}
	clear(s.Config.RuntimeParams)

	passwordFile := filepath.Join(s.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if s.owner, err = HandOver(s.dir, passwordFile); err != nil {
		return err
	}
	err = s.run("initdb", "--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--locale=C", "--encoding=UTF8")
	if err != nil {
		return err
	}
	options := fmt.Sprintf("-h %s -p %d -k ''", cluster.Host, port)
	for _, setting := range settings {
		options += " -c " + setting
	}
	if err := s.run("pg_ctl", "start", "--log=log", "--options", options); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%w%s", err, log)
	}
	return nil
}

// Destroy stops the server and deletes its data.
func (s *Server) Destroy() (err error) {
	defer s.ports.Release()
	if s.run("pg_ctl", "status") == nil {
		err = s.run("pg_ctl", "stop", "--mode=immediate")
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}

// run goes on to its end even after Ctrl-C, so that Destroy knows whether there is a server to stop.
func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PGDATA=" + filepath.Join(s.dir, "data")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner, Setpgid: true}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

// HandOver gives paths to the user postgres if we are root, as whom PostgreSQL will not run.
// It returns that user, or nil to stay as we are.
func HandOver(paths ...string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	u, err := user.Lookup("postgres")
	if err != nil {
		return nil, err
	}
	var owner syscall.Credential
	if _, err := fmt.Sscan(u.Uid+" "+u.Gid, &owner.Uid, &owner.Gid); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := os.Chown(path, int(owner.Uid), int(owner.Gid)); err != nil {
			return nil, err
		}
	}
	return &owner, nil
}
