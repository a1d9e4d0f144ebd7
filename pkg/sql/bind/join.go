package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

const maxJoinColumns = 32767

func (s *scope) join(n *pg.JoinExpr) (item, error) {
	keepsLeft := n.Jointype == pg.JoinType_JOIN_LEFT || n.Jointype == pg.JoinType_JOIN_FULL
	keepsRight := n.Jointype == pg.JoinType_JOIN_RIGHT || n.Jointype == pg.JoinType_JOIN_FULL
	step := &logical.Join{}
	leftSide, rightSide := &step.Left, &step.Right
	switch {
	case keepsLeft && keepsRight:
		step.Kind = logical.Full
	case keepsLeft:
		step.Kind = logical.Left
	case keepsRight:
		step.Kind, leftSide, rightSide = logical.Left, rightSide, leftSide
	}
	first := len(s.relations)
	left, err := s.joinSide(n.Larg, keepsRight)
	if err != nil {
		return item{}, err
	}
	middle, names := len(s.relations), left.entries()
	lateral := names
	if keepsRight {
		lateral = forbid(names)
	}
	right, err := s.seeing(slices.Concat(s.names, lateral)).joinSide(n.Rarg, keepsLeft)
	if err != nil {
		return item{}, err
	}
	if err := s.checkNames(names, right.entries()); err != nil {
		return item{}, err
	}
	names, *leftSide, *rightSide = append(names, right.entries()...), left.source, right.source

	r := &relation{kind: joinRelation}
	common := 0
	if n.Quals != nil {
		r.fields = slices.Concat(left.fields[:left.visible], right.fields[:right.visible])
		step.On, err = s.seeing(names).scalar("JOIN conditions").condition("JOIN/ON", n.Quals)
	} else {
		using := words(n.UsingClause)
		if n.IsNatural {
			using = sharedNames(left.relation, right.relation)
		}
		common = len(using)
		s.transcript.join(n, using)
		r.fields, step.On, err = s.joinUsing(using, left.relation, right.relation, n.Jointype)
	}
	if err != nil {
		return item{}, err
	}
	if r.visible = len(r.fields); r.visible > maxJoinColumns {
		return item{}, pgerror.New(pgerror.ProgramLimitExceeded, "joins can have at most %d columns", maxJoinColumns)
	}
	if keepsRight {
		markNullable(s.relations[first:middle], leftSide)
	}
	if keepsLeft {
		markNullable(s.relations[middle:], rightSide)
	}
	if alias := n.JoinUsingAlias; alias != nil {
		shared := &relation{kind: joinRelation, name: alias.Aliasname, fields: slices.Clone(r.fields[:common]), visible: common}
		if err := s.checkNames(names, []entry{{relation: shared}}); err != nil {
			return item{}, err
		}
		s.relations, names = append(s.relations, shared), append(names, entry{relation: shared})
	}
	it := item{source: step, relation: r}
	for _, e := range names {
		if e.name != "" && n.Alias == nil {
			it.inside = append(it.inside, entry{relation: e.relation, joined: true})
		}
	}
	return it, nil
}

func (s *scope) joinSide(n *pg.Node, nullable bool) (item, error) {
	if nullable {
		defer s.forbidRecursion("an outer join")()
	}
	return s.fromItem(n)
}

func markNullable(relations []*relation, side *logical.Relation) {
	for _, r := range relations {
		r.nullable = cmp.Or(r.nullable, side)
	}
}

func sharedNames(left, right *relation) (names []string) {
	has := map[string]bool{}
	for _, f := range right.fields[:right.visible] {
		has[f.name] = true
	}
	for _, f := range left.fields[:left.visible] {
		if has[f.name] {
			names = append(names, f.name)
		}
	}
	return names
}

// joinUsing returns the fields and the condition of a join on the named columns.
// A merged field is an expression over the two, which is NULL if both are: so it
// may be evaluated above any further join.
func (b *binder) joinUsing(names []string, left, right *relation, kind pg.JoinType) (fields []field, on *expr.Expr, err error) {
	var tests []*expr.Expr
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, nil, pgerror.New(pgerror.DuplicateColumn, `column name "%s" appears more than once in USING clause`, name)
		}
		l, leftErr := left.commonColumn(name, "left")
		r, rightErr := right.commonColumn(name, "right")
		if err := cmp.Or(leftErr, rightErr); err != nil {
			return nil, nil, err
		}
		pair := []*expr.Expr{l, r}
		t, err := b.typer.Unify("JOIN/USING", pair)
		if err != nil {
			return nil, nil, err
		}
		test, err := b.typer.Operator("=", l, r)
		if err != nil {
			return nil, nil, err
		}
		b.pinning.use(test)
		merged := pair[0]
		switch {
		case kind == pg.JoinType_JOIN_FULL:
			merged = &expr.Expr{Op: expr.Coalesce, Type: t, Args: pair}
		case kind == pg.JoinType_JOIN_RIGHT, kind == pg.JoinType_JOIN_INNER && l.Type != t && r.Type == t:
			merged = pair[1]
		}
		if merged.Type != t { // only the modifier is dropped
			merged = must(b.typer.Cast(merged, t, expr.Explicit))
		}
		fields, tests = append(fields, field{name, merged}), append(tests, test)
		expr.Walk(merged, func(*expr.Expr) { b.work++ })
	}
	for _, f := range slices.Concat(left.fields[:left.visible], right.fields[:right.visible]) {
		if !slices.Contains(names, f.name) {
			fields = append(fields, f)
		}
	}
	return fields, connect(expr.And, tests...), nil
}

func (r *relation) commonColumn(name, side string) (found *expr.Expr, err error) {
	for _, f := range r.fields[:r.visible] {
		if f.name == name && found != nil {
			return nil, pgerror.New(pgerror.AmbiguousColumn, `common column name "%s" appears more than once in %s table`, name, side)
		} else if f.name == name {
			found = f.value
		}
	}
	if found == nil {
		return nil, pgerror.New(pgerror.UndefinedColumn, `column "%s" specified in USING clause does not exist in %s table`, name, side)
	}
	return found, nil
}
