package cdbtm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/metrics"
	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// The pause between attempts to open a link doubles from the one to the other.
const (
	minRedial = 2 * time.Millisecond
	maxRedial = 100 * time.Millisecond
)

// segmentLink is the QD's standing interest in one segment, from link to link.
type segmentLink struct {
	c       *Coordinator
	content store.ContentID
	dialer  *dispatch.Dialer
	peer    *peer

	// These are under the coordinator's mutex, and one of them is nil.
	client *dispatch.Client
	down   error

	heuristics []Heuristic // as last heard of; under the same mutex
}

func (l *segmentLink) keepOpen(ctx context.Context) {
	c := l.c
	for pause := minRedial; ; pause = min(2*pause, maxRedial) {
		client, err := l.open(ctx)
		if err == nil {
			c.Log.Info("segment is up", "segment", l.content)
			err = fmt.Errorf("the link to it broke: %w", client.Run(ctx, c.HeartbeatTimeout, l))
			metrics.LinkBreaks.Inc()
			pause = minRedial
		}
		c.mu.Lock()
		news := l.down == nil || l.down.Error() != err.Error()
		l.client, l.down = nil, err
		c.machine.linkDown(l.content)
		for _, q := range c.inquiries {
			q.answer(l.content, nil)
		}
		c.mu.Unlock()
		if news && ctx.Err() == nil {
			c.Log.Warn("segment is down", "segment", l.content, "cause", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// open makes a link, and starts it with recovery.
func (l *segmentLink) open(ctx context.Context) (*dispatch.Client, error) {
	c := l.c
	ctx, cancel := context.WithTimeoutCause(ctx, c.HeartbeatTimeout, fmt.Errorf("it did not answer within %s", c.HeartbeatTimeout))
	defer cancel()
	conn, err := l.dialer.Dial(ctx, dispatch.ForLink, 0)
	if err != nil {
		return nil, classify(ctx, err)
	}
	var g greeting
	if err := conn.Within(ctx, func() error { return l.shakeHands(conn, &g) }); err != nil {
		conn.Close()
		return nil, classify(ctx, err)
	}
	l.peer.meet(g.Segment)
	if len(g.Report.Prepared) > 0 {
		c.Log.Info("settling prepared transactions", "segment", l.content, "gxids", g.Report.Prepared)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	l.client, l.down = dispatch.NewClient(conn, l.content, g.Segment.Epoch, l.dialer), nil
	l.learn(g.Heuristics)
	c.machine.linkUp(l.content, g.Report)
	return l.client, nil
}

// mismatch is why a segment that answers is not let in. Waiting will not help.
type mismatch struct{ error }

// classify tells a mismatch from a failure of the network.
func classify(ctx context.Context, err error) error {
	if _, network := errors.AsType[net.Error](err); network || ctx.Err() != nil ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return mismatch{err}
}

// unavailable is the error of a statement that finds the link down. It needs the mutex.
func (l *segmentLink) unavailable() error {
	err := dispatch.Unavailable(l.content, l.down)
	if _, lasting := errors.AsType[mismatch](l.down); lasting {
		err.Code = pgerror.ObjectNotInPrerequisiteState
		return err.WithHint("The node needs its own data directory, its latest certificate, and the same release as the coordinator.")
	}
	return err
}

// opening is the QD's first message.
type opening struct {
	Claim claim
	Want  store.ContentID
}

func (l *segmentLink) shakeHands(conn *dispatch.Conn, g *greeting) error {
	c := l.c
	ours := l.peer.claim(c.epochs.Peek() - 1)
	var theirs claim
	if err := exchange(conn, opening{ours, l.content}, &theirs); err != nil {
		return err
	}
	if err := judge(ours, theirs, l.content); err != nil {
		return err
	}
	l.peer.rejoin()
	o := offer{QD: ownMark(c.Store, c.epochs.Next())}
	for _, s := range c.segments {
		o.Addresses = append(o.Addresses, s.dialer.Address)
	}
	c.mu.Lock()
	o.Unanswered = c.machine.unanswered(l.content)
	c.mu.Unlock()
	return exchange(conn, o, g)
}

func exchange(conn *dispatch.Conn, say, hear any) error {
	if err := conn.WriteJSON(say); err != nil {
		return err
	}
	return conn.ReadJSON(hear)
}

// Receive implements dispatch.Protocol.
func (l *segmentLink) Receive(_ context.Context, encoded []byte) error {
	m, err := decodeMessage(encoded)
	if err != nil {
		return err
	}
	l.peer.advance(m.position)
	c := l.c
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m.kind {
	case replyMessage:
		if t := c.sessions[m.gxid]; t != nil && t.refusal == nil && c.machine.awaits(m.gxid, l.content) {
			t.refusal = refusal(l.content, m)
			t.left.Store(m.reply == left)
		}
		if tr := c.traces[m.gxid]; tr != nil {
			tr.add(m.gxid, "%s %s", l.content, replyStories[m.reply])
		}
		c.machine.receive(l.content, m.reply, m.gxid)
	case sweepAnswer:
		c.machine.settle(l.content, m.gxids)
	case longWait:
		c.suspectDeadlock()
	case locksAnswer:
		if q := c.inquiries[m.number]; q != nil {
			for _, gxid := range m.gxids {
				q.decisions[gxid] = c.machine.decision(gxid)
			}
			q.answer(l.content, m.body)
		}
	case heuristicsNews:
		var heuristics []Heuristic
		if err := json.Unmarshal(m.body, &heuristics); err != nil {
			return err
		}
		l.learn(heuristics)
	}
	return nil
}

// refusal returns the error for the client, if the reply is a no.
func refusal(from store.ContentID, m message) error {
	switch {
	case m.reply == refusedNoSlot:
		return pgerror.New(pgerror.OutOfMemory, "maximum number of prepared transactions reached on %s", from).
			WithHint("Give max_prepared_transactions the same value on all nodes.")
	case m.reply != refused:
		return nil
	case m.cause != nil:
		return pgerror.From(m.cause).WithDetail("The transaction was rolled back, because %s could not commit it.", from)
	}
	return pgerror.New(pgerror.TransactionRollback, "the transaction was rolled back, because %s could not commit it", from)
}

// Beat implements dispatch.Protocol.
func (l *segmentLink) Beat() {
	c := l.c
	c.mu.Lock()
	horizon := c.machine.horizon()
	if l.client != nil {
		c.post(l.content, message{kind: heartbeat, gxid: horizon})
	}
	c.mu.Unlock()
	c.Xacts.SetHorizon(horizon)
}
