// Command qe runs one segment of a Drupe cluster.
package main

import (
	"context"
	"net"

	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/node"
	"drupe/pkg/segment"
)

const about = `Runs one segment, from a directory that "qd init" made. It waits for the coordinator to connect,
and learns from it where the other segments are. "qe --version" prints the version.`

func main() {
	program.Main("qe", func(ctx context.Context, args []string) error {
		flags := pflag.NewFlagSet("qe", pflag.ContinueOnError)
		coordinator := flags.String("coordinator", "its own address", "the coordinator's `host:port`, to tell clients that come here by mistake")
		return program.RunNode(flags, about, args, func(config node.Config) error {
			return segment.Run(ctx, segment.Config{Config: config, Coordinator: *coordinator, Dial: new(net.Dialer).DialContext})
		})
	})
}
