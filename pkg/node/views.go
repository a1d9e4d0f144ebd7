package node

import (
	"context"
	"net"
	"strconv"

	"drupe/pkg/catalog"
	"drupe/pkg/clog"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/system"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// The views whose rows the QD replaces with its own.
const (
	SegmentConfiguration = "gp_segment_configuration"
	DistributedXacts     = "gp_distributed_xacts"
)

// Fill adds a view's rows to a batch, for a reader whose transaction may be nil.
type Fill func(rows *vector.Batch, tx *xact.Tx)

// remoteFill is a Fill that may wait for other nodes, and fail.
type remoteFill func(ctx context.Context, rows *vector.Batch, tx *xact.Tx) error

// privateFill is one whose rows depend on who asks. It cannot run on the segments.
type privateFill func(ctx context.Context, rows *vector.Batch, who expr.Roles) error

func (f Fill) asRemote(_ context.Context, rows *vector.Batch, tx *xact.Tx) error {
	f(rows, tx)
	return nil
}

type view struct {
	*catalog.ViewDefinition
	fill    remoteFill
	private privateFill // takes the place of fill
}

func of(kind types.Kind, name string) bind.Column { return bind.Column{Name: name, Type: kind.Type()} }

func (v *view) read(ctx context.Context, tx *xact.Tx, who expr.Roles) (*vector.Batch, error) {
	columns := make([]types.Type, len(v.Columns))
	for i, c := range v.Columns {
		columns[i] = c.Type
	}
	rows := vector.NewBatch(columns)
	if v.private != nil {
		return rows, v.private(ctx, rows, who)
	}
	return rows, v.fill(ctx, rows, tx)
}

// SetView changes where a view's rows come from, before the node runs.
func (n *Node) SetView(name string, fill Fill) { n.views[name].fill = fill.asRemote }

func (n *Node) addViews() {
	n.views = map[string]*view{}
	system.Install(n.Catalog)
	addRemote := func(name string, fill remoteFill, columns []bind.Column) *view {
		n.views[name] = &view{ViewDefinition: &catalog.ViewDefinition{Columns: bind.Numbered(columns)}, fill: fill}
		n.Catalog.AddSystemView(name, n.views[name].ViewDefinition)
		return n.views[name]
	}
	add := func(name string, fill Fill, columns ...bind.Column) *view {
		return addRemote(name, fill.asRemote, columns)
	}

	addRemote("pg_stat_activity", nil, activityColumns).private = n.fillActivity
	addRemote("pg_stat_progress_copy", nil, copyProgressColumns).private = n.fillCopyProgress
	addRemote("pg_locks", n.fillLocks, lockColumns)
	add(SegmentConfiguration, func(rows *vector.Batch, _ *xact.Tx) { n.DescribeSelf(rows) },
		of(types.Int2, "dbid"), of(types.Int2, "content"), of(types.Text, "role"), of(types.Text, "preferred_role"),
		of(types.Text, "mode"), of(types.Text, "status"), of(types.Int4, "port"),
		of(types.Text, "hostname"), of(types.Text, "address"), of(types.Text, "datadir"))
	add(DistributedXacts, func(*vector.Batch, *xact.Tx) {}, // only the QD has any
		of(types.Int8, "distributed_xid"), of(types.Text, "state"), of(types.Int4, "gp_session_id"),
		of(types.Int8, "xmin_distributed_snapshot"))
	add("gp_distributed_log", n.fillDistributedLog,
		of(types.Int2, "segment_id"), of(types.Int2, "dbid"), of(types.Int8, "distributed_xid"),
		of(types.Text, "status"), of(types.Xid, "local_transaction")).OnSegments = true
	add("gp_transaction_log", n.fillTransactionLog,
		of(types.Int2, "segment_id"), of(types.Int2, "dbid"), of(types.Xid, "transaction"),
		of(types.Text, "status")).OnSegments = true
	add("gp_resource_usage", n.fillResources,
		of(types.Int2, "segment_id"), of(types.Int8, "memory_bytes"), of(types.Int8, "temporary_bytes")).OnSegments = true
	add("pg_prepared_xacts", n.fillPrepared, preparedColumns...)
	addRemote("gp_in_doubt_xacts", n.fillInDoubt, inDoubtColumns)
	add("gp_heuristic_xacts", n.fillHeuristics, heuristicColumns...)
}

// DescribeSelf adds the node's own row to gp_segment_configuration.
func (n *Node) DescribeSelf(rows *vector.Batch) {
	DescribeNode(rows, n.Content, true, n.Listener.Addr().String(), n.Dir)
}

// DescribeNode adds a row to gp_segment_configuration. Every node is a primary
// without a mirror.
func DescribeNode(rows *vector.Batch, content store.ContentID, up bool, address, dir string) {
	host, portText, _ := net.SplitHostPort(address) // it was listened on, or checked as a flag
	port, _ := strconv.Atoi(portText)
	status, text := "d", types.TextValue
	if up {
		status = "u"
	}
	rows.AppendRow(types.IntValue(content.DBID()), types.IntValue(content), text("p"), text("p"), text("n"),
		text(status), types.IntValue(port), text(host), text(host), text(dir))
}

func (n *Node) fillDistributedLog(rows *vector.Batch, _ *xact.Tx) {
	for _, e := range n.Xacts.DistributedLog.Entries() {
		rows.AppendRow(types.IntValue(n.Content), types.IntValue(n.Content.DBID()), types.IntValue(e.Gxid),
			types.TextValue("Committed"), types.IntValue(e.Xid))
	}
}

// fillTransactionLog leaves out the xids that a restart skipped, or aborted.
func (n *Node) fillTransactionLog(rows *vector.Batch, _ *xact.Tx) {
	const newest = 1 << 20 // CLOG is kept whole, and the view is built in memory
	present := n.Xacts.Snapshot()
	names := [...]types.Value{
		clog.Unknown: types.TextValue("InProgress"), clog.Committed: types.TextValue("Committed"), clog.Aborted: types.TextValue("Aborted"),
	}
	for xid := present.Xmax - min(present.Xmax, snapshot.Xid(newest)); xid < present.Xmax; xid++ {
		if status := n.Xacts.CLOG.Status(xid); status != clog.Unknown || !present.Finished(xid) {
			rows.AppendRow(types.IntValue(n.Content), types.IntValue(n.Content.DBID()), types.IntValue(xid), names[status])
		}
	}
}

func (n *Node) fillResources(rows *vector.Batch, _ *xact.Tx) {
	memory, space := n.Budget.InUse()
	rows.AppendRow(types.IntValue(n.Content), types.IntValue(memory), types.IntValue(space))
}
