package cdbtm

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/metrics"
	"drupe/pkg/store"
	"drupe/pkg/xact"
)

const (
	gxidsPerCeiling  = 8192
	epochsPerCeiling = 64
	horizonInterval  = 50 * time.Millisecond
	drainTimeout     = time.Second
)

// Config is what both the coordinator and a participant are built from.
type Config struct {
	Store  *store.Store
	Xacts  *xact.Manager
	Faults *fault.Injector
	Log    hclog.Logger

	MaxPrepared int
	// HeartbeatTimeout is how long a link may be silent.
	HeartbeatTimeout time.Duration
	// CommitTimeout is how long the QD waits for votes or a one-phase outcome.
	CommitTimeout time.Duration
	// Every SweepInterval, the QD rules on whatever has been prepared for
	// longer than SweepAge.
	SweepInterval, SweepAge time.Duration
}

// Coordinator drives the QD's machine.
type Coordinator struct {
	Config
	epochs *store.Counter[dispatch.Epoch]
	// slots holds a token for each transaction between PREPARE and its verdict.
	slots     chan struct{}
	mayForget chan struct{}
	suspicion chan struct{}   // of a deadlock
	begun     chan struct{}   // signals that a gxid has been assigned
	running   context.Context // ends when the node starts to shut down

	assignMu sync.Mutex // makes gxids start in order; held across the counter's force
	gxids    *store.Counter[Gxid]

	// mu is the machine's mutex. Nothing blocks while holding it.
	mu          sync.Mutex
	machine     *qdMachine
	segments    []*segmentLink
	sessions    map[Gxid]*Transaction
	externals   map[string]*external // by gid
	traces      map[Gxid]*trace
	finishing   finishing
	forgettable []Gxid
	inquiries   map[uint64]*inquiry
	lastInquiry uint64
	scratch     []byte
}

// NewCoordinator loads the decision log. Sessions stop waiting for an outcome
// when running ends.
func NewCoordinator(running context.Context, config Config, dialers []*dispatch.Dialer) (*Coordinator, error) {
	if config.MaxPrepared < 1 {
		return nil, errors.New("max_prepared_transactions must be at least 1, or commits would wait for ever")
	}
	c := &Coordinator{
		Config: config, running: running, sessions: map[Gxid]*Transaction{},
		slots: make(chan struct{}, config.MaxPrepared), mayForget: make(chan struct{}, 1),
		suspicion: make(chan struct{}, 1), inquiries: map[uint64]*inquiry{},
		externals: map[string]*external{}, traces: map[Gxid]*trace{}, finishing: finishing{},
		begun: make(chan struct{}, 1),
	}
	var err error
	if c.gxids, err = openGxids(c.Store); err != nil {
		return nil, err
	}
	if c.epochs, err = store.OpenCounter[dispatch.Epoch](c.Store, "epoch", 1, epochsPerCeiling); err != nil {
		return nil, err
	}
	for i, dialer := range dialers {
		l := &segmentLink{c: c, content: store.ContentID(i), dialer: dialer, down: errors.New("it has not answered yet")}
		if l.peer, err = loadPeer(c.Store, l.content); err != nil {
			return nil, err
		}
		c.segments = append(c.segments, l)
	}
	c.machine = newQDMachine(c, c.gxids.Peek())
	c.loadExternals()
	return c, c.loadDecisions()
}

func openGxids(s *store.Store) (*store.Counter[Gxid], error) {
	return store.OpenCounter[Gxid](s, "gxid", 1, gxidsPerCeiling)
}

// Run keeps the links open and recovery going until stop ends, which must be
// after the last session has.
func (c *Coordinator) Run(stop context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	var wg sync.WaitGroup
	var peers []*peer
	for _, l := range c.segments {
		peers = append(peers, l.peer)
		wg.Go(func() { l.keepOpen(ctx) })
	}
	wg.Go(func() { c.runForgets(ctx) })
	wg.Go(func() { c.runSweeps(ctx) })
	wg.Go(func() { c.runDetector(ctx) })
	wg.Go(func() { c.followHorizon(ctx) })
	wg.Go(func() { c.Xacts.Locks.Watch(ctx, c.suspectDeadlock) })
	wg.Go(func() { savePeers(ctx, peers...) })
	<-stop.Done()
	// A clean stop should leave no segment with a transaction in doubt.
	for start := time.Now(); c.delivering() && time.Since(start) < drainTimeout; {
		time.Sleep(time.Millisecond)
	}
	cancel()
	wg.Wait()
}

