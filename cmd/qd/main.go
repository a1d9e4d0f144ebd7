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
)

const usage = `usage: qd COMMAND [--help]
       qd --version

  init       create the data directories of a cluster, for this machine or for several
  renew      replace the certificates of all nodes
  run        run the coordinator
  wait       wait until queries work on every segment; status 3 says that waiting will not help
  backup     copy a running cluster, as it is at one point
  verify     check a backup against its checksums
  restore    make the data directories of a new cluster from a backup
  decision   read the decision on a prepared branch from the directory of a stopped coordinator`

var commands = map[string]func(context.Context, *pflag.FlagSet, []string) error{
	"init":     initCluster,
	"renew":    renew,
	"run":      run,
	"wait":     wait,
	"backup":   takeBackup,
	"verify":   verifyBackup,
	"restore":  restoreBackup,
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

func run(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	segments := flags.StringArray("segment", nil, "the `host:port` of the next segment, from seg0 on (repeatable)")
	const about = `Runs the coordinator, from a directory that "qd init" made. It connects to the segments, and
tells them of each other: all must be able to reach each one by the same address.`
	return program.RunNode(flags, about, args, func(config node.Config) error {
		return coordinator.Run(ctx, coordinator.Config{Config: config, Segments: *segments, Dial: new(net.Dialer).DialContext})
	})
}
