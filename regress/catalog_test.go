package regress

import (
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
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
