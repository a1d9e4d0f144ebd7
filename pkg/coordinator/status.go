package coordinator

// Who may see the status page, and what it shows of this moment.

import (
	"context"
	"fmt"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/cdbtm"
	"drupe/pkg/lock"
	"drupe/pkg/status"
	"drupe/pkg/store"
	"drupe/pkg/types"
)

// The page matters most when a segment hangs, so it waits only this long for one.
const statusTimeout = 500 * time.Millisecond

// Authenticate implements status.Cluster.
func (c *coordinator) Authenticate(user, password string) bool {
	return c.Catalog.Authenticate(user, password) != nil
}

// SuperuserKey implements status.Cluster.
func (c *coordinator) SuperuserKey(user string) []byte {
	names := catalog.Reader{Catalog: c.Catalog}
	o, verifier := names.Role(user), c.Catalog.Password(user)
	if o == nil || verifier == nil || !o.Role.Superuser || !o.Role.Login {
		return nil
	}
	return verifier.StoredKey
}

// Live implements status.Cluster.
func (c *coordinator) Live(ctx context.Context) status.Live {
	live := status.Live{Nodes: []status.Node{{Name: c.Content.String(), Address: c.Listener.Addr().String()}}, Damage: c.HeuristicDamage()}
	for i, address := range c.segments {
		n := status.Node{Name: store.ContentID(i).String(), Address: address}
		if cause := c.manager.WhyDown(store.ContentID(i)); cause != nil {
			n.Down = cause.Error()
		}
		live.Nodes = append(live.Nodes, n)
	}
	var noWaits, noBranches error
	live.Waits, noWaits = c.waits(ctx)
	live.Transactions, live.Sessions = c.transactions()
	live.InDoubt, noBranches = c.branches(ctx)
	live.Partial = noWaits != nil || noBranches != nil
	return live
}

func (c *coordinator) transactions() (list []status.Transaction, sessions int) {
	writers := map[lock.SessionID]cdbtm.Status{}
	for _, s := range c.manager.Statuses() {
		if s.Session == 0 || s.Undelivered() || s.State == cdbtm.AwaitingManager {
			list = append(list, status.Transaction{Gxid: s.Gxid, State: s.State.String()})
		} else {
			writers[s.Session] = s
		}
	}
	activities, now := c.Activities(), types.TimeValue(time.Now()).Int
	for _, a := range activities {
		id := lock.SessionID(a.Settings.SessionID)
		if dtx := writers[id]; a.TxStart != 0 {
			delete(writers, id)
			list = append(list, status.Transaction{
				Gxid: dtx.Gxid, State: dtx.State.String(), Session: id, User: a.Settings.Login.Name,
				Query: a.Query, Idle: !a.Active, Age: status.Seconds(now-a.TxStart) / 1e6,
			})
		}
	}
	for _, s := range writers { // as when a one-phase outcome is unknown
		list = append(list, status.Transaction{Gxid: s.Gxid, State: s.State.String()})
	}
	return list, len(activities)
}

func (c *coordinator) waits(ctx context.Context) (list []status.Wait, _ error) {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	waits, err := c.manager.Locks(ctx, false)
	for _, w := range waits {
		object := w.Object.String()
		if o := c.Catalog.Get(nil, w.Object.Table); o != nil && !w.Object.Kind.IsAdvisory() {
			if object = c.nameOf(o); w.Object.Kind == lock.RowKind {
				object = "a row of " + object
			}
		}
		list = append(list, status.Wait{
			Session: w.Session, Blockers: w.Blockers, Node: w.Content.String(),
			Lock: fmt.Sprintf("%s on %s", w.Mode, object), Age: status.Seconds(w.Age.Seconds()),
		})
	}
	return list, err
}

func (c *coordinator) branches(ctx context.Context) (list []status.Branch, _ error) {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	branches, err := c.InDoubt(ctx)
	for _, b := range branches {
		shown := status.Branch{Gxid: b.Gxid, XAGid: b.XAGid, Node: b.Node.String(), Decision: string(b.Decision)}
		if !b.Prepared.IsZero() {
			shown.Age = new(status.Seconds(b.Age.Seconds()))
		}
		list = append(list, shown)
	}
	return list, err
}
