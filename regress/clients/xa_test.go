//go:build clients

package clients

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"drupe/regress/cluster"
)

// TestXA has a real transaction manager keep orders in Drupe and balances in
// another database, while the manager and Drupe die in turn.
func TestXA(t *testing.T) {
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		s := newPostgres(t)
		testShop(t, fmt.Sprintf("jdbc:postgresql://%s:%d/%s?user=%s&password=%s", s.Host, s.Port, s.Database, s.User, s.Password))
	})
	t.Run("MariaDB", func(t *testing.T) {
		t.Parallel()
		testShop(t, newMariaDB(t))
	})
}

func testShop(t *testing.T, bank string) {
	c, drupe := newDrupe(t)
	journal := t.TempDir()
	crashAll := func() {
		for _, n := range c.Nodes() {
			if _, up := c.PID(n); up {
				must(t, c.Kill(t.Context(), n))
			}
		}
		must(t, c.Start(t.Context()))
	}

	// The manager dies before its decision on one order and after that on another. Then Drupe does.
	s := openShop(t, drupe, journal, bank)
	s.expect("create", "created")
	s.expect("order 1", "committed")
	s.expect("order 2 undecided", "paused")
	s.expect("order 3 decided", "paused")
	s.expect("show", "orders [1] with 2 prepared, paid [1] with 2 prepared")
	s.kill()
	crashAll()
	s = openShop(t, drupe, journal, bank)
	s.expect("show", "orders [1, 3] with 0 prepared, paid [1, 3] with 0 prepared")

	// Drupe dies with one order decided, and with its vote on another forced but not sent.
	s.expect("order 4 decided", "paused")
	conn, err := c.Connect(t.Context(), cluster.QD)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "SELECT gp_inject_fault('after_xlog_xact_prepare_flushed', 'panic', 1)")
	must(t, err)
	s.expect("order 5", "failed")
	s.expect("resume", "committed") // in the bank, and as good as in Drupe
	s.kill()
	crashAll()
	s = openShop(t, drupe, journal, bank)
	s.expect("show", "orders [1, 3, 4] with 0 prepared, paid [1, 3, 4] with 0 prepared")
}

// shop is a running testdata/Shop.java.
type shop struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Scanner
}

func openShop(t *testing.T, drupe *pgx.ConnConfig, journal, bank string) *shop {
	s := &shop{t: t, cmd: command(t, drupe, "testdata/Shop.java", journal, bank)}
	in, err := s.cmd.StdinPipe()
	must(t, err)
	out, err := s.cmd.StdoutPipe()
	must(t, err)
	s.in, s.out, s.cmd.Stderr = in, bufio.NewScanner(out), new(bytes.Buffer)
	must(t, s.cmd.Start())
	t.Cleanup(s.kill)
	return s
}

func (s *shop) kill() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

func (s *shop) expect(request, want string) {
	s.t.Helper()
	if fmt.Fprintln(s.in, request); !s.out.Scan() || s.out.Text() != want {
		s.kill()
		s.t.Fatalf("%s: got %q, want %q\n%s", request, s.out.Text(), want, s.cmd.Stderr)
	}
}

// newMariaDB starts a server that lasts as long as the test, and returns its JDBC URL.
func newMariaDB(t *testing.T) string {
	ports, err := cluster.ReservePorts()
	must(t, err)
	t.Cleanup(ports.Release)
	me, err := user.Current()
	must(t, err)
	dir, port, password := t.TempDir(), strconv.Itoa(ports.First), rand.Text()
	common := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--skip-name-resolve", "--innodb-log-file-size=8M"}
	if out, err := exec.Command("mariadb-install-db", append(common, "--skip-test-db", "--force")...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	setUp := filepath.Join(dir, "init.sql")
	must(t, os.WriteFile(setUp, fmt.Appendf(nil, "CREATE DATABASE bank;\nGRANT ALL ON *.* TO shop@'%s' IDENTIFIED BY '%s';\n", cluster.Host, password), 0o600))
	server := exec.CommandContext(t.Context(), "/usr/sbin/mariadbd", append(common, "--user="+me.Username,
		"--bind-address="+cluster.Host, "--port="+port, "--socket="+filepath.Join(dir, "socket"), "--init-file="+setUp)...)
	server.Stderr = new(bytes.Buffer)
	must(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Log(server.Stderr)
		}
	})
	address := net.JoinHostPort(cluster.Host, port)
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return fmt.Sprintf("jdbc:mariadb://%s/bank?user=shop&password=%s", address, password)
		} else if time.Since(start) > time.Minute {
			t.Fatal(err)
		}
	}
}
