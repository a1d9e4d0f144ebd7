//go:build hosts

// Package hosts tests a cluster whose nodes have a network namespace each.
package hosts

// The test runs itself again in new network, mount and PID namespaces, where it is the
// router between the hosts. So it can touch nothing of the machine's, and however it
// ends, the kernel removes its processes, namespaces, veths and rules.

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getpid() == 1 && os.Getenv(isolated) != "" {
		os.Exit(m.Run())
	}
	if os.Geteuid() != 0 {
		fmt.Fprintln(os.Stderr, "this test makes network namespaces, and must be run as root")
		os.Exit(1)
	}
	unshare, err := exec.LookPath("unshare")
	if err == nil {
		args := append([]string{unshare, "--net", "--pid", "--mount-proc", "--kill-child"}, os.Args...)
		err = syscall.Exec(unshare, args, append(os.Environ(), isolated+"=1"))
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

const isolated = "HOSTS_TEST_IS_ISOLATED"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, command ...string) string {
	t.Helper()
	out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v: %s", command, err, out)
	}
	return string(out)
}

// host is a namespace, on a subnet of its own.
type host int

func (h host) name() string { return fmt.Sprint("host", int(h)) }
func (h host) ip() string   { return fmt.Sprintf("10.7.%d.2", h) }

// command returns what runs a command there.
func (h host) command(command ...string) []string {
	return append([]string{"ip", "netns", "exec", h.name()}, command...)
}

func makeNetwork(t *testing.T, hosts host) {
	must(t, syscall.Mount("tmpfs", "/run", "tmpfs", 0, "")) // where ip keeps the names of namespaces
	must(t, os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0))
	run(t, "nft", "add table ip router; add chain ip router cuts { type filter hook forward priority 0; }")
	for h := range hosts {
		for line := range strings.Lines(fmt.Sprintf(`ip netns add %[1]s
			ip link add name %[1]s type veth peer name eth0 netns %[1]s
			ip address add 10.7.%[2]d.1/24 dev %[1]s
			ip link set %[1]s up
			ip -n %[1]s address add %[3]s/24 dev eth0
			ip -n %[1]s link set eth0 up
			ip -n %[1]s route add default via 10.7.%[2]d.1`, h.name(), h, h.ip())) {
			run(t, strings.Fields(line)...)
		}
	}
}

// drop has the router lose the packets from one host to another, or those of them that
// match. Neither end is told.
func drop(t *testing.T, from, to host, match ...string) {
	run(t, "nft", fmt.Sprintf("add rule ip router cuts ip saddr %s ip daddr %s %s drop", from.ip(), to.ip(), strings.Join(match, " ")))
}

func partition(t *testing.T, a, b host) {
	drop(t, a, b)
	drop(t, b, a)
}

func heal(t *testing.T) { run(t, "nft", "flush chain ip router cuts") }
