package node

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/xdg-go/scram"

	"drupe/pkg/fault"
	"drupe/pkg/pgerror"
	"drupe/pkg/pgwire"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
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
	b.host = session.Host{Content: n.Content, Xacts: n.Xacts, Catalog: n.Catalog, View: n.findView, Inject: b.inject}
	return pgwire.NewServer(b, n.Log)
}

type backend struct {
	node   *Node
	reach  Reach
	host   session.Host
	lastID atomic.Uint64
	open   atomic.Int64
}

func (b *backend) Credentials(user string) (scram.StoredCredentials, bool) {
	r := b.node.superuser
	return scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(r.Salt), Iters: r.Iterations}, StoredKey: r.StoredKey, ServerKey: r.ServerKey,
	}, user == Superuser
}

func (b *backend) Open(ctx context.Context, client session.Client, params map[string]string) (pgwire.Session, error) {
	if database := params["database"]; database != session.Database {
		return nil, pgerror.New(pgerror.InvalidCatalogName, `database "%s" does not exist`, database)
	}
	set, err := settings.New(b.node.Settings, params)
	if err != nil {
		return nil, err
	}
	id := int32((b.lastID.Add(1)-1)%math.MaxInt32 + 1)
	set.SetSessionID(id)
	var transactor session.Transactor = &utility{node: b.node}
	if set.Values().Role != settings.Utility {
		if transactor, err = b.reach.Dispatch(id); err != nil {
			return nil, err
		}
	}
	if b.open.Add(1) > int64(b.node.Settings.MaxConnections) {
		b.open.Add(-1)
		return nil, pgerror.New(pgerror.TooManyConnections, "sorry, too many clients already")
	}
	return counted{session.New(ctx, &b.host, client, set, transactor), &b.open}, nil
}

// counted is a session that counts against max_connections.
type counted struct {
	*session.Session
	open *atomic.Int64
}

func (c counted) Close() {
	c.Session.Close()
	c.open.Add(-1)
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
