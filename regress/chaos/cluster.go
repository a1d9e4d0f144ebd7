package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"drupe/pkg/store"
	"drupe/regress/cluster"
	"drupe/regress/workload"
)

const (
	segments = 3
	// These are short, so that faults can come several a second.
	heartbeatTimeout = 300 * time.Millisecond
	commitTimeout    = 250 * time.Millisecond
)

// newCluster creates a cluster in dir, with a proxy before each segment, and
// starts nothing. The QD comes first.
func newCluster(bin, dir string, ports *cluster.Ports, fail context.CancelCauseFunc) ([]*server, workload.Cluster, error) {
	address := func(content store.ContentID) string {
		return net.JoinHostPort(cluster.Host, strconv.Itoa(ports.First+content.DBID()))
	}
	reach := workload.Cluster{Address: address, List: func(content store.ContentID, name string) ([]string, error) {
		f, err := os.Open(filepath.Join(dir, content.String(), name))
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return f.Readdirnames(0)
	}}
	qd, qe := filepath.Join(bin, "qd"), filepath.Join(bin, "qe")
	if out, err := exec.Command(qd, "init", "--dir", dir, "--segments", strconv.Itoa(segments)).CombinedOutput(); err != nil {
		return nil, reach, fmt.Errorf("qd init: %w: %s", err, out)
	}
	password, err := os.ReadFile(filepath.Join(dir, "password"))
	if err != nil {
		return nil, reach, err
	}
	reach.Password = strings.TrimSpace(string(password))

	var servers []*server
	for content := store.Coordinator; content < segments; content++ {
		s := &server{content: content, command: []string{qd, "run"}, logPath: filepath.Join(dir, content.String()+".log"), fail: fail}
		if content != store.Coordinator {
			listener, err := net.Listen("tcp", net.JoinHostPort(cluster.Host, "0"))
			if err != nil {
				return nil, reach, err
			}
			s.command, s.proxy = []string{qe, "--coordinator", address(store.Coordinator)}, &proxy{listener: listener, target: address(content)}
			servers[0].command = append(servers[0].command, "--segment", listener.Addr().String())
		}
		s.command = append(s.command, "--dir", filepath.Join(dir, content.String()), "--listen", address(content),
			"--set", "gp_segment_heartbeat_timeout="+heartbeatTimeout.String(),
			"--set", "gp_dtx_commit_timeout="+commitTimeout.String(),
			// The sweep runs as often as it can, to show that it spares live transactions.
			"--set", "gp_dtx_recovery_interval=1s", "--set", "gp_dtx_recovery_prepared_period=0")
		servers, reach.Nodes = append(servers, s), append(reach.Nodes, content)
	}
	return servers, reach, nil
}
