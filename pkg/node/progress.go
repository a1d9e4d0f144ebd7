package node

import (
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

var copyProgressColumns = []bind.Column{
	of(types.Int4, "pid"), of(types.Oid, "datid"), of(types.Name, "datname"), of(types.Oid, "relid"),
	of(types.Text, "command"), of(types.Text, "type"), of(types.Int8, "bytes_processed"), of(types.Int8, "bytes_total"),
	of(types.Int8, "tuples_processed"), of(types.Int8, "tuples_excluded"), of(types.Int8, "tuples_skipped"),
}

func (n *Node) fillCopyProgress(rows *vector.Batch, _ *xact.Tx) {
	for _, a := range n.sessions.Activities() {
		c, command := a.Copy, "COPY TO"
		if c == nil {
			continue
		}
		if c.From {
			command = "COPY FROM"
		}
		rows.AppendRow(types.IntValue(a.Settings.SessionID), types.IntValue(a.Settings.Database), n.nameOf(a.Settings.Database),
			types.IntValue(c.Table), types.TextValue(command), types.TextValue("PIPE"),
			types.IntValue(c.Bytes.Load()), types.IntValue(0), // the client does not say how much is to come
			types.IntValue(c.Rows.Load()), types.IntValue(c.Excluded.Load()), types.IntValue(c.Skipped.Load()))
	}
}
