package cdbtm

import (
	"fmt"
	"slices"
	"time"
)

// trace is what debug_print_full_dtm has yet to show a session. Its session
// changes it only under the coordinator's mutex, and others only add lines.
type trace struct {
	on       bool
	followed []Gxid
	lines    []string
}

var replyStories = [...]string{
	votedYes:          "forced its prepared record, and voted yes",
	refused:           "refused",
	refusedNoSlot:     "refused, for want of a slot",
	committedOnePhase: "forced its commit, and replied",
	acknowledged:      "synced its commit, and acknowledged",
	left:              "wrote nothing, and left",
}

func (tr *trace) add(gxid Gxid, format string, args ...any) {
	tr.lines = append(tr.lines, fmt.Sprintf("gxid %d: ", gxid)+fmt.Sprintf(format, args...))
}

// SetTrace says whether to keep a trace of what happens from now on.
func (t *Transaction) SetTrace(on bool) {
	if on != t.trace.on {
		t.c.mu.Lock()
		defer t.c.mu.Unlock()
		t.trace.on = on
		t.follow()
	}
}

// follow traces the present transaction, if that is wanted. It needs the mutex.
func (t *Transaction) follow() {
	tr, gxid := &t.trace, t.gxid
	if !tr.on || gxid == 0 || t.c.traces[gxid] == tr {
		return
	}
	d := t.c.machine.dtxs[gxid]
	d.watcher = func(s DtxState) { tr.add(gxid, "state %s", s) }
	d.watcher(d.state)
	t.c.traces[gxid], tr.followed = tr, append(tr.followed, gxid)
}

func (t *Transaction) noteForce(what string) {
	if t.trace.on {
		t.c.mu.Lock()
		defer t.c.mu.Unlock()
		t.trace.add(t.gxid, "the coordinator forced %s", what)
	}
}

// TakeTrace returns the lines since the last call. It first waits a little for
// phase two, which would otherwise come after the client's answer.
func (t *Transaction) TakeTrace() (lines []string) {
	c, tr := t.c, &t.trace
	if len(tr.followed) == 0 {
		return nil
	}
	inPhaseTwo := func(gxid Gxid) bool {
		d := c.machine.dtxs[gxid]
		return d != nil && (d.state == NotifyingCommitPrepared || d.state == InsertingForgetCommitted)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for start := time.Now(); slices.ContainsFunc(tr.followed, inPhaseTwo) && time.Since(start) < drainTimeout; {
		c.mu.Unlock()
		time.Sleep(time.Millisecond)
		c.mu.Lock()
	}
	tr.followed = slices.DeleteFunc(tr.followed, func(gxid Gxid) bool {
		done := gxid != t.gxid || !tr.on
		if done && c.traces[gxid] == tr {
			if delete(c.traces, gxid); c.machine.dtxs[gxid] != nil {
				c.machine.dtxs[gxid].watcher = nil
			}
		}
		return done
	})
	lines, tr.lines = tr.lines, nil
	return lines
}
