package session

// The rows of pg_cursors and pg_prepared_statements.

import (
	"maps"
	"slices"

	"drupe/pkg/sql/parse"
	"drupe/pkg/sql/system"
	"drupe/pkg/types"
)

func (d *described) Cursors(add func(system.Cursor)) {
	for _, name := range slices.Sorted(maps.Keys(d.portals)) {
		p := d.portals[name]
		add(system.Cursor{
			Name: name, Statement: parse.HidePassword(p.prepared.text), CreationTime: p.created,
			IsHoldable: p.holding != notHeld, IsBinary: p.binary, IsScrollable: p.position.Scrolls(),
		})
	}
}

func (d *described) PreparedStatements(add func(system.Prepared, []types.Type)) {
	for _, name := range slices.Sorted(maps.Keys(d.prepared)) {
		if p := d.prepared[name]; name != "" {
			add(system.Prepared{Name: name, Statement: parse.HidePassword(p.text), PrepareTime: p.created, GenericPlans: p.runs, FromSQL: p.fromSQL}, p.params)
		}
	}
}
