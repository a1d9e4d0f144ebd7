package bind

// UNION, INTERSECT and EXCEPT. All are a Union, and all but UNION ALL then group it.

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// branch is an operand or the result of a set operation.
type branch struct {
	rows
	// union is set if the rows are just those of a Union, perhaps without duplicates.
	union    *logical.Union
	distinct bool
}

func operationName(n *pg.SelectStmt) string { return strings.TrimPrefix(n.Op.String(), "SETOP_") }

func (s *scope) setOperation(n *pg.SelectStmt, r request) (*selection, error) {
	if l := (locking{n.LockingClause, r.lock}).first(); l != 0 {
		return nil, notLockable(l, "UNION/INTERSECT/EXCEPT")
	}
	whole, err := s.combine(n, r.self)
	if err != nil {
		return nil, err
	}
	return s.selectAll(whole.relation, relationOf("", whole.names(), lists.Map(valuesOf(whole.outputs), logical.ColumnOf)))
}

// operand binds one side. A recursive reference may not stand in it if hazard is set.
func (s *scope) operand(n *pg.SelectStmt, hazard string) (branch, error) {
	if hazard != "" {
		defer s.forbidRecursion(hazard)()
	}
	if l := (locking{clauses: n.LockingClause}).first(); l != 0 {
		return branch{}, notLockable(l, "UNION/INTERSECT/EXCEPT")
	}
	if n.IntoClause != nil {
		return branch{}, errorAt(n.IntoClause.Rel.Location, pgerror.SyntaxError, "INTO is only allowed on first SELECT of UNION/INTERSECT/EXCEPT")
	}
	if n.Op != pg.SetOperation_SETOP_NONE && n.SortClause == nil && n.LimitCount == nil && n.LimitOffset == nil && n.WithClause == nil {
		return s.combine(n, nil)
	}
	bound, err := s.query(n, request{})
	return branch{rows: bound}, err
}

// combine binds an operation, which may be the UNION that defines self.
func (s *scope) combine(n *pg.SelectStmt, self *cte) (branch, error) {
	var leftHazard, rightHazard string
	if n.Op != pg.SetOperation_SETOP_UNION && n.All {
		leftHazard = operationName(n)
	}
	if rightHazard = leftHazard; n.Op == pg.SetOperation_SETOP_EXCEPT {
		rightHazard = operationName(n)
	}
	left, err := s.operand(n.Larg, leftHazard)
	if err != nil {
		return branch{}, err
	}
	if self != nil {
		if err := s.startStep(self, left.rows); err != nil {
			return branch{}, err
		}
	}
	right, err := s.operand(n.Rarg, rightHazard)
	if err != nil {
		return branch{}, err
	}
	outputs, err := s.unifySides(n, &left, &right)
	switch {
	case err != nil:
		return branch{}, err
	case self != nil && self.selfReferences > 0:
		return s.recursion(n, self, left, right, outputs)
	case n.Op == pg.SetOperation_SETOP_UNION:
		return s.unite(left, right, outputs, !n.All), nil
	default:
		return s.compareSides(n, left, right, outputs), nil
	}
}

// unifySides casts both sides to their common types, and returns outputs that
// have those types but no Vars yet.
func (b *binder) unifySides(n *pg.SelectStmt, left, right *branch) ([]output, error) {
	if len(left.outputs) != len(right.outputs) {
		offset := nowhere
		if len(right.outputs) > 0 {
			offset = location(right.outputs[0].origin)
		}
		return nil, errorAt(offset, pgerror.SyntaxError, "each %s query must have the same number of columns", operationName(n))
	}
	outputs := slices.Clone(left.outputs)
	for i := range outputs {
		l, r := &left.outputs[i], &right.outputs[i]
		pair := []*expr.Expr{l.value, r.value}
		t, err := b.typer.Unify(operationName(n), pair)
		if err != nil {
			return nil, blame(err, nowhere, []*expr.Expr{l.value, r.value}, []*pg.Node{l.origin, r.origin})
		}
		if outputs[i].value = null(t); l.value.Type.Kind != t.Kind && r.value.Type.Kind == t.Kind {
			outputs[i].origin = r.origin
		}
		if n.Op != pg.SetOperation_SETOP_UNION || !n.All {
			if _, err := b.key(outputs[i].value, forEquality, outputs[i].origin); err != nil {
				return nil, err
			}
		}
		for j, side := range [...]*branch{left, right} {
			if o := &side.outputs[i]; o.value.Type.Kind != t.Kind {
				o.value, side.union = pair[j], nil
			}
		}
	}
	return outputs, b.spend(len(outputs))
}

