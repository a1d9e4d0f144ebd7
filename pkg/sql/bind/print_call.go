package bind

import (
	"bytes"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/sql/parse"
)

// callForms are those of the functions that SQL has a syntax for, by their names and
// the number of their arguments. A digit stands for an argument.
var callForms = map[string]string{
	"timezone 2": "(1 AT TIME ZONE 0)", "position 2": "POSITION((1) IN (0))", "overlaps 4": "((0, 1) OVERLAPS (2, 3))",
	"substring 2": "SUBSTRING(0 FROM 1)", "substring 3": "SUBSTRING(0 FROM 1 FOR 2)",
	"overlay 3": "OVERLAY(0 PLACING 1 FROM 2)", "overlay 4": "OVERLAY(0 PLACING 1 FROM 2 FOR 3)",
	"btrim 1": "TRIM(BOTH FROM 0)", "ltrim 1": "TRIM(LEADING FROM 0)", "rtrim 1": "TRIM(TRAILING FROM 0)",
	"btrim 2": "TRIM(BOTH 1 FROM 0)", "ltrim 2": "TRIM(LEADING 1 FROM 0)", "rtrim 2": "TRIM(TRAILING 1 FROM 0)",
}

// specialCall writes a call that was written in such a syntax, and reports whether it was.
func (w *writer) specialCall(n *pg.FuncCall) bool {
	name := lastWord(n.Funcname)
	form := callForms[name+" "+strconv.Itoa(len(n.Args))]
	switch {
	case n.Funcformat != pg.CoercionForm_COERCE_SQL_SYNTAX:
		return false
	case name == "extract":
		unit := n.Args[0].GetAConst().GetSval().GetSval()
		if !bareName.MatchString(unit) {
			unit = quotedString(unit)
		}
		w.enclosed("EXTRACT("+unit+" FROM ", n.Args[1:], ")").write()
		return true
	}
	for _, c := range form {
		if c >= '0' && c <= '9' {
			w.operand(w.uncast(n.Args[c-'0']), map[bool]shape{true: atom, false: disjunction}[name == "timezone"])
		} else {
			w.put(string(c))
		}
	}
	return form != ""
}

func (w *writer) call(n *pg.FuncCall) {
	if w.specialCall(n) {
		return
	}
	if name := words(n.Funcname); len(name) > 1 && name[len(name)-2] != catalog.SystemSchemaName {
		w.put(parse.QuoteName(name[len(name)-2]), ".")
	}
	w.put(parse.QuoteName(lastWord(n.Funcname)), "(")
	switch {
	case n.AggStar:
		w.put("*")
	case n.AggDistinct:
		w.put("DISTINCT ")
	}
	list(w, ", ", n.Args, func(arg *pg.Node) {
		if n.FuncVariadic && arg == n.Args[len(n.Args)-1] {
			w.put("VARIADIC ")
		}
		w.term(arg).write()
	})
	if n.AggWithinGroup {
		w.put(") WITHIN GROUP (ORDER BY ")
	} else if len(n.AggOrder) > 0 {
		w.put(" ORDER BY ")
	}
	w.order(n.AggOrder, w.key)
	if w.put(")"); n.AggFilter != nil {
		w.enclosed(" FILTER (WHERE ", []*pg.Node{n.AggFilter}, ")").write()
	}
	switch {
	case n.Over.GetName() != "":
		w.put(" OVER ", parse.QuoteName(n.Over.Name))
	case n.Over != nil:
		w.put(" OVER ")
		w.window(n.Over)
	}
}

// key writes an expression that rows are grouped or sorted by.
func (w *writer) key(n *pg.Node) {
	if withoutCasts(n).GetAConst() == nil {
		w.enclose(n.GetColumnRef() == nil && (w.pretty || n.GetFuncCall() != nil), w.uncast(n).write)
		return
	}
	start := len(w.out)
	if w.uncast(n).write(); !bytes.Contains(w.out[start:], []byte("::")) { // or it would name an output
		w.put("::", w.values[n].Type.String())
	}
}

func withoutCasts(n *pg.Node) *pg.Node {
	for n.GetTypeCast() != nil {
		n = n.GetTypeCast().Arg
	}
	return n
}

func (w *writer) order(items []*pg.Node, key func(*pg.Node)) {
	list(w, ", ", items, func(item *pg.Node) {
		key(item.GetSortBy().Node)
		d := must(w.direction(item.GetSortBy()))
		if d.Descending {
			w.put(" DESC")
		}
		if d.NullsFirst && !d.Descending {
			w.put(" NULLS FIRST")
		} else if d.Descending && !d.NullsFirst {
			w.put(" NULLS LAST")
		}
	})
}

func (w *writer) window(n *pg.WindowDef) {
	w.put("(")
	start := len(w.out)
	clause := func(text string) {
		if len(w.out) > start {
			w.put(" ")
		}
		w.put(text)
	}
	if n.Refname != "" {
		clause(parse.QuoteName(n.Refname))
	}
	if len(n.PartitionClause) > 0 {
		clause("PARTITION BY ")
		list(w, ", ", n.PartitionClause, w.key)
	}
	if len(n.OrderClause) > 0 {
		clause("ORDER BY ")
		w.order(n.OrderClause, w.key)
	}
	const frameIsGiven, frameHasBetween = 1, frameGroups << 1
	if options := n.FrameOptions; options&frameIsGiven != 0 {
		clause(frameModeNames[chosen(options, frameRows, frameGroups)] + " ")
		if options&frameHasBetween != 0 {
			w.put("BETWEEN ")
			w.frameBound(options, n.StartOffset, "PRECEDING")
			w.put(" AND ")
			w.frameBound(options>>1, n.EndOffset, "FOLLOWING")
		} else {
			w.frameBound(options, n.StartOffset, "PRECEDING")
		}
		w.put([...]string{"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"}[chosen(options, frameExcludesRow, frameExcludesGroup, frameExcludesTies)])
	}
	w.put(")")
}

// frameBound takes options in which the bits of the bound stand where those of a start do.
func (w *writer) frameBound(options int32, offset *pg.Node, far string) {
	kind := chosen(options, frameFromCurrentRow, frameFromPreceding, frameFromFollowing)
	if kind > 1 {
		w.uncast(offset).write()
	}
	w.put([...]string{"UNBOUNDED " + far, "CURRENT ROW", " PRECEDING", " FOLLOWING"}[kind])
}
