package coordinator

import (
	"math/rand/v2"

	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// cluster is the segments as one statement sees them: an exec.Cluster.
type cluster struct {
	*transactor
	run      *session.Run
	snapshot snapshot.Distributed
}

// start queues a statement whose plan and input are filled in.
func (c *cluster) start(segment store.ContentID, s dispatch.Statement, a node.Arguments) (*dispatch.Call, error) {
	r := c.run
	a.Repeatable, a.LockTimeout, a.WorkBytes = r.Settings.Repeatable(), r.Settings.LockTimeout, r.Settings.WorkBytes
	c.arguments = a.AppendTo(c.arguments[:0])
	s.Arguments = c.arguments
	return c.dtx.Dispatch(r.Context, segment, &s, &cdbtm.Role{
		Snapshot: c.snapshot, Command: r.Command, Savepoints: r.Tx.Depth(),
		Writes: a.Writes, Explicit: r.Explicit, Debug: debugOf(r.Settings), Fail: r.Fail,
	})
}

func (c *cluster) statementOf(f *plan.Fragment, segment store.ContentID) dispatch.Statement {
	s := dispatch.Statement{PlanID: uint64(f.ID), Plan: f.Encode()}
	if profile := c.run.Profile; profile != nil {
		s.Report = func(report []byte) { profile.Include(f, segment, report) }
	}
	return s
}

func (c *cluster) argumentsOf(f *plan.Fragment, writes bool) node.Arguments {
	a := node.Arguments{Writes: writes, Profiled: c.run.Profile != nil, Env: c.run.Env.Env}
	if !f.TakesParams() {
		a.Env.Params = nil
	}
	return a
}

// output takes the rows of writing fragments.
type output struct {
	rows *vector.Batch
	each func(store.ContentID, *vector.Batch) error // nil if there are none
}

// await ends writes that are all queued. calls has one for each segment, or nil.
// If they are the transaction's last, PREPARE or COMMIT_ONEPHASE leaves in the
// same packet, and from then on the commit's outcome is the statement's.
func (c *cluster) await(calls []*dispatch.Call, e exec.Ending, out output) error {
	r := c.run
	committing := e == exec.Last && r.Commit != nil && c.dtx.StartCommit(r.Tx, debugOf(r.Settings))
	c.dtx.Flush()
	var err error
	for i, call := range calls {
		if call != nil && err == nil {
			if committing {
				call.Persist()
			}
			err = out.drain(store.ContentID(i), call)
		}
	}
	if !committing {
		return err
	}
	if failed := r.Commit(); failed != nil || err == nil || out.each == nil {
		return failed
	}
	return pgerror.New(pgerror.TransactionResolutionUnknown, "the transaction has committed, but the statement's row count was lost").
		WithDetail("%v", err)
}

func (o output) drain(segment store.ContentID, call *dispatch.Call) error {
	for {
		chunk, err := call.Read()
		if chunk != nil && err == nil && o.each != nil {
			if err = o.rows.Decode(chunk); err == nil {
				err = o.each(segment, o.rows)
			}
		}
		if chunk == nil || err != nil {
			return err
		}
	}
}

// closeCalls cancels all before it waits for any, since one may be on a frozen segment.
func closeCalls(calls []*dispatch.Call) {
	for _, call := range calls {
		if call != nil {
			call.Cancel()
		}
	}
	for i, call := range calls {
		if call != nil {
			call.Close()
			calls[i] = nil
		}
	}
}

func (c *cluster) AnySegment() store.ContentID {
	n := len(c.segments)
	first := rand.IntN(n)
	for i := range n {
		segment := store.ContentID((first + i) % n)
		if up, _ := c.manager.Segment(segment); up {
			return segment
		}
	}
	return 0
}

func (c *cluster) Finished(gxid snapshot.Gxid) bool { return c.snapshot.Finished(gxid) }
