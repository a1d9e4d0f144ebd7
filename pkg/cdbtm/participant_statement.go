package cdbtm

import (
	"cmp"
	"fmt"

	"drupe/pkg/dispatch"
	"drupe/pkg/snapshot"
	"drupe/pkg/xact"
)

// start fixes what a statement sees before the link's next message is read.
func (p *Participant) start(r *dispatch.Request) error {
	info, err := decodeContextInfo(r.Context)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.work[info.gxid]
	if info.context.writes() {
		if err := p.machine.startWrite(info.gxid, info.context); err != nil {
			return fmt.Errorf("a statement of gxid %d: %w", info.gxid, err)
		}
		if w == nil {
			w = &work{tx: p.Xacts.Begin(info.session)}
			w.tx.Gxid, p.work[info.gxid] = info.gxid, w
			for range info.savepoints {
				w.tx.Savepoint()
			}
		}
		w.request = r
	}
	var tx *xact.Tx
	if w != nil {
		tx = w.tx
	}
	view, link := p.Xacts.View(tx, info.command, p.Xacts.Pin(), info.snapshot), p.link
	p.workers.Go(func() { p.runStatement(link, r, tx, view, &info) })
	return nil
}

func (p *Participant) runStatement(link *dispatch.Server, r *dispatch.Request, tx *xact.Tx, view snapshot.View, info *contextInfo) {
	err := info.debug.before(r.Ctx, p.Faults)
	if err == nil {
		err = cmp.Or(p.execute(r, tx, view), info.debug.after(r.Ctx, p.Faults))
	}
	p.Xacts.Unpin(view.Local)
	if !info.context.writes() {
		_ = r.Finish(err)
		link.Flush()
		return
	}
	// The QD may send the next statement as soon as it hears of this one's end.
	p.mu.Lock()
	p.work[tx.Gxid].request = nil
	if err == nil && tx.Xid() == 0 {
		p.machine.leave(tx.Gxid) // first, so that the QD knows before the statement ends
		_ = r.Finish(nil)
	} else {
		p.machine.endWrite(tx.Gxid, r.Finish(err) == nil)
	}
	if due := p.unlock(); due != nil {
		p.runForce(due) // whose reply takes the outcome along
	} else {
		link.Flush()
	}
}
