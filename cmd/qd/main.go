// Command qd creates a Drupe cluster and runs its coordinator.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/coordinator"
	"drupe/pkg/node"
	"drupe/pkg/store"
)

const usage = `usage: qd COMMAND [--help]

  init       create the data directories of a cluster
  run        run the coordinator
  wait       wait until queries work on every segment; status 3 says that waiting will not help
  decision   read the decision on a prepared branch from the directory of a stopped coordinator`

var commands = map[string]func(context.Context, *pflag.FlagSet, []string) error{
	"init":     initCluster,
	"run":      run,
	"wait":     wait,
	"decision": decision,
}

func main() {
	program.Main("qd", func(ctx context.Context, args []string) error {
		if len(args) > 0 && commands[args[0]] != nil {
			return commands[args[0]](ctx, pflag.NewFlagSet("qd "+args[0], pflag.ContinueOnError), args[1:])
		}
		fmt.Println(usage)
		if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
			return nil
		}
		return errors.New("one of these commands is required")
	})
}

func initCluster(_ context.Context, flags *pflag.FlagSet, args []string) error {
	dir := flags.String("dir", "", "the directory in which to make qd, seg0, seg1 ... and the file password")
	segments := flags.Int("segments", 3, "the number of segments")
	if err := program.Parse(flags, args, "dir"); err != nil {
		return err
	}
	c, err := program.NewConfig("init", *dir, nil)
	if err != nil {
		return err
	}
	password, err := node.CreateCluster(c, *segments)
	if err != nil {
		return err
	}
	if err := store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, "password"), []byte(password+"\n")); err != nil {
		return err
	}
	return store.SyncDir(c.FS, c.Dir)
}

func run(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	segments := flags.StringArray("segment", nil, "the `host:port` of the next segment, from seg0 on (repeatable)")
	return program.RunNode(flags, args, func(config node.Config) error {
		return coordinator.Run(ctx, coordinator.Config{Config: config, Segments: *segments, Dial: new(net.Dialer).DialContext})
	})
}
