package plan

import (
	"fmt"
	"slices"

	"drupe/pkg/table"
)

// describeWrite is describe for the nodes that change or lock rows.
func (e *explainer) describeWrite(node Node) *step {
	switch n := node.(type) {
	case *Insert:
		return n.step("Insert", e.describe(n.Input))
	case *Upsert:
		return describeUpsert(n, n.step("Insert", e.describe(n.Input)))
	case *Modify:
		if n.Change != nil {
			return n.step("Update", e.describe(n.Input))
		}
		return n.step("Delete", e.describe(n.Input))
	case *Lock:
		s := n.step("", e.describe(n.Input))
		s.title = "LockRows"
		return s
	case *Write:
		return e.describeMotion("Serial Gather", &n.Dispatch)
	case *Scatter:
		if n.Addressed {
			title := fmt.Sprintf("Explicit Redistribute Motion 1:%d  (slice%d)", n.Segments, e.nextSlice())
			return n.step("Update", e.describe(n.Input).above(title))
		}
		return n.step("Insert", e.describeSpread("", &n.Writes, n.Segments))
	case *Relay:
		s := n.step("Insert", e.describeSpread("Serial ", &n.Writes, n.Segments))
		if upsert, ok := n.Fragment.Root.(*Upsert); ok {
			return describeUpsert(upsert, s)
		}
		return s
	default:
		return e.describe(n.input())
	}
}

func (n *Writes) columnName(position int) string { return quoted(columnAt(n.Table, position).Name) }

func (n *Writes) step(verb string, input *step) *step {
	output := mapped(n.Returns, n.columnName)
	return &step{title: verb + " on " + quoted(n.Table.Name), output: output, names: slices.Clone(output), input: input}
}

func (e *explainer) describeSpread(manner string, n *Writes, segments int) *step {
	kind := "Redistribute"
	if n.Table.Policy.Distribution == table.Replicated {
		kind = "Broadcast"
	}
	title := fmt.Sprintf("%s%s Motion 1:%d  (slice%d)", manner, kind, segments, e.nextSlice())
	return e.describe(n.Input).above(title).detail("Hash Key", mapped(n.Table.Policy.Key, n.columnName)...)
}

func describeUpsert(n *Upsert, s *step) *step {
	resolution := "NOTHING"
	if n.Change != nil {
		resolution = "UPDATE"
	}
	s.detail("Conflict Resolution", resolution)
	s.detail("Conflict Arbiter Indexes", mapped(n.Arbiters, func(i int) string { return quoted(n.Table.Indexes[i].Name) })...)
	if n.Where == nil {
		return s
	}
	qualified := func(relation string, columns int) []string {
		return tabulate(columns, func(i int) string { return relation + "." + n.columnName(i) })
	}
	width := len(n.Table.Columns)
	pair := step{output: append(qualified(quoted(n.Table.Name), width+1), qualified("excluded", width)...)}
	return s.detail("Conflict Filter", pair.format(n.Where))
}
