package node

import (
	"context"

	"drupe/pkg/access"
	"drupe/pkg/cdbtm"
	"drupe/pkg/fault"
	"drupe/pkg/pgerror"
	"drupe/pkg/pgwire"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
	"drupe/pkg/sql/stats"
	"drupe/pkg/store"
)

// Reach is what a node's clients can do beyond the node itself.
type Reach struct {
	// Dispatch admits a session that is not in utility mode, or refuses it.
	Dispatch func(sessionID int32) (session.Transactor, error)
	// Inject acts on a fault point of another node.
	Inject func(context.Context, store.ContentID, fault.Request) (string, error)
}

// NewSQLServer returns the server of the node's clients.
func (n *Node) NewSQLServer(r Reach) *pgwire.Server {
	b := &backend{node: n, reach: r}
	b.host = session.Host{
		Content: n.Content, Segments: n.Store.Identity().Segments, Xacts: n.Xacts, Catalog: n.Catalog, Budget: n.Budget, Inject: b.inject,
		Log: n.Log, Sessions: n.sessions, Locks: n.Locks, Statistics: new(stats.Cache),
	}
	n.sweep = b.sweep
	b.host.Participant, _ = n.Doubts.(*cdbtm.Participant)
	return pgwire.NewServer(b, n.clientTLS, n.Log)
}

type backend struct {
	node  *Node
	reach Reach
	host  session.Host
}

func (b *backend) Password(user string) *access.Verifier { return b.node.Catalog.Password(user) }

func (b *backend) Open(ctx context.Context, client session.Client, params map[string]string) (pgwire.Session, error) {
	database, err := b.host.FindDatabase(params["database"])
	if err != nil {
		return nil, err
	}
	set, err := b.host.LogIn(b.node.Settings, database, params)
	if err != nil {
		return nil, err
	}
	s, err := b.host.Sessions.Open(func(id int32) (*session.Session, error) {
		if err := b.host.CheckRoom(set.Values()); err != nil {
			return nil, err
		}
		set.SetSessionID(id)
		var transactor session.Transactor = b.node.newUtility()
		if set.Values().Role != settings.Utility {
			if transactor, err = b.reach.Dispatch(id); err != nil {
				return nil, err
			}
		}
		return session.New(ctx, &b.host, client, set, transactor), nil
	})
	if err != nil {
		return nil, err
	}
	if err := s.Enter(ctx, params["database"]); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// sweep drops abandoned temporary objects until ctx ends, if this is the QD.
func (b *backend) sweep(ctx context.Context) error {
	n := b.node
	if n.Content != store.Coordinator {
		return nil
	}
	set, err := settings.New(n.Settings, nil)
	if err != nil {
		return err
	}
	set.SetSessionID(session.SweeperID)
	transactor, err := b.reach.Dispatch(session.SweeperID)
	if err == nil {
		session.Sweep(ctx, &b.host, set, transactor, func(err error) { n.Log.Debug("cannot drop a temporary schema yet", "error", err) })
	}
	return err
}

func (b *backend) inject(ctx context.Context, dbid int, r fault.Request) (string, error) {
	n := b.node
	switch {
	case dbid == n.Content.DBID():
		return n.Faults.Do(ctx, r)
	case dbid < store.Coordinator.DBID() || dbid >= store.ContentID(n.Store.Identity().Segments).DBID():
		return "", pgerror.New(pgerror.InvalidParameterValue, "there is no node with dbid %d", dbid)
	}
	return b.reach.Inject(ctx, store.ContentOf(dbid), r)
}
