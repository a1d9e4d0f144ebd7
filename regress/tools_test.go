package regress

// PostgreSQL's own programs, on Drupe and on PostgreSQL.

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

// server is the environment with which a program reaches one.
type server []string

func (s server) with(variables ...string) server { return slices.Concat(s, variables) }

func (s server) run(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(interrupted, program, args...)
	cmd.Env, cmd.Stdin = s.with("PATH="+os.Getenv("PATH"), "LC_ALL=C", "PGCLIENTENCODING=UTF8", "PGTZ=UTC"), strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

// load runs a script in a new database.
func (s server) load(t *testing.T, database, script string) {
	t.Helper()
	s.run(t, "", "createdb", database)
	s.run(t, script, "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database)
}

var (
	dumpNoise = regexp.MustCompile(`(?m)^(-- Dumped .*|\\(un)?restrict .*)\n`)
	copyData  = regexp.MustCompile(`(?s)FROM stdin;\n.*?\n?\\\.\n`)
)

// normalized leaves out a dump's versions and random key, and sorts the rows of each table.
func normalized(dump string) string {
	return copyData.ReplaceAllStringFunc(dumpNoise.ReplaceAllString(dump, ""), func(data string) string {
		return strings.Join(slices.Sorted(strings.Lines(data)), "")
	})
}

func wantSame(t *testing.T, what, want, got string) {
	t.Helper()
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func testdata(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return string(text)
}

func TestTools(t *testing.T) {
	t.Parallel()
	reference, err := postgres.New(interrupted, "fsync=off")
	must(t, err)
	t.Cleanup(func() { must(t, reference.Destroy()) })
	pg, drupe := server(reference.Env), server(newCluster(t).Env())
	for _, s := range []server{pg, drupe} {
		s.load(t, "shop", testdata(t, "shop.sql"))
	}
	alike := func(t *testing.T, do func(server) string) { wantSame(t, "Drupe differs", do(pg), do(drupe)) }

	t.Run("describe", func(t *testing.T) {
		alike(t, func(s server) string {
			return s.run(t, testdata(t, "describe.psql"), "psql", "--no-psqlrc", "--echo-all", "shop")
		})
	})
	t.Run("complete", func(t *testing.T) {
		alike(t, func(s server) string { return complete(t, s) })
	})
	t.Run("dump", func(t *testing.T) {
		fromPostgres, fromDrupe := pg.run(t, "", "pg_dump", "shop"), drupe.run(t, "", "pg_dump", "shop")
		wantSame(t, "Drupe's dump differs", normalized(fromPostgres), normalized(fromDrupe))
		pg.load(t, "restored", fromDrupe)
		drupe.load(t, "restored", fromPostgres)
		alike(t, func(s server) string { return normalized(s.run(t, "", "pg_dump", "restored")) })
		alike(t, func(s server) string {
			return s.run(t, "", "psql", "--no-psqlrc", "-c", "TABLE everyone", "-c", "TABLE sales.totals", "restored")
		})
		drupe.run(t, "", "dropdb", "restored")
	})
}

// completions are what is typed up to a tab, and what psql must make of that.
var completions = [][2]string{
	{`\d peo`, "people"}, {`\dn sal`, "sales"}, {`\c sho`, "shop"}, {`\dT moo`, "mood"}, {`\di customer_t`, "customer_token"},
	{"SELECT 1 FROM sales.tot", "sales.totals"}, {"UPDATE customer SET prof", "profile"}, {"SHOW lock_t", "lock_timeout"},
	{"ALTER TYPE mood RENAME VALUE 'sa", "'sad'"}, {"ALTER TABLE customer DROP CONSTRAINT customer_b", "customer_born_check"},
	{`\df initc`, "initcap"}, {"ALTER ROLE postg", "postgres"},
}

// complete types them at a terminal, and erases each line.
func complete(t *testing.T, s server) (found string) {
	const eraseLine = "\x15"
	var keys strings.Builder
	for _, c := range completions {
		keys.WriteString(c[0] + "\t" + eraseLine)
	}
	cmd := exec.CommandContext(interrupted, "script", "--quiet", "--command", "psql --no-psqlrc shop", "/dev/null")
	cmd.Env = s.with("PATH="+os.Getenv("PATH"), "TERM=dumb", "PSQL_HISTORY=/dev/null", "INPUTRC=/dev/null")
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	screen := bufio.NewReader(out)
	_, err = screen.ReadString('#') // before the prompt, the terminal itself would take the keys
	must(t, err)
	_, err = io.WriteString(in, keys.String()+"\\q\n")
	must(t, err)
	shown, err := io.ReadAll(screen)
	must(t, errors.Join(err, cmd.Wait()))
	for _, c := range completions {
		if !strings.Contains(string(shown), c[1]) {
			t.Errorf("%q was not completed to %s: %q", c[0], c[1], shown)
		}
	}
	return string(shown)
}

func TestDumpKeepsDistributions(t *testing.T) {
	t.Parallel()
	drupe := server(newCluster(t).Env())
	drupe.load(t, "original", `
		CREATE TABLE hashed (a int PRIMARY KEY, "b's" text, c int) DISTRIBUTED BY (c, "b's");
		CREATE TABLE spread (a int) DISTRIBUTED RANDOMLY;
		CREATE TABLE copied (a int UNIQUE) DISTRIBUTED REPLICATED;
		INSERT INTO hashed SELECT g, 'x', -g FROM generate_series(1, 50) g;`)
	archive := filepath.Join(t.TempDir(), "archive")
	drupe.with("PGOPTIONS=-c gp_dump_distribution=on").run(t, "", "pg_dump", "--format=custom", "--file", archive, "original")
	drupe.run(t, "", "createdb", "restored")
	drupe.run(t, "", "pg_restore", "--exit-on-error", "--dbname=restored", archive)
	describe := func(database string) string {
		return drupe.run(t, `
			SELECT localoid::regclass::text, pg_get_table_distributedby(localoid) FROM gp_distribution_policy ORDER BY 1;
			SELECT gp_segment_id, sum(a) FROM hashed GROUP BY 1 ORDER BY 1;`, "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database)
	}
	wantSame(t, "the copy differs", describe("original"), describe("restored"))
}

// Each transaction adds a table, and a row to each of two others. A dump must have as many of all three.
func TestDumpIsOfOneMoment(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	writer, stop := connect(t, c, cluster.QD), make(chan struct{})
	writer.run("CREATE TABLE a (n int); CREATE TABLE z (n int)")
	var writing sync.WaitGroup
	defer writing.Wait()
	defer close(stop)
	writing.Go(func() {
		for n := 0; ; n++ {
			select {
			case <-stop:
				return
			case <-time.After(5 * time.Millisecond):
			}
			if _, err := writer.try(fmt.Sprintf("INSERT INTO a VALUES (%d); CREATE TABLE m%[1]d (n serial); INSERT INTO z VALUES (%[1]d)", n)); err != nil {
				t.Error(err)
				return
			}
		}
	})
	for range 4 {
		dump := server(c.Env()).run(t, "", "pg_dump", "--inserts")
		a, m, z := strings.Count(dump, "INSERT INTO public.a "), strings.Count(dump, "CREATE TABLE public.m"), strings.Count(dump, "INSERT INTO public.z ")
		if a != m || m != z {
			t.Fatalf("the dump has %d and %d rows, and %d tables", a, z, m)
		}
	}
}
