package regress

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"drupe/regress/cluster"
)

// TestPostgreSQLsTester runs a spec whose expected output is what PostgreSQL 15 gives.
func TestPostgreSQLsTester(t *testing.T) {
	testers, _ := filepath.Glob("/usr/lib/postgresql/*/lib/pgxs/src/test/isolation/isolationtester")
	if len(testers) == 0 {
		t.Fatal("isolationtester is missing: run scripts/need.sh isolationtester")
	}
	spec, err := os.Open("testdata/transfer.spec")
	must(t, err)
	defer spec.Close()
	want, err := os.ReadFile("testdata/transfer.out")
	must(t, err)

	c := newCluster(t)
	ctx, cancel := context.WithTimeout(interrupted, stepLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, testers[0], c.ConnInfo(cluster.QD))
	cmd.Env, cmd.Stdin = c.Env(), spec
	got, err := cmd.CombinedOutput()
	if diff := cmp.Diff(string(want), string(got)); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
