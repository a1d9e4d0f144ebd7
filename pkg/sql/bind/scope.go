package bind

// What a name may refer to. Each query is a level, and a scope is a place within
// one. A level remembers the scope in which it stands, so names are looked up
// from the inside out.

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

// scope is the place where an expression stands: what its names may refer to,
// and what it may contain.
type scope struct {
	*binder
	*level
	names []entry
	// These name the construct that forbids such calls here, and are empty if
	// they are allowed.
	barsAggregates, barsWindows, barsSets string
}

// level is what the expressions of one query share. A WITH clause is a level
// too, which has only ctes.
type level struct {
	outer *scope // nil at the top
	// home is the innermost subquery around it, or nil.
	home *frame
	// firstVar is above the Vars of everything to its left and around it.
	firstVar  logical.Var
	relations []*relation // all of FROM, whether or not a scope shows them
	target    *relation   // the one that the statement writes, if any
	locking   locking
	ctes      map[string]*cte
	calls
	// references lets an error that is found later point at a Column.
	references []reference
	// uses grows with each thing that depends on its rows.
	uses      int
	readsWork bool // its FROM has a recursive reference
}

type reference struct {
	column       *expr.Expr
	offset       int32
	fromSubquery bool
}

// relation is an item of FROM.
type relation struct {
	kind     relationKind
	name     string // empty if it cannot be named
	realName string // of the table or WITH query, which an alias may hide
	schema   string // if name may be qualified by one
	fields   []field
	visible  int           // how many of the fields * stands for
	scan     *logical.Scan // of a table
	// locksRows is set for a subquery whose tables a clause outside it locks.
	locksRows bool
	// nullable is the side of the innermost outer join that may leave it NULL.
	nullable *logical.Relation
	present  *expr.Expr // NULL in just those rows; made when first needed
}

// relationKind is how errors speak of a relation whose rows cannot be locked.
type relationKind string

const (
	joinRelation     relationKind = "a join"
	functionRelation relationKind = "a function"
	cteRelation      relationKind = "a WITH query"
)

// field is a column of a relation. Only a join has any that is not a Column.
type field struct {
	name  string
	value *expr.Expr
}

func fieldNames(fields []field) []string {
	return lists.Map(fields, func(f field) string { return f.name })
}

func fieldValues(fields []field) []*expr.Expr {
	return lists.Map(fields, func(f field) *expr.Expr { return f.value })
}

// entry is a relation as one scope shows it.
type entry struct {
	*relation
	// joined is set if its columns are found by their names alone only in a join.
	joined bool
	// forbidden is set if LATERAL sees it but may not use it.
	forbidden bool
}

// newScope returns a scope that has nothing around it.
func (b *binder) newScope(relations ...*relation) *scope {
	s := &scope{binder: b, level: &level{home: b.frame}}
	return s.showing(relations...)
}

// nested returns the scope of a query that stands in s.
func (s *scope) nested() *scope {
	return &scope{binder: s.binder, level: &level{outer: s, home: s.frame, firstVar: logical.Var(s.vars)}}
}

// showing adds relations to the level, and returns s with them.
func (s *scope) showing(relations ...*relation) *scope {
	names := slices.Clip(s.names)
	for _, r := range relations {
		s.relations, names = append(s.relations, r), append(names, entry{relation: r})
	}
	return s.seeing(names)
}

// seeing returns s with other names.
func (s *scope) seeing(names []entry) *scope {
	other := *s
	other.names = names
	return &other
}

// barring returns s with other bars.
func (s *scope) barring(aggregates, windows, sets string) *scope {
	return &scope{s.binder, s.level, s.names, aggregates, windows, sets}
}

// scalar returns s for a clause that allows only ordinary calls.
func (s *scope) scalar(clause string) *scope { return s.barring(clause, clause, clause) }

// owns reports whether a column comes from the level's own rows.
func (l *level) owns(e *expr.Expr) bool {
	return e.Op == expr.Column && logical.Var(e.Index) >= l.firstVar && !l.home.isParam(e)
}

