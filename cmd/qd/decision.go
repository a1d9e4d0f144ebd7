package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/cdbtm"
	"drupe/pkg/node"
)

// decision prints one line, which starts as gp_in_doubt_xacts would put it.
func decision(_ context.Context, flags *pflag.FlagSet, args []string) error {
	dir := flags.String("dir", "", "the data directory of the coordinator, which must not be running")
	gid := flags.String("gid", "", "the gid that a segment shows for a prepared branch")
	if err := program.Parse(flags, args, "dir", "gid"); err != nil {
		return err
	}
	gxid, err := cdbtm.ParseGid(*gid)
	if err != nil {
		return err
	}
	config, err := program.NewConfig("decision", *dir, nil)
	if err != nil {
		return err
	}
	lock, err := program.LockDir(config.Dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	switch d, xaGid, err := node.ReadDecision(config, gxid); {
	case err != nil:
		return err
	case d == cdbtm.DecidedCommit:
		fmt.Printf("%s: the log has a commit record for %d\n", d, gxid)
	case d == cdbtm.LeftToManager:
		fmt.Printf("%s: look for %q in the log of the transaction manager\n", d, xaGid)
	default:
		fmt.Printf("%s: the log has no record of %d, so a branch that is still prepared must roll back\n", d, gxid)
	}
	return nil
}
