//go:build release

package regress

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func mustRun(t *testing.T, command ...string) string {
	t.Helper()
	out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return string(out)
}

// runMainJob follows the README, in the directory that holds it.
func runMainJob(u *user, root string) {
	u.script = filepath.Join(root, "scripts", "cluster.sh")
	u.start()
	u.wantAnswer("CREATE TABLE fruit (id int PRIMARY KEY, name text); INSERT INTO fruit SELECT g, 'plum' FROM generate_series(1, 12) g", "")
	u.ok("kill", "seg1")
	u.ok("start")
	u.wantAnswer("SELECT gp_segment_id, count(*) FROM fruit GROUP BY 1 ORDER BY 1", "0|5\n1|2\n2|5")
	u.ok("destroy")
}

// unpack returns the one folder in what make dist wrote.
func unpack(t *testing.T, into string) string {
	archives, _ := filepath.Glob("../dist/*.tar.gz")
	if len(archives) != 1 {
		t.Fatalf("want the one archive of make dist, got %q", archives)
	}
	must(t, os.Mkdir(into, 0o755))
	mustRun(t, "tar", "-xzf", archives[0], "-C", into)
	name := strings.TrimSuffix(filepath.Base(archives[0]), ".tar.gz")
	if listing := mustRun(t, "ls", "-A", into); listing != name+"\n" {
		t.Fatalf("the archive holds %q", listing)
	}
	return filepath.Join(into, name)
}

func TestReleaseArchive(t *testing.T) {
	u := newUser(t)
	root := unpack(t, filepath.Join(u.home, "my programs"))
	version := strings.Split(filepath.Base(root), "-")[1]
	for _, name := range []string{"qd", "qe"} {
		if out := mustRun(t, filepath.Join(root, "bin", name), "--version"); !strings.HasPrefix(out, name+" (Drupe) "+version+"\n") {
			t.Errorf("got %q", out)
		}
	}
	mustRun(t, "grep", "-x", "## "+version, filepath.Join(root, "CHANGELOG.md"))
	mustRun(t, "test", "-f", storedArchive(version))

	// The user has the system's programs, but for Go.
	path := filepath.Join(u.home, "path")
	must(t, os.Mkdir(path, 0o755))
	mustRun(t, "sh", "-c", `ln -s /usr/bin/* "$0" && rm -f "$0/go"`, path)
	u.env = []string{"PATH=" + path, "HOME=" + u.home}
	if os.Geteuid() == 0 {
		const nobody = 65534
		u.as = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(t, os.Chmod(filepath.Dir(u.home), 0o711))
		must(t, os.Chown(u.home, nobody, nobody))
	}
	runMainJob(u, root)
}

func TestReleaseUnits(t *testing.T) {
	root := unpack(t, filepath.Join(t.TempDir(), "opt"))
	units, _ := filepath.Glob(filepath.Join(root, "systemd", "*"))
	mustRun(t, append([]string{"sed", "-i", "s|/opt/drupe|" + root + "|"}, units...)...)
	// It only warns of a line that it cannot read.
	if out := mustRun(t, append([]string{"systemd-analyze", "verify"}, units...)...); len(units) != 2 || strings.Contains(out, "drupe-") {
		t.Errorf("of %q: %s", units, out)
	}
}

// TestReleaseClone builds what is committed, and not what is in the working tree.
func TestReleaseClone(t *testing.T) {
	u := newUser(t)
	repository, err := filepath.Abs("..")
	must(t, err)
	root := filepath.Join(u.home, "my clone")
	mustRun(t, "git", "clone", "--depth", "1", "file://"+repository, root)
	runMainJob(u, root)
}
