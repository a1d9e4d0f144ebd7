package node

// The views of prepared transactions and heuristic decisions.

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"drupe/pkg/cdbtm"
	"drupe/pkg/lock"
	"drupe/pkg/sql/bind"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// Doubts is what a node's transaction manager knows to be unsettled. The QD's
// speaks for the whole cluster, and a segment's for itself.
type Doubts interface {
	InDoubt(context.Context) ([]cdbtm.Branch, error)
	Heuristics() []cdbtm.Heuristic
	// PreparedXacts lists the transactions that this node has prepared.
	PreparedXacts() []twophase.Record
}

// HeuristicDamage counts the heuristic decisions that proved wrong, and are not forgotten.
func (n *Node) HeuristicDamage() (count int) {
	for _, h := range n.Heuristics() {
		if h.Damaged() {
			count++
		}
	}
	return count
}

var (
	preparedColumns = []bind.Column{
		of(types.Xid, "transaction"), of(types.Text, "gid"), of(types.Timestamptz, "prepared"),
		of(types.Name, "owner"), of(types.Name, "database"),
	}
	inDoubtColumns = []bind.Column{
		of(types.Text, "gid"), of(types.Int4, "gp_segment_id"), of(types.Xid, "transaction"), of(types.Text, "xa_gid"),
		of(types.Timestamptz, "prepared"), of(types.Interval, "age"), of(types.Text, "locks"), of(types.Text, "decision"),
	}
	heuristicColumns = []bind.Column{
		of(types.Text, "gid"), of(types.Int4, "gp_segment_id"), of(types.Text, "xa_gid"),
		of(types.Text, "forced"), of(types.Timestamptz, "forced_at"), of(types.Text, "decision"), of(types.Bool, "damage"),
	}
)

func branchGid(gxid cdbtm.Gxid) types.Value {
	return types.TextValue(strconv.FormatUint(uint64(gxid), 10))
}

func optionalText(text *string) types.Value {
	if text == nil {
		return types.Null
	}
	return types.TextValue(*text)
}

func decisionValue(d cdbtm.Decision) types.Value {
	if d == "" {
		return types.Null
	}
	return types.TextValue(string(d))
}

// fillPrepared gives no owner or database for a branch on a segment, which knows neither.
func (n *Node) fillPrepared(rows *vector.Batch, _ *xact.Tx) {
	for _, r := range n.PreparedXacts() {
		gid, owner, database := branchGid(r.Gxid), types.Null, types.Null
		if x := r.External; n.Content == store.Coordinator {
			gid, owner, database = types.TextValue(x.Gid), n.nameOf(x.Owner), n.nameOf(x.Database)
		}
		rows.AppendRow(types.IntValue(r.Xid), gid, types.TimeValue(r.Prepared), owner, database)
	}
}

func (n *Node) fillInDoubt(ctx context.Context, rows *vector.Batch, tx *xact.Tx) error {
	branches, err := n.InDoubt(ctx)
	for _, b := range branches {
		prepared, age, locks := types.Null, types.Null, types.Null
		if b.Xid != 0 {
			prepared, locks = types.TimeValue(b.Prepared), types.TextValue(n.describeLocks(tx, b.Locks))
			age = types.Duration{Micros: b.Age.Microseconds()}.Value()
		}
		rows.AppendRow(branchGid(b.Gxid), types.IntValue(b.Node), nullIfZero(b.Xid), optionalText(b.XAGid),
			prepared, age, locks, decisionValue(b.Decision))
	}
	return err
}

func (n *Node) describeLocks(tx *xact.Tx, locks []cdbtm.LockCount) string {
	parts := make([]string, len(locks))
	for i, l := range locks {
		what := lock.Object{Kind: l.Kind, Table: l.Table}.String()
		if l.Kind.IsAdvisory() {
			what = "an advisory key"
		} else if o := n.Catalog.Get(tx, l.Table); o != nil {
			what = o.Name
		} else if l.Kind == lock.RowKind {
			what = lock.Table(l.Table).String()
		}
		if parts[i] = fmt.Sprintf("%s on %s", l.Mode, what); l.Kind == lock.RowKind {
			parts[i] += fmt.Sprintf(" (rows: %d)", l.Count)
		}
	}
	return strings.Join(parts, ", ")
}

func (n *Node) fillHeuristics(rows *vector.Batch, _ *xact.Tx) {
	for _, h := range n.Heuristics() {
		damage := types.Null
		if h.Verdict != "" {
			damage = types.BoolValue(h.Damaged())
		}
		rows.AppendRow(branchGid(h.Gxid), types.IntValue(h.Node), optionalText(h.XAGid),
			decisionValue(h.Guess), types.TimeValue(h.Made), decisionValue(h.Verdict), damage)
	}
}

// ReadDecision is cdbtm.ReadDecision for the directory of a QD.
func ReadDecision(c Config, gxid cdbtm.Gxid) (d cdbtm.Decision, gid string, err error) {
	s, err := store.Open(c.storeConfig())
	if err != nil {
		return "", "", err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if content := s.Identity().Content; content != store.Coordinator {
		return "", "", fmt.Errorf("%s is the data directory of %s, and only the coordinator's has decisions", c.Dir, content)
	}
	return cdbtm.ReadDecision(s, gxid)
}
