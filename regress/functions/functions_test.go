package functions

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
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
	calls = flag.Int("calls", 10, "calls of each overload, for each argument that it has")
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
			if !agree(r, got, want) {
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
	lacksValues := func(t expr.TypeRef) bool { return values[t.Name] == nil && !strings.Contains(t.Name, "any") }
	return r.Topic != "The system" && r.Volatility != expr.Volatile && r.Class != expr.WindowClass && len(r.Args) > 0 &&
		!slices.ContainsFunc(r.Args, lacksValues) && (r.Class != expr.CastClass || !lacksValues(r.Result)) &&
		!strings.Contains(r.Name, "_to_record")
}

// departures are the functions that may give an error where PostgreSQL does not, or the reverse, and its SQLSTATE.
var departures = map[string]string{
	"-|age|make_interval":       "22008", // PostgreSQL 15 lets an interval wrap around
	"avg|regr_.*|covar_.*|corr": "22003", // it finds that sums overflow which the result does not need
}

// agree leaves messages alone, as a call with two faults may be refused for either.
func agree(r expr.Routine, got, want compare.Answer) bool {
	codes := []string{compare.Code(got.Err), compare.Code(want.Err)}
	for names, code := range departures {
		if named(names, r.Name) && slices.Contains(codes, code) {
			return true
		}
	}
	if got.Err != nil || want.Err != nil {
		return codes[0] == codes[1] && got.Err != nil && want.Err != nil
	}
	return describe(got) == describe(want)
}

func describe(a compare.Answer) string {
	if a.Err != nil {
		return a.Err.Error()
	}
	return fmt.Sprintf("%q of type %v", a.Rows, a.Types)
}

func connect(t *testing.T) (drupe, pg *compare.Client) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := postgres.New(t.Context(), "fsync=off", "jit=off")
	check(err)
	t.Cleanup(func() { check(server.Destroy()) })
	pg, err = compare.Postgres(t.Context(), server, "functions", settings...)
	check(err)
	t.Cleanup(pg.Close)

	c, err := cluster.NewSized(t.Context(), 1)
	check(err)
	t.Cleanup(func() { check(c.Destroy()) })
	drupe, err = compare.Drupe(c, settings...)
	check(err)
	t.Cleanup(drupe.Close)
	return drupe, pg
}
