// Package program holds what qd and qe do alike as processes: flags, logging,
// signals, and the lock on the data directory.
package program

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"
	"github.com/spf13/pflag"

	"drupe/pkg/monitor"
	"drupe/pkg/node"
	"drupe/pkg/session/settings"
)

// Lasting is an error that trying again will not cure.
type Lasting string

func (l Lasting) Error() string { return string(l) }

// Main runs a program, whose context ends at SIGTERM or SIGINT. An error
// becomes one line and exit status 1, or 3 if it is Lasting.
func Main(name string, run func(ctx context.Context, args []string) error) {
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		printVersion(name)
		return
	}
	syscall.Umask(0o077)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, oneLine(err))
		if _, lasting := errors.AsType[Lasting](err); lasting {
			os.Exit(3)
		}
		os.Exit(1)
	}
}

func oneLine(err error) string { return strings.ReplaceAll(err.Error(), "\n", "; ") }

// NewConfig returns the configuration of a node on the real disk, without a listener.
func NewConfig(name, dir string, assignments []string) (node.Config, error) {
	c := node.Config{FS: vfs.Default}
	var err error
	if c.Settings, err = settings.Defaults(assignments); err != nil {
		return c, err
	}
	// The node goes by this name until it has read its own.
	log := hclog.New(&hclog.LoggerOptions{JSONFormat: c.Settings.LogFormat == settings.JSONLog}).With("node", name)
	c.Log, c.Halt = log, func(err error) {
		log.Error("stopping at once; the next start will recover", "cause", oneLine(err))
		os.Exit(1)
	}
	c.Dir, err = filepath.Abs(dir)
	return c, err
}

// RunNode adds the flags that every node has, and runs the node that they describe.
func RunNode(flags *pflag.FlagSet, about string, args []string, run func(node.Config) error) error {
	dir := flags.String("dir", "", "the node's data directory")
	address := flags.String("listen", "", "the `host:port` for clients and other nodes; beyond loopback, clients must use TLS")
	web := flags.String("http", "", "the `host:port` for metrics, health and the status page; none unless it is given")
	assignments := flags.StringArray("set", nil, "give a setting its default, as `name=value` (repeatable)")
	Describe(flags, about+"\n\n"+optionsHelp)
	if err := parseNode(flags, args, dir); err != nil {
		return err
	}
	config, err := NewConfig(filepath.Base(*dir), *dir, *assignments)
	if err != nil {
		return err
	}
	lock, err := LockDir(config.Dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if config.Listener, err = bind(*address); err != nil {
		return err
	}
	if *web != "" {
		listener, err := bind(*web)
		if err != nil {
			return err
		}
		config.Monitor = monitor.Serve(listener, config.Log)
		defer config.Monitor.Close()
	}
	// Most of a node's memory is Pebble's, so Go's heap is small, and would be
	// collected many times a second. These bytes are never touched, and cost no memory.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)
	// Queries mostly hold far less than the budget. This keeps their garbage within it too.
	if budget := config.Settings.MemoryBytes; os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(budget/2 + int64(len(ballast)))
	}
	return run(config)
}

func bind(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("cannot listen on %s: the port is taken", address)
	}
	return listener, err
}
