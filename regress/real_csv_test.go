package regress

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"drupe/regress/postgres"
)

// The IEEE's list of network vendors has quoted commas, quotes and line ends, CRLF, empty fields
// and several scripts.
const vendorScript = `
CREATE TABLE oui (assignment char(6) NOT NULL, registry varchar(8), name text, address text);
\copy oui (registry, assignment, name, address) FROM '/usr/share/ieee-data/oui.csv' CSV HEADER
SELECT count(*), count(address), count(DISTINCT name), count(DISTINCT assignment) FROM oui;
SELECT sum(length(name)), avg(octet_length(address)), min(name), max(name), max(assignment) FROM oui;
SELECT name, count(*), min(assignment) FROM oui GROUP BY name HAVING count(*) > 20 ORDER BY 2 DESC, 1;
SELECT left(assignment, 1), count(*), avg(length(name)::float8) FROM oui GROUP BY 1 ORDER BY 1;
SELECT count(*) FILTER (WHERE address LIKE E'%\n%'), count(*) FILTER (WHERE name LIKE '%"%'),
  count(*) FILTER (WHERE length(name) < octet_length(name)), count(*) FILTER (WHERE name ILIKE '%gmbh%') FROM oui;
\copy (SELECT * FROM oui ORDER BY 1, 3, 4) TO STDOUT CSV
\copy (SELECT * FROM oui ORDER BY 4, 3, 1) TO STDOUT
`

func TestRealCSVAgreesWithPostgreSQL(t *testing.T) {
	pg, err := postgres.New(interrupted, "fsync=off")
	must(t, err)
	t.Cleanup(func() { must(t, pg.Destroy()) })

	answers := func(env []string) []string {
		var stderr strings.Builder
		cmd := exec.CommandContext(interrupted, "psql", "--no-psqlrc", "--no-align", "--set=ON_ERROR_STOP=1")
		cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "PGCLIENTENCODING=UTF8"}, env...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(vendorScript), &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("psql: %v\n%s", err, &stderr)
		}
		return strings.Split(string(out), "\n")
	}
	want, got := answers(pg.Env), answers(newCluster(t).Env())
	if len(want) < 50_000 {
		t.Fatalf("PostgreSQL printed only %d lines, so the file is not what it should be", len(want))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-PostgreSQL +Drupe:\n%.4000s", diff)
	}
}
