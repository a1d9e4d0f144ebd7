package regress

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"drupe/regress/cluster"
)

func backUp(t *testing.T, c *cluster.Cluster) string {
	t.Helper()
	dest := filepath.Join(t.TempDir(), "my backup")
	must(t, c.Backup(interrupted, dest))
	return dest
}

// restore makes a cluster from a backup, and starts it without options.
func restore(t *testing.T, backup string) (*user, *cluster.Cluster) {
	t.Helper()
	u := newUser(t)
	u.ok("restore", append([]string{backup}, u.portFlag()...)...)
	u.ok("start")
	c, err := cluster.Attach(u.path(""))
	must(t, err)
	return u, c
}

const (
	tellers, bankAccounts = 6, 30
	bankSchema            = `
		CREATE TABLE accounts (id int PRIMARY KEY, balance int8);
		INSERT INTO accounts SELECT generate_series(1, 30), 100;
		CREATE TABLE transfers (id serial PRIMARY KEY, teller int, n int, source int, target int, amount int);
		CREATE TABLE notes (n int);
		CREATE TABLE generation AS SELECT 0 AS n DISTRIBUTED REPLICATED;
		CREATE TABLE g0 AS SELECT generate_series(1, 500) AS a`
)

// bankJob is a numbered series of commits. A backup must have the start of it, without a gap.
type bankJob struct {
	next func(n int64) []string
	// last gives the highest number that has committed, or nothing if there is a gap.
	last         string
	acknowledged atomic.Int64
}

func bankJobs() []*bankJob {
	jobs := []*bankJob{
		{ // One phase, on one segment after another.
			next: func(n int64) []string { return []string{fmt.Sprintf("INSERT INTO notes VALUES (%d)", n)} },
			last: "SELECT count(*) FROM notes HAVING count(*) = coalesce(max(n), 0)",
		},
		{ // Storage comes and goes, and prepared records move to their files.
			next: func(n int64) []string {
				return []string{
					fmt.Sprintf(`CREATE TABLE g%d AS SELECT * FROM g%d; CREATE INDEX ON g%[1]d (a); DROP TABLE g%[2]d;
						TRUNCATE generation; INSERT INTO generation VALUES (%[1]d)`, n, n-1),
					map[bool]string{true: "CHECKPOINT", false: "VACUUM accounts"}[n%8 == 0],
				}
			},
			last: "SELECT n FROM generation",
		},
	}
	for teller := range tellers {
		random := rand.New(rand.NewPCG(1, uint64(teller)))
		jobs = append(jobs, &bankJob{
			next: func(n int64) []string {
				source := 1 + random.IntN(bankAccounts-1)
				target, amount := source+1+random.IntN(bankAccounts-source), random.IntN(41)-20
				work := fmt.Sprintf(`BEGIN; UPDATE accounts SET balance = balance - (%d) WHERE id = %d;
					UPDATE accounts SET balance = balance + (%[1]d) WHERE id = %[3]d;
					INSERT INTO transfers VALUES (DEFAULT, %d, %d, %[2]d, %[3]d, %[1]d);`, amount, source, target, teller, n)
				if teller > 0 {
					return []string{work + "COMMIT"}
				}
				return []string{work + "PREPARE TRANSACTION 'outside'", "COMMIT PREPARED 'outside'"}
			},
			last: fmt.Sprintf("SELECT count(*) FROM transfers WHERE teller = %d HAVING count(*) = coalesce(max(n), 0)", teller),
		})
	}
	return jobs
}

