package regress

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

type logLine struct {
	Message    string  `json:"@message"`
	DurationMs float64 `json:"duration_ms"`
	Gxid       uint64

	Node, Step, Code, Statement string
}

func jsonLog(t *testing.T, c *cluster.Cluster, n cluster.Node) (lines []logLine) {
	t.Helper()
	for text := range bytes.Lines(c.Log(n)) {
		var line logLine
		if err := json.Unmarshal(text, &line); err != nil || line.Node != n.String() {
			t.Fatalf("%s logged %s (%v)", n, text, err)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSlowStatementsInJSON(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "log_format=json")
	p := connect(t, c, cluster.QD)
	p.want("SHOW log_min_duration_statement", "-1")
	p.run("CREATE TABLE t (a int, b text); SELECT pg_sleep(0.01)")
	p.run("SET log_min_duration_statement = '1h'; SELECT pg_sleep(0.01)")
	p.run("SET log_min_duration_statement = 20; SELECT pg_sleep(0.03)")
	p.run("SET log_min_duration_statement = 0; INSERT INTO t VALUES (1, 'secret')")
	_, err := p.Exec(p.ctx, "INSERT INTO t VALUES (2, $1)", "secret")
	must(t, err)
	wantCode(t, p.fails("SELECT 'secret'::int"), pgerror.InvalidTextRepresentation)
	wantCode(t, p.fails("ALTER ROLE postgres PASSWROD my secret"), pgerror.SyntaxError)
	p.run("CREATE ROLE r PASSWORD $$secret$$ -- secret")
	p.run("RESET log_min_duration_statement")

	var got []string
	var gxids []uint64
	for _, line := range jsonLog(t, c, cluster.QD) {
		if line.Message == "slow statement" {
			if got = append(got, line.Step+line.Code+": "+line.Statement); len(got) == 1 && line.DurationMs < 30 {
				t.Errorf("%+v took too little", line)
			}
			gxids = append(gxids, line.Gxid)
		}
	}
	want := []string{
		"query: SET log_min_duration_statement = 20; SELECT pg_sleep(0.03)",
		"query: SET log_min_duration_statement = 0; INSERT INTO t VALUES (1, '...')",
		"parse: INSERT INTO t VALUES (2, $1)", "bind: INSERT INTO t VALUES (2, $1)", "execute: INSERT INTO t VALUES (2, $1)",
		"query22P02: SELECT '...'::int", "query: CREATE ROLE r PASSWORD '...'",
	}
	if !slices.Equal(got, want) || !slices.Equal(gxids, []uint64{0, 2, 0, 0, 3, 0, 4}) {
		t.Errorf("got gxids %v and\n%s", gxids, strings.Join(got, "\n"))
	}
	for _, n := range c.Nodes() {
		if len(jsonLog(t, c, n)) == 0 || bytes.Contains(c.Log(n), []byte("secret")) {
			t.Errorf("%s logged:\n%s", n, c.Log(n))
		}
	}
}

func TestTextLogKeepsAStatementOnOneLine(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "log_min_duration_statement=0")
	connect(t, c, cluster.QD).run("CREATE TABLE \"a\n[ERROR] b\"\n(c int)")
	wantLogged(t, c, cluster.QD, "slow statement: node=qd duration_ms=")
	wantLogged(t, c, cluster.QD, ` gxid=1 statement="CREATE TABLE \"a\n[ERROR] b\" (c int)"`)
}