// input returns a side, with more columns, as an input of a Union.
func (b *binder) input(side branch, more ...*expr.Expr) logical.Result {
	columns := b.compute(&side.relation, append(valuesOf(side.outputs), more...), isColumn)
	return logical.Result{Relation: side.relation, Columns: columns}
}

// assignVars gives each output a new column.
func (b *binder) assignVars(outputs []output) []logical.Column {
	columns := make([]logical.Column, len(outputs))
	for i := range outputs {
		columns[i] = b.vars.New(outputs[i].value.Type)
		outputs[i].value = columns[i].Expr()
	}
	return columns
}

func (b *binder) unite(left, right branch, outputs []output, distinct bool) branch {
	merges := func(side branch) bool { return side.union != nil && (distinct || !side.distinct) }
	union := left.union
	if merges(left) {
		for i := range outputs {
			union.Columns[i].Type = outputs[i].value.Type
			outputs[i].value = union.Columns[i].Expr()
		}
	} else {
		union = &logical.Union{Inputs: []logical.Result{b.input(left)}, Columns: b.assignVars(outputs)}
	}
	if merges(right) {
		union.Inputs = append(union.Inputs, right.union.Inputs...)
	} else {
		union.Inputs = append(union.Inputs, b.input(right))
	}
	whole := branch{rows{union, outputs}, union, distinct}
	if distinct && len(outputs) == 0 { // an Aggregate without keys would always give a row
		whole.relation = &logical.Limit{Input: union, Count: bigint(1)}
	} else if distinct {
		whole.relation = &logical.Aggregate{Input: union, GroupBy: slices.Clone(union.Columns)}
	}
	return whole
}

// compareSides is INTERSECT or EXCEPT: it counts how often each row is on each side.
func (b *binder) compareSides(n *pg.SelectStmt, left, right branch, outputs []output) branch {
	inputs := []logical.Result{b.input(left, boolean(true)), b.input(right, boolean(false))}
	keys, isLeft := b.assignVars(outputs), b.vars.New(types.Bool.Type())
	counts := &logical.Aggregate{
		Input:   &logical.Union{Inputs: inputs, Columns: append(slices.Clone(keys), isLeft)},
		GroupBy: keys,
	}
	count := func(side *expr.Expr) *expr.Expr {
		call := must(b.typer.Aggregate("count", nil))
		call.Filter = side
		column := b.vars.New(call.Type)
		counts.Calls, counts.Columns = append(counts.Calls, call), append(counts.Columns, column)
		return column.Expr()
	}
	l, r := count(isLeft.Expr()), count(not(isLeft.Expr()))
	copies := b.op(l, "-", r)
	if n.Op == pg.SetOperation_SETOP_INTERSECT {
		copies = must(b.typer.Least(l, r))
	}
	var relation logical.Relation
	switch {
	case n.All:
		relation = &logical.ProjectSet{Input: counts, Calls: []expr.SetCall{b.upTo(copies)}, Columns: []logical.Column{b.vars.New(l.Type)}}
	case n.Op == pg.SetOperation_SETOP_INTERSECT:
		relation = filter(counts, b.op(copies, ">", bigint(0)))
	default:
		relation = filter(counts, connect(expr.And, b.op(l, ">", bigint(0)), b.op(r, "=", bigint(0))))
	}
	return branch{rows: rows{relation, outputs}}
}