func TestBackupUnderTransfersAndDDL(t *testing.T) {
	const backups = 6
	c, jobs := newCluster(t), bankJobs()
	connect(t, c, cluster.QD).run(bankSchema)
	var stop atomic.Bool
	var group errgroup.Group
	finish := func() error { stop.Store(true); return group.Wait() }
	defer func() { _ = finish() }()
	for _, job := range jobs {
		conn := connect(t, c, cluster.QD)
		group.Go(func() error {
			defer stop.Store(true)
			for n := int64(1); !stop.Load(); n++ {
				for _, sql := range job.next(n) {
					if err := conn.fails(sql); err != nil {
						return err
					}
				}
				job.acknowledged.Store(n)
			}
			return nil
		})
	}
	before := map[string][]int64{}
	counts := make([]int64, len(jobs))
	for range backups {
		for i, job := range jobs {
			must(t, poll(interrupted, func() bool { return job.acknowledged.Load() > counts[i] || stop.Load() }))
			counts[i] = job.acknowledged.Load()
		}
		before[backUp(t, c)] = append([]int64(nil), counts...)
	}
	must(t, finish())

	for backup, acknowledged := range before {
		u, restored := restore(t, backup)
		conn := connect(t, restored, cluster.QD)
		if conn.run("SELECT gid FROM pg_prepared_xacts") != "" {
			conn.run("COMMIT PREPARED 'outside'")
		}
		must(t, settle(interrupted, restored))
		conn.want("SELECT count(*), sum(balance) FROM accounts", "30|3000")
		conn.want(`SELECT id FROM accounts a WHERE balance <> 100
			+ (SELECT coalesce(sum(amount), 0) FROM transfers WHERE target = a.id)
			- (SELECT coalesce(sum(amount), 0) FROM transfers WHERE source = a.id)`, "")
		for i, job := range jobs {
			if last, err := strconv.ParseInt(conn.run(job.last), 10, 64); err != nil || last < acknowledged[i] {
				t.Fatalf("%s: got %d and %v; %d commits were acknowledged before the backup", job.last, last, err, acknowledged[i])
			}
		}
		table := "g" + conn.run("SELECT n FROM generation")
		conn.want("SELECT count(*) FROM "+table, "500")
		for _, n := range restored.Nodes() {
			connect(t, restored, n).want("SELECT relname FROM pg_class WHERE relname ~ '^g[0-9]+$'", table)
		}
		conn.want("SELECT nextval('transfers_id_seq') > max(id) FROM transfers", "t")
		conn.run("CREATE TABLE afterwards AS SELECT * FROM transfers; UPDATE accounts SET balance = 0")
		u.ok("destroy")
	}
}

func TestBackupInTheMiddleOfCommits(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run("CREATE TABLE t (key int, what text)")
	insert := func(what string) string { return "INSERT INTO t SELECT generate_series(1, 12), '" + what + "';" }
	for _, gid := range []string{"rolled back", "in a file", "in the store"} {
		admin.run("BEGIN;" + insert(gid) + "PREPARE TRANSACTION '" + gid + "'")
		if gid == "in a file" {
			admin.run("CHECKPOINT")
		}
	}
	admin.run("ROLLBACK PREPARED 'rolled back'")
	connect(t, c, cluster.QD).run("BEGIN;" + insert("open"))
	var group errgroup.Group
	for _, stuck := range []struct{ what, point string }{{"decided", "dtm_broadcast_commit_prepared"}, {"voted", "dtm_broadcast_prepare"}} {
		admin.run("SELECT gp_inject_fault('" + stuck.point + "', 'suspend', 1)")
		conn := connect(t, c, cluster.QD)
		group.Go(func() error { return conn.fails(insert(stuck.what)) })
		admin.run("SELECT gp_wait_until_triggered_fault('" + stuck.point + "', 1, 1)")
	}
	backup := backUp(t, c)
	admin.run("SELECT gp_inject_fault('all', 'reset', 1)")
	must(t, group.Wait())

	_, restored := restore(t, backup)
	conn := connect(t, restored, cluster.QD)
	const rows = "SELECT what, count(*) FROM t GROUP BY 1 ORDER BY 1"
	conn.want(rows, "decided|12")
	conn.want("SELECT gid FROM pg_prepared_xacts ORDER BY 1", "in a file\nin the store")
	conn.run("COMMIT PREPARED 'in a file'")
	conn.run("COMMIT PREPARED 'in the store'")
	conn.want(rows, "decided|12\nin a file|12\nin the store|12")
	must(t, settle(interrupted, restored))
}

func TestRestoredClusterIsANewOne(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "max_connections=77")
	backup := backUp(t, c)
	u, restored := restore(t, backup)
	u.wantAnswer("SHOW max_connections", "77")
	for _, dir := range []string{backup, restored.Dir} {
		must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %s", path, info.Mode())
			}
			return err
		}))
	}

	// Neither another cluster's certificate nor a segment's can take a backup.
	qd, dest := filepath.Join(filepath.Dir(u.script), "../bin/qd"), filepath.Join(t.TempDir(), "backup")
	for from, cause := range map[string]string{dirOf(restored, cluster.QD): "different clusters", dirOf(c, 0): "not coordinator"} {
		out, err := exec.Command(qd, "backup", "--to", dest, "--certificate", filepath.Join(from, "node.pem"),
			"--coordinator", fmt.Sprint(cluster.Host, ":", c.Port(cluster.QD))).CombinedOutput()
		if err == nil || !strings.Contains(string(out), cause) {
			t.Errorf("with the certificate of %s: got %v and %q", from, err, out)
		}
		wantMissing(t, dest)
	}

	must(t, errors.Join(c.Stop(interrupted), restored.Stop(interrupted)))
	exchangeDirs(t, dirOf(c, 1), dirOf(restored, 1))
	wantRefusal(t, c, "different clusters")
	wantRefusal(t, restored, "different clusters")
	exchangeDirs(t, dirOf(c, 1), dirOf(restored, 1))
	must(t, c.Start(interrupted))
}

