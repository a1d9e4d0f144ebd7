package powerloss

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"drupe/pkg/coordinator"
	"drupe/pkg/node"
	"drupe/pkg/segment"
	"drupe/pkg/store"
)

// machine is the computer under one node.
type machine struct {
	rack    *rack
	content store.ContentID
	fs      *vfs.MemFS
	*life
}

// life is a node from one boot to the loss of power. Goroutines cannot be
// killed, so afterwards it shuts down, unheard and on a disk that is thrown away.
type life struct {
	disk    disk
	wires   wires
	stop    context.CancelFunc
	stopped chan struct{} // closed when the node has returned or halted
}

const usualSyncTime = 500 * time.Microsecond

// boot starts the node, with a trap that may be nil.
func (m *machine) boot(t *trap) {
	r := m.rack
	listener, err := net.Listen("tcp", r.address(m.content))
	if err != nil {
		r.t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &life{
		disk: disk{imaged: make(chan struct{})}, wires: wires{Listener: listener, open: map[net.Conn]bool{}},
		stop: stop, stopped: make(chan struct{}),
	}
	l.disk.trap.Store(t)
	l.disk.syncTime.Store(int64(usualSyncTime))
	m.life = l
	r.lives = append(r.lives, l)

	log := r.log.Named(m.content.String())
	var once sync.Once
	end := func(err error) {
		once.Do(func() {
			if err != nil && !l.disk.failed.Load() {
				r.fail(fmt.Errorf("%s stopped, although its disk had not failed: %w", m.content, err))
			} else if err != nil {
				log.Info("stopped", "cause", err)
			}
			l.cut()
			close(l.stopped)
		})
	}
	config := node.Config{
		FS: errorfs.Wrap(m.fs, errorfs.InjectorFunc(l.disk.operate)), Dir: m.dir(),
		Listener: &l.wires, Settings: r.settings, Log: log,
		Halt: func(err error) {
			end(err)
			select {}
		},
	}
	go func() {
		if m.content == store.Coordinator {
			end(coordinator.Run(ctx, coordinator.Config{Config: config, Segments: r.segmentAddresses(), Dial: l.wires.dial}))
		} else {
			end(segment.Run(ctx, segment.Config{Config: config, Coordinator: r.address(store.Coordinator), Dial: l.wires.dial}))
		}
	}()
}

func (m *machine) dir() string { return clusterDir + "/" + m.content.String() }

// cut must come before the disk's image is taken. Otherwise the node could
// promise something that the image does not hold.
func (l *life) cut() {
	l.disk.off.Store(true)
	l.wires.cut()
}

// powerOff takes the machines down at the same moment. Each mostly loses all
// that it has not synced, and sometimes a random part of it.
func (r *rack) powerOff(machines ...*machine) {
	for _, m := range machines {
		m.cut()
	}
	for _, m := range machines {
		kept := [...]int{0, 0, 0, 0, 0, 30, 70, 100}[r.IntN(8)]
		r.log.Info("power off", "node", m.content, "percent of unsynced data kept", kept)
		m.fs = m.fs.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: kept, RNG: rand.New(rand.NewPCG(r.Uint64(), 0))})
		close(m.disk.imaged)
		m.stop()
	}
}

func (r *rack) powerCycle(machines ...*machine) {
	r.powerOff(machines...)
	for _, m := range machines {
		m.boot(nil)
	}
}
