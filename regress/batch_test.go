package regress

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/regress/cluster"
)

// The QD runs the INSERTs of a pipeline together, which no client may be able to tell.
func TestBatchedInsertsAnswerOneByOne(t *testing.T) {
	const statements = 300
	c := newCluster(t)
	conn := connect(t, c, cluster.QD)
	conn.run(`CREATE TABLE t (a int PRIMARY KEY CHECK (a <> -1), b int, id serial, at timestamptz DEFAULT now(), day timestamptz)`)
	// send has one statement take an odd value, and returns the answers.
	send := func(sql string, odd int, value string) string {
		messages := []pgproto3.FrontendMessage{&pgproto3.Parse{Query: sql}}
		for i := range statements {
			param := strconv.Itoa(i + 1)
			if i == odd {
				param = value
			}
			messages = append(messages, &pgproto3.Bind{Parameters: [][]byte{[]byte(param)}})
			if i%2 == 0 {
				messages = append(messages, &pgproto3.Describe{ObjectType: 'P'})
			}
			messages = append(messages, &pgproto3.Execute{MaxRows: uint32(i % 3)})
		}
		return conn.exchange(messages...)
	}
	const insert = "INSERT INTO t (a, b) VALUES ($1, 1000 / $1), (1000 + $1, NULL)"
	for _, odd := range []int{1, 2, 150, statements - 1} {
		for value, code := range map[string]string{"1": "23505", "-1": "23514", "0": "22012", "x": "22P02"} {
			if got, want := send(insert, odd, value), strings.Repeat("INSERT 0 2; ", odd)+code; got != want {
				t.Fatalf("%s in statement %d: got %d answers, the last of them %s", value, odd, strings.Count(got, ";")+1, got[max(0, len(got)-5):])
			}
		}
	}
	wantNothingLeft(t, c, "t")

	// A failed batch leaves the work and the savepoints that came before it.
	conn.run("BEGIN; INSERT INTO t VALUES (-5); SAVEPOINT s; INSERT INTO t VALUES (-6)")
	send(insert, 200, "1")
	conn.run("ROLLBACK TO s")
	if got := send(insert, -1, ""); got+"; " != strings.Repeat("INSERT 0 2; ", statements) {
		t.Fatal(got)
	}
	conn.run("RELEASE s; COMMIT")
	conn.want("SELECT count(*), count(*) FILTER (WHERE b = 1000 / a), count(DISTINCT at) FROM t", fmt.Sprintf("%d|%d|1", 2*statements+1, statements))

	// Each statement has its own parameters, and sees the sequence as the one before left it.
	for _, day := range []string{"now() + $1 * interval '1 day'", "now()"} {
		conn.run("TRUNCATE t; SELECT setval('t_id_seq', 1000)")
		send("INSERT INTO t (a, b, day) VALUES ($1::int, currval('t_id_seq'), "+day+")", -1, "")
		conn.want("SELECT count(*) FROM t WHERE id = 1000 + a AND b IN (id - 1, id) AND day = "+
			strings.NewReplacer("now()", "at", "$1", "a").Replace(day), fmt.Sprint(statements))
	}

	// Each row gets its entry in a global index, which may refuse it.
	conn.run("CREATE TABLE u (id serial PRIMARY KEY, k int UNIQUE)")
	const keyed = "INSERT INTO u (k) VALUES ($1)"
	if got, want := send(keyed, 150, "1"), strings.Repeat("INSERT 0 1; ", 150)+"23505"; got != want {
		t.Fatal(got)
	}
	send(keyed, -1, "")
	conn.want(fmt.Sprintf("WITH gone AS (DELETE FROM u RETURNING k) SELECT count(DISTINCT k) = %d FROM gone", statements), "t")
}

// One by one, the batch would wait for key 1 before it took key 2, which is on another segment.
func TestBatchAddsNoDeadlock(t *testing.T) {
	c := newCluster(t)
	first, second := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	first.run("CREATE TABLE t (a int PRIMARY KEY)")
	// The detector would choose the later transaction.
	second.run("BEGIN; INSERT INTO t VALUES (100)")
	first.run("BEGIN; INSERT INTO t VALUES (1)")
	var batch pgx.Batch
	for a := range 5 {
		batch.Queue("INSERT INTO t VALUES ($1)", 1+a)
	}
	done := make(chan error, 1)
	go func() { done <- second.SendBatch(second.ctx, &batch).Close() }()
	first.awaitBlocked(second, first)
	first.run("INSERT INTO t VALUES (2); ROLLBACK")
	must(t, <-done)
	second.want("SELECT count(*) FROM t", "6")
}
