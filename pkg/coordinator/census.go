package coordinator

import (
	"context"
	"encoding/json"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/session"
	"drupe/pkg/sql/parse"
	"drupe/pkg/sql/stats"
	"drupe/pkg/status"
	"drupe/pkg/store"
	"drupe/pkg/table"
)

// Tables implements status.Cluster. It takes no lock, so it neither waits for DDL
// nor holds it up: a table that goes meanwhile counts as empty.
func (c *coordinator) Tables(ctx context.Context) (tables []status.Table) {
	var chore node.Chore
	for _, o := range c.Catalog.List(nil, catalog.Table) {
		chore.Count = append(chore.Count, o.Table.Storage)
		tables = append(tables, status.Table{Name: c.nameOf(o), Policy: policyOf(o.Table), Counts: make([]*stats.Count, len(c.segments))})
	}
	if len(tables) == 0 {
		return nil
	}
	for segment, counts := range c.census(ctx, chore) {
		for i := range counts {
			tables[i].Counts[segment] = &counts[i]
		}
	}
	return tables
}

// census has no counts for a segment that fails, and lets the others go on. One
// runs at a time, as the session zero.
func (c *coordinator) census(ctx context.Context, chore node.Chore) [][]stats.Count {
	encoded, _ := json.Marshal(chore) // it is only numbers
	t := &transactor{coordinator: c, dtx: c.manager.NewTransaction(0)}
	defer t.ReleaseSnapshots()
	r := &session.Run{Tx: c.Xacts.Begin(0), Settings: c.Settings, Fail: func(error) {}}
	r.Context, r.Style = ctx, c.Settings.Style
	segments := &cluster{transactor: t, run: r, snapshot: t.dtx.TakeSnapshot()}

	calls, counts := make([]*dispatch.Call, len(c.segments)), make([][]stats.Count, len(c.segments))
	defer closeCalls(calls)
	for i := range calls {
		calls[i], _ = segments.start(store.ContentID(i), dispatch.Statement{Plan: encoded}, node.Arguments{Chore: true, Env: r.Env.Env})
	}
	t.dtx.Flush()
	for i, call := range calls {
		if call == nil {
			continue
		}
		if chunk, err := call.Read(); err != nil || json.Unmarshal(chunk, &counts[i]) != nil {
			counts[i] = nil
		}
	}
	return counts
}

// nameOf qualifies a name as far as a new session of the database postgres would have to.
func (c *coordinator) nameOf(o *catalog.Object) string {
	var parts []string
	for ; o != nil; o = c.Catalog.Get(nil, o.Parent) {
		parts = append([]string{parse.QuoteName(o.Name)}, parts...)
	}
	if name, here := strings.CutPrefix(strings.Join(parts, "."), "postgres."); here {
		return strings.TrimPrefix(name, "public.")
	}
	return strings.Join(parts, ".")
}

func policyOf(d *table.Descriptor) string {
	switch d.Policy.Distribution {
	case table.Random:
		return "randomly"
	case table.Replicated:
		return "replicated"
	}
	key := make([]string, len(d.Policy.Key))
	for i, position := range d.Policy.Key {
		key[i] = parse.QuoteName(d.Columns[position].Name)
	}
	return "by " + strings.Join(key, ", ")
}
