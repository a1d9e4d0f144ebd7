// Package exec runs plans, as trees of operators that pass column batches.
//
// Operators pull: Next asks the input for a batch, which stays valid until the
// input is asked again. Only a Motion starts a goroutine. Every source of rows checks
// for a cancel once a batch, which covers the loops that drain it.
package exec

import (
	"context"
	"fmt"

	"drupe/pkg/spill"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// Program is a plan or fragment made ready to run. It can be run again and
// again, by one goroutine at a time.
type Program struct {
	plan plan.Node
	root operator // nil after a big run
	run  run
	done bool
}

// A run that handles no more than this keeps its buffers for the next.
const retainBytes = 64 << 10

// Compile builds the operators for a plan's or a fragment's root.
func Compile(root plan.Node) *Program {
	p := &Program{plan: root, done: true}
	p.root = p.run.compile(root)
	return p
}

// Start begins a run. Whether or not it fails, Close must follow. It may add to
// env.Params.
func (p *Program) Start(env *Env) error {
	p.run.Env, p.run.affected, p.run.touched, p.run.handledBytes, p.run.owes = env, 0, 0, 0, false
	p.run.large.Open(env.Memory)
	env.Charger = &p.run
	if p.root == nil || env.Profile != nil {
		p.forget()
		p.root = p.run.compile(p.plan)
	}
	err := p.root.start()
	p.done = err != nil
	return err
}

// Next returns the next batch, or nil after the last. A program that writes
// does all of its work in the first call.
func (p *Program) Next() (*vector.Batch, error) {
	if p.done {
		return nil, nil
	}
	b, err := p.root.Next()
	if p.run.owes && err == nil {
		if p.run.owes, err = false, p.run.Debts.Settle(); err != nil {
			b = nil
		}
	}
	p.done = b == nil
	return b, err
}

// Affected returns the number of rows that the latest run wrote.
func (p *Program) Affected() int64 { return p.run.affected }

// Touched is like Affected, but also counts the rows that WITH queries wrote.
func (p *Program) Touched() int64 { return p.run.touched }

// Close ends the run, stopping whatever it started on the segments. Calling
// it again does nothing.
func (p *Program) Close() {
	if p.run.Env == nil {
		return
	}
	p.root.close()
	for _, s := range p.run.spools {
		s.close()
	}
	p.run.large.Close()
	p.run.Charger, p.run.largeBytes = nil, 0
	// Compiling again costs nothing beside a big run, and frees every buffer.
	if !p.small() || p.run.Profile != nil {
		p.forget()
	}
	p.run.Env, p.done = nil, true
}

func (p *Program) forget() { p.root, p.run.spools, p.run.workTables = nil, nil, nil }

// small reports whether the buffers of the latest run are worth keeping.
func (p *Program) small() bool { return p.run.handledBytes <= retainBytes }

// operator is a running plan node. After close it can be started again.
type operator interface {
	start() error
	// Next is not called again once it has returned nil or an error.
	vector.Source
	// close lets go of all that the operator borrowed. It may come without a
	// start, and more than once.
	close()
}

// run is what the operators of a Program share.
type run struct {
	*Env
	affected     int64
	touched      int64
	followed     bool // the write in hand has more of its statement after it
	owes         bool // the session has keys to see to
	handledBytes int  // counted only until it passes retainBytes

	large      spill.Account // for the values of expressions
	largeBytes int

	spools     []*sharedSpool
	workTables map[plan.WorkID]*spill.Spool // of the Recursions that are being compiled
}

// cancelled returns the reason to stop, if there is one.
func (r *run) cancelled() error { return context.Cause(r.Context) }

// Charge implements expr.Charger.
func (r *run) Charge(moreBytes int) error {
	r.handledBytes += moreBytes
	r.largeBytes += moreBytes
	return r.large.Need(r.largeBytes)
}

// emit accounts for a batch that an operator has made.
func (r *run) emit(b *vector.Batch) (*vector.Batch, error) {
	if r.handledBytes <= retainBytes {
		r.handledBytes += 4*b.Rows + b.CopySize(nil)
	}
	if err := r.cancelled(); err != nil {
		return nil, err
	}
	return b, nil
}

// pull is emit for a batch that comes from outside the program.
func (r *run) pull(from vector.Source) (*vector.Batch, error) {
	b, err := from.Next()
	if b == nil || err != nil {
		return nil, err
	}
	return r.emit(b)
}

// drain calls consume with each remaining batch of a source.
func drain(from vector.Source, consume func(*vector.Batch) error) error {
	for {
		b, err := from.Next()
		if b == nil || err != nil {
			return err
		}
		if err := consume(b); err != nil {
			return err
		}
	}
}

// unary is the common part of the operators that have one input.
type unary struct {
	*run
	input operator
}

func (u *unary) start() error { return u.input.start() }
func (u *unary) close()       { u.input.close() }

func (r *run) over(input plan.Node) unary { return unary{r, r.compile(input)} }

func (r *run) compile(n plan.Node) operator { return r.metered(n, r.operatorFor(n)) }

func (r *run) operatorFor(node plan.Node) operator {
	switch n := node.(type) {
	case *plan.Scan:
		return newScan(r, n)
	case *plan.ViewScan:
		return newViewScan(r, n)
	case *plan.Values:
		return newValues(r, n)
	case *plan.Receive:
		return receive{r}
	case *plan.Filter:
		return newFilter(r, n)
	case *plan.Project:
		return r.project(r.compile(n.Input), n.Exprs)
	case *plan.ProjectSet:
		return inPortions(newProjectSet(r, n), n.Types())
	case *plan.Aggregate:
		return newAggregate(r, n)
	case *plan.Window:
		return newWindow(r, n)
	case *plan.Sort:
		return newSort(r, n)
	case *plan.Limit:
		return newLimit(r, n)
	case *plan.Motion:
		return newReceiver(r, n)
	case *plan.Feed:
		return &feedScan{run: r, node: n}
	case *plan.Join:
		return inPortions(newJoin(r, n), n.Columns)
	case *plan.Loop:
		return inPortions(newLoop(r, n), n.Columns)
	case *plan.Append:
		return newConcatenation(r, n)
	case *plan.Recursion:
		return newRecursion(r, n)
	case *plan.WorkScan:
		return &workScan{run: r, table: r.workTables[n.Work]}
	case *plan.SpoolScan:
		return &spoolScan{run: r, shared: r.share(n.Spool)}
	case *plan.Gather:
		return newGather(r, n)
	case *plan.Preset:
		return newPreset(r, n)
	default:
		return r.compileWrite(node)
	}
}

func (r *run) compileWrite(node plan.Node) operator {
	switch n := node.(type) {
	case *plan.Check:
		return newCheck(r, n)
	case *plan.Insert:
		return newInsert(r, n)
	case *plan.Upsert:
		return newUpsert(r, n)
	case *plan.Modify:
		return newModify(r, n)
	case *plan.Lock:
		return newLockRows(r, n)
	case *plan.Write:
		return newWrite(r, n)
	case *plan.Scatter:
		return newScatter(r, n)
	case *plan.Followed:
		return newFollowed(r, n)
	case *plan.Arbitrate:
		return newArbitrate(r, n)
	case *plan.Probe:
		return newProbe(r, n)
	case *plan.Withdraw:
		return newWithdraw(r, n)
	case *plan.Owe:
		return &owe{r.over(n.Input), n}
	case *plan.Ask:
		return newAsk(r, n)
	case *plan.Share:
		return newShare(r, n)
	case *plan.Relay:
		return newRelay(r, n)
	default:
		panic(fmt.Sprintf("no operator for %T", node))
	}
}