// refer returns a value of the level as the subquery that is being bound knows it.
func (s *scope) refer(value *expr.Expr, offset int32) *expr.Expr {
	s.uses++
	s.pinning.use(value)
	s.requireToRead(value)
	result := expr.Rewrite(value, func(e *expr.Expr) *expr.Expr {
		if e.Op != expr.Column {
			return nil
		}
		column := new(*e)
		s.references = append(s.references, reference{column, offset, s.frame != s.home})
		return s.capture(s.frame, s.home, column)
	})
	s.transcript.reference(result, value)
	return result
}

func (l *level) referenceTo(column *expr.Expr) reference {
	if i := slices.IndexFunc(l.references, func(r reference) bool { return r.column == column }); i >= 0 {
		return l.references[i]
	}
	return reference{column: column, offset: nowhere}
}

func (l *level) offsetOf(column *expr.Expr) int32 { return l.referenceTo(column).offset }

// watch returns a function that gives the innermost of s and the scopes around it
// whose level has been used since, or nil.
func (s *scope) watch() func() *scope {
	var before []int
	for at := s; at != nil; at = at.outer {
		before = append(before, at.uses)
	}
	return func() *scope {
		at := s
		for i := 0; at != nil && at.uses == before[i]; i++ {
			at = at.outer
		}
		return at
	}
}

// firstColumn returns the first Column in e that matches, or nil.
func firstColumn(e *expr.Expr, matches func(*expr.Expr) bool) (found *expr.Expr) {
	expr.Walk(e, func(node *expr.Expr) {
		if found == nil && node.Op == expr.Column && matches(node) {
			found = node
		}
	})
	return found
}

// newRelation returns a relation whose Vars are the positions of its columns.
func newRelation(name string, columns []Column) *relation {
	r := &relation{name: name, fields: make([]field, len(columns)), visible: len(columns)}
	for i, c := range columns {
		r.fields[i] = field{c.Name, expr.NewColumn(i, c.Type)}
	}
	return r
}

// relationOf returns a relation with a column for each of the names.
func relationOf(name string, names []string, columns []logical.Column) *relation {
	r := &relation{name: name, fields: make([]field, len(names)), visible: len(names)}
	for i, name := range names {
		r.fields[i] = field{name, columns[i].Expr()}
	}
	return r
}

// rowRelation returns a table's relation over its columns, and gp_segment_id if row has that.
func rowRelation(t *table.Descriptor, row []logical.Column) *relation {
	r := relationOf(t.Name, append(namesOf(t), segmentColumn)[:min(len(row), len(t.Columns)+1)], row)
	r.realName, r.visible = t.Name, len(t.Columns)
	return r
}

// tableRelation returns a table's relation whose Vars are positions in it.
func tableRelation(t *table.Descriptor) *relation { return rowRelation(t, new(logical.Vars).Row(t)) }

func namesOf(t *table.Descriptor) []string {
	return lists.Map(t.Columns, func(c table.Column) string { return c.Name })
}

// rename applies an alias, which may be nil.
func (r *relation) rename(alias *pg.Alias) error {
	if alias == nil {
		return nil
	}
	r.name, r.schema = alias.Aliasname, ""
	if len(alias.Colnames) > r.visible {
		what := "table"
		if r.kind == joinRelation {
			what = "join expression"
		}
		return pgerror.New(pgerror.InvalidColumnReference, `%s "%s" has %d columns available but %d columns specified`,
			what, r.name, r.visible, len(alias.Colnames))
	}
	for i, name := range words(alias.Colnames) {
		r.fields[i].name = name
	}
	return nil
}

// definitionBars are the constructs that are bound apart from any query.
var definitionBars = []string{
	inDefault, inGeneration, inCheck, inCopy, inIndexKey, inIndexPredicate, "transform expressions", "EXECUTE parameters",
}

// refuseSubquery reports a subquery that stands in a definition.
func (s *scope) refuseSubquery(offset int32) error {
	if !slices.Contains(definitionBars, s.barsAggregates) {
		return nil
	}
	return errorAt(offset, pgerror.FeatureNotSupported, "cannot use subquery in %s", strings.TrimSuffix(s.barsAggregates, "s"))
}
