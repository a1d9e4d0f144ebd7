package node

import (
	"context"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var copyProgressColumns = []bind.Column{
	of(types.Int4, "pid"), of(types.Oid, "datid"), of(types.Name, "datname"), of(types.Oid, "relid"),
	of(types.Text, "command"), of(types.Text, "type"), of(types.Int8, "bytes_processed"), of(types.Int8, "bytes_total"),
	of(types.Int8, "tuples_processed"), of(types.Int8, "tuples_excluded"), of(types.Int8, "tuples_skipped"),
}

func (n *Node) fillCopyProgress(_ context.Context, rows *vector.Batch, who expr.Roles) error {
	for _, a := range n.sessions.Activities() {
		c, command := a.Copy, "COPY TO"
		if c == nil {
			continue
		}
		if c.From {
			command = "COPY FROM"
		}
		private := privately(who, a)
		rows.AppendRow(types.IntValue(a.Settings.SessionID), types.IntValue(a.Settings.Database), n.nameOf(a.Settings.Database),
			private(types.IntValue(c.Table)), private(types.TextValue(command)), private(types.TextValue("PIPE")),
			private(types.IntValue(c.Bytes.Load())), private(types.IntValue(0)), // the client does not say how much is to come
			private(types.IntValue(c.Rows.Load())), private(types.IntValue(c.Excluded.Load())), private(types.IntValue(c.Skipped.Load())))
	}
	return nil
}
