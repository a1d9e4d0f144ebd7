package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Explain returns the lines of EXPLAIN. It asks senders how many segments each
// fragment would run on, which the parameters may decide.
func Explain(p *Plan, verbose bool, senders func(*Dispatch) int) []string {
	e := explainer{senders: senders}
	var lines []string
	indent := ""
	for s := e.describe(p.Root); s != nil; s = s.input {
		if lines == nil {
			lines, indent = append(lines, s.title), "  "
		} else {
			lines, indent = append(lines, indent+"->  "+s.title), indent+"      "
		}
		if verbose && len(s.output) > 0 {
			lines = append(lines, indent+"Output: "+strings.Join(s.output, ", "))
		}
		for _, detail := range s.details {
			lines = append(lines, indent+detail)
		}
	}
	return lines
}

type explainer struct {
	senders func(*Dispatch) int
	slices  int // numbered so far
}

// step is a node as EXPLAIN shows it. As in PostgreSQL, a filter and a
// projection are shown as parts of the step below, if it is one that computes.
type step struct {
	title   string
	details []string
	output  []string
	names   []string // what the steps above call each column of output
	input   *step

	filters, projects bool // whether it can still take one on
}

// Longer expressions are not repeated where they are referred to, or nested
// subqueries could double the text at each level.
const maxReferenceBytes = 1000

func (s *step) format(e *expr.Expr) string {
	return expr.Format(e, func(column int) string {
		if len(s.output[column]) > maxReferenceBytes {
			return "?column?"
		}
		return s.output[column]
	})
}

func (s *step) detail(label string, items ...string) *step {
	if len(items) > 0 {
		s.details = append(s.details, label+": "+strings.Join(items, ", "))
	}
	return s
}

// project returns the output and the names of expressions of s's columns.
func (s *step) project(exprs []*expr.Expr) (output, names []string) {
	output = mapped(exprs, s.format)
	return output, tabulate(len(exprs), func(i int) string {
		if exprs[i].Op == expr.Column {
			return s.names[exprs[i].Index]
		}
		return "(" + output[i] + ")"
	})
}

// add gives s one more column, which it computes.
func (s *step) add(text string) {
	s.output, s.names = append(s.output, text), append(s.names, "("+text+")")
}

// above returns a step that passes on the columns of s.
func (s *step) above(title string) *step {
	return &step{title: title, output: slices.Clone(s.names), names: slices.Clone(s.names), input: s}
}

func (s *step) computing() *step {
	s.filters, s.projects = true, true
	return s
}

func source(title string, columns []string) *step {
	return (&step{title: title, output: columns, names: slices.Clone(columns)}).computing()
}

func (e *explainer) describe(node Node) *step {
	switch n := node.(type) {
	case *Scan:
		return describeScan(n)
	case *ViewScan:
		return source("System View Scan on "+quoted(n.Name), mapped(n.Columns, func(c bind.Column) string { return c.Name }))
	case *Values:
		return describeValues(n)
	case *Receive:
		return source("Copy Data", numbered(len(n.Columns)))
	case *Filter:
		s := e.describe(n.Input)
		if !s.filters {
			s = s.above("Result").computing()
		}
		s.filters = false
		return s.detail("Filter", s.format(n.Predicate))
	case *Project:
		s := e.describe(n.Input)
		if !s.projects && slices.ContainsFunc(n.Exprs, func(e *expr.Expr) bool { return e.Op != expr.Column }) {
			s = s.above("Result").computing()
		}
		s.output, s.names = s.project(n.Exprs)
		return s
	case *ProjectSet:
		return describeSets(n, e.describe(n.Input))
	case *Aggregate:
		return describeAggregate(n, e.describe(n.Input))
	case *Sort:
		return e.describe(n.Input).above("Sort").ordered("Sort Key", n.Keys)
	case *Limit:
		return e.describe(n.Input).above("Limit")
	case *Gather:
		return e.describeMotion("Gather", &n.Dispatch).ordered("Merge Key", n.Merge)
	case *Preset:
		return describePreset(n, e.describe(n.Input))
	default:
		return e.describeWrite(n)
	}
}

func (e *explainer) describeMotion(kind string, n *Dispatch) *step {
	senders := e.senders(n)
	title := fmt.Sprintf("%s Motion %d:1  (slice%d; segments: %d)", kind, senders, e.nextSlice(), senders)
	return e.describe(n.Fragment.Root).above(title)
}

// describePreset leaves out the parameters that a Lock sets for itself.
func describePreset(n *Preset, s *step) *step {
	for i, value := range n.Values {
		if value.Op != expr.Const {
			s.detail("Parameter", fmt.Sprintf("$%d = %s", n.First+i+1, s.format(value)))
		}
	}
	return s
}

