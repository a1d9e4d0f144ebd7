package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

// server is a running Drupe cluster or PostgreSQL node.
type server struct {
	*bench
	name    string
	config  *pgconn.Config
	env     []string        // with which psql and pgbench connect
	settle  []string        // statements that finish a load's deferred work, outside any measurement
	loaded  map[string]bool // the sets of tables that are filled
	cluster *cluster.Cluster
	destroy func() error

	pgbenchArgs []string // which override the usual ones
}

func (b *bench) startDrupe(ctx context.Context, settings ...string) (*server, error) {
	c, err := cluster.New(ctx, settings...)
	if err != nil {
		return nil, err
	}
	return b.serve(c)
}

func (b *bench) serve(c *cluster.Cluster) (*server, error) {
	config, err := c.Config(cluster.QD)
	if err != nil {
		return nil, errors.Join(err, c.Destroy())
	}
	return &server{
		bench: b, name: "Drupe", config: &config.Config, env: c.Env(), loaded: map[string]bool{},
		cluster: c, destroy: c.Destroy,
	}, nil
}

var postgresSettings = []string{"fsync=on", "shared_buffers=2GB", "work_mem=64MB", "jit=off"}

func (b *bench) startPostgres(ctx context.Context) (*server, error) {
	p, err := postgres.New(ctx, postgresSettings...)
	if err != nil {
		return nil, err
	}
	return &server{
		bench: b, name: "PostgreSQL", config: &p.Config.Config, env: p.Env, loaded: map[string]bool{},
		settle: []string{"VACUUM ANALYZE", "CHECKPOINT"}, destroy: p.Destroy,
	}, nil
}

// close destroys the server, and adds any failure to *err.
func (s *server) close(err *error) { *err = errors.Join(*err, s.destroy()) }

// exec runs statements on a new connection. It returns the rows of the last as text, and the
// median of their times.
func (s *server) exec(ctx context.Context, statements ...string) (sample, error) {
	conn, err := pgconn.ConnectConfig(ctx, s.config)
	if err != nil {
		return sample{}, err
	}
	defer conn.Close(ctx)
	var seconds []float64
	var results []*pgconn.Result
	for _, sql := range statements {
		start := time.Now()
		if results, err = conn.Exec(ctx, sql).ReadAll(); err != nil {
			return sample{}, fmt.Errorf("%s: %w", sql, err)
		}
		seconds = append(seconds, time.Since(start).Seconds())
	}
	var rows []string
	for _, row := range results[0].Rows {
		rows = append(rows, string(bytes.Join(row, []byte("|"))))
	}
	return sample{value: median(seconds), answer: strings.Join(rows, "\n")}, nil
}

// need fills a set of tables, unless that is done.
func (s *server) need(ctx context.Context, name string, load func(context.Context) error) error {
	if s.loaded[name] {
		return nil
	}
	if err := load(ctx); err != nil {
		return err
	}
	return s.finishLoad(ctx, name)
}

func (s *server) finishLoad(ctx context.Context, name string) (err error) {
	if s.loaded[name] = true; s.settle != nil {
		_, err = s.exec(ctx, s.settle...)
	}
	return err
}

// statements returns a load for need.
func (s *server) statements(sql ...string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := s.exec(ctx, sql...)
		return err
	}
}

// recreate makes an empty table. Drupe distributes it by its first column.
func (s *server) recreate(ctx context.Context, table, columns string) error {
	_, err := s.exec(ctx, "DROP TABLE IF EXISTS "+table, "CREATE TABLE "+table+" ("+columns+")")
	return err
}

// wantRows checks that no acknowledged row is missing.
func (s *server) wantRows(ctx context.Context, table string, want int) error {
	got, err := s.exec(ctx, "SELECT count(*) FROM "+table)
	if err == nil && got.answer != fmt.Sprint(want) {
		return fmt.Errorf("%s has %s rows, and should have %d", table, got.answer, want)
	}
	return err
}

// client runs psql or pgbench, in the directory that holds their input files.
func (s *server) client(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(s.pgBin, program), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return output(cmd)
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
