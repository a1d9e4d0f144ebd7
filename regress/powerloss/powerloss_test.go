package powerloss

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/node"
	"drupe/pkg/session/settings"
	"drupe/pkg/store"
	"drupe/regress/cluster"
	"drupe/regress/workload"
)

var (
	seed       = flag.Uint64("seed", 1, "the seed of the faults and the clients")
	faultCount = flag.Int("faults", 112, "the length of the run")
)

const (
	segments   = 3
	clusterDir = "/cluster"
	patience   = 20 * time.Second
)

// rack is the machines of a cluster. Only the test's goroutine changes it.
type rack struct {
	*rand.Rand
	t        *testing.T
	fail     context.CancelCauseFunc
	log      hclog.Logger
	logPath  string
	settings *settings.Values
	ports    *cluster.Ports
	password string
	machines []*machine // the QD first
	lives    []*life
	run      *workload.Run
	turns    map[string]int
	missed   int // traps that did not spring
}

func TestPowerLoss(t *testing.T) {
	ctx, fail := context.WithCancelCause(t.Context())
	defer fail(nil)
	r := newRack(t, fail)
	deck := workload.NewDeck(faults, *seed)
	run, err := workload.Start(ctx, fail, r.cluster(), *seed)
	if r.run = run; err == nil {
		for i := 0; i < *faultCount && ctx.Err() == nil; i++ {
			name, fault := deck.Deal()
			r.log.Info(name, "fault", i)
			fault(r)
			r.check(run.AwaitProgress())
		}
		err = run.Finish(func() { r.powerCycle(r.machines...) })
		t.Logf("%s\n%d traps did not spring\n%s", deck, r.missed, run)
	}
	r.dismantle()
	if cause := context.Cause(ctx); !errors.Is(err, cause) {
		err = errors.Join(err, cause)
	}
	if err != nil {
		t.Fatalf("with -seed %d -faults %d:\n%v\n\n%s ends:\n%s", *seed, *faultCount, err, r.logPath, r.logTail())
	}
}

// check ends the run at an error.
func (r *rack) check(err error) {
	if err != nil {
		r.fail(err)
	}
}

func newRack(t *testing.T, fail context.CancelCauseFunc) *rack {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	r := &rack{Rand: rand.New(rand.NewPCG(*seed, 0)), t: t, fail: fail, turns: map[string]int{}}
	fmt.Println("seed", *seed) // now, because a panic would print nothing later
	logFile, err := os.CreateTemp("", "drupe-powerloss-*.log")
	must(err)
	r.logPath = logFile.Name()
	t.Cleanup(func() {
		if logFile.Close(); !t.Failed() {
			os.Remove(r.logPath)
		}
	})
	r.log = hclog.New(&hclog.LoggerOptions{Output: logFile})
	r.ports, err = cluster.ReservePorts()
	must(err)
	t.Cleanup(r.ports.Release)
	r.settings, err = settings.Defaults([]string{"shared_buffers=8MB", "gp_dtx_commit_timeout=100ms"})
	must(err)

	fs := vfs.NewCrashableMem()
	must(store.MakeDir(fs, "/", clusterDir))
	r.password, err = node.CreateCluster(node.Config{
		FS: fs, Dir: clusterDir, Settings: r.settings, Log: r.log, Halt: func(err error) { panic(err) },
	}, segments)
	must(err)
	for content := store.Coordinator; content < segments; content++ {
		m := &machine{rack: r, content: content, fs: fs.CrashClone(vfs.CrashCloneCfg{})}
		r.machines = append(r.machines, m)
		m.boot(nil)
	}
	return r
}

// dismantle also finds out whether every life could shut down from where it was.
func (r *rack) dismantle() {
	r.powerOff(r.machines...)
	timeout := time.After(patience)
	for _, l := range r.lives {
		select {
		case <-l.stopped:
		case <-timeout:
			r.fail(errors.New("a node does not shut down"))
			return
		}
	}
}

func (r *rack) address(content store.ContentID) string {
	return net.JoinHostPort(cluster.Host, strconv.Itoa(r.ports.First+content.DBID()))
}

func (r *rack) segmentAddresses() (addresses []string) {
	for content := range store.ContentID(segments) {
		addresses = append(addresses, r.address(content))
	}
	return addresses
}

func (r *rack) cluster() workload.Cluster {
	c := workload.Cluster{Address: r.address, Password: r.password}
	for _, m := range r.machines {
		c.Nodes = append(c.Nodes, m.content)
	}
	c.List = func(content store.ContentID, dir string) ([]string, error) {
		m := r.machines[content-store.Coordinator]
		return m.fs.List(m.fs.PathJoin(m.dir(), dir))
	}
	return c
}

func (r *rack) logTail() string {
	const maxLines = 60
	log, _ := os.ReadFile(r.logPath)
	lines := strings.SplitAfter(string(log), "\n")
	return strings.Join(lines[max(0, len(lines)-maxLines):], "")
}