// delivering reports whether a segment that is up has yet to acknowledge a commit.
func (c *Coordinator) delivering() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.machine.dtxs {
		if t.awaited&c.machine.linked != 0 {
			return true
		}
	}
	return false
}

// runSweeps looks for prepared transactions that nobody is going to finish. A
// link's opening finds those that failures leave, so this is a safety net.
func (c *Coordinator) runSweeps(ctx context.Context) {
	every(ctx, c.SweepInterval, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for segment := range c.machine.linked.all() {
			c.post(segment, message{kind: sweepRequest, age: c.SweepAge})
		}
	})
}

// raise signals a goroutine, unless a signal awaits it already.
func raise(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}

// post needs mu and a link that is up.
func (c *Coordinator) post(to store.ContentID, m message) {
	m.position = c.Store.Position()
	c.scratch = m.appendTo(c.scratch[:0])
	c.segments[to].client.Send(c.scratch)
}

func (c *Coordinator) send(to store.ContentID, command DtxProtocolCommand, gxid Gxid) {
	m := message{kind: commandMessage, command: command, gxid: gxid}
	if t := c.sessions[gxid]; t != nil {
		if t.muted {
			return
		}
		m.debug, m.number = t.debug.on(to, command), uint64(t.depth)
		if command == CommandPrepareExternal {
			m.body = []byte(t.gid)
		}
	}
	if tr := c.traces[gxid]; tr != nil {
		tr.add(gxid, "sent %s to %s", command, to)
	}
	commandsSent[command].Inc()
	c.post(to, m)
}

func (c *Coordinator) tell(gxid Gxid, v verdict) {
	if t := c.sessions[gxid]; t != nil {
		t.verdict <- v
	}
}

// SpreadHorizon tells every node the horizon now, and not at the next heartbeat.
func (c *Coordinator) SpreadHorizon() {
	for _, l := range c.segments {
		l.Beat()
	}
}

// followHorizon keeps vacuum close behind the transactions. It sleeps while there are none.
func (c *Coordinator) followHorizon(ctx context.Context) {
	var told Gxid
	var moved time.Time
	every(ctx, horizonInterval, func() {
		c.mu.Lock()
		horizon, next := c.machine.horizon(), c.machine.present.Xmax
		c.mu.Unlock()
		now := time.Now()
		if horizon != told || horizon == next {
			told, moved = horizon, now
			c.SpreadHorizon()
		}
		metrics.HorizonAge.Set(now.Sub(moved).Seconds())
		if horizon == next {
			select {
			case <-c.begun:
				moved = time.Now()
			case <-ctx.Done():
			}
		}
	})
}

// Segment reports whether a segment's link is open, and where it last said
// that its data is.
func (c *Coordinator) Segment(segment store.ContentID) (up bool, dir string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.machine.linked.has(segment), c.segments[segment].peer.mark().Dir
}

// Status is a row of gp_distributed_xacts.
type Status struct {
	Gxid    Gxid
	State   DtxState
	Session SessionID
	Xmin    Gxid // of the session's oldest snapshot, or the gxid itself if it holds none
}

// Statuses lists the transactions that are in progress, and those whose
// verdict is waiting for a segment to come back.
func (c *Coordinator) Statuses() []Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	var list []Status
	for _, gxid := range c.machine.gxids() {
		t := c.machine.dtxs[gxid]
		s := Status{Gxid: gxid, State: t.state, Session: t.session, Xmin: gxid}
		if !c.machine.present.Finished(gxid) {
			if xmin, held := c.machine.readers[t.session]; held {
				s.Xmin = xmin
			}
		} else if t.state != RetryCommitPrepared && t.state != RetryAbortPrepared {
			continue
		}
		list = append(list, s)
	}
	return list
}
