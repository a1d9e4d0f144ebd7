package regress

import (
	"strings"
	"testing"

	"drupe/regress/cluster"
)

// The smaller table is the one to broadcast, and nobody runs ANALYZE.
func TestPlansFollowLoads(t *testing.T) {
	c := newCluster(t)
	reader, loader := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	loader.run(`CREATE TABLE a (id int, k int); INSERT INTO a SELECT g, g FROM generate_series(1, 10) g;
		CREATE TABLE b (id int, k int); INSERT INTO b SELECT g, g FROM generate_series(1, 2000) g`)
	reader.run("PREPARE q AS SELECT count(*) FROM a JOIN b USING (k)")
	wantBroadcast := func(conn *client, sql, table string) {
		t.Helper()
		plan := conn.run("EXPLAIN " + sql)
		_, below, _ := strings.Cut(plan, "Broadcast Motion")
		if _, scanned, _ := strings.Cut(below, "Scan on "); !strings.HasPrefix(scanned, table) {
			t.Fatalf("%s is not broadcast:\n%s", table, plan)
		}
	}
	reader.want("EXECUTE q", "10")
	wantBroadcast(reader, "EXECUTE q", "a")

	loader.run("BEGIN")
	must(t, loader.copyIn("COPY a FROM STDIN", strings.NewReader(list(100_000, "%d\t%[1]d", "\n"))))
	wantBroadcast(loader, "SELECT count(*) FROM a JOIN b USING (k)", "b")
	loader.run("COMMIT")
	wantBroadcast(reader, "EXECUTE q", "b")

	loader.run("DELETE FROM a WHERE id > 10")
	wantBroadcast(reader, "EXECUTE q", "a")
}
