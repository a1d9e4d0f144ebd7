package bind

import (
	"bytes"
	"cmp"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lock"
	"drupe/pkg/sql/parse"
)

// labels is what a query's place says of the names of its outputs.
type labels struct {
	names   []string // that they must have; nil if they keep their own
	matters bool     // whether anything can refer to them
}

// printedOutput is an item of a select list, with stars expanded.
type printedOutput struct {
	node      *pg.Node // nil for one of a star's
	term      term
	name, own string // own is what a bare column would be called anyway
}

// The distances of the lines that start a clause, from those of the select list.
const clauseIndent, itemIndent = -queryIndent + 1, -queryIndent + 4

func (w *writer) query(n *pg.SelectStmt, l labels) {
	defer func(indent, taken int) { w.indent, w.taken = indent, w.taken[:taken] }(w.indent, len(w.taken))
	w.nameItems(n.FromClause)
	w.with(n.WithClause)
	var outputs []printedOutput
	key := func(item *pg.Node) {
		switch i, named := w.targets[item]; {
		case !named:
			w.key(item)
		case outputs == nil || withoutCasts(outputs[i].node).GetAConst() != nil:
			w.put(strconv.Itoa(i + 1))
		case outputs[i].node == nil:
			outputs[i].term.write()
		default:
			w.key(outputs[i].node)
		}
	}
	switch {
	case n.Op != pg.SetOperation_SETOP_NONE:
		w.setOperation(n, l)
	case len(n.ValuesLists) > 0:
		w.indent += queryIndent
		w.put(" VALUES ")
		list(w, ", ", n.ValuesLists, func(row *pg.Node) {
			w.enclose(true, func() { list(w, ",", row.GetList().Items, w.expandedTerm) })
		})
	default:
		outputs = w.outputs(n.TargetList)
		w.selection(n, outputs, l, key)
	}
	if len(n.SortClause) > 0 {
		w.clause(" ORDER BY ")
		w.order(n.SortClause, key)
	}
	w.limits(n)
}

// clause starts one whose keyword is indented by one, even in a query that is not.
func (w *writer) clause(keyword string) { w.line(max(-w.indent, -queryIndent)+1, keyword) }

func (w *writer) with(n *pg.WithClause) {
	if n == nil {
		return
	}
	w.indent += queryIndent
	if w.put(" WITH "); n.Recursive {
		w.put("RECURSIVE ")
	}
	list(w, ", ", n.Ctes, func(item *pg.Node) {
		c := item.GetCommonTableExpr()
		if w.put(parse.QuoteName(c.Ctename)); len(c.Aliascolnames) > 0 {
			w.put("(", quotedNames(words(c.Aliascolnames)), ")")
		}
		w.put(" AS ", map[pg.CTEMaterialize]string{
			pg.CTEMaterialize_CTEMaterializeAlways: "MATERIALIZED ", pg.CTEMaterialize_CTEMaterializeNever: "NOT MATERIALIZED ",
		}[c.Ctematerialized], "(")
		w.line(0, "")
		w.query(c.Ctequery.GetSelectStmt(), labels{matters: true})
		w.line(0, ")")
	})
	w.indent -= queryIndent
	w.line(0, "")
}

func (w *writer) setOperation(n *pg.SelectStmt, l labels) {
	w.branch(n.Larg, l, n.Larg.Op != n.Op || n.Larg.All != n.All)
	if w.out[len(w.out)-1] != ' ' {
		w.line(0, "")
	}
	if w.put(operationName(n), " "); n.All {
		w.put("ALL ")
	}
	if l.matters = false; isBareOperation(n.Rarg) {
		w.branch(n.Rarg, l, true)
		w.out = bytes.TrimRight(w.out, " ")
	} else {
		w.line(0, "")
		w.branch(n.Rarg, l, false)
	}
}

func hasOwnClauses(n *pg.SelectStmt) bool {
	return n.WithClause != nil || n.SortClause != nil || n.LimitCount != nil || n.LimitOffset != nil || n.LockingClause != nil
}

func isBareOperation(n *pg.SelectStmt) bool {
	return n.Op != pg.SetOperation_SETOP_NONE && !hasOwnClauses(n)
}

// branch writes a side of a set operation. If it is one itself, it may need to be set apart.
func (w *writer) branch(n *pg.SelectStmt, l labels, apart bool) {
	switch {
	case !isBareOperation(n):
		w.enclose(hasOwnClauses(n), func() { w.query(n, l) })
	case apart:
		w.put("(")
		w.indent += queryIndent
		w.line(0, "")
		w.setOperation(n, l)
		w.indent -= queryIndent
		w.line(0, ") ")
	default:
		w.setOperation(n, l)
	}
}

