package tpch

import (
	"testing"

	"drupe/regress/cluster"
	"drupe/regress/compare"
	"drupe/regress/postgres"
)

// testScale is about the least at which every query finds rows.
const testScale = 0.02

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnswersArePostgres(t *testing.T) {
	ctx := t.Context()
	server, err := postgres.New(ctx, "fsync=off", "jit=off")
	must(t, err)
	defer func() { must(t, server.Destroy()) }()
	pg, err := compare.Postgres(ctx, server, "public")
	must(t, err)
	defer pg.Close()
	must(t, Load(ctx, &server.Config.Config, testScale, false))
	must(t, pg.Exec(ctx, "ANALYZE").Err)

	// The two tables are generated apart.
	if a := pg.Exec(ctx, `SELECT 1 FROM orders FULL JOIN lineitem ON l_orderkey = o_orderkey
		LEFT JOIN partsupp ON (ps_partkey, ps_suppkey) = (l_partkey, l_suppkey)
		WHERE (l_shipdate - o_orderdate BETWEEN 1 AND 121 AND o_orderstatus IN (l_linestatus, 'P') AND ps_partkey > 0) IS NOT TRUE`); a.Tag != "SELECT 0" {
		t.Errorf("line items disagree with their orders: %s %v", a.Tag, a.Err)
	}
	var want []compare.Answer
	for _, q := range Queries() {
		a := pg.Exec(ctx, q.SQL)
		if want = append(want, a); a.Err != nil || len(a.Rows) == 0 || a.Rows[0][0] == compare.Null {
			t.Fatalf("%s finds nothing in PostgreSQL: %v", q.Name, a.Err)
		}
	}
	if len(want) != 22 {
		t.Errorf("there are %d queries", len(want))
	}

	c, err := cluster.New(ctx)
	must(t, err)
	defer func() { must(t, c.Destroy()) }()
	config, err := c.Config(cluster.QD)
	must(t, err)
	must(t, Load(ctx, &config.Config, testScale, true))
	for _, workMem := range []string{"work_mem=64MB", "work_mem=64kB"} {
		drupe, err := compare.Drupe(c, workMem)
		must(t, err)
		for i, q := range Queries() {
			if d := (compare.Rules{Ordered: true}).Diff(drupe.Exec(ctx, q.SQL), want[i]); d != nil {
				t.Errorf("%s, %s: %s\n%s", q.Name, workMem, d.Kind, d.Detail)
			}
		}
		drupe.Close()
	}
}
