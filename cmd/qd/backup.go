package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/backup"
	"drupe/pkg/dispatch"
	"drupe/pkg/node"
)

const aboutBackup = `Copies a running cluster, as it is at one point, into a directory on this machine. It connects
to every node, at the addresses that the coordinator has for them, and all must be up.`

const dialTimeout = 10 * time.Second

func takeBackup(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	address := flags.String("coordinator", "", "the coordinator's `host:port`")
	certificate := flags.String("certificate", "", "the `file` node.pem from the coordinator's directory, or a copy")
	to := flags.String("to", "", "the `directory` of the backup, which must be new or empty")
	include := flags.StringArray("include", nil, "a local `file` to keep with the backup (repeatable)")
	program.Describe(flags, aboutBackup)
	if err := program.Parse(flags, args, "coordinator", "certificate", "to"); err != nil {
		return err
	}
	dialer := dispatch.Dialer{Address: *address, DialContext: new(net.Dialer).DialContext, Timeout: dialTimeout}
	bundle, err := os.ReadFile(*certificate)
	if err == nil {
		dialer.TLS, err = dispatch.TLSConfig(bundle)
	}
	if err != nil {
		return fmt.Errorf("cannot use the certificate in %s: %w", *certificate, err)
	}
	m, err := backup.Take(ctx, dialer, *to, *include, os.Stdout)
	if err == nil {
		fmt.Printf("The backup is in %s: %s.\n", *to, m)
	}
	return err
}

func verifyBackup(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	from := flags.String("from", "", "the `directory` of the backup")
	program.Describe(flags, "Checks that a backup is finished, and that each of its files matches its checksum.")
	if err := program.Parse(flags, args, "from"); err != nil {
		return err
	}
	m, err := backup.ReadManifest(*from)
	if err == nil {
		err = m.Verify(ctx, *from, os.Stdout)
	}
	if err == nil {
		fmt.Printf("The backup in %s is whole: %s.\n", *from, m)
	}
	return err
}

const aboutRestore = `Makes a new cluster from a backup, laid out as "qd init" would: qd, seg0, seg1 and so on, and
owner.pem. Its identity and certificates are new, and its roles and passwords are the old ones.
Given addresses, it also writes them into each directory. Move each to its host, and start it there.`

func restoreBackup(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	from := flags.String("from", "", "the `directory` of the backup")
	dir := flags.String("dir", "", "the directory in which to make the others, which must be new or empty")
	coordinator := flags.String("coordinator", "", "the new coordinator's `host:port`")
	segments := flags.StringArray("segment", nil, "the `host:port` of the next new segment, from seg0 on (repeatable)")
	program.Describe(flags, aboutRestore)
	if err := program.Parse(flags, args, "from", "dir"); err != nil {
		return err
	}
	m, err := backup.ReadManifest(*from)
	if err != nil {
		return err
	}
	var addresses []string
	if flags.Changed("coordinator") || flags.Changed("segment") {
		if !flags.Changed("coordinator") || len(*segments) != m.Segments {
			return fmt.Errorf("give --coordinator and a --segment for each of the backup's %d segments, or neither", m.Segments)
		}
		addresses = append([]string{*coordinator}, *segments...)
	}
	hosts, err := hostsOf(addresses)
	c, configErr := program.NewConfig("restore", *dir, nil)
	if err := errors.Join(err, configErr); err != nil {
		return err
	}
	err = m.Restore(ctx, *from, *dir, os.Stdout, func() error {
		if err := node.AdoptCluster(c, m.Segments, hosts...); err != nil {
			return err
		}
		return writeOptions(c, addresses)
	})
	if err == nil {
		fmt.Printf("Restored into %s: %s.\n", *dir, m)
	}
	return err
}
