package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/node"
	"drupe/pkg/store"
)

const aboutInit = `Makes a directory for each node, with its identity and certificates: qd, seg0, seg1 and so on.
The superuser postgres logs in by the files password or owner.pem beside them.

Given addresses, it also writes them into each directory. Move each to its host, and start it there:

  qd init --dir /var/lib/drupe --coordinator 10.0.0.1:7100 --segment 10.0.0.2:7102 --segment 10.0.0.3:7102
  qd run --dir /var/lib/drupe/qd      # on 10.0.0.1
  qe --dir /var/lib/drupe/seg0        # on 10.0.0.2
  qe --dir /var/lib/drupe/seg1        # on 10.0.0.3`

func initCluster(_ context.Context, flags *pflag.FlagSet, args []string) error {
	dir := flags.String("dir", "", "the directory in which to make the others")
	count := flags.Int("segments", 3, "the number of segments, if no addresses are given")
	coordinator := flags.String("coordinator", "", "the coordinator's `host:port`")
	segments := flags.StringArray("segment", nil, "the `host:port` of the next segment, from seg0 on (repeatable)")
	program.Describe(flags, aboutInit)
	if err := program.Parse(flags, args, "dir"); err != nil {
		return err
	}
	var addresses []string
	if flags.Changed("coordinator") || flags.Changed("segment") {
		if !flags.Changed("coordinator") || !flags.Changed("segment") || flags.Changed("segments") {
			return errors.New("give either --coordinator and a --segment for each segment, or --segments")
		}
		addresses, *count = append([]string{*coordinator}, *segments...), len(*segments)
	}
	hosts, err := hostsOf(addresses)
	if err != nil {
		return err
	}
	c, err := program.NewConfig("init", *dir, nil)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	password, err := node.CreateCluster(c, *count, hosts...)
	if err != nil {
		return err
	}
	if err := writeOptions(c, addresses); err != nil {
		return err
	}
	if err := store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, "password"), []byte(password+"\n")); err != nil {
		return err
	}
	return store.SyncDir(c.FS, c.Dir)
}

func hostsOf(addresses []string) ([]string, error) {
	var hosts []string
	for i, address := range addresses {
		host, port, _ := net.SplitHostPort(address)
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || !isHost(host) {
			return nil, fmt.Errorf("%q is not a host:port at which a node can be reached", address)
		}
		if slices.Contains(addresses[:i], address) {
			return nil, fmt.Errorf("two nodes have the address %s", address)
		}
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts, nil
}

var hostName = regexp.MustCompile(`^[\w.-]+$`)

func isHost(host string) bool {
	if ip := net.ParseIP(host); ip != nil {
		return !ip.IsUnspecified()
	}
	return hostName.MatchString(host)
}

// writeOptions takes the coordinator's address first.
func writeOptions(c node.Config, addresses []string) error {
	for i, address := range addresses {
		content, text := store.Coordinator+store.ContentID(i), "listen="+address+"\n"
		if content == store.Coordinator {
			for _, segment := range addresses[1:] {
				text += "segment=" + segment + "\n"
			}
		} else {
			text += "coordinator=" + addresses[0] + "\n"
		}
		if err := node.Hand(c.FS, c.Dir, content, program.OptionsFile, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}
