package bind

// Stored SQL is printed in PostgreSQL's layout, which tools parse: with today's
// names, every column qualified, and each literal and implicit cast typed. The text
// is bound once more, and its tree is then written out beside the transcript.

import (
	"bytes"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Printer writes stored SQL as it reads under one search path.
type Printer struct {
	Names *catalog.Reader
	Style *types.Style
	// Pretty leaves out most of the parentheses that are not needed.
	Pretty bool
}

// Default returns that of a column.
func (p Printer) Default(c table.Column) (string, error) {
	return p.expression(c.Default, c.Pins, asDefaultOf(c))
}

// Check returns the condition of one of a table's checks.
func (p Printer) Check(t *table.Descriptor, c table.Check) (string, error) {
	return p.expression(c.Expression, c.Pins, asCheckOf(t, ""))
}

func (p Printer) expression(text string, pins []table.Pin, read reading) (_ string, err error) {
	defer contain(&err)
	w := p.newWriter(pins)
	n, err := parseExpression(text)
	if err == nil {
		_, err = read(w.binder, n)
	}
	if err != nil {
		return "", inStored(err, "")
	}
	// PostgreSQL hides the cast to the column's type, but not the parentheses that it takes.
	if cast := w.typer.Casts[w.values[n]]; cast != nil {
		w.operand(w.uncast(n), atom)
	} else {
		w.uncast(n).write()
	}
	return string(w.out), w.err
}

// View returns the query of a view.
func (p Printer) View(o *catalog.Object) (_ string, err error) {
	defer contain(&err)
	w := p.newWriter(o.View.Pins)
	n, err := viewQuery(o)
	if err == nil {
		_, _, err = w.newScope().settled(n, request{})
	}
	if err != nil {
		return "", inStored(err, "")
	}
	w.query(n, labels{lists.Map(o.View.Columns, func(c table.Column) string { return c.Name }), true})
	return string(w.out), w.err
}

// contain makes an error of a fault. Printing changes nothing that is shared, so that need not stop the node.
func contain(err *error) {
	if fault := recover(); fault != nil {
		*err = pgerror.New(pgerror.InternalError, "could not print the definition: %v", fault)
	}
}

// Writable says which columns of a view a statement can write, or is nil if none.
func (p Printer) Writable(o *catalog.Object) []bool {
	t, err := p.newWriter(nil).targetOf(o, &pg.RangeVar{Location: nowhere}, "update")
	if err != nil {
		return nil
	}
	return lists.Map(t.positions, func(i int) bool { return i >= 0 })
}

// writer is the state of one call of a Printer.
type writer struct {
	*binder // that may read anything, since a definition is no secret
	*transcript
	names  *catalog.Reader
	pretty bool
	out    []byte
	indent int
	taken  []string // the names of the FROM items of the queries around
	err    error
}

func (p Printer) newWriter(pins []table.Pin) *writer {
	t, typer := newTranscript(), expr.Typer{Style: p.Style, Casts: map[*expr.Expr]*expr.Expr{}}
	return &writer{binder: &binder{catalog: p.Names.As(catalog.FirstSuperuser), typer: typer, pins: pins, transcript: t}, transcript: t, names: p.Names, pretty: p.Pretty}
}

func (w *writer) put(texts ...string) {
	for _, text := range texts {
		w.out = append(w.out, text...)
	}
}

// The steps by which a query and a CASE indent what is inside them.
const queryIndent, caseIndent = 8, 4

// line starts one, at a distance from the present indentation.
func (w *writer) line(distance int, text string) {
	w.out = append(bytes.TrimRight(w.out, " "), '\n')
	w.put(strings.Repeat(" ", max(w.indent+distance, 0)), text)
}

func list[T any](w *writer, separator string, items []T, write func(T)) {
	for i, item := range items {
		if i > 0 {
			w.put(separator)
		}
		write(item)
	}
}

func quotedNames(names []string) string { return strings.Join(lists.Map(names, parse.QuoteName), ", ") }

// shape decides where an expression needs parentheses.
type shape uint8

const (
	atom           shape = iota // needs none
	multiplication              // these two need none in a sum
	addition
	predicate // needs them in any operator
	quantified
	negation
	conjunction
	disjunction
)

// term is an expression that has yet to be written.
type term struct {
	shape
	write func()
}

func (w *writer) atom(texts ...string) term { return term{atom, func() { w.put(texts...) }} }

// compound returns a term that is always in parentheses, unless the text is pretty.
func (w *writer) compound(s shape, write func()) term {
	return term{s, func() { w.enclose(!w.pretty, write) }}
}

func (w *writer) enclose(needed bool, write func()) {
	if needed {
		w.put("(")
		defer w.put(")")
	}
	write()
}

// operand writes a term that pretty text leaves bare if it binds no looser than limit.
func (w *writer) operand(t term, limit shape) { w.enclose(w.pretty && t.shape > limit, t.write) }

func (w *writer) infix(left term, operator string, right term) term {
	own, leftLimit, rightLimit := predicate, atom, atom
	switch operator {
	case "+", "-":
		own, leftLimit, rightLimit = addition, addition, multiplication
	case "*", "/", "%":
		own, leftLimit = multiplication, multiplication
	}
	return w.compound(own, func() {
		w.operand(left, leftLimit)
		w.put(" ", operator, " ")
		w.operand(right, rightLimit)
	})
}

func (w *writer) postfix(t term, text string) term {
	return w.compound(predicate, func() {
		w.operand(t, atom)
		w.put(" ", text)
	})
}

// logical joins terms as a conjunction or a disjunction, or negates one.
func (w *writer) logical(s shape, terms ...term) term {
	return w.compound(s, func() {
		if s == negation {
			w.put("NOT ")
		}
		list(w, map[shape]string{conjunction: " AND ", disjunction: " OR "}[s], terms, func(t term) {
			w.enclose(w.pretty && (t.shape > s || t.shape == quantified || t.shape == negation && s == negation), t.write)
		})
	})
}

func (w *writer) cast(t term, to types.Type) term {
	return term{atom, func() {
		w.enclose(!w.pretty || t.shape != atom, t.write)
		w.put("::", to.String())
	}}
}

// constant labels a value with its type, unless it reads back as that without.
func (w *writer) constant(t types.Type, v types.Value) term {
	label := "::" + t.String()
	if t.Kind == types.Unknown {
		label = ""
	}
	if v.Null {
		return w.atom("NULL", label)
	}
	switch text := string(types.Append(nil, t.Kind, v, w.typer.Style)); {
	case t.Kind == types.Bool:
		return w.atom(strconv.FormatBool(v.Int != 0))
	case t.Kind == types.Int4 && text[0] != '-', t == types.Numeric.Type() && text[0] != '-' && strings.Contains(text, "."):
		return w.atom(text)
	case t.Kind == types.Numeric && text[0] != '-' && strings.Contains(text, "."):
		return w.atom(text, label)
	default:
		return w.atom(quotedString(text), label)
	}
}

func quotedString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
