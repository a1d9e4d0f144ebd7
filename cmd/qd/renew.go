package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/node"
	"drupe/pkg/store"
)

const aboutRenew = `Writes a new node.pem for each node into qd, seg0, seg1 and so on, also if the old ones have
expired or are lost. The coordinator must be stopped. Move the files of each segment that lives
elsewhere into its data directory, and restart all nodes. The old certificates are then refused.`

func renew(_ context.Context, flags *pflag.FlagSet, args []string) error {
	dir := flags.String("dir", "", "the directory that holds qd")
	hosts := flags.StringArray("host", nil, "also make a new server.crt and server.key, which clients can verify as this `name` (repeatable)")
	program.Describe(flags, aboutRenew)
	if err := program.Parse(flags, args, "dir"); err != nil {
		return err
	}
	for _, host := range *hosts {
		if !isHost(host) {
			return fmt.Errorf("%q is not the name or the IP address of a host", host)
		}
	}
	c, err := program.NewConfig("renew", filepath.Join(*dir, store.Coordinator.String()), nil)
	if err != nil {
		return err
	}
	lock, err := program.LockDir(c.Dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	segments, err := node.Renew(c, *hosts)
	if err == nil {
		fmt.Printf("The new certificates are in qd and seg0 to seg%d, in %s.\n", segments-1, *dir)
	}
	return err
}