func (e *explainer) nextSlice() int {
	e.slices++
	return e.slices
}

func numbered(columns int) []string {
	return tabulate(columns, func(i int) string { return fmt.Sprint("column", i+1) })
}

// quoted returns a name in quotes, if it has a character that needs them.
func quoted(name string) string {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz_"
	if strings.Trim(name, letters+digits) == "" && strings.IndexAny(name, digits) != 0 {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func describeScan(n *Scan) *step {
	title := "Seq Scan"
	if l := n.Lookup; l != nil {
		title = "Index Scan" + [...]string{table.Backward: " Backward"}[l.Order] + " using " + quoted(n.Table.Indexes[l.Index].Name)
	}
	title += " on " + quoted(n.Table.Name)
	if cmp.Or(n.Alias, n.Table.Name) != n.Table.Name {
		title += " " + quoted(n.Alias)
	}
	s := source(title, tabulate(len(n.Columns), func(i int) string { return quoted(n.Column(i).Name) }))
	indexed, others := partition(appendConjuncts(nil, n.Filter), n.looksUp)
	if indexed != nil {
		s.detail("Index Cond", s.format(conjunction(indexed)))
	}
	if others != nil {
		s.detail("Filter", s.format(conjunction(others)))
	}
	s.output, s.names = s.output[:n.Width], s.names[:n.Width]
	return s
}

// looksUp reports whether a condition is on a column that the lookup goes by.
func (n *Scan) looksUp(condition *expr.Expr) bool {
	if n.Lookup == nil {
		return false
	}
	for i, c := range n.Table.Indexes[n.Lookup.Index].Key {
		place := slices.Index(n.Columns, c.Column)
		if i == len(n.Lookup.Equal) {
			column, _, _, ok := asRestriction(condition)
			return ok && column == place
		}
		if _, ok := equalValues([]*expr.Expr{condition}, place); ok {
			return true
		}
	}
	return false
}

func describeValues(n *Values) *step {
	s := source("Result", numbered(len(n.Columns)))
	switch len(n.Rows) {
	case 0:
		s.detail("One-Time Filter", "false")
	case 1:
		s.output, s.names = s.project(n.Rows[0])
	default:
		s.title = `Values Scan on "*VALUES*"`
	}
	return s
}

func describeSets(n *ProjectSet, input *step) *step {
	if v, ok := n.Input.(*Values); ok && len(v.Rows) == 1 && len(v.Columns) == 0 && len(n.Sets) == 1 {
		return source("Function Scan on generate_series", []string{"generate_series"})
	}
	s := input.above("ProjectSet").computing()
	for _, set := range n.Sets {
		s.add(fmt.Sprintf("generate_series(%s, %s, %s)", s.format(set.Start), s.format(set.Stop), s.format(set.Step)))
	}
	return s
}

func describeAggregate(n *Aggregate, input *step) *step {
	const partialMark = "PARTIAL "
	title := [...]string{Partial: "Partial ", Final: "Finalize "}[n.Stage]
	if len(n.GroupBy) > 0 {
		title += "Hash"
	}
	row, s := input.above(""), input.above(title+"Aggregate").computing()
	s.output, s.names = row.project(n.GroupBy)
	s.detail("Group Key", s.output...)
	for _, c := range n.Calls {
		switch c.Stage {
		case Whole:
			s.add(row.formatCall(c.Aggregate))
		case Partial:
			for range c.Types() {
				s.add(partialMark + row.formatCall(c.Aggregate))
			}
		case Final:
			s.add(strings.TrimSuffix(strings.TrimPrefix(input.names[c.State], "("+partialMark), ")"))
		}
	}
	return s
}

func (s *step) formatCall(a expr.Aggregate) string {
	args := cmp.Or(strings.Join(mapped(a.Args, s.format), ", "), "*")
	if a.Distinct {
		args = "DISTINCT " + args
	}
	text := a.Name() + "(" + args + ")"
	if a.Filter != nil {
		text += " FILTER (WHERE " + s.format(a.Filter) + ")"
	}
	return text
}

func (s *step) ordered(label string, keys []bind.SortKey) *step {
	return s.detail(label, mapped(keys, func(key bind.SortKey) string {
		name := s.output[key.Column]
		switch {
		case key.Descending && key.NullsFirst:
			return name + " DESC"
		case key.Descending:
			return name + " DESC NULLS LAST"
		case key.NullsFirst:
			return name + " NULLS FIRST"
		default:
			return name
		}
	})...)
}
