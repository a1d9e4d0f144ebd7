// Package cluster drives scripts/cluster.sh, so that tests and benchmarks run the real processes
// the way a user does.
package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// Host is the address on which every node listens.
const Host = "127.0.0.1"

// Cluster is a cluster on this machine. Its methods are safe for concurrent use.
type Cluster struct {
	Dir      string
	port     int
	segments int
	ports    *Ports // nil if attached
}

// New starts a cluster of three segments in a temporary directory, on free ports.
// Each setting is name=value. The caller must Destroy it.
func New(ctx context.Context, settings ...string) (*Cluster, error) {
	return NewSized(ctx, 3, settings...)
}

// NewSized is New with any number of segments.
func NewSized(ctx context.Context, segments int, settings ...string) (*Cluster, error) {
	if 2+2*segments >= rangeSize {
		return nil, fmt.Errorf("%d segments do not fit in a range of %d ports", segments, rangeSize)
	}
	ports, err := ReservePorts()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "drupe-")
	if err != nil {
		ports.Release()
		return nil, err
	}
	c := &Cluster{Dir: dir, ports: ports}
	args := []string{"--port", strconv.Itoa(ports.First), "--segments", strconv.Itoa(segments)}
	for _, s := range settings {
		args = append(args, "--set", s)
	}
	if err = c.run(ctx, "start", args...); err == nil {
		err = c.readOptions()
	}
	if err != nil {
		return nil, errors.Join(err, errors.New(c.Logs()), c.Destroy())
	}
	return c, nil
}

// Attach returns the cluster that cluster.sh created in dir.
func Attach(dir string) (*Cluster, error) {
	c := &Cluster{Dir: dir}
	if err := c.readOptions(); err != nil {
		return nil, fmt.Errorf("no cluster in %s: %w", dir, err)
	}
	return c, nil
}

// readOptions also gives Dir the spelling that the nodes know.
func (c *Cluster) readOptions() error {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	c.Dir = dir
	options, err := os.ReadFile(filepath.Join(dir, "drupe-cluster.options"))
	if err != nil {
		return err
	}
	_, err = fmt.Sscanf(string(options), "port %d\nsegments %d\n", &c.port, &c.segments)
	return err
}

// Start starts the nodes that are down, and returns once queries work.
func (c *Cluster) Start(ctx context.Context) error { return c.run(ctx, "start") }

// Launch starts one node if it is down, and returns once it takes logins.
func (c *Cluster) Launch(ctx context.Context, n Node) error { return c.run(ctx, "start", n.String()) }

// Stop shuts every node down cleanly.
func (c *Cluster) Stop(ctx context.Context) error { return c.run(ctx, "stop") }

// Kill ends a node with SIGKILL, and returns once it is gone.
func (c *Cluster) Kill(ctx context.Context, n Node) error { return c.run(ctx, "kill", n.String()) }

// Backup copies the running cluster into a new directory.
func (c *Cluster) Backup(ctx context.Context, dest string) error { return c.run(ctx, "backup", dest) }

// Destroy kills the nodes and deletes their data. It takes no context, as it must run after an interrupt.
func (c *Cluster) Destroy() error {
	if c.ports != nil {
		defer c.ports.Release()
	}
	if err := os.Remove(c.Dir); err == nil || errors.Is(err, os.ErrNotExist) {
		return nil // Nothing was ever created, or it is gone already.
	}
	return c.run(context.Background(), "destroy")
}

func (c *Cluster) run(ctx context.Context, verb string, args ...string) error {
	script, err := Script()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, script, append([]string{verb, "--dir", c.Dir}, args...)...)
	// On SIGTERM the script ends the nodes of a half-made cluster; SIGKILL would strand them.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", verb, err, bytes.TrimSpace(out))
	}
	return nil
}

// Script returns the path of cluster.sh in the repository that holds the working directory.
func Script() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != "/"; dir = filepath.Dir(dir) {
		if path, err := exec.LookPath(filepath.Join(dir, "scripts", "cluster.sh")); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the working directory is outside the Drupe repository")
}
