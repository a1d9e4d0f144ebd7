// Package fault lets a test stop, fail or kill a node at a chosen point.
package fault

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"drupe/pkg/pgerror"
)

// Point is a place in the commit protocol, named as in Cloudberry.
type Point string

// The points on the QD.
const (
	BroadcastPrepare        Point = "dtm_broadcast_prepare"
	AfterDistributedCommit  Point = "after_xlog_xact_distributed_commit"
	BroadcastCommitPrepared Point = "dtm_broadcast_commit_prepared"
	BeforeForget            Point = "dtm_before_insert_forget_committed"
	BroadcastAbortPrepared  Point = "dtm_broadcast_abort_prepared"
)

// The points on a segment. Two are on the QD too, for PREPARE TRANSACTION.
const (
	BeforePrepare  Point = "before_xlog_xact_prepare"
	AfterPrepare   Point = "after_xlog_xact_prepare_flushed"
	FinishPrepared Point = "finish_prepared_start_of_function"
	BeforeOnePhase Point = "start_performDtxProtocolCommitOnePhase"
	AfterOnePhase  Point = "after_xlog_xact_commit_onephase"
)

// The points of each kind of node.
var (
	CoordinatorPoints = []Point{
		BroadcastPrepare, AfterDistributedCommit, BroadcastCommitPrepared, BeforeForget, BroadcastAbortPrepared,
		AfterPrepare, FinishPrepared,
	}
	SegmentPoints = []Point{BeforePrepare, AfterPrepare, FinishPrepared, BeforeOnePhase, AfterOnePhase}
)

// Type says what a point does when it is hit, or what to do to the point.
type Type string

// The types.
const (
	Error   Type = "error"
	Fatal   Type = "fatal" // an error that also ends the connection
	Panic   Type = "panic"
	Suspend Type = "suspend"
	Skip    Type = "skip"
	Sleep   Type = "sleep"

	Resume Type = "resume"
	Reset  Type = "reset"
	Status Type = "status"
	Wait   Type = "wait_until_triggered"
)

const (
	sleepTime = time.Second
	waitLimit = time.Minute
)

// Request arms a point, or acts on one that is armed.
type Request struct {
	Point Point
	Type  Type
	Hits  int // how often to fire (negative: always), or how many hits to wait for
}

// Injector holds a node's armed points.
type Injector struct {
	points []Point
	die    func(Point)
	armed  atomic.Bool // keeps Hit free while faults is empty

	mu      sync.Mutex
	faults  map[Point]*fault
	changed chan struct{} // closed and replaced at each hit and reset
}

type fault struct {
	Request
	fired   int
	resumed chan struct{}
}

// NewInjector returns an injector for a node with the given points. die ends
// the node at once, and does not return.
func NewInjector(points []Point, die func(Point)) *Injector {
	return &Injector{points: points, die: die, faults: map[Point]*fault{}, changed: make(chan struct{})}
}

// Hit does what the point is armed to do. A suspension or a sleep ends with ctx.
func (in *Injector) Hit(ctx context.Context, p Point) (skip bool, err error) {
	if !in.armed.Load() {
		return false, nil
	}
	in.mu.Lock()
	f := in.faults[p]
	if f == nil || f.fired == f.Hits {
		in.mu.Unlock()
		return false, nil
	}
	f.fired++
	in.wakeWaiters()
	in.mu.Unlock()
	return f.Type == Skip, in.fire(ctx, p, f.Type, f.resumed)
}

func (in *Injector) wakeWaiters() {
	close(in.changed)
	in.changed = make(chan struct{})
}

// Fire acts as a point armed with the type would.
func (in *Injector) Fire(ctx context.Context, p Point, t Type) error { return in.fire(ctx, p, t, nil) }

func (in *Injector) fire(ctx context.Context, p Point, t Type, resumed <-chan struct{}) error {
	var slept <-chan time.Time
	switch t {
	case Error, Fatal:
		e := pgerror.New(pgerror.FaultInjected, "fault triggered, fault name:'%s' fault type:'%s'", p, t)
		if t == Fatal {
			e.Severity = pgerror.Fatal
		}
		return e
	case Panic:
		in.die(p)
	case Sleep:
		slept = time.After(sleepTime)
	case Suspend:
	default:
		return nil
	}
	select {
	case <-resumed:
	case <-slept:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Do carries out a request, and returns the text to show for it.
func (in *Injector) Do(ctx context.Context, r Request) (string, error) {
	const success = "Success:"
	if r.Point == "all" && r.Type == Reset {
		in.reset(in.points...)
		return success, nil
	}
	if !slices.Contains(in.points, r.Point) {
		return "", pgerror.New(pgerror.InvalidParameterValue, `this node has no fault point "%s"`, r.Point).
			WithHint("Its points are %v.", in.points)
	}
	switch r.Type {
	case Error, Fatal, Panic, Suspend, Skip, Sleep:
		return success, in.arm(r)
	case Reset:
		in.reset(r.Point)
		return success, nil
	case Resume:
		return success, in.with(r.Point, (*fault).resume)
	case Wait:
		return success, in.wait(ctx, r)
	case Status:
		var status string
		err := in.with(r.Point, func(f *fault) {
			status = fmt.Sprintf("%s fault name:'%s' fault type:'%s' num times hit:'%d'", success, f.Point, f.Type, f.fired)
		})
		return status, err
	}
	return "", pgerror.New(pgerror.InvalidParameterValue, `unrecognized fault type "%s"`, r.Type)
}

func (in *Injector) arm(r Request) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.faults[r.Point] != nil {
		return pgerror.New(pgerror.ObjectNotInPrerequisiteState, `fault "%s" is already set`, r.Point).
			WithHint("Reset it first.")
	}
	in.faults[r.Point] = &fault{Request: r, resumed: make(chan struct{})}
	in.armed.Store(true)
	return nil
}

func (in *Injector) reset(points ...Point) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, p := range points {
		if f := in.faults[p]; f != nil {
			f.resume()
			delete(in.faults, p)
		}
	}
	in.armed.Store(len(in.faults) > 0)
	in.wakeWaiters()
}

func (f *fault) resume() {
	select {
	case <-f.resumed:
	default:
		close(f.resumed)
	}
}

// with calls do under the lock, if the point is armed.
func (in *Injector) with(p Point, do func(*fault)) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	f := in.faults[p]
	if f == nil {
		return pgerror.New(pgerror.ObjectNotInPrerequisiteState, `fault "%s" is not set`, p)
	}
	do(f)
	return nil
}

func (in *Injector) wait(ctx context.Context, r Request) error {
	ctx, cancel := context.WithTimeoutCause(ctx, waitLimit,
		pgerror.New(pgerror.QueryCanceled, `fault "%s" was not triggered within %s`, r.Point, waitLimit))
	defer cancel()
	for {
		var fired int
		var changed chan struct{}
		if err := in.with(r.Point, func(f *fault) { fired, changed = f.fired, in.changed }); err != nil || fired >= r.Hits {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
