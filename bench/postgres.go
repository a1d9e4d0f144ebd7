package main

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

	"github.com/jackc/pgx/v5/pgconn"

	"drupe/regress/cluster"
)

const postgresSettings = "-c fsync=on -c shared_buffers=2GB -c work_mem=64MB -c jit=off"

// findPostgres returns the directory of Debian's newest PostgreSQL.
func findPostgres() (string, error) {
	paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres")
	if len(paths) == 0 {
		return "", errors.New("no PostgreSQL server is installed: run scripts/need.sh postgresql")
	}
	return filepath.Dir(paths[len(paths)-1]), nil
}

func (b *bench) startPostgres(ctx context.Context) (_ *server, err error) {
	ports, err := cluster.ReservePorts()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "drupe-bench-postgres-")
	if err != nil {
		ports.Release()
		return nil, err
	}
	var owner *syscall.Credential
	// These run to their end even after Ctrl-C, so that destroy knows whether there is a server to stop.
	run := func(program string, args ...string) error {
		cmd := exec.Command(filepath.Join(b.pgBin, program), args...)
		cmd.Dir, cmd.Env = dir, []string{"PGDATA=" + filepath.Join(dir, "data")}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner, Setpgid: true}
		_, err := output(cmd)
		return err
	}
	password := rand.Text()
	s := &server{
		bench: b, name: "PostgreSQL", settle: []string{"VACUUM ANALYZE", "CHECKPOINT"},
		env: []string{
			"PGHOST=" + cluster.Host, "PGPORT=" + strconv.Itoa(ports.First), "PGUSER=postgres",
			"PGPASSWORD=" + password, "PGSSLMODE=disable",
		},
		destroy: func() (err error) {
			defer ports.Release()
			if run("pg_ctl", "status") == nil {
				err = run("pg_ctl", "stop", "--mode=immediate")
			}
			return errors.Join(err, os.RemoveAll(dir))
		},
	}
	defer func() {
		if err != nil {
			s.close(&err)
		}
	}()

	s.config, err = pgconn.ParseConfig(fmt.Sprintf(
		"host=%s port=%d user=postgres dbname=postgres password=%s sslmode=disable", cluster.Host, ports.First, password))
	if err != nil {
		return nil, err
	}
	clear(s.config.RuntimeParams)

	if err := os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o600); err != nil {
		return nil, err
	}
	if owner, err = handOver(dir, filepath.Join(dir, "password")); err != nil {
		return nil, err
	}
	err = run("initdb", "--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--locale=C", "--encoding=UTF8")
	if err != nil {
		return nil, err
	}
	options := fmt.Sprintf("-h %s -p %d -k '' %s", cluster.Host, ports.First, postgresSettings)
	if err := run("pg_ctl", "start", "--log=log", "--options", options); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		return nil, fmt.Errorf("%w%s", err, log)
	}
	return s, ctx.Err()
}

// handOver gives paths to the user postgres if we are root, as whom PostgreSQL will not run.
// It returns that user, or nil to stay as we are.
func handOver(paths ...string) (*syscall.Credential, error) {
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
