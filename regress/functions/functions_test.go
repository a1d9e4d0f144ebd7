package functions

import (
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"drupe/pkg/sql/expr"
	"drupe/regress/cluster"
	"drupe/regress/compare"
	"drupe/regress/postgres"
)

var (
	seed  = flag.Uint64("seed", 1, "decides all arguments")
	calls = flag.Int("calls", 5, "calls of each overload, for each argument that it has")
	only  = flag.String("only", ".*", "the names to call, as a regular expression; a cast's is empty")
)

// settings have a zone with summer time.
var settings = []string{"TimeZone=America/New_York", "DateStyle=ISO, MDY"}

func TestEveryRoutineAgreesWithPostgres(t *testing.T) {
	drupe, pg := connect(t)
	var made, failed int
	for _, r := range expr.Routines() {
		if !isComparable(r) || !named(*only, r.Name) {
			continue
		}
		// Each overload has its own stream, so that a new function leaves the others' calls as they were.
		stream := fnv.New64()
		fmt.Fprint(stream, r.Name, r.Args, r.Result)
		c := newCaller(r, rand.New(rand.NewPCG(*seed, stream.Sum64())))
		for range max(1, *calls*len(r.Args)) {
			sql := c.query()
			got, want := drupe.Exec(t.Context(), sql), pg.Exec(t.Context(), sql)
			if made++; want.Err != nil {
				failed++
			}
			if !agree(sql, got, want) {
				t.Errorf("%s\n got %.300s\nwant %.300s", sql, describe(got), describe(want))
				break
			}
		}
	}
	if t.Logf("%d calls, of which %d are errors", made, failed); failed >= made {
		t.Error("no call gave a value")
	}
}

// isComparable leaves out what depends on the server, the clock or a window, and types without literals here.
func isComparable(r expr.Routine) bool {
	lacksValues := func(t expr.TypeRef) bool { return values[t.Name] == nil }
	isUnknown := func(t expr.TypeRef) bool { return lacksValues(t) && !named(`"any"|any\w+|record`, t.Name) }
	return r.Topic != "The system" && r.Volatility != expr.Volatile && r.Class != expr.WindowClass && len(r.Args) > 0 &&
		!slices.ContainsFunc(r.Args, isUnknown) && (r.Class != expr.CastClass || !lacksValues(r.Result)) &&
		!strings.Contains(r.Name, "_to_record")
}

// departures match a statement, then Drupe's SQLSTATE and PostgreSQL's, where the two are meant to differ.
var departures = regexp.MustCompile(strings.Join([]string{
	// PostgreSQL 15 lets these wrap around, or overflow on the way to a result that fits.
	`(::timestamp.* - .*::timestamp|"age"|"make_interval").* 22008/$`,
	`"to_char"\(('178000000 years'|'-?\d{10,}'.*V)`,
	`(avg|regr_.*|covar_.*|corr)\(a.*e308`,
	`"width_bucket".*e(38|308)`,
	// It cannot convert between every two encodings.
	`"convert".* \w*/42883$`,
	// It finds these faults only in a value that gets far enough.
	`::json\b.* 42883/$`,
	`"date_trunc"\('bogus'.*infinity`,
	// It rounds twice.
	`"date_part"\('epoch'::text, '(10000|9999|294276|.* BC)`,
	// Which of some equal values an aggregate gives is open.
	`(min|max|avg|mode|percentile_disc)\(.*('-0'|' '::bpchar)`,
	// Drupe makes a batch of rows at once, and so meets the end of time before the LIMIT.
	`"generate_series".* 22008/$`,
}, "|"))

// agree leaves messages alone, since a call with two faults may be refused for either.
func agree(sql string, got, want compare.Answer) bool {
	gotCode, wantCode := compare.Code(got.Err), compare.Code(want.Err)
	return describe(got) == describe(want) || gotCode == wantCode && gotCode != "" ||
		(got.Err == nil || gotCode != "") && gotCode != "XX000" && departures.MatchString(sql+" "+gotCode+"/"+wantCode)
}

func describe(a compare.Answer) string {
	if a.Err != nil {
		return a.Err.Error()
	}
	const firstUserOID = 16384
	return fmt.Sprintf("%q of type %d", a.Rows, min(a.Types[0], firstUserOID))
}

func connect(t *testing.T) (drupe, pg *compare.Client) {
	c, server := start(t)
	pg, err := compare.Postgres(t.Context(), server, "functions", settings...)
	check(t, err)
	t.Cleanup(pg.Close)
	drupe, err = compare.Drupe(c, settings...)
	check(t, err)
	t.Cleanup(drupe.Close)
	const enum = "CREATE TYPE mood AS ENUM ('sad', 'so so', 'happy')"
	check(t, errors.Join(drupe.Exec(t.Context(), enum).Err, pg.Exec(t.Context(), enum).Err))
	return drupe, pg
}

func start(t *testing.T) (*cluster.Cluster, *postgres.Server) {
	server, err := postgres.New(t.Context(), "fsync=off", "jit=off")
	check(t, err)
	t.Cleanup(func() { check(t, server.Destroy()) })
	c, err := cluster.NewSized(t.Context(), 1)
	check(t, err)
	t.Cleanup(func() { check(t, c.Destroy()) })
	return c, server
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
