package powerloss

import (
	"fmt"
	"slices"
	"time"
)

const (
	// holdTime lets the cluster run ahead of a held disk: long enough to answer
	// clients, to acknowledge a commit and to forget it.
	holdTime = 30 * time.Millisecond
	// trapTime is how long a trap may wait for an operation that might not come.
	trapTime     = 500 * time.Millisecond
	slowSyncTime = 12 * time.Millisecond
)

// Each fault leaves every machine booted.
var faults = map[string]func(*rack){
	"power loss of some nodes": func(r *rack) {
		r.powerCycle(r.withOthers(r.anyNode())...)
	},
	"power loss of all nodes": func(r *rack) {
		r.hold(r.anyNode(), holdAt(logSync, 1+r.IntN(3)))
		r.powerCycle(r.machines...)
	},
	"power loss in a sync of the QD's log": func(r *rack) {
		r.hold(r.qd(), holdAt(logSync, 1+r.IntN(3)))
		r.powerCycle(r.withOthers(r.qd())...)
	},
	"power loss in a sync of a segment's log": func(r *rack) {
		m := r.anySegment()
		r.hold(m, holdAt(logSync, 1+r.IntN(3)))
		r.powerCycle(m)
	},
	// Whoever waits for a one-phase commit gets 08007.
	"power loss that outlasts a commit": func(r *rack) {
		m := r.anySegment()
		r.hold(m, holdAt(logSync, 1+r.IntN(3)))
		r.powerOff(m)
		time.Sleep(r.settings.DtxCommitTimeout)
		m.boot(nil)
	},
	"power loss in a checkpoint": func(r *rack) {
		m := r.anyNode()
		m.disk.trap.Store(holdAt(fileWrite, 1+r.IntN(10)))
		r.run.Checkpoint(m.content)
		r.spring(m)
		r.powerCycle(m)
	},
	"power loss in recovery": func(r *rack) {
		r.twice(r.anyNode(), holdAt(anyWrite, 1+r.IntN(30)))
	},
	// The first syncs of a life carry the ceiling of epochs.
	"power loss soon after the QD's start": func(r *rack) {
		r.twice(r.qd(), holdAt(logSync, 2+r.turn("qd", 3)))
	},
	// Recovery has just moved the prepared transactions to their files, and the
	// third sync of a life carries the link's epoch.
	"power loss soon after a segment's start": func(r *rack) {
		r.twice(r.anySegment(), holdAt(logSync, 3+r.turn("segment", 2)))
	},
	"power loss in the QD's first transactions":    (*rack).loseCeiling,
	"power loss after a link to a stalled segment": (*rack).relinkStalled,
	"disk error in the log": func(r *rack) {
		m := r.anyNode()
		m.disk.trap.Store(failAt(anyWrite, 1+r.IntN(6)))
		r.awaitHalt(m)
	},
	"disk error in a checkpoint": func(r *rack) {
		m := r.anyNode()
		m.disk.trap.Store(failAt(fileWrite, 1+r.IntN(10)))
		r.run.Checkpoint(m.content)
		r.awaitHalt(m)
	},
	"disk error in recovery": func(r *rack) {
		m := r.anyNode()
		r.powerOff(m)
		m.boot(failAt(anyWrite, 1+r.IntN(30)))
		r.awaitHalt(m)
	},
}

func (r *rack) qd() *machine         { return r.machines[0] }
func (r *rack) anyNode() *machine    { return r.machines[r.IntN(len(r.machines))] }
func (r *rack) anySegment() *machine { return r.machines[1+r.IntN(segments)] }

func (r *rack) withOthers(m *machine) []*machine {
	return slices.DeleteFunc(slices.Clone(r.machines), func(other *machine) bool { return other != m && r.IntN(3) > 0 })
}

// turn counts up to n and starts again, so that a short run tries every number.
func (r *rack) turn(name string, n int) int {
	r.turns[name]++
	return r.turns[name] % n
}

// spring waits a while for a machine's trap.
func (r *rack) spring(m *machine) {
	select {
	case <-m.disk.trap.Load().sprung:
	case <-time.After(trapTime):
		r.missed++
	}
}

func (r *rack) hold(m *machine, t *trap) {
	m.disk.trap.Store(t)
	r.spring(m)
	time.Sleep(holdTime)
}

// twice cuts a machine's power with transactions in doubt, and again at a trap
// in its next life.
func (r *rack) twice(m *machine, t *trap) {
	r.gatherPrepared(func() { r.powerOff(m) })
	m.boot(t)
	r.hold(m, t)
	r.powerCycle(m)
}

// loseCeiling aims at the ceiling of gxids. The clients wait until the
// links are open, because the syncs of those would cover it too. They
// wait again at the end, because new gxids would soon hide that old ones are reused.
func (r *rack) loseCeiling() {
	qd := r.qd()
	r.check(r.run.Paused(func() error {
		r.powerCycle(qd)
		defer qd.disk.trap.Store(holdAt(logSync, 1))
		return r.run.AwaitSettled()
	}))
	r.spring(qd)
	time.Sleep(2 * holdTime)
	r.powerOff(qd)
	r.check(r.run.Paused(func() error {
		qd.boot(nil)
		return r.run.Audit()
	}))
}

// relinkStalled holds a checkpoint in pg_twophase, which keeps commits in memory
// while the log goes on. A new link must not report those as finished.
func (r *rack) relinkStalled() {
	m := r.anySegment()
	r.gatherPrepared(func() {
		m.disk.trap.Store(holdAt(twoPhaseWrite, 1+r.IntN(4)))
		r.run.Checkpoint(m.content)
		r.spring(m)
	})
	time.Sleep(holdTime)
	m.wires.reset()
	time.Sleep(2 * holdTime)
	r.powerCycle(m)
}

// gatherPrepared calls f while the QD's disk is slow, which keeps transactions prepared.
func (r *rack) gatherPrepared(f func()) {
	syncTime := &r.qd().disk.syncTime
	syncTime.Store(int64(slowSyncTime))
	defer syncTime.Store(int64(usualSyncTime))
	time.Sleep(2 * slowSyncTime)
	f()
}

// awaitHalt insists that a node stops once its disk has failed, and restarts it.
func (r *rack) awaitHalt(m *machine) {
	if r.spring(m); m.disk.failed.Load() {
		select {
		case <-m.stopped:
		case <-time.After(patience):
			r.fail(fmt.Errorf("%s runs on after a failed write", m.content))
		}
	}
	r.powerCycle(m)
}
