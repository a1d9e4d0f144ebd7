package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

const utilityMode = "-c gp_role=utility"

// Node is a content id: QD, or the number of a segment.
type Node int

// QD is the coordinator.
const QD Node = -1

// String returns the node's name in cluster.sh: qd, seg0, seg1, ...
func (n Node) String() string {
	if n == QD {
		return "qd"
	}
	return "seg" + strconv.Itoa(int(n))
}

// Nodes lists the coordinator and then the segments.
func (c *Cluster) Nodes() []Node {
	var nodes []Node
	for n := QD; int(n) < c.segments; n++ {
		nodes = append(nodes, n)
	}
	return nodes
}

// Port returns the port on which a node listens.
func (c *Cluster) Port(n Node) int {
	if n == QD {
		return c.port
	}
	return c.port + 2 + int(n)
}

// URL returns the address of a node's HTTP port.
func (c *Cluster) URL(n Node) string {
	port := c.port + 1
	if n != QD {
		port = c.Port(n) + c.segments
	}
	return fmt.Sprintf("http://%s:%d", Host, port)
}

// PID returns a node's process id, or false if the node is down.
func (c *Cluster) PID(n Node) (pid int, up bool) {
	lock, err := os.Open(filepath.Join(c.Dir, n.String(), "node.lock"))
	if err != nil {
		return 0, false
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
		return 0, false
	}
	_, err = fmt.Fscan(lock, &pid)
	return pid, err == nil && pid > 0
}

// Log returns all that a node has logged, over all its lives. It is empty if the node never ran.
func (c *Cluster) Log(n Node) []byte {
	log, _ := os.ReadFile(filepath.Join(c.Dir, "log", n.String()+".log"))
	return log
}

var goPanic = regexp.MustCompile(`(?m)^(panic: |fatal error: |SIG[A-Z]+: |goroutine \d+ .*\[running).*(\n.*){0,40}`)

// Panic returns the start of the first Go panic in a stretch of a log, or nil.
func Panic(log []byte) []byte { return goPanic.Find(log) }

// Logs returns the end of every log, to explain a failure.
func (c *Cluster) Logs() string {
	const maxLines = 30
	var out strings.Builder
	paths, _ := filepath.Glob(filepath.Join(c.Dir, "log", "*.log"))
	for _, path := range paths {
		log, _ := os.ReadFile(path)
		lines := bytes.SplitAfter(log, []byte("\n"))
		fmt.Fprintf(&out, "==> %s <==\n%s", filepath.Base(path), bytes.Join(lines[max(0, len(lines)-maxLines):], nil))
	}
	return out.String()
}

// Env returns the variables with which psql and pgbench reach the coordinator.
func (c *Cluster) Env() []string {
	return []string{
		"PGHOST=" + Host, "PGPORT=" + strconv.Itoa(c.port), "PGUSER=postgres", "PGDATABASE=postgres",
		"PGPASSFILE=" + filepath.Join(c.Dir, "pgpass"), "PGSSLMODE=disable",
	}
}

// ConnInfo returns the libpq connection string of a node, without a password.
// That of a segment asks for utility mode.
func (c *Cluster) ConnInfo(n Node) string {
	info := fmt.Sprintf("host=%s port=%d user=postgres dbname=postgres sslmode=disable", Host, c.Port(n))
	if n != QD {
		info += " options='" + utilityMode + "'"
	}
	return info
}

// Config returns what Connect uses, for a caller that wants to change it first.
func (c *Cluster) Config(n Node) (*pgx.ConnConfig, error) {
	password, err := os.ReadFile(filepath.Join(c.Dir, "password"))
	if err != nil {
		return nil, err
	}
	config, err := pgx.ParseConfig(c.ConnInfo(n))
	if err != nil {
		return nil, err
	}
	config.Password = strings.TrimSpace(string(password))
	// The caller's PGOPTIONS, PGTZ and the like must not change a result.
	clear(config.RuntimeParams)
	if n != QD {
		config.RuntimeParams["options"] = utilityMode
	}
	return config, nil
}

// Connect opens a connection to the coordinator, or to a segment in utility mode.
func (c *Cluster) Connect(ctx context.Context, n Node) (*pgx.Conn, error) {
	config, err := c.Config(n)
	if err != nil {
		return nil, err
	}
	return pgx.ConnectConfig(ctx, config)
}
