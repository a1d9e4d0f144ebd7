package plan

import (
	"cmp"
	"slices"
	"strings"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

func describeAggregate(n *Aggregate, input *step) *step {
	const partialMark = "PARTIAL "
	kind := [...]string{Partial: "Partial ", Final: "Finalize "}[n.Stage]
	if len(n.GroupBy) > 0 {
		kind += "Hash"
	}
	in, s := row(input.names), input.above(kind+"Aggregate").computing()
	s.project(n.GroupBy, in, in)
	s.list("Group Key", s.output)
	for _, c := range n.Calls {
		switch c.Stage {
		case Whole:
			s.add(in.formatCall(&c.Aggregate))
		case Partial:
			for range c.Types() {
				s.add(partialMark + in.formatCall(&c.Aggregate))
			}
		case Final:
			s.add(strings.TrimSuffix(strings.TrimPrefix(in[c.State], "("+partialMark), ")"))
		}
	}
	return s
}

func (r row) formatCall(a *expr.Aggregate) string {
	args := cmp.Or(r.list(a.Args), "*")
	if a.Distinct {
		args = "DISTINCT " + args
	}
	if len(a.OrderBy) > 0 {
		keys := lists.Map(a.OrderBy, func(key expr.OrderKey) string { return directed(r.format(key.Expr), key.Direction) })
		args += " ORDER BY " + strings.Join(keys, ", ")
	}
	text := a.Name() + "(" + args + ")"
	if a.Filter != nil {
		text += " FILTER (WHERE " + r.format(a.Filter) + ")"
	}
	return text
}

func describeWindow(n *Window, input *step) *step {
	in, s := row(input.names), input.above("WindowAgg").computing()
	s.list("Partition By", lists.Map(n.PartitionBy, in.at)).ordered("Order By", n.OrderBy)
	for _, c := range n.Calls {
		if c.Aggregate != nil {
			s.add(in.formatCall(c.Aggregate) + " OVER (?)")
		} else {
			s.add(c.Name() + "(" + in.list(c.Args) + ") OVER (?)")
		}
	}
	return s
}

func (s *step) ordered(label string, keys []SortKey) *step {
	return s.list(label, lists.Map(keys, func(key SortKey) string { return directed(s.output[key.Column], key.Direction) }))
}

func directed(name string, d expr.Direction) string {
	switch {
	case d.Descending && d.NullsFirst:
		return name + " DESC"
	case d.Descending:
		return name + " DESC NULLS LAST"
	case d.NullsFirst:
		return name + " NULLS FIRST"
	default:
		return name
	}
}

var joinNames = [...]string{
	Inner: "", Left: " Left", Right: " Right", Full: " Full", Semi: " Semi", Anti: " Anti", Mark: " Mark",
	RightSemi: " Right Semi", RightAnti: " Right Anti", RightMark: " Right Mark",
}

// joined returns a step that gives some columns of two others, and the mark.
func joined(method string, kind JoinKind, output []int, left, right *step) *step {
	const nestedLoop = "Nested Loop"
	name := cmp.Or(method, nestedLoop)
	if method != "" || kind != Inner {
		name += joinNames[kind] + " Join"
	}
	return newStep(name, lists.Map(output, row(slices.Concat(left.names, right.names, []string{"matched"})).at), left, right).computing()
}

func describeJoin(n *Join, probe, build *step) *step {
	var method string
	switch {
	case n.Index != nil:
		method = "Index"
		if scan, ok := n.Probe.(*Scan); ok && scan.Lookup == nil {
			probe.using(scan.Table.Indexes[n.Index.Index].Name, table.Unordered)
		}
		build = build.above("Hash")
	case len(n.ProbeKeys) > 0:
		method, build = "Hash", build.above("Hash")
	default:
		build = build.above("Materialize")
	}
	var equalities, filters []string
	for i, key := range n.ProbeKeys {
		equalities = append(equalities, "("+row(probe.names).format(key)+" = "+row(build.names).format(n.BuildKeys[i])+")")
	}
	for _, c := range append(conjuncts(n.Guard), conjuncts(n.Residual)...) {
		filters = append(filters, row(slices.Concat(probe.names, build.names)).format(c))
	}
	return joined(method, n.Kind, n.Output, probe, build).condition(method+" Cond", equalities...).condition("Join Filter", filters...)
}

func describeLoop(n *Loop, outer, inner *step) *step {
	bindings := lists.Map(n.Bindings, func(b Binding) string { return paramName(b.Param) + " = " + outer.names[b.Column] })
	return joined("", n.Kind, n.Output, outer, inner).list("Parameter", bindings)
}
