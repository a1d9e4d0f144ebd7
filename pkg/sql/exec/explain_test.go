package exec

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the expected plans")

// The file holds statements, each followed by its plan and an empty line.
func TestExplain(t *testing.T) {
	const path = "testdata/explain.txt"
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	db := newDatabase(t, 3, 100)
	db.exec("CREATE TABLE t (k int, v int, s text) DISTRIBUTED BY (k)")
	db.exec("CREATE TABLE r (k int NOT NULL) DISTRIBUTED REPLICATED")
	db.exec("CREATE TABLE x (k int NOT NULL, a int, b text) DISTRIBUTED BY (k)")
	db.index("x", false, table.IndexColumn{Column: 1}, table.IndexColumn{Column: 2})
	db.index("x", true, table.IndexColumn{Column: 0})
	var got strings.Builder
	for block := range strings.SplitSeq(strings.TrimSpace(string(want)), "\n\n") {
		heading, _, _ := strings.Cut(block, "\n")
		sql, verbose := strings.CutPrefix(heading, "VERBOSE ")
		p := db.prepare(sql).plan
		lines := (&plan.Report{Plan: p, Verbose: verbose, Senders: Senders(p, &db.env)}).Text()
		fmt.Fprintf(&got, "%s\n%s\n\n", heading, strings.Join(lines, "\n"))
	}
	if *rewrite {
		if err := os.WriteFile(path, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Error(diff)
	}
}
