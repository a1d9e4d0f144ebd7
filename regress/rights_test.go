package regress

import (
	"fmt"
	"io"
	"testing"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// Each way of losing a privilege must reach the plans that another session has cached.
func TestCachedPlansLoseTheirRights(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run(`CREATE USER ann PASSWORD 'ann'; CREATE ROLE staff ROLE ann; CREATE SCHEMA s;
		CREATE TABLE s.t (k int PRIMARY KEY) DISTRIBUTED REPLICATED; INSERT INTO s.t VALUES (1);
		GRANT USAGE ON SCHEMA s TO PUBLIC; GRANT SELECT, INSERT ON s.t TO staff`)
	must(t, settle(interrupted, c))
	for _, n := range []cluster.Node{cluster.QD, 0} {
		ann, next := connectTo(t, configAs(t, c, n, "ann")), 1
		ways := map[string]func() error{
			"simple":   func() (err error) { _, err = ann.try("SELECT k FROM s.t WHERE k = 1"); return err },
			"prepared": func() error { return ann.QueryRow(ann.ctx, "SELECT k FROM s.t WHERE k = $1", 1).Scan(new(int)) },
			"copy": func() (err error) {
				_, err = ann.PgConn().CopyTo(ann.ctx, io.Discard, "COPY s.t TO STDOUT")
				return err
			},
		}
		if n == cluster.QD {
			ways["pipeline"] = func() error {
				var batch pgx.Batch
				for range 20 {
					next++
					batch.Queue("INSERT INTO s.t VALUES ($1)", next)
				}
				return ann.SendBatch(ann.ctx, &batch).Close()
			}
		}
		for _, step := range [][2]string{
			{"REVOKE ALL ON s.t FROM staff", "GRANT ALL ON s.t TO staff"},
			{"REVOKE staff FROM ann", "GRANT staff TO ann"},
			{"ALTER ROLE ann NOINHERIT", "ALTER ROLE ann INHERIT"},
			{"REVOKE USAGE ON SCHEMA s FROM PUBLIC", "REVOKE staff FROM ann; ALTER ROLE ann SUPERUSER"},
			{"ALTER ROLE ann NOSUPERUSER", "GRANT USAGE ON SCHEMA s TO PUBLIC; ALTER TABLE s.t OWNER TO ann"},
			{"ALTER TABLE s.t OWNER TO postgres", "GRANT staff TO ann"},
		} {
			for name, way := range ways {
				if err := way(); err != nil {
					t.Fatalf("%s, %s, before %s: %v", n, name, step[0], err)
				}
			}
			admin.run(step[0])
			must(t, settle(interrupted, c))
			for _, way := range ways {
				wantCode(t, way(), pgerror.InsufficientPrivilege)
			}
			admin.run(step[1])
			must(t, settle(interrupted, c))
		}
	}
}

func TestOthersSessionsArePrivate(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run("CREATE USER ann PASSWORD 'ann'; CREATE USER bob PASSWORD 'bob'")
	ann, bob := connectTo(t, configAs(t, c, cluster.QD, "ann")), connectTo(t, configAs(t, c, cluster.QD, "bob"))
	about := func(format string, other *client) string { return fmt.Sprintf(format, other.PgConn().PID()) }
	const activity = "SELECT usename, state, query, client_port IS NULL FROM pg_stat_activity WHERE pid = %d"
	const progress = "SELECT command, relid IS NULL FROM pg_stat_progress_copy WHERE pid = %d"

	bob.run("CREATE TEMP TABLE t (a int) DISTRIBUTED BY (a)")
	done := make(chan error, 1)
	go func() { _, err := bob.PgConn().CopyFrom(bob.ctx, endlessRows{}, "COPY t FROM STDIN"); done <- err }()
	admin.await(about(progress, bob), "COPY FROM|f")
	ann.want(about(progress, bob), "|t")
	ann.want(about(activity, bob), "bob||<insufficient privilege>|t")
	ann.want(about("SELECT state FROM pg_stat_activity WHERE pid = %d", ann), "active")
	for _, call := range []string{"SELECT pg_cancel_backend(%d)", "SELECT pg_terminate_backend(%d)"} {
		_, err := ann.try(about(call, bob))
		wantCode(t, err, pgerror.InsufficientPrivilege)
	}

	admin.run("GRANT pg_monitor, pg_signal_backend TO ann")
	ann.want(about(activity, bob), "bob|active|COPY t FROM STDIN|f")
	_, err := ann.try(about("SELECT pg_terminate_backend(%d)", admin))
	wantCode(t, err, pgerror.InsufficientPrivilege)
	ann.want(about("SELECT pg_cancel_backend(%d)", bob), "t")
	wantCode(t, <-done, pgerror.QueryCanceled)
}

// A statement that will be refused must not queue for a lock, where it would hold up everybody.
func TestRefusalComesBeforeTheLock(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run("CREATE USER ann PASSWORD 'ann'; CREATE ROLE staff; CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	admin.run("BEGIN; LOCK t; ALTER ROLE staff LOGIN; GRANT pg_monitor TO staff")
	ann := connectTo(t, configAs(t, c, cluster.QD, "ann"))
	ann.run("SET lock_timeout = '1s'")
	for _, sql := range []string{
		"DROP TABLE t", "TRUNCATE t", "ALTER TABLE t ADD b int", "CREATE INDEX ON t (a)", "SELECT 1; LOCK t",
		"GRANT ALL ON t TO ann", "ALTER TABLE t OWNER TO ann", "ALTER ROLE staff NOLOGIN", "GRANT staff TO ann", "DROP ROLE staff",
	} {
		_, err := ann.try(sql)
		wantCode(t, err, pgerror.InsufficientPrivilege)
	}
}
