package node

// The views of sessions and their locks. As in PostgreSQL, a column that has no
// meaning for a row is NULL.

import (
	"context"
	"net"
	"strconv"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/session"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// nameOf returns that of a committed object, or NULL.
func (n *Node) nameOf(oid types.OID) types.Value {
	if o := n.Catalog.Get(nil, oid); o != nil {
		return types.TextValue(o.Name)
	}
	return types.Null
}

// databaseOf returns the OID of the database that has a committed relation, or NULL.
func (n *Node) databaseOf(oid types.OID) types.Value {
	names := catalog.Reader{Catalog: n.Catalog}
	if o := names.DatabaseOf(names.Get(oid)); o != nil {
		return types.IntValue(o.OID)
	}
	return types.Null
}

var activityColumns = []bind.Column{
	of(types.Oid, "datid"), of(types.Name, "datname"), of(types.Int4, "pid"), of(types.Int4, "sess_id"),
	of(types.Int4, "leader_pid"), of(types.Oid, "usesysid"), of(types.Name, "usename"), of(types.Text, "application_name"),
	of(types.Text, "client_addr"), of(types.Text, "client_hostname"), of(types.Int4, "client_port"),
	of(types.Timestamptz, "backend_start"), of(types.Timestamptz, "xact_start"),
	of(types.Timestamptz, "query_start"), of(types.Timestamptz, "state_change"),
	of(types.Text, "wait_event_type"), of(types.Text, "wait_event"), of(types.Text, "state"),
	of(types.Xid, "backend_xid"), of(types.Xid, "backend_xmin"), of(types.Int8, "query_id"),
	of(types.Text, "query"), of(types.Text, "backend_type"),
}

var idleStates = map[session.Status]string{
	session.Idle: "idle", session.InBlock: "idle in transaction", session.InFailedBlock: "idle in transaction (aborted)",
}

func (n *Node) fillActivity(ctx context.Context, rows *vector.Batch, who expr.Roles) error {
	// This view matters most when the cluster is in trouble, so it does without
	// the waits on segments that are slow to answer.
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	locks, _ := n.Locks(brief)
	awaited := map[int32]lock.Kind{}
	for _, l := range locks {
		if !l.Granted {
			awaited[int32(l.Session)] = l.Object.Kind
		}
	}
	text, null := types.TextValue, types.Null
	for _, a := range n.sessions.Activities() {
		id, address, port, xid := a.Settings.SessionID, null, null, null
		if tcp, ok := a.Address.(*net.TCPAddr); ok {
			address, port = text(tcp.IP.String()), types.IntValue(tcp.Port)
		}
		if a.Tx != nil {
			xid = nullIfZero(a.Tx.Xid())
		}
		waitType, wait, state := null, null, "active"
		if !a.Active {
			waitType, wait, state = text("Client"), text("ClientRead"), idleStates[a.Status]
		} else if kind, waits := awaited[id]; waits {
			waitType, wait = text("Lock"), text(kind.String())
		}
		query, private := text(a.Query), privately(who, a)
		if private(query).Null {
			query = text("<insufficient privilege>")
		}
		rows.AppendRow(types.IntValue(a.Settings.Database), n.nameOf(a.Settings.Database), types.IntValue(id), types.IntValue(id),
			null, types.IntValue(a.Settings.Login.OID), text(a.Settings.Login.Name), text(a.Settings.ApplicationName),
			private(address), null, private(port),
			private(types.IntValue(a.Start)), private(nullIfZero(a.TxStart)), private(nullIfZero(a.QueryStart)), private(types.IntValue(a.StateChange)),
			private(waitType), private(wait), private(text(state)), xid, null, null, query, private(text("client backend")))
	}
	return context.Cause(ctx)
}

// privately returns what makes NULL of a value that is not for a user to know of a session.
func privately(who expr.Roles, a session.Activity) func(types.Value) types.Value {
	if who.MayWatch(a.Settings.Login.OID) {
		return func(v types.Value) types.Value { return v }
	}
	return func(types.Value) types.Value { return types.Null }
}

var lockColumns = []bind.Column{
	of(types.Text, "locktype"), of(types.Oid, "database"), of(types.Oid, "relation"), of(types.Int4, "page"),
	of(types.Int2, "tuple"), of(types.Text, "virtualxid"), of(types.Xid, "transactionid"),
	of(types.Oid, "classid"), of(types.Oid, "objid"), of(types.Int2, "objsubid"), of(types.Text, "virtualtransaction"),
	of(types.Int4, "pid"), of(types.Text, "mode"), of(types.Bool, "granted"), of(types.Bool, "fastpath"),
	of(types.Timestamptz, "waitstart"), of(types.Int4, "gp_segment_id"),
}

func (n *Node) fillLocks(ctx context.Context, rows *vector.Batch, _ *xact.Tx) error {
	locks, err := n.Locks(ctx)
	text, null := types.TextValue, types.Null
	for _, l := range locks {
		database, page, slot, xid, object := n.databaseOf(l.Object.Table), null, null, null, null
		relation, class, part, since := nullIfZero(l.Object.Table), null, null, null
		if !l.Granted {
			since = types.TimeValue(l.Since)
		}
		switch o := l.Object; o.Kind {
		case lock.RowKind:
			page, slot = types.IntValue(int32(o.ID>>15)), types.IntValue(o.ID%(1<<15)) // only to tell rows apart
		case lock.XidKind:
			database, xid = null, types.IntValue(o.ID)
		case lock.NameKind:
			object = types.IntValue(uint32(o.ID))
		case lock.AdvisoryKind, lock.AdvisoryPairKind:
			database, relation = relation, null
			class, object, part = types.IntValue(o.ID>>32), types.IntValue(uint32(o.ID)), types.IntValue(int(o.Kind-lock.AdvisoryKind)+1)
		default:
		}
		rows.AppendRow(text(l.Object.Kind.String()), database, relation, page, slot, null, xid,
			class, object, part, text(strconv.Itoa(int(l.Session))),
			nullIfZero(l.Session), text(l.Mode.String()), types.BoolValue(l.Granted), types.BoolValue(false),
			since, types.IntValue(l.Content))
	}
	return err
}

func nullIfZero[T ~int32 | ~int64 | ~uint32 | ~uint64](n T) types.Value {
	if n == 0 {
		return types.Null
	}
	return types.IntValue(n)
}
