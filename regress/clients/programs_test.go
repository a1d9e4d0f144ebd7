//go:build clients

package clients

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"

	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

// interpreters run a source file, by its extension. Debian's Python is the one that has the drivers.
var interpreters = map[string][]string{
	".py":   {"/usr/bin/python3", "-B"},
	".js":   {"node"},
	".java": {"java", "-XX:TieredStopAtLevel=1", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-cp", classPath},
	".go":   {"go", "run"},
	".sh":   {"bash", "-eu"},
}

const classPath = "/usr/share/java/postgresql.jar:/usr/share/java/mariadb-java-client.jar:/usr/share/java/btm.jar:" +
	"/usr/share/java/geronimo-jta-1.2-spec.jar:/usr/share/java/slf4j-api.jar:/usr/share/java/slf4j-simple.jar"

const programLimit = 3 * time.Minute

func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("testdata/programs/*.*")
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			compare(t, func(server *pgx.ConnConfig) string { return run(t, server, path) })
		})
	}
}

// compare fails unless a program prints the same with both servers.
func compare(t *testing.T, program func(server *pgx.ConnConfig) string) {
	t.Parallel()
	want := program(newPostgres(t))
	if want == "" {
		t.Fatal("the program printed nothing")
	}
	t.Log("on PostgreSQL:", strings.Count(want, "\n"), "lines")
	_, drupe := newDrupe(t)
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(program(drupe), "\n")); diff != "" {
		t.Errorf("-PostgreSQL +Drupe:\n%s", diff)
	}
}

func newDrupe(t *testing.T, settings ...string) (*cluster.Cluster, *pgx.ConnConfig) {
	c, err := cluster.New(t.Context(), settings...)
	must(t, err)
	t.Cleanup(func() {
		for _, n := range c.Nodes() {
			if trace := cluster.Panic(c.Log(n)); trace != nil {
				t.Errorf("%s panicked:\n%s", n, trace)
			}
		}
		must(t, c.Destroy())
	})
	config, err := c.Config(cluster.QD)
	must(t, err)
	return c, config
}

func newPostgres(t *testing.T) *pgx.ConnConfig {
	s, err := postgres.New(t.Context(), "fsync=off", "timezone=UTC", "max_prepared_transactions=10")
	must(t, err)
	t.Cleanup(func() { must(t, s.Destroy()) })
	return s.Config
}

// command prepares to run a source file.
func command(t *testing.T, server *pgx.ConnConfig, path string, args ...string) *exec.Cmd {
	t.Helper()
	interpreter := interpreters[filepath.Ext(path)]
	if interpreter == nil {
		t.Fatalf("nothing runs %s", path)
	}
	modules, err := filepath.Abs("testdata/node_modules")
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), programLimit)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, interpreter[0], slices.Concat(interpreter[1:], []string{path}, args)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") }),
		"PGHOST="+server.Host, "PGPORT="+strconv.Itoa(int(server.Port)), "PGUSER="+server.User, "PGPASSWORD="+server.Password,
		"PGDATABASE="+server.Database, "NODE_PATH="+modules, "TZ=UTC", "LC_ALL=C.UTF-8")
	return cmd
}

// run runs a source file, and returns what it printed.
func run(t *testing.T, server *pgx.ConnConfig, path string) string {
	t.Helper()
	cmd := command(t, server, path)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\nIt had printed:\n%s", path, err, &complaints, out[max(0, len(out)-1000):])
	}
	return string(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