func (w *writer) outputs(targets []*pg.Node) (outputs []printedOutput) {
	for _, item := range targets {
		n := item.GetResTarget().Val
		fields, expands := w.stars[n]
		for _, f := range fields {
			outputs = append(outputs, printedOutput{term: w.starField(n, f), name: f.name, own: w.sources[f.value].printedName()})
		}
		if expands {
			continue
		}
		o := printedOutput{node: n, term: w.uncast(n), name: cmp.Or(item.GetResTarget().Name, w.columnName(n))}
		if ref := n.GetColumnRef(); ref != nil && w.rows[ref.Location] != nil {
			o.term = w.atom(parse.QuoteName(w.rows[ref.Location].printed.name))
		} else if ref != nil {
			o.own = w.sources[w.values[n]].printedName()
		}
		outputs = append(outputs, o)
	}
	return outputs
}

func (o origin) printedName() string {
	if o.entry == nil {
		return o.name
	}
	return o.entry.printed.columns[o.field]
}

func (w *writer) selection(n *pg.SelectStmt, outputs []printedOutput, l labels, key func(*pg.Node)) {
	w.indent += queryIndent
	if w.put(" SELECT"); len(n.DistinctClause) > 0 {
		if w.put(" DISTINCT"); n.DistinctClause[0].GetNode() != nil {
			w.put(" ON ")
			w.enclose(true, func() { list(w, ", ", n.DistinctClause, key) })
		}
	}
	for i, o := range outputs {
		if i > 0 {
			w.put(",")
		}
		if w.put(" "); i > 0 && o.node.GetCaseExpr() == nil {
			w.line(itemIndent, "")
		}
		if o.term.write(); l.names != nil {
			o.name = l.names[i]
		}
		if o.name != o.own && (l.matters || o.name != unnamedColumn) {
			w.put(" AS ", parse.QuoteName(o.name))
		}
	}
	for i, item := range n.FromClause {
		if i == 0 {
			w.line(clauseIndent+1, " FROM ")
		} else {
			w.put(",")
			w.line(itemIndent, "")
		}
		w.fromItem(item)
	}
	if n.WhereClause != nil {
		w.clause(" WHERE ")
		w.uncast(n.WhereClause).write()
	}
	w.groups(n, key)
	for i, item := range n.WindowClause {
		if i == 0 {
			w.clause(" WINDOW ")
		} else {
			w.put(", ")
		}
		w.put(parse.QuoteName(item.GetWindowDef().Name), " AS ")
		w.window(item.GetWindowDef())
	}
}

func (w *writer) groups(n *pg.SelectStmt, key func(*pg.Node)) {
	if len(n.GroupClause) > 0 {
		if w.clause(" GROUP BY "); n.GroupDistinct {
			w.put("DISTINCT ")
		}
		list(w, ", ", n.GroupClause, func(item *pg.Node) { w.groupItem(item, key) })
	}
	if n.HavingClause != nil {
		w.line(-queryIndent, " HAVING ")
		w.uncast(n.HavingClause).write()
	}
}

var groupingWords = map[pg.GroupingSetKind]string{
	pg.GroupingSetKind_GROUPING_SET_ROLLUP: "ROLLUP", pg.GroupingSetKind_GROUPING_SET_CUBE: "CUBE", pg.GroupingSetKind_GROUPING_SET_SETS: "GROUPING SETS ",
}

func (w *writer) groupItem(n *pg.Node, key func(*pg.Node)) {
	set, items := n.GetGroupingSet(), n.GetRowExpr().GetArgs()
	switch {
	case set != nil:
		w.put(groupingWords[set.Kind])
		items = set.Content
	case n.GetRowExpr().GetRowFormat() != pg.CoercionForm_COERCE_IMPLICIT_CAST:
		key(n)
		return
	}
	w.enclose(true, func() {
		list(w, ", ", items, func(item *pg.Node) {
			alone := set.GetKind() == pg.GroupingSetKind_GROUPING_SET_SETS && item.GetGroupingSet() == nil && item.GetRowExpr() == nil
			w.enclose(alone, func() { w.groupItem(item, key) })
		})
	})
}

func (w *writer) limits(n *pg.SelectStmt) {
	if n.LimitOffset != nil {
		w.line(-queryIndent, " OFFSET ")
		w.uncast(n.LimitOffset).write()
	}
	switch {
	case n.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES:
		w.line(-queryIndent, " FETCH FIRST ")
		w.enclose(true, w.uncast(n.LimitCount).write)
		w.put(" ROWS WITH TIES")
	case n.LimitCount.GetAConst().GetIsnull():
		w.line(-queryIndent, " LIMIT ALL")
	case n.LimitCount != nil:
		w.line(-queryIndent, " LIMIT ")
		w.uncast(n.LimitCount).write()
	}
	eachItem(n.FromClause, func(item *pg.Node) {
		name := cmp.Or(aliasOf(item).GetAliasname(), item.GetRangeVar().GetRelname())
		lockable := item.GetRangeSubselect() != nil || item.GetRangeVar() != nil && w.objects[item.GetRangeVar().Location] != nil
		if l := (locking{clauses: n.LockingClause}).of(name); l.Mode != 0 && lockable {
			w.line(-queryIndent, " "+lockClauses[l.Mode])
			w.put(" OF ", parse.QuoteName(w.items[item].printed.name), map[lock.Policy]string{lock.NoWait: " NOWAIT", lock.SkipLocked: " SKIP LOCKED"}[l.Policy])
		}
	})
}
