//go:build clients

package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

// bounce starts pgbouncer in front of a server, set up as the manual says, and returns its address.
func bounce(t *testing.T, server *pgx.ConnConfig, settings string) *pgx.ConnConfig {
	ports, err := cluster.ReservePorts()
	must(t, err)
	t.Cleanup(ports.Release)
	dir, err := os.MkdirTemp("", "drupe-pgbouncer-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	config := strings.NewReplacer("7100", fmt.Sprint(server.Port), "6432", fmt.Sprint(ports.First)).Replace(examples(t)["ini"])
	must(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(config+"unix_socket_dir =\n"+settings), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "users.txt"), fmt.Appendf(nil, "%q %q\n", server.User, server.Password), 0o644))
	owner, err := postgres.HandOver(dir)
	must(t, err)

	cmd := exec.CommandContext(t.Context(), "/usr/sbin/pgbouncer", "pgbouncer.ini")
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = dir, t.Output(), &syscall.SysProcAttr{Credential: owner}
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	front := server.Copy()
	front.Port, front.TLSConfig, front.Fallbacks = uint16(ports.First), nil, nil
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.ConnectConfig(t.Context(), front)
		if err == nil {
			must(t, conn.Close(t.Context()))
			return front
		}
		if time.Since(began) > 30*time.Second {
			t.Fatal(err)
		}
	}
}

func TestPgbouncerSessions(t *testing.T) {
	compare(t, func(server *pgx.ConnConfig) string {
		front := bounce(t, server, "pool_mode = session\ndefault_pool_size = 1\n")
		return run(t, front, "testdata/pooled_sessions.py") + run(t, front, "testdata/programs/with_psycopg2.py")
	})
}

func TestPgbouncerTransactions(t *testing.T) {
	compare(t, func(server *pgx.ConnConfig) string {
		return run(t, bounce(t, server, "default_pool_size = 2\n"), "testdata/pooled_transactions.py")
	})
}
