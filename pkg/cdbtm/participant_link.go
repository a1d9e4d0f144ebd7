package cdbtm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"drupe/pkg/dispatch"
)

var errNewerLink = errors.New("the coordinator has opened a newer link")

// Serve runs a connection from the QD or another segment to its end.
func (p *Participant) Serve(ctx context.Context, raw net.Conn) {
	defer raw.Close()
	defer context.AfterFunc(ctx, func() { raw.Close() })()
	opening, cancel := context.WithTimeout(ctx, p.HeartbeatTimeout)
	defer cancel()
	conn, hello, err := dispatch.Accept(opening, raw, p.tls)
	switch {
	case err != nil:
	case hello.Purpose == dispatch.ForLink:
		err = p.serveLink(ctx, opening, conn)
	case hello.Purpose == dispatch.ForStream:
		p.serveStream(conn, hello.Epoch)
	case hello.Purpose == dispatch.ForMotions:
		p.mesh.Serve(conn, hello.From)
	case hello.Purpose == dispatch.ForBackup:
		p.Backup(ctx, conn)
	case hello.Purpose == dispatch.ForFault:
		err = p.serveFault(ctx, conn)
	}
	if err != nil && ctx.Err() == nil {
		p.complain(err)
	}
}

// complain logs an error once, although the QD tries again many times a second.
func (p *Participant) complain(err error) {
	text := err.Error()
	if last := p.complaint.Swap(&text); last == nil || *last != text {
		p.Log.Warn("a connection from the coordinator ended", "cause", text)
	}
}

func (p *Participant) serveStream(conn *dispatch.Conn, epoch dispatch.Epoch) {
	p.mu.Lock()
	link, current := p.link, p.epoch
	p.mu.Unlock()
	if link != nil && epoch == current {
		link.ServeStream(conn)
	}
}

// serveLink recovers and then serves a link. opening bounds the first part.
func (p *Participant) serveLink(ctx, opening context.Context, conn *dispatch.Conn) error {
	var o offer
	if err := conn.Within(opening, func() error { return p.shakeHands(conn, &o) }); err != nil {
		return err
	}
	ctx, evict := context.WithCancelCause(ctx)
	defer evict(nil)
	if err := p.supersede(o.QD.Epoch, func() { evict(errNewerLink) }); err != nil {
		return err
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	g, err := p.recover(ctx, o)
	if err == nil {
		err = conn.Within(ctx, func() error { return conn.WriteJSON(g) })
	}
	if err != nil {
		return err
	}

	p.mesh.SetAddresses(o.Addresses)
	link := dispatch.NewServer(conn, p.mesh)
	p.mu.Lock()
	p.link = link
	if len(g.Heuristics) > 0 {
		p.postHeuristics() // one may have been forgotten since
	}
	p.mu.Unlock()
	p.Log.Info("linked to the coordinator", "epoch", o.QD.Epoch)
	p.complaint.Store(nil)
	err = link.Run(ctx, p.HeartbeatTimeout, p, p.start)
	p.mu.Lock()
	defer p.unlock()
	p.link, p.unlinked = nil, time.Now()
	p.machine.fence()
	return err
}

func (p *Participant) shakeHands(conn *dispatch.Conn, o *offer) error {
	var theirs opening
	if err := conn.ReadJSON(&theirs); err != nil {
		return err
	}
	ours := p.peer.claim(p.peer.mark().Epoch)
	if err := cmp.Or(conn.WriteJSON(ours), judge(theirs.Claim, ours, theirs.Want)); err != nil {
		return err
	}
	p.peer.rejoin()
	return conn.ReadJSON(o)
}

// supersede ends the link before this one, whether it is open or still opening.
func (p *Participant) supersede(epoch dispatch.Epoch, evict func()) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if epoch <= p.epoch {
		return fmt.Errorf("link epoch %d is not above %d", epoch, p.epoch)
	}
	p.evict()
	p.epoch, p.evict = epoch, evict
	return nil
}

// recover waits until nothing of the old link can prepare or commit, makes all
// that has happened durable, and says where things stand.
func (p *Participant) recover(ctx context.Context, o offer) (greeting, error) {
	quiet := make(chan struct{})
	p.mu.Lock()
	p.quiet = quiet
	p.unlock()
	select {
	case <-quiet:
	case <-ctx.Done():
		return greeting{}, context.Cause(ctx)
	}
	p.Xacts.Sync()
	p.peer.meet(o.QD)

	g := greeting{Segment: ownMark(p.Store, o.QD.Epoch)}
	// Their gxids are in progress on the QD, so the horizon has kept their entries.
	for _, e := range p.Xacts.DistributedLog.Entries() {
		if slices.Contains(o.Unanswered, e.Gxid) {
			g.Report.Committed = append(g.Report.Committed, e.Gxid)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	g.Report.Prepared, g.Heuristics = p.machine.prepared(), p.listHeuristics()
	return g, nil
}
