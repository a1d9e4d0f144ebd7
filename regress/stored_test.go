package regress

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/regress/cluster"
)

var storeAs = flag.String("store-as", "", "first write the stored cluster of this `version`")

func storedArchive(version string) string {
	return filepath.Join("testdata", "stored", version+".tar.gz")
}

func (u *user) tar(args ...string) {
	if out, err := u.command("tar", args...); err != nil {
		u.t.Fatalf("tar: %v: %s", err, out)
	}
}

// TestStoredClusters opens what each release has written.
func TestStoredClusters(t *testing.T) {
	pattern, err := filepath.Abs(storedArchive("*"))
	must(t, err)
	if *storeAs != "" {
		storeCluster(t, strings.Replace(pattern, "*", *storeAs, 1))
	}
	archives, _ := filepath.Glob(pattern)
	if len(archives) == 0 {
		t.Fatal("there are none")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			u := newUser(t)
			u.tar("--no-same-owner", "-xzf", archive)
			checkStored(t, u.start())
		})
	}
}

func storeCluster(t *testing.T, archive string) {
	script, err := filepath.Abs("testdata/stored/write.sql")
	must(t, err)
	u := newUser(t)
	c := u.start("--segments", "2", "--set", "shared_buffers=8MB")
	u.ok("psql", "-Xv", "ON_ERROR_STOP=1", "-f", script)
	u.ok("stop")
	wantEveryForm(t, dirOf(c, 0))
	must(t, os.RemoveAll(u.path("log")))
	u.tar("--owner=0", "--group=0", "--exclude=node.lock", "-czf", archive, userDir)
}

// wantEveryForm checks that the script still makes what it is meant to. docs/storage.md has the keys.
func wantEveryForm(t *testing.T, dir string) {
	s, err := store.Open(store.Config{FS: vfs.Default, Dir: copyOf(t, dir), Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }})
	must(t, err)
	defer s.Close()
	var areas []byte
	must(t, s.Each(store.Storage.All(), func(key, _ []byte) error {
		areas = append(areas, key[9])
		return nil
	}))
	for form, area := range map[string]byte{"page": 'p', "patch": 'q', "loose row": 'l'} {
		if !slices.Contains(areas, area) {
			t.Errorf("%s has no %s", dir, form)
		}
	}
}

func checkStored(t *testing.T, c *cluster.Cluster) {
	watch(t, c)
	p := connect(t, c, cluster.QD)
	const totals = "SELECT count(*), sum(grams), sum(price), max(picked), count(*) FILTER (WHERE colour = 'red'), count(note) FROM fruit"
	p.want(totals, "401|86185|20048.00|2021-02-04|199|2")
	p.want("SET timezone = 'UTC'; SELECT * FROM kinds", `1|plum|0.5|2020-01-01 12:00:00+00|{"stone": true}|{a,b}`)
	p.want("INSERT INTO kinds (name) VALUES ('sloe') RETURNING id > 1", "t")

	for where, by := range map[string]string{"id = 7": "fruit_pkey", "grams = 3000": "fruit_grams", "code = 'renamed'": "fruit_code_key"} {
		query := "SELECT id, code, colour FROM fruit WHERE " + where
		if p.want(query, "7|renamed|red"); !strings.Contains(p.run("EXPLAIN "+query), by) {
			t.Errorf("%s does not use %s", query, by)
		}
	}
	wantCode(t, p.fails("INSERT INTO fruit (id, code) VALUES (300, 'new')"), pgerror.UniqueViolation)
	for _, id := range []string{"601", "602", "603", "604"} { // on both segments
		wantCode(t, p.fails("INSERT INTO fruit (id, code) VALUES ("+id+", 'f300')"), pgerror.UniqueViolation)
	}
	wantCode(t, p.fails("UPDATE fruit SET grams = 0 WHERE id = 1"), pgerror.CheckViolation)

	config := configAs(t, c, cluster.QD, "ann")
	config.Password = "plum"
	ann := connectTo(t, config)
	ann.want("SELECT id FROM heavy ORDER BY id", "7\n501\n502")
	wantCode(t, ann.fails("SELECT * FROM fruit"), pgerror.InsufficientPrivilege)

	p.want("SELECT gid, owner FROM pg_prepared_xacts", "harvest|postgres")
	wantCode(t, p.fails("SELECT FROM fruit WHERE id = 400 FOR UPDATE NOWAIT"), pgerror.LockNotAvailable)
	p.run("COMMIT PREPARED 'harvest'")
	p.run("INSERT INTO fruit (id, code, grams) VALUES (8, 'f7', 1)") // keys that were given up
	for range 2 {
		p.want(totals, "408|116186|20048.00|2021-02-04|199|10")
		p.run("VACUUM fruit")
	}
}
