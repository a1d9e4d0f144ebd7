package bind

import (
	"cmp"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/heap"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
)

// eachItem visits the items of FROM, and a join after its sides.
func eachItem(items []*pg.Node, visit func(*pg.Node)) {
	for _, item := range items {
		if join := item.GetJoinExpr(); join != nil {
			eachItem([]*pg.Node{join.Larg, join.Rarg}, visit)
		}
		visit(item)
	}
}

func aliasOf(n *pg.Node) *pg.Alias {
	return cmp.Or(n.GetRangeVar().GetAlias(), n.GetRangeSubselect().GetAlias(), n.GetRangeFunction().GetAlias(), n.GetJoinExpr().GetAlias())
}

// unused returns the name, or else one such as t_1.
func unused(name string, taken []string) string {
	free := name
	for i := 1; slices.Contains(taken, free); i++ {
		free = name + "_" + strconv.Itoa(i)
	}
	return free
}

// ownName returns what an item is called without an alias.
func (w *writer) ownName(n *pg.Node) string {
	switch r := n.GetRangeVar(); {
	case r != nil && w.objects[r.Location] != nil:
		return w.objects[r.Location].Name
	case r != nil:
		return r.Relname
	case n.GetRangeFunction() != nil:
		return w.columnName(n.GetRangeFunction().Functions[0].GetList().Items[0])
	case n.GetRangeSubselect() != nil:
		return "unnamed_subquery"
	}
	return ""
}

// nameItems gives each item a name that no other in sight has, and names its columns.
func (w *writer) nameItems(items []*pg.Node) {
	joinsByName := false
	eachItem(items, func(n *pg.Node) {
		joinsByName = joinsByName || len(w.using[n.GetJoinExpr()]) > 0 || n.GetJoinExpr().GetAlias() != nil
	})
	eachItem(items, func(n *pg.Node) {
		e := w.items[n]
		if e.printed.name = cmp.Or(aliasOf(n).GetAliasname(), w.ownName(n)); e.printed.name != "" {
			e.printed.name = unused(e.printed.name, w.taken)
			w.taken = append(w.taken, e.printed.name)
		}
		e.printed.columns = slices.Clone(e.names)
		if r := n.GetRangeVar(); r != nil && w.objects[r.Location] != nil && !joinsByName {
			for i, was := range w.pinAt(r.Location).Columns {
				if now := columnWithID(w.objects[r.Location].Columns(), was.ID); now != nil && len(r.Alias.GetColnames()) == 0 {
					e.printed.columns[i] = now.Name
				}
			}
		}
	})
}

func columnWithID(columns []table.Column, id heap.ColumnID) *table.Column {
	if i := slices.IndexFunc(columns, func(c table.Column) bool { return c.ID == id }); i >= 0 {
		return &columns[i]
	}
	return nil
}

func (w *writer) fromItem(node *pg.Node) {
	e := w.items[node]
	columns := e.printed.columns[:e.visible]
	listed, named := len(aliasOf(node).GetColnames()) > 0, aliasOf(node) != nil
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		if o := w.objects[n.RangeVar.Location]; o == nil {
			w.put(parse.QuoteName(n.RangeVar.Relname))
		} else {
			w.put(w.names.ShortName(o).Quoted())
			columns = aliases(o.Columns(), w.pinAt(n.RangeVar.Location), columns)
			listed = !slices.EqualFunc(columns, o.Columns(), func(name string, c table.Column) bool { return name == c.Name })
		}
		named = named || e.printed.name != w.ownName(node)
	case *pg.Node_RangeSubselect:
		if named = true; n.RangeSubselect.Lateral {
			w.put("LATERAL ")
		}
		w.enclose(true, func() { w.query(n.RangeSubselect.Subquery.GetSelectStmt(), labels{matters: true}) })
	case *pg.Node_RangeFunction:
		w.functions(n.RangeFunction)
		if named, listed = true, true; len(n.RangeFunction.Coldeflist) > 0 {
			w.put(" ", parse.QuoteName(e.printed.name))
			w.definitions(n.RangeFunction.Coldeflist)
			return
		}
	case *pg.Node_JoinExpr:
		w.enclose(!w.pretty || named, func() { w.joinOf(n.JoinExpr) })
	}
	if named || listed {
		w.put(" ", parse.QuoteName(e.printed.name))
	}
	if listed {
		w.put("(", quotedNames(columns), ")")
	}
}

// aliases returns a name for each column that a relation has now, given those of the pinned ones.
func aliases(now []table.Column, pin *table.Pin, pinned []string) (names []string) {
	for _, c := range now {
		if i := slices.IndexFunc(pin.Columns, func(was table.PinnedColumn) bool { return was.ID == c.ID }); i >= 0 {
			names = append(names, pinned[i])
		} else {
			names = append(names, unused(c.Name, names))
		}
	}
	return names
}

func (w *writer) functions(n *pg.RangeFunction) {
	if n.Lateral || slices.ContainsFunc(n.Functions, func(pair *pg.Node) bool { return w.hasColumn(pair.GetList().Items[0]) }) {
		w.put("LATERAL ")
	}
	if n.IsRowsfrom {
		w.put("ROWS FROM")
	}
	w.enclose(n.IsRowsfrom, func() {
		list(w, ", ", n.Functions, func(pair *pg.Node) {
			w.uncast(pair.GetList().Items[0]).write()
			if definitions := pair.GetList().Items[1].GetList().GetItems(); len(definitions) > 0 {
				w.put(" AS ")
				w.definitions(definitions)
			}
		})
	})
	if n.Ordinality {
		w.put(" WITH ORDINALITY")
	}
}

func (w *writer) hasColumn(call *pg.Node) bool {
	return slices.ContainsFunc(call.GetFuncCall().GetArgs(), func(arg *pg.Node) bool {
		return firstColumn(w.values[arg], isColumn) != nil
	})
}

func (w *writer) definitions(items []*pg.Node) {
	w.enclose(true, func() {
		list(w, ", ", items, func(item *pg.Node) {
			n := item.GetColumnDef()
			t, err := w.namedType(n.TypeName)
			w.err = cmp.Or(w.err, err)
			w.put(parse.QuoteName(n.Colname), " ", t.String())
		})
	})
}

var joinWords = map[pg.JoinType]string{pg.JoinType_JOIN_LEFT: " LEFT", pg.JoinType_JOIN_RIGHT: " RIGHT", pg.JoinType_JOIN_FULL: " FULL"}

func (w *writer) joinOf(n *pg.JoinExpr) {
	kind, using := joinWords[n.Jointype], w.using[n]
	if kind == "" && n.Quals == nil && len(using) == 0 {
		kind = " CROSS"
	}
	w.fromItem(n.Larg)
	w.line(itemIndent, kind+" JOIN ")
	w.enclose(w.pretty && n.Rarg.GetJoinExpr() != nil && aliasOf(n.Rarg) == nil, func() { w.fromItem(n.Rarg) })
	switch {
	case len(using) > 0:
		if w.put(" USING (", quotedNames(using), ")"); n.JoinUsingAlias != nil {
			w.put(" AS ", parse.QuoteName(n.JoinUsingAlias.Aliasname))
		}
	case n.Quals != nil:
		w.put(" ON ")
		w.enclose(!w.pretty, w.uncast(n.Quals).write)
	case kind != " CROSS":
		w.put(" ON TRUE")
	}
}
