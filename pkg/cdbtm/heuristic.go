package cdbtm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// Heuristic is a branch that an operator has ended without the QD.
type Heuristic struct {
	Node    store.ContentID
	Gxid    Gxid
	XAGid   *string // what PREPARE TRANSACTION named it
	Made    time.Time
	Guess   Decision
	Verdict Decision // the QD's; empty until it has come
}

// Damaged reports whether the transaction has committed only in part.
func (h Heuristic) Damaged() bool { return h.Verdict != "" && h.Verdict != h.Guess }

func (h Heuristic) complain(log hclog.Logger) {
	log.Error("heuristic damage: an operator's decision contradicts the coordinator's",
		"gxid", h.Gxid, "segment", h.Node, "forced", h.Guess, "decision", h.Verdict)
}

func decided(commit bool) Decision {
	if commit {
		return DecidedCommit
	}
	return DecidedRollback
}

// lostAfter is long enough for a QD that is alive to have dialled again.
const lostAfter = 5 * maxRedial

func (p *Participant) loadHeuristics() error {
	return p.Store.Each(store.Heuristics.All(), func(key, value []byte) error {
		var h Heuristic
		if err := json.Unmarshal(value, &h); err != nil {
			return fmt.Errorf("the heuristic decision on gxid %d is corrupt: %w", store.Number(key), err)
		}
		if p.heuristics[h.Gxid] = h; h.Verdict == "" {
			p.machine.guess(h.Gxid, h.Guess == DecidedCommit)
		} else if h.Damaged() {
			h.complain(p.Log)
		}
		return nil
	})
}

// Guess ends a prepared branch on an operator's word, if the QD is lost.
func (p *Participant) Guess(ctx context.Context, gxid Gxid, commit bool) error {
	p.heuristicMu.Lock()
	defer p.heuristicMu.Unlock()
	p.mu.Lock()
	lost := p.unlinked.Add(lostAfter)
	p.mu.Unlock()
	select {
	case <-time.After(time.Until(lost)):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	default:
		return pgerror.New(pgerror.ObjectNotInPrerequisiteState, "cannot make a heuristic decision while the coordinator is reachable").
			WithHint("See gp_in_doubt_xacts on the coordinator.")
	}

	p.mu.Lock()
	prepared, w := p.machine.mayGuess(gxid), p.work[gxid]
	p.mu.Unlock()
	if !prepared {
		return pgerror.New(pgerror.UndefinedObject, `prepared transaction with identifier "%d" does not exist`, gxid)
	}
	h := Heuristic{Node: p.Store.Identity().Content, Gxid: gxid, XAGid: gidOf(w.tx.External), Made: time.Now(), Guess: decided(commit)}
	p.saveHeuristic(h)
	p.Log.Warn("an operator has made a heuristic decision", "gxid", gxid, "forced", h.Guess)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.machine.guess(gxid, commit)
	return nil
}

func (p *Participant) judge(gxid Gxid, commit bool) {
	h := p.heuristics[gxid]
	h.Verdict = decided(commit)
	p.Xacts.AfterSync(func() {
		if p.saveHeuristic(h); h.Damaged() {
			h.complain(p.Log)
		}
	})
}

func (p *Participant) saveHeuristic(h Heuristic) {
	encoded, err := json.Marshal(h)
	p.Store.Must(err)
	b := p.Store.NewBatch()
	b.Set(store.Heuristics.Key(uint64(h.Gxid)), encoded)
	p.Store.Commit(b, store.Forced)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heuristics[h.Gxid] = h
	p.postHeuristics()
}

// Forget drops a heuristic decision that has been compared with the QD's.
func (p *Participant) Forget(gxid Gxid) error {
	p.heuristicMu.Lock()
	defer p.heuristicMu.Unlock()
	p.mu.Lock()
	h, found := p.heuristics[gxid]
	p.mu.Unlock()
	switch {
	case !found:
		return pgerror.New(pgerror.UndefinedObject, `there is no heuristic decision on transaction "%d"`, gxid)
	case h.Verdict == "":
		return pgerror.New(pgerror.ObjectNotInPrerequisiteState, `cannot forget the heuristic decision on transaction "%d" yet`, gxid).
			WithDetail("The coordinator has not given its decision, so any damage would go unreported.")
	}
	b := p.Store.NewBatch()
	b.Delete(store.Heuristics.Key(uint64(gxid)))
	p.Store.Commit(b, store.Forced)
	p.Log.Info("forgot a heuristic decision", "gxid", gxid, "damage", h.Damaged())
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.heuristics, gxid)
	p.postHeuristics()
	return nil
}

// Heuristics lists the segment's heuristic decisions.
func (p *Participant) Heuristics() []Heuristic {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.listHeuristics()
}

func (p *Participant) listHeuristics() []Heuristic {
	return slices.SortedFunc(maps.Values(p.heuristics), func(a, b Heuristic) int { return cmp.Compare(a.Gxid, b.Gxid) })
}

func (p *Participant) postHeuristics() {
	encoded, _ := json.Marshal(p.listHeuristics()) // each has been stored that way
	p.post(message{kind: heuristicsNews, body: encoded})
}

// learn takes a segment's whole list. It needs the mutex.
func (l *segmentLink) learn(heuristics []Heuristic) {
	for _, h := range heuristics {
		known := func(old Heuristic) bool { return old.Gxid == h.Gxid && old.Damaged() }
		if h.Damaged() && !slices.ContainsFunc(l.heuristics, known) {
			h.complain(l.c.Log)
		}
	}
	l.heuristics = heuristics
}

// Heuristics lists the heuristic decisions that the segments have told of since the QD started.
func (c *Coordinator) Heuristics() (list []Heuristic) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range c.segments {
		list = append(list, l.heuristics...)
	}
	return list
}
