package regress

import (
	"fmt"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// list joins n items, whose format takes the numbers from one.
func list(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(items, separator)
}

func TestLimits(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	refused := func(sql string, code pgerror.Code) {
		t.Helper()
		_, err := conn.try(sql)
		wantCode(t, err, code)
	}
	const mb = 1 << 20

	conn.want("SELECT 1"+strings.Repeat(" ", 32*mb-8), "1")
	refused("SELECT 1"+strings.Repeat(" ", 32*mb), pgerror.ProgramLimitExceeded)
	refused("SELECT 1"+strings.Repeat(" ", 70*mb), pgerror.ProgramLimitExceeded)

	conn.run("CREATE TABLE big (a int, b text)")
	value := strings.Repeat("x", 64*mb+1)
	_, err := conn.Exec(conn.ctx, "INSERT INTO big VALUES (1, $1)", value)
	wantCode(t, err, pgerror.ProgramLimitExceeded)
	wantCode(t, conn.copyIn("COPY big (b) FROM STDIN", strings.NewReader(value)), pgerror.ProgramLimitExceeded)
	must(t, conn.copyIn("COPY big (b) FROM STDIN", strings.NewReader(value[1:])))
	conn.want("SELECT length(b) FROM big", "67108864")
	refused("SELECT b || 'x' FROM big", pgerror.ProgramLimitExceeded)
	refused("SELECT ARRAY[b, b] FROM big", pgerror.ProgramLimitExceeded)

	conn.want("SELECT 1"+strings.Repeat("+1", 1999), "2000")
	refused("SELECT 1"+strings.Repeat("+1", 2001), pgerror.StatementTooComplex)
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	conn.want("SELECT '"+nested(2000)+"'::jsonb", nested(2000))
	refused("SELECT '"+nested(2001)+"'::jsonb", pgerror.StatementTooComplex)

	refused("CREATE TABLE wide ("+list(1601, "c%d int", ",")+")", pgerror.TooManyColumns)
	conn.run("CREATE TABLE wide (" + list(1600, "c%d int", ",") + "); INSERT INTO wide VALUES (" + list(1600, "%d", ",") + ")")
	conn.want("SELECT * FROM wide", list(1600, "%d", "|"))
	refused("SELECT * FROM wide, wide w", pgerror.TooManyColumns)
}

// Putting each level's expression in the place of its column would take 3^100 nodes.
func TestNestedExpressionsDoNotMultiply(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	conn.run("CREATE TABLE t (a int); INSERT INTO t VALUES (0), (1), (2)")
	conn.want("SELECT sum(a) FROM "+strings.Repeat("(SELECT a + a - a AS a FROM ", 100)+"t"+strings.Repeat(" WHERE a > 1) s", 100), "2")
}

// A long INSERT takes a short cut, unless its text is short. Both must do the same.
func TestLongInsertIsLikeAShortOne(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	outcome := func(column, rows string) string {
		defer conn.run("ROLLBACK")
		conn.run("BEGIN; CREATE TABLE t (a int DEFAULT 5, b " + column + ")")
		results, err := conn.PgConn().Exec(conn.ctx, "INSERT INTO t "+rows).ReadAll()
		if err != nil {
			return err.Error()
		}
		return results[0].CommandTag.String() + conn.run("SELECT a, b, b IS NULL FROM t ORDER BY 1")
	}
	same := func(column, rows string) {
		if short, long := outcome(column, rows), outcome(column, rows+strings.Repeat(" ", 5000)); short != long {
			t.Errorf("%s %s: %q if short, %q if long", column, rows, short, long)
		}
	}
	for _, column := range []string{"int2", "numeric(3,1)", "float4", "varchar(2)", "bool", "date", "interval hour"} {
		for _, value := range []string{"007", "-0", "-0.0", "-1.25", "1e2", "40000", "20240229", "'1'", "'a  '", "true", "NULL", "DEFAULT"} {
			same(column, "VALUES (1, NULL), (2, "+value+")")
		}
	}
	for _, rows := range []string{
		"(b) VALUES (1), (2);", "VALUES (1), (2)", "VALUES (1, 1), (2)", "VALUES (1, 1),", "VALUES (1, -1)", "VALUES (1, NULL)",
		"(b, b) VALUES (1, 1)", "VALUES (1, 1) RETURNING a", "VALUES (1, 1); DELETE FROM t",
	} {
		same("int NOT NULL CHECK (b > 0)", rows)
	}
	same("int GENERATED ALWAYS AS IDENTITY", "VALUES (1, 1)")
}

func TestLongListsAreOrdinary(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	conn.run("CREATE TABLE t (a int PRIMARY KEY, b text); INSERT INTO t VALUES " + list(100_000, "(%d, 'x%[1]d')", ","))
	conn.want("SELECT count(*) FROM t WHERE a IN ("+list(50_000, "%d0", ",")+")", "10000")
	conn.want("SELECT count(*) FROM t WHERE b NOT IN ("+list(50_000, "'x%d'", ",")+")", "50000")
	conn.want("SELECT count(*) FROM t JOIN (VALUES "+list(100_000, "(%d0)", ",")+") v (a) USING (a)", "10000")
	conn.want("SELECT count(*) FROM t WHERE a < 100 AND ("+list(10_000, "b = 'x%d'", " OR ")+")", "99")
	conn.want("SELECT count(*) FROM t WHERE a < 100 AND "+list(10_000, "a <> %d0", " AND "), "90")
}
