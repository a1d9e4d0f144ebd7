package regress

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// flip inverts a byte of text in the file of a node that holds it, and returns the way back.
func flip(t *testing.T, c *cluster.Cluster, n cluster.Node, pattern, text string) (repair func()) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dirOf(c, n), pattern))
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		if at := bytes.Index(data, []byte(text)); at >= 0 {
			invert := func() {
				data[at] ^= 0xff
				must(t, os.WriteFile(path, data, 0o600))
			}
			invert()
			return invert
		}
	}
	t.Fatalf("none of %q holds %q", paths, text)
	return nil
}

func TestCorruptTableFile(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	connect(t, c, cluster.QD).run(`CREATE TABLE t (a int, b text) DISTRIBUTED BY (a);
		INSERT INTO t SELECT 1, 'row ' || g || ' of many' FROM generate_series(1, 50000) g`)
	must(t, c.Stop(interrupted))
	repair := flip(t, c, 1, "store/*.sst", "row 25000 of")
	// A statement that meets the damage fails. If a compaction meets it first, the node stops.
	if err := c.Start(interrupted); err != nil {
		if !strings.Contains(err.Error(), "checksum mismatch") {
			t.Error(err)
		}
	} else if err := connect(t, c, cluster.QD).fails("SELECT max(b) FROM t"); !bytes.Contains(c.Log(1), []byte("stopping at once")) {
		wantServerError(t, err, pgerror.DataCorrupted, "corrupt")
	} else if err == nil {
		t.Error("damaged rows were read")
	}
	wantLogged(t, c, 1, "corrupt data")
	must(t, c.Stop(interrupted))
	repair()
	must(t, c.Start(interrupted))
	connect(t, c, cluster.QD).want("SELECT count(*) FROM t WHERE b LIKE 'row % of many'", "50000")
}

func TestCorruptLog(t *testing.T) {
	t.Parallel()
	// Pebble tells damage from a torn end by the blocks that follow. If none does, the segment has
	// lost commits that the coordinator knows it made.
	for cause, padding := range map[string]int{"cannot open the store": 2000, "is an older copy": 1} {
		c := newCluster(t)
		p := connect(t, c, cluster.QD)
		p.run("CREATE TABLE t (a int, b text) DISTRIBUTED BY (a)")
		for i := range 100 {
			p.run(fmt.Sprintf("INSERT INTO t VALUES (1, 'row %d.' || repeat('x', %d))", i, padding))
		}
		must(t, c.Kill(interrupted, 1))
		whole := copyOf(t, dirOf(c, 1))
		flip(t, c, 1, "store/*.log", "row 50.")
		wantRefusal(t, c, cause)
		exchangeDirs(t, dirOf(c, 1), whole)
		must(t, c.Start(interrupted))
		connect(t, c, cluster.QD).want("SELECT count(*) FROM t", "100")
	}
}

func TestCorruptTwoPhaseFile(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	p := connect(t, c, cluster.QD)
	p.run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	p.run("SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'panic', 1)")
	if p.fails("INSERT INTO t SELECT generate_series(1, 12)") == nil {
		t.Fatal("the coordinator outlived its fault")
	}
	must(t, c.Stop(interrupted))
	repair := flip(t, c, 1, "pg_twophase/*", "\x02\x02") // the xid and the gxid
	wantRefusal(t, c, "pg_twophase/0000000000000002 is corrupt")
	repair()
	must(t, c.Start(interrupted))
	connect(t, c, cluster.QD).want("SELECT count(*) FROM t", "12")
}

// A limit on the size of files fails a write as a full disk does, and needs no privileges.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	l := newLedger(t, c)
	for _, n := range []cluster.Node{1, cluster.QD} {
		l.load()
		limit := exec.Command("prlimit", "--fsize=65536", "--pid", strconv.Itoa(pidOf(t, c, n)))
		if out, err := limit.CombinedOutput(); err != nil {
			t.Fatalf("prlimit: %v: %s", err, out)
		}
		awaitDeath(t, c, n)
		wantLogged(t, c, n, "stopping at once")
		wantLogged(t, c, n, "file too large")
		l.recover()
	}
}
