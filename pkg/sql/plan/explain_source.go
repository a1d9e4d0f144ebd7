package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// describeSource is stepFor for the nodes that have no input.
func (e *explainer) describeSource(node Node) *step {
	switch n := node.(type) {
	case *Scan:
		return e.describeScan(n)
	case *ViewScan:
		return e.relation(newStep("System View Scan", lists.Map(n.Names, quoted)), n.Name, "")
	case *Values:
		return e.describeValues(n)
	case *SpoolScan:
		columns, described := e.spools[n.Spool]
		if !described {
			query := e.describe(n.Spool.Query)
			query.heading, columns = "CTE "+quoted(n.Spool.Name), plainNames(query.names)
			e.spools[n.Spool], e.ctes = columns, append(e.ctes, query)
		}
		return e.relation(newStep("CTE Scan", columns), n.Spool.Name, "")
	case *WorkScan:
		work := e.work[n.Work]
		return e.relation(newStep("WorkTable Scan", work.names), work.kind, "")
	default:
		return newStep("Copy Data", numbered(len(n.Types()))).computing()
	}
}

// relation says what a step reads, under an alias that no other step has.
func (e *explainer) relation(s *step, name, alias string) *step {
	alias = cmp.Or(alias, name)
	e.relations++
	if e.aliases[alias]++; e.aliases[alias] > 1 {
		alias = fmt.Sprint(alias, "_", e.aliases[alias]-1)
	}
	if s.on(name); alias != name {
		s.suffix += " " + quoted(alias)
	}
	s.facts = append(s.facts, property{"Alias", alias})
	if e.qualify {
		s.output = lists.Map(s.output, func(column string) string { return quoted(alias) + "." + column })
		s.names = slices.Clone(s.output)
	}
	return s.computing()
}

func numbered(columns int) []string { return plainNames(make([]string, columns)) }

// plainNames returns names for the columns of a query, as a relation of its own.
// Those that it computes are numbered.
func plainNames(columns []string) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		if names[i] = column[strings.LastIndexByte(column, '.')+1:]; column == "" || strings.ContainsAny(column, `("`) {
			names[i] = fmt.Sprint("column", i+1)
		}
	}
	return names
}

func (e *explainer) describeScan(n *Scan) *step {
	columns := make(row, len(n.Columns))
	for i := range columns {
		columns[i] = quoted(n.Column(i).Name)
	}
	s := newStep("Seq Scan", columns[:n.Width])
	var indexed []*expr.Expr
	if l := n.Lookup; l != nil {
		s.using(n.Table.Indexes[l.Index].Name, l.Order)
		indexed = l.Conditions
	}
	others := slices.DeleteFunc(conjuncts(n.Filter), func(c *expr.Expr) bool {
		return slices.ContainsFunc(indexed, func(i *expr.Expr) bool { return expr.Equal(c, i) })
	})
	s.condition("Index Cond", lists.Map(indexed, columns.format)...).condition("Filter", lists.Map(others, columns.format)...)
	return e.relation(s, n.Table.Name, n.Alias)
}

// using makes a scan one by an index.
func (s *step) using(index string, order table.Order) {
	s.kind, s.suffix = "Index Scan", " using "+quoted(index)+s.suffix
	s.facts = append(s.facts, property{"Index Name", index})
	if order == table.Backward {
		s.suffix, s.facts = " Backward"+s.suffix, append(s.facts, property{"Scan Direction", "Backward"})
	}
}

func conjuncts(e *expr.Expr) []*expr.Expr {
	switch {
	case e == nil:
		return nil
	case e.Op == expr.And:
		return slices.Concat(lists.Map(e.Args, conjuncts)...)
	default:
		return []*expr.Expr{e}
	}
}

func (e *explainer) describeValues(n *Values) *step {
	s := newStep("Result", numbered(len(n.Columns))).computing()
	switch len(n.Rows) {
	case 0:
		s.detail("One-Time Filter", "false")
	case 1:
		s.project(n.Rows[0], nil, nil)
	default:
		s.kind = "Values Scan"
		e.relation(s, "*VALUES*", "")
	}
	return s
}

func (e *explainer) describeSets(n *ProjectSet) *step {
	if v, ok := n.Input.(*Values); ok && len(v.Rows) == 1 && len(v.Columns) == 0 && len(n.Calls) == 1 {
		name, columns := n.Calls[0].Name(), numbered(len(n.Types()))
		if len(n.Calls[0].Columns) == 1 {
			columns[0] = name
		}
		return e.relation(newStep("Function Scan", columns), name, "")
	}
	s := e.describe(n.Input).above("ProjectSet").computing()
	for _, call := range n.Calls {
		for range call.Columns {
			s.add(call.Name() + "(" + row(s.output).list(call.Args) + ")")
		}
	}
	if n.Ordinality {
		s.add("ordinality")
	}
	return s
}
