package bind

// The clauses of a SELECT. All are bound over the rows of FROM, with a new Var
// for each call that is not an ordinary one. Only then is it known which steps the
// query has, and select_steps.go stacks them.

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

const maxTargets = 1664

// selection is a query in the making.
type selection struct {
	*scope
	input logical.Relation // the steps so far
	// targets are the select list, and then what only the keys need.
	targets []output
	width   int // of the select list

	grouping   grouping
	having     *expr.Expr
	distinct   bool
	distinctOn []int // targets
	order      []sortKey

	count, offset *expr.Expr
	withTies      bool
	locks         []*logical.Lock // that still lack their Input
}

// selection binds the clauses in PostgreSQL's order, which decides the types of
// parameters and which of several errors is reported.
func (s *scope) selection(n *pg.SelectStmt, r request) (rows, error) {
	if n.IntoClause != nil {
		return rows{}, errorAt(n.IntoClause.Rel.Location, pgerror.SyntaxError, "SELECT ... INTO is not allowed here")
	}
	q, err := s.source(n, r)
	if err != nil {
		return rows{}, err
	}
	where, err := q.scalar("WHERE").condition("WHERE", n.WhereClause)
	if err != nil {
		return rows{}, err
	}
	q.input = filter(q.input, where)
	if q.having, err = q.barring("", "HAVING", "HAVING").condition("HAVING", n.HavingClause); err != nil {
		return rows{}, err
	}
	for _, clause := range [...]func(*selection, *pg.SelectStmt) error{
		(*selection).orderBy, (*selection).groupBy, (*selection).distinctClause, (*selection).limit, (*selection).unusedWindows,
	} {
		if err := clause(q, n); err != nil {
			return rows{}, err
		}
	}
	if err := q.lockRows(n, r.lock); err != nil {
		return rows{}, err
	}
	return q.steps()
}

// source binds FROM and the select list, or what stands in for them.
func (s *scope) source(n *pg.SelectStmt, r request) (*selection, error) {
	var (
		input logical.Relation
		whole *relation
		err   error
	)
	switch {
	case n.Op != pg.SetOperation_SETOP_NONE:
		return s.setOperation(n, r)
	case len(n.ValuesLists) > 0:
		if input, whole, err = s.values(n.ValuesLists); err != nil {
			return nil, err
		}
		return s.selectAll(input, whole)
	}
	s.locking = locking{n.LockingClause, r.lock}
	if input, s, err = s.from(nil, n.FromClause); err != nil {
		return nil, err
	}
	q := &selection{scope: s, input: input}
	return q, cmp.Or(q.declareWindows(n.WindowClause), q.selectList(n.TargetList))
}

// selectAll starts a query whose select list is all of its only relation.
func (s *scope) selectAll(input logical.Relation, r *relation) (*selection, error) {
	q := &selection{scope: s.showing(r), input: input, width: len(r.fields)}
	q.targets = lists.Map(r.fields, func(f field) output { return output{field: f} })
	return q, checkTargetCount(q.width)
}

func (s *selection) selectList(items []*pg.Node) error {
	s.targets = make([]output, 0, len(items))
	for _, item := range items {
		target := item.GetResTarget()
		fields, err := s.listItem(target.Val)
		if err != nil {
			return err
		}
		for _, f := range fields {
			if !expands(target.Val) {
				f.name = cmp.Or(target.Name, f.name)
			}
			if err := s.addTarget(output{f, target.Val}); err != nil {
				return err
			}
		}
	}
	s.width = len(s.targets)
	return nil
}

// expands reports whether an item of a list ends in a star.
func expands(n *pg.Node) bool { return isStar(n.GetColumnRef()) || endsInStar(n.GetAIndirection()) }

// listItem binds an item of a select list or of a row, which may stand for many.
func (s *scope) listItem(n *pg.Node) ([]field, error) {
	if ref := n.GetColumnRef(); isStar(ref) {
		fields, err := s.star(ref)
		s.transcript.star(n, fields)
		return fields, err
	}
	if record := n.GetAIndirection(); endsInStar(record) {
		fields, err := s.recordFields(record)
		s.transcript.star(n, fields)
		return fields, err
	}
	e, err := s.expr(n)
	return []field{{s.columnName(n), e}}, err
}

func (s *selection) addTarget(target output) error {
	s.targets = append(s.targets, target)
	return checkTargetCount(len(s.targets))
}

func checkTargetCount(count int) error {
	if count > maxTargets {
		return pgerror.New(pgerror.TooManyColumns, "target lists can have at most %d entries", maxTargets)
	}
	return nil
}

func (s *selection) limit(n *pg.SelectStmt) (err error) {
	if s.offset, err = s.rowCount("OFFSET", n.LimitOffset); err != nil {
		return err
	}
	s.withTies = n.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES
	if s.withTies && n.LimitCount.GetAConst().GetIsnull() {
		return pgerror.New(pgerror.InvalidRowCountInLimit, "row count cannot be null in FETCH FIRST ... WITH TIES clause")
	}
	s.count, err = s.rowCount("LIMIT", n.LimitCount)
	return err
}

// rowCount binds the argument of LIMIT or OFFSET.
func (s *scope) rowCount(clause string, n *pg.Node) (*expr.Expr, error) {
	if n == nil || n.GetAConst().GetIsnull() {
		return nil, nil
	}
	e, err := s.scalar(clause).expr(n)
	if err != nil {
		return nil, err
	}
	count, err := s.typer.Cast(e, types.Int8.Type(), expr.Assignment)
	if pgerror.Is(err, pgerror.CannotCoerce) {
		err = pgerror.New(pgerror.DatatypeMismatch, "argument of %s must be type bigint, not type %s", clause, e.Type.Kind)
	}
	if err != nil {
		return nil, locate(err, location(n))
	}
	return count, s.checkFixed(clause, count)
}

// checkFixed refuses an argument that depends on the level's rows.
func (l *level) checkFixed(clause string, e *expr.Expr) error {
	if column := firstColumn(e, l.owns); column != nil {
		return errorAt(l.offsetOf(column), pgerror.InvalidColumnReference, "argument of %s must not contain variables", clause)
	}
	return nil
}
