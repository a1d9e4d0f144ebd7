package regress

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/regress/cluster"
)

func dirOf(c *cluster.Cluster, n cluster.Node) string { return filepath.Join(c.Dir, n.String()) }

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	into := filepath.Join(t.TempDir(), "copy")
	must(t, exec.Command("cp", "--archive", dir, into).Run())
	return into
}

func exchangeDirs(t *testing.T, a, b string) {
	t.Helper()
	must(t, os.Rename(a, a+".aside"))
	must(t, os.Rename(b, a))
	must(t, os.Rename(a+".aside", b))
}

// wantRefusal checks that start fails well before its time limit, with one line that names the cause.
func wantRefusal(t *testing.T, c *cluster.Cluster, cause string) {
	t.Helper()
	began := time.Now()
	err := c.Start(interrupted)
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, cause)
	}
	if took := time.Since(began); took > stepLimit/3 {
		t.Errorf("the refusal took %s", took)
	}
	must(t, c.Stop(interrupted))
}

func newerFormat(t *testing.T, dir string) string {
	dir = copyOf(t, dir)
	s, err := store.Open(store.Config{FS: vfs.Default, Dir: dir, Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }})
	must(t, err)
	identity := s.Identity()
	identity.Format++
	s.Save("identity", identity, store.Forced)
	must(t, s.Close())
	return dir
}

func TestWrongDirectoriesAreRefused(t *testing.T) {
	t.Parallel()
	c, foreign := newCluster(t), newCluster(t)
	must(t, foreign.Stop(interrupted))
	defer func() { must(t, foreign.Start(interrupted)) }()
	qd, seg1 := dirOf(c, cluster.QD), dirOf(c, 1)
	must(t, c.Stop(interrupted))
	oldQD, oldSeg1 := copyOf(t, qd), copyOf(t, seg1)
	must(t, c.Start(interrupted))
	connect(t, c, cluster.QD).run("CREATE TABLE t (a int) DISTRIBUTED BY (a); INSERT INTO t SELECT generate_series(1, 12)")
	must(t, c.Stop(interrupted))

	for _, wrong := range []struct{ name, place, dir, cause string }{
		{"empty segment", seg1, t.TempDir(), "the data directory is empty"},
		{"empty coordinator", qd, t.TempDir(), "the data directory is empty"},
		{"foreign segment", seg1, dirOf(foreign, 1), "different clusters"},
		{"foreign coordinator", qd, dirOf(foreign, cluster.QD), "different clusters"},
		{"swapped segments", seg1, dirOf(c, 2), "the data directory of seg2 is in the place of seg1's"},
		{"swapped with the coordinator", seg1, qd, "which this program does not run"},
		{"older segment", seg1, oldSeg1, "the data directory of seg1 is an older copy"},
		{"older coordinator", qd, oldQD, "the data directory of qd is an older copy"},
		{"newer format on a segment", seg1, newerFormat(t, seg1), "has format version"},
		{"newer format on the coordinator", qd, newerFormat(t, qd), "has format version"},
	} {
		t.Run(wrong.name, func(t *testing.T) {
			exchangeDirs(t, wrong.place, wrong.dir)
			defer exchangeDirs(t, wrong.place, wrong.dir)
			wantRefusal(t, c, wrong.cause)
		})
	}
	must(t, c.Start(interrupted))
	connect(t, c, cluster.QD).want("SELECT count(*) FROM t", "12")
}

// The epoch cannot give this copy away, as the link that it knows is the last that there was.
func TestCopyOfARunningSegmentIsRefused(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	p := connect(t, c, cluster.QD)
	p.run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	must(t, syscall.Kill(pidOf(t, c, 1), syscall.SIGSTOP))
	other := copyOf(t, dirOf(c, 1))
	must(t, syscall.Kill(pidOf(t, c, 1), syscall.SIGCONT))
	p.run("INSERT INTO t VALUES (1)")
	must(t, c.Kill(interrupted, 1))
	exchangeDirs(t, dirOf(c, 1), other)

	// Neither writes of its own nor a restart let it catch up.
	must(t, c.Launch(interrupted, 1))
	connect(t, c, 1).run("SET allow_segment_dml = on; CREATE TABLE own (a int) DISTRIBUTED BY (a);" +
		strings.Repeat("INSERT INTO own VALUES (1);", 100))
	must(t, c.Kill(interrupted, 1))
	must(t, c.Launch(interrupted, 1))
	var err error
	must(t, poll(interrupted, func() bool {
		err = p.fails("SELECT * FROM t")
		return err == nil || !strings.Contains(err.Error(), string(pgerror.SegmentUnavailable))
	}))
	wantServerError(t, err, pgerror.ObjectNotInPrerequisiteState, "seg1")
	wantRefusal(t, c, "seg1 is an older copy")

	exchangeDirs(t, dirOf(c, 1), other)
	must(t, c.Start(interrupted))
	connect(t, c, cluster.QD).want("SELECT count(*) FROM t", "1")
}
