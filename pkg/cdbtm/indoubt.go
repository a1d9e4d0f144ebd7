package cdbtm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
	"drupe/pkg/types"
)

// Branch is a transaction's prepared part on one node.
type Branch struct {
	Node     store.ContentID
	Gxid     Gxid
	XAGid    *string  // what PREPARE TRANSACTION named it
	Decision Decision // empty on a segment, which does not know it

	// These are zero if the node is down.
	Xid      snapshot.Xid
	Prepared time.Time
	Age      time.Duration // by the clock of its own node
	Locks    []LockCount
}

// LockCount is a branch's locks of one kind and mode on one table.
type LockCount struct {
	Kind  lock.Kind
	Mode  lock.Mode
	Table types.OID
	Count int
}

func gidOf(x *twophase.External) *string {
	if x == nil {
		return nil
	}
	return &x.Gid
}

func branchesOf(node store.ContentID, records []twophase.Record) []Branch {
	branches := make([]Branch, len(records))
	for i, r := range records {
		b := Branch{Node: node, Gxid: r.Gxid, XAGid: gidOf(r.External), Xid: r.Xid, Prepared: r.Prepared, Age: time.Since(r.Prepared)}
		places := map[LockCount]int{}
		for _, l := range r.Locks {
			group := LockCount{Kind: lock.Kind(l.Kind), Mode: lock.Mode(l.Mode), Table: l.Table}
			if _, seen := places[group]; !seen {
				places[group], b.Locks = len(b.Locks), append(b.Locks, group)
			}
			b.Locks[places[group]].Count++
		}
		branches[i] = b
	}
	return branches
}

// ParseGid reads the gid of a branch, which is its gxid in decimal.
func ParseGid(gid string) (Gxid, error) {
	gxid, err := strconv.ParseUint(gid, 10, 64)
	if err != nil {
		return 0, pgerror.New(pgerror.InvalidParameterValue, `"%s" is not the gid of a branch: that is a number, as in gp_in_doubt_xacts`, gid)
	}
	return Gxid(gxid), nil
}

// PreparedXacts lists the segment's prepared records.
func (p *Participant) PreparedXacts() []twophase.Record { return p.Xacts.Prepared.List() }

// InDoubt lists the segment's prepared branches.
func (p *Participant) InDoubt(context.Context) ([]Branch, error) {
	return branchesOf(p.Store.Identity().Content, p.Xacts.Prepared.List()), nil
}

// answerBranches lists and answers in one step, so that no acknowledgement comes between.
func (p *Participant) answerBranches(m message) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	answer, records := message{kind: locksAnswer, number: m.number}, p.Xacts.Prepared.List()
	for _, r := range records {
		answer.gxids = append(answer.gxids, r.Gxid)
	}
	answer.body, err = json.Marshal(branchesOf(p.Store.Identity().Content, records))
	p.post(answer)
	return err
}

// InDoubt lists the cluster's prepared branches. For a segment that is down, it
// lists those that the QD knows to lack a verdict.
func (c *Coordinator) InDoubt(ctx context.Context) ([]Branch, error) {
	q, err := c.inquire(ctx, branchesRequest)
	var list []Branch
	var answered segmentSet
	malformed := eachAnswer(q, func(segment store.ContentID, branches []Branch) {
		answered.add(segment)
		for _, b := range branches {
			b.Decision = q.decisions[b.Gxid]
			list = append(list, b)
		}
	})

	own, gids := branchesOf(store.Coordinator, c.PreparedXacts()), map[Gxid]*string{}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range own {
		if gids[b.Gxid] = b.XAGid; !c.machine.present.Finished(b.Gxid) {
			b.Decision = c.machine.decision(b.Gxid)
			list = append(list, b)
		}
	}
	for gxid, t := range c.machine.dtxs {
		var waiting segmentSet
		switch t.state {
		case AwaitingManager:
			waiting = t.writers
		case RetryCommitPrepared, RetryAbortPrepared:
			waiting = t.awaited
		}
		for segment := range (waiting &^ answered).all() {
			list = append(list, Branch{Node: segment, Gxid: gxid, XAGid: gids[gxid], Decision: c.machine.decision(gxid)})
		}
	}
	slices.SortFunc(list, func(a, b Branch) int { return cmp.Or(cmp.Compare(a.Gxid, b.Gxid), cmp.Compare(a.Node, b.Node)) })
	return list, cmp.Or(err, malformed)
}

// ReadDecision says, from the store of a QD that is not running, what its next
// start would do with a prepared branch. With LeftToManager it gives the manager's gid.
func ReadDecision(s *store.Store, gxid Gxid) (d Decision, gid string, err error) {
	gxids, err := openGxids(s)
	if err != nil {
		return "", "", err
	}
	if gxid == 0 || gxid >= gxids.Peek() {
		return "", "", fmt.Errorf("this coordinator has never given out gid %d: is the directory an older copy, or another cluster's?", gxid)
	}
	if record, err := s.Get(store.Decisions.Key(uint64(gxid))); record != nil || err != nil {
		return DecidedCommit, "", err
	}
	commits, err := clog.Open(s)
	if err != nil {
		return "", "", err
	}
	prepared, err := twophase.Load(s, commits)
	if err != nil {
		return "", "", err
	}
	for _, r := range prepared.List() {
		if r.Gxid == gxid {
			return LeftToManager, r.External.Gid, nil
		}
	}
	return DecidedRollback, "", nil
}