func wantMissing(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s is there (%v)", path, err)
	}
}

func TestRestoreRefusals(t *testing.T) {
	t.Parallel()
	backup, u := backUp(t, newCluster(t)), newUser(t)
	edit := func(change func(string) string) func(string) error {
		return func(path string) error {
			text, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, []byte(change(string(text))), 0o600))
		}
	}
	replace := func(from, to string) func(string) error {
		return edit(func(s string) string { return strings.Replace(s, from, to, 1) })
	}
	halve := edit(func(s string) string { return s[:len(s)/2] })
	for _, damage := range []struct {
		file  string
		do    func(path string) error
		cause string
	}{
		{"manifest.json", os.Remove, "did not finish"},
		{"manifest.json", halve, "manifest.json does not match its checksum"},
		{"manifest.json", replace(`"Segments": 3`, `"Segments": 2`), "manifest.json does not match its checksum"},
		{"manifest.json", replace(`"Format": `, `"Format": 9`), "has format version"},
		{"seg2/store/MANIFEST-*", os.Remove, "is missing"},
		{"seg2/store/*.log", halve, ".log does not match its checksum"},
		{"seg2/store/OPTIONS-*", replace("a", "b"), "does not match its checksum"},
		{"included/password", halve, "password does not match its checksum"},
	} {
		damaged := copyOf(t, backup)
		paths, err := filepath.Glob(filepath.Join(damaged, damage.file))
		must(t, err)
		must(t, damage.do(paths[0]))
		if out, err := u.run("restore", damaged); err == nil || !strings.Contains(out, damage.cause) {
			t.Errorf("%s: got %v and %q, want %q", damage.file, err, out, damage.cause)
		}
		wantMissing(t, u.path(""))
	}
	u.refused("needs the directory of a backup", "restore")
	u.refused("no such file", "restore", "nowhere")
	u.refused("--port needs a number", "restore", backup, "--port", "x")
	u.refused("cannot change the number of segments", "restore", backup, "--segments", "2")
	wantMissing(t, u.path(""))

	must(t, errors.Join(os.Mkdir(u.path(""), 0o700), os.WriteFile(u.path(".mine"), nil, 0o600)))
	u.refused("is not empty", "restore", backup)
	if entries, err := os.ReadDir(u.path("")); len(entries) != 1 {
		t.Errorf("the directory now holds %v (%v)", entries, err)
	}
}

func TestBackupRefusals(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	c := u.start()
	if out := u.ok("backup", "first"); !strings.Contains(out, "(100%)") {
		t.Errorf("no progress in %q", out)
	}
	u.refused("first is not empty", "backup", "first")
	u.refused("needs a directory", "backup")
	u.refused("inside the cluster's directory", "backup", u.path("backup"))
	u.ok("kill", "seg1")
	connect(t, c, cluster.QD).await("SELECT status FROM gp_segment_configuration WHERE content = 1", "d")
	u.refused("seg1 is down", "backup", "second")
	u.ok("stop")
	u.refused("not running", "backup", "second")
	wantMissing(t, filepath.Join(u.home, "second"))
	u.ok("restore", "first", "--dir", "other") // the refusals have left it whole
}

// A backup waits for a segment that is frozen, and the other nodes do not.
func TestBackupMeetsAFailingSegment(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "gp_segment_heartbeat_timeout=1min")
	conn, dest := connect(t, c, cluster.QD), filepath.Join(t.TempDir(), "backup")
	conn.run("CREATE SEQUENCE s")
	staged := func(n cluster.Node) bool {
		_, err := os.Stat(filepath.Join(dirOf(c, n), "backup.tmp"))
		return err == nil
	}
	must(t, syscall.Kill(pidOf(t, c, 1), syscall.SIGSTOP))
	failed := make(chan error)
	go func() { failed <- c.Backup(interrupted, dest) }()
	must(t, poll(interrupted, func() bool { return staged(0) }))
	conn.want("SELECT setval('s', 7)", "7")
	if err := c.Backup(interrupted, dest+"2"); err == nil || !strings.Contains(err.Error(), "another backup is running") {
		t.Errorf("a second backup gives %v", err)
	}
	must(t, c.Kill(interrupted, 1))
	if err := <-failed; err == nil || !strings.Contains(err.Error(), "seg1") {
		t.Errorf("the backup gives %v", err)
	}
	wantMissing(t, dest)
	must(t, c.Start(interrupted))
	for _, n := range c.Nodes() {
		must(t, poll(interrupted, func() bool { return !staged(n) }))
	}
	must(t, c.Backup(interrupted, dest))
}
