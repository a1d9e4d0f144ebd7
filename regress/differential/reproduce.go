package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"drupe/regress/compare"
	"drupe/regress/sqlgen"
)

// shrinkTime bounds the search for a shorter statement, and then that for less data.
const shrinkTime = 6 * time.Second

// reproduce shrinks a difference, and returns it as a script for psql. It changes the statement's tables.
func (l *lane) reproduce(ctx context.Context, q *sqlgen.Query, d *compare.Difference) string {
	original, kind := q, signature(d.Kind)
	var deadline time.Time
	inTime := func() bool { return time.Now().Before(deadline) && ctx.Err() == nil }
	fails := func(candidate *sqlgen.Query) bool {
		_, found := l.compare(ctx, candidate, ask(ctx, l.pg, candidate))
		if found == nil || signature(found.Kind) != kind {
			return false
		}
		d = found
		return true
	}
	deadline = time.Now().Add(shrinkTime)
	q = q.Shrink(func(candidate *sqlgen.Query) bool { return inTime() && fails(candidate) })
	deadline = time.Now().Add(shrinkTime)
	tables := q.ShrinkTables(func(tables []*sqlgen.Table) bool { return inTime() && l.load(ctx, tables) == nil && fails(q) })

	var script strings.Builder
	comment := func(text string) {
		script.WriteString("-- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n-- ") + "\n")
	}
	comment(d.Kind + "\n" + d.Detail)
	if l.load(ctx, tables) != nil || !fails(q) {
		comment("This does not fail every time. It began as\n" + original.Script())
	}
	fmt.Fprintf(&script, "SET work_mem = '%s'; -- segments: %d\n", l.workMem, l.segments)
	for _, t := range tables {
		fmt.Fprintf(&script, "DROP TABLE IF EXISTS %s;\n", t.Name)
		for _, s := range t.Statements(true) {
			if script.WriteString(s.SQL + ";\n"); s.Input != "" {
				script.WriteString(s.Input + "\\.\n")
			}
		}
	}
	return script.String() + q.Script()
}
