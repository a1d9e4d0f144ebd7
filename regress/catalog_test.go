package regress

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
	"drupe/regress/compare"
	"drupe/regress/sqlgen"
)

func TestTemporaryTablesGoWithTheirSession(t *testing.T) {
	t.Parallel()
	const count = "SELECT count(*) FROM pg_class WHERE relpersistence = 't' AND relkind = 'r'"
	c := newCluster(t)
	leaving, crashing := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	for _, owner := range []*client{leaving, crashing} {
		owner.run("CREATE TEMP TABLE t AS SELECT generate_series(1, 99) AS a")
	}
	_, err := crashing.try("TABLE " + leaving.run("SELECT pg_my_temp_schema()::regnamespace") + ".t")
	wantCode(t, err, pgerror.FeatureNotSupported)
	leaving.drop()
	crashing.await(count, "1")
	crashing.want("SELECT count(*) FROM t", "99")

	must(t, c.Kill(interrupted, cluster.QD))
	must(t, c.Start(interrupted))
	for _, n := range c.Nodes() {
		connect(t, c, n).await(count, "0")
	}
}

func TestDatabaseInUse(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	owner := connect(t, c, cluster.QD)
	owner.run("CREATE DATABASE busy")
	config := owner.Config()
	config.Database = "busy"
	user := connectTo(t, config)
	user.run("CREATE TABLE t AS SELECT 1 AS a; BEGIN; INSERT INTO t VALUES (2); PREPARE TRANSACTION 'x'")
	_, err := owner.try("DROP DATABASE busy WITH (FORCE)")
	wantCode(t, err, pgerror.ObjectInUse)
	user.run("ROLLBACK PREPARED 'x'")
	_, err = owner.try("DROP DATABASE busy")
	wantCode(t, err, pgerror.ObjectInUse)
	owner.run("DROP DATABASE busy WITH (FORCE)")
	if _, err := user.try("SELECT 1"); err == nil {
		t.Error("the session outlived its database")
	}
}

// A view of a random query, and the text that it is printed as, must both give the query's answer.
func TestViewsOfRandomQueries(t *testing.T) {
	t.Parallel()
	db, err := compare.Drupe(newCluster(t))
	must(t, err)
	defer db.Close()
	rng := rand.New(rand.NewPCG(1, 0))
	schema := sqlgen.NewSchema(rng)
	for _, table := range schema.All() {
		for _, s := range table.Statements(true) {
			must(t, db.Run(interrupted, s).Err)
		}
	}
	for tried := 0; tried < 200; {
		q := schema.Query(rng)
		if q.After != nil || len(q.Params) > 0 {
			continue
		}
		tried++
		want := db.Exec(interrupted, q.SQL)
		must(t, want.Err)
		columns := make([]string, len(want.Types))
		for i := range columns {
			columns[i] = fmt.Sprint("out", i)
		}
		must(t, db.Exec(interrupted, fmt.Sprintf("CREATE VIEW v (%s) AS %s", strings.Join(columns, ", "), q.SQL)).Err)
		printed := db.Exec(interrupted, "SELECT 'TABLE v', pg_get_viewdef('v', false), pg_get_viewdef('v', true)")
		if printed.Err != nil {
			t.Fatalf("%s\n%v", q.SQL, printed.Err)
		}
		for _, text := range printed.Rows[0] {
			if d := q.Diff(db.Exec(interrupted, text), want); d != nil {
				t.Errorf("%s\nbecame\n%s\n%s\n%s", q.SQL, text, d.Kind, d.Detail)
				break
			}
		}
		must(t, db.Exec(interrupted, "DROP VIEW v").Err)
	}
}
