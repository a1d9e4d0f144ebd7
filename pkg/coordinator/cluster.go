package coordinator

import (
	"math/rand/v2"

	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/session"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/expr"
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

func (c *cluster) start(segment store.ContentID, s *dispatch.Statement, writes bool) (*dispatch.Call, error) {
	r := c.run
	return c.dtx.Dispatch(r.Context, segment, s, &cdbtm.Role{
		Snapshot: c.snapshot, Command: r.Command, Writes: writes, Explicit: r.Explicit, Debug: debugOf(r.Settings), Fail: r.Fail,
	})
}

// statement is good until the next is made.
func (c *cluster) statement(f *plan.Fragment, env *expr.Env) dispatch.Statement {
	c.arguments = node.AppendEnv(append(c.arguments[:0], byte(node.RunFragment)), env)
	return dispatch.Statement{PlanID: uint64(f.ID), Plan: f.Encode(), Arguments: c.arguments}
}

// await ends a statement's writes, which are all queued; some calls may be nil.
// If the statement is its transaction's last, PREPARE or COMMIT_ONEPHASE leaves
// in the same packet, and the votes stand for the outcomes.
func (c *cluster) await(calls []*dispatch.Call) error {
	if c.run.Commit != nil {
		return c.run.Commit()
	}
	c.dtx.Flush()
	for _, call := range calls {
		if call != nil {
			if err := call.Wait(); err != nil {
				return err
			}
		}
	}
	return nil
}

func closeCalls(calls []*dispatch.Call) {
	for _, call := range calls {
		if call != nil {
			call.Close()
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

func (c *cluster) Gather(f *plan.Fragment, segments []store.ContentID) ([]exec.Stream, error) {
	s := c.statement(f, &c.run.Env.Env)
	streams, columns := make([]exec.Stream, 0, len(segments)), f.Types()
	for _, segment := range segments {
		call, err := c.start(segment, &s, false)
		if err != nil {
			for _, started := range streams {
				started.Close()
			}
			return nil, err
		}
		streams = append(streams, &stream{call, vector.NewBatch(columns)})
	}
	c.dtx.Flush()
	return streams, nil
}

// stream is the rows of a fragment on one segment.
type stream struct {
	*dispatch.Call
	rows *vector.Batch
}

func (s *stream) Next() (*vector.Batch, error) {
	chunk, err := s.Read()
	if chunk == nil || err != nil {
		return nil, err
	}
	return s.rows, s.rows.Decode(chunk)
}
