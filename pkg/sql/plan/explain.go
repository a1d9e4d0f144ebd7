package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
)

// explainer turns nodes into steps.
type explainer struct {
	senders func(*Dispatch) int
	// qualify is set if columns are to be named with their relations.
	qualify bool

	slices, initPlans int            // numbered so far
	aliases           map[string]int // how often each has been used
	relations         int
	spools            map[*Spool][]string // their columns
	ctes              []*step
	work              map[WorkID]*step // with the name and the columns of each work table
}

// describePlan returns the top step, which lists the WITH queries.
func describePlan(root Node, senders func(*Dispatch) int, qualify bool) *step {
	e := explainer{senders: senders, qualify: qualify, aliases: map[string]int{}, spools: map[*Spool][]string{}, work: map[WorkID]*step{}}
	top := e.describe(root)
	if e.relations > 1 && !qualify {
		return describePlan(root, senders, true)
	}
	top.inputs = append(e.ctes, top.inputs...)
	return top
}

// step is a node as EXPLAIN shows it. As in PostgreSQL, a filter and a
// projection are shown as parts of the step below, if it is one that computes.
type step struct {
	kind    string
	suffix  string     // what the text puts after it
	facts   []property // the same, as JSON has it
	heading string     // of an InitPlan or a WITH query
	details []property
	output  []string
	names   []string // what the steps above call each column of output
	inputs  []*step

	// nodes are those that it stands for, from the lowest. Without any, it passes
	// on the rows of its input.
	nodes             []Node
	filters, projects bool // whether it can still take one on
}

// property is a string, a number or a list of strings, with its label.
type property struct {
	label string
	value any
}

// Longer expressions are not repeated where they are referred to, or nested
// subqueries could double the text at each level.
const maxReferenceBytes = 1000

// row is the names of the columns that an expression may refer to.
type row []string

func (r row) format(e *expr.Expr) string {
	return expr.Format(e, func(column int) string {
		if len(r[column]) > maxReferenceBytes {
			return "?column?"
		}
		return r[column]
	})
}

func (r row) list(exprs []*expr.Expr) string { return strings.Join(lists.Map(exprs, r.format), ", ") }

func (r row) at(position int) string { return r[position] }

func (s *step) detail(label, text string) *step {
	s.details = append(s.details, property{label, text})
	return s
}

func (s *step) list(label string, items []string) *step {
	if len(items) > 0 {
		s.details = append(s.details, property{label, slices.Clone(items)})
	}
	return s
}

// condition shows the conjunction of some conditions, if there are any.
func (s *step) condition(label string, conjuncts ...string) *step {
	switch len(conjuncts) {
	case 0:
		return s
	case 1:
		return s.detail(label, conjuncts[0])
	default:
		return s.detail(label, "("+strings.Join(conjuncts, " AND ")+")")
	}
}

// project makes the step give expressions of some columns, which have two names.
func (s *step) project(exprs []*expr.Expr, output, names row) {
	s.output, s.names = lists.Map(exprs, output.format), make([]string, len(exprs))
	for i, e := range exprs {
		if s.names[i] = "(" + s.output[i] + ")"; e.Op == expr.Column {
			s.names[i] = names[e.Index]
		}
	}
}

// add gives s one more column, which it computes.
func (s *step) add(text string) {
	s.output, s.names = append(s.output, text), append(s.names, "("+text+")")
}

func newStep(kind string, columns []string, inputs ...*step) *step {
	return &step{kind: kind, output: slices.Clone(columns), names: slices.Clone(columns), inputs: inputs}
}

// above returns a step that passes on the columns of s.
func (s *step) above(kind string) *step { return newStep(kind, s.names, s) }

func (s *step) computing() *step {
	s.filters, s.projects = true, true
	return s
}

func (s *step) of(n Node) *step {
	s.nodes = append(s.nodes, n)
	return s
}

func (s *step) on(relation string) *step {
	s.suffix += " on " + quoted(relation)
	s.facts = append(s.facts, property{"Relation Name", relation})
	return s
}

func (e *explainer) describe(n Node) *step { return e.stepFor(n).of(n) }

func (e *explainer) stepFor(node Node) *step {
	switch n := node.(type) {
	case *Filter:
		s := e.describe(n.Input)
		if !s.filters {
			s = s.above("Result").computing()
		}
		s.filters = false
		return s.detail("Filter", row(s.output).format(n.Predicate))
	case *Project:
		s := e.describe(n.Input)
		if !s.projects && slices.ContainsFunc(n.Exprs, func(e *expr.Expr) bool { return e.Op != expr.Column }) {
			s = s.above("Result").computing()
		}
		s.project(n.Exprs, s.output, s.names)
		return s
	case *ProjectSet:
		return e.describeSets(n)
	case *Aggregate:
		return describeAggregate(n, e.describe(n.Input))
	case *Window:
		return describeWindow(n, e.describe(n.Input))
	case *Sort:
		return e.describe(n.Input).above("Sort").ordered("Sort Key", n.Keys)
	case *Limit:
		return e.describe(n.Input).above("Limit")
	case *Append:
		parts := lists.Map(n.Parts, e.describe)
		return newStep("Append", parts[0].names, parts...)
	case *Recursion:
		seed := e.describe(n.Seed)
		e.work[n.Work] = newStep(n.Name, plainNames(seed.names))
		return newStep("Recursive Union", seed.names, seed, e.describe(n.Step))
	case *Join:
		return describeJoin(n, e.describe(n.Probe), e.describe(n.Build))
	case *Loop:
		return describeLoop(n, e.describe(n.Outer), e.describe(n.Inner))
	case *Preset:
		return e.describePreset(n)
	case *Gather, *Motion, *Feed:
		return e.describeMotion(n)
	case *Scan, *ViewScan, *Values, *Receive, *SpoolScan, *WorkScan:
		return e.describeSource(n)
	default:
		return e.describeWrite(n)
	}
}

// describePreset leaves out the parameters that a Lock or a Loop sets for itself.
func (e *explainer) describePreset(n *Preset) *step {
	s := e.describe(n.Input)
	var initPlans []*step
	for _, setting := range n.Settings {
		params := lists.Map(setting.Params, paramName)
		if v, ok := setting.Query.(*Values); ok && len(v.Rows) == 1 {
			var assignments []string
			for i, value := range v.Rows[0][:len(params)] {
				if value.Op != expr.Const {
					assignments = append(assignments, params[i]+" = "+row{}.format(value))
				}
			}
			s.list("Parameter", assignments)
			continue
		}
		e.initPlans++
		heading := fmt.Sprint("InitPlan ", e.initPlans)
		if len(params) > 0 {
			heading += " (returns " + strings.Join(params, ",") + ")"
		}
		query := e.describe(setting.Query)
		query.heading, initPlans = heading, append(initPlans, query)
	}
	s.inputs = append(initPlans, s.inputs...)
	return s
}

func paramName(param int) string { return "$" + strconv.Itoa(param+1) }

// quoted returns a name in quotes, if it has a character that needs them.
func quoted(name string) string {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz_"
	if strings.Trim(name, letters+digits) == "" && strings.IndexAny(name, digits) != 0 {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
