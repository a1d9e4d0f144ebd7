package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// rows is a query that has been bound.
type rows struct {
	relation logical.Relation
	// outputs are columns of relation, or else literals and parameters that have no
	// type yet: an INSERT or a set operation may still give them one.
	outputs []output
}

// output is an item of a select list.
type output struct {
	field
	origin *pg.Node // may be nil
}

func (r rows) names() []string { return lists.Map(r.outputs, func(o output) string { return o.name }) }

func valuesOf(outputs []output) []*expr.Expr {
	return lists.Map(outputs, func(o output) *expr.Expr { return o.value })
}

// request is what the place of a query asks of it.
type request struct {
	// lock, unless it is zero, is for all its tables.
	lock logical.RowLock
	// self is the WITH RECURSIVE query that it defines, if any.
	self *cte
}

// query binds a SELECT, a VALUES or a set operation that stands in s.
func (s *scope) query(n *pg.SelectStmt, r request) (rows, error) {
	s, err := s.with(n.WithClause)
	if err != nil {
		return rows{}, err
	}
	return s.nested().selection(n, r)
}

// result makes a column of each output. One that has no type becomes text.
func (b *binder) result(r rows) (_ logical.Result, err error) {
	values := valuesOf(r.outputs)
	for i, o := range r.outputs {
		if values[i], err = b.orText(o.value, o.origin); err != nil {
			return logical.Result{}, err
		}
	}
	columns := b.compute(&r.relation, values, isColumn)
	return logical.Result{Relation: r.relation, Columns: columns}, nil
}

// settled binds a query whose place has no say in its types.
func (s *scope) settled(n *pg.SelectStmt, r request) (result logical.Result, names []string, err error) {
	bound, err := s.query(n, r)
	if err != nil {
		return result, nil, err
	}
	result, err = s.result(bound)
	return result, bound.names(), err
}

// rowCommand binds a statement that reads or writes rows, and gives no Command for
// any other. The outputs of a write are nil if it has no RETURNING.
func (s *scope) rowCommand(tree *pg.Node, r request) (command Command, bound rows, err error) {
	switch n := tree.Node.(type) {
	case *pg.Node_SelectStmt:
		bound, err = s.query(n.SelectStmt, r)
		return Select, bound, err
	case *pg.Node_InsertStmt:
		bound, err = s.insert(n.InsertStmt)
		return Insert, bound, err
	case *pg.Node_UpdateStmt:
		bound, err = s.update(n.UpdateStmt)
		return Update, bound, err
	case *pg.Node_DeleteStmt:
		bound, err = s.delete(n.DeleteStmt)
		return Delete, bound, err
	default:
		return "", rows{}, nil
	}
}

// wholeQuery binds a statement that reads or writes rows.
func (b *binder) wholeQuery(tree *pg.Node) (*Query, error) {
	command, bound, err := b.newScope().rowCommand(tree, request{})
	switch {
	case err != nil:
		return nil, err
	case command == "":
		return nil, refuseNode(tree, "this kind of query")
	default:
		return b.finish(command, bound)
	}
}

// finish makes r the statement's Bound.Query.
func (b *binder) finish(command Command, r rows) (*Query, error) {
	result, err := b.result(r)
	if err != nil {
		return nil, err
	}
	b.planned = &logical.Query{Result: result, Writes: b.writes, Subqueries: b.subqueries, Vars: b.vars}
	q := &Query{Command: command}
	if r.outputs != nil {
		q.Columns = make([]Column, len(r.outputs))
	}
	for i, o := range r.outputs {
		q.Columns[i] = Column{o.name, result.Columns[i].Type, b.origins[result.Columns[i].Var]}
	}
	return q, nil
}

func isUntyped(e *expr.Expr) bool { return e.Type.Kind == types.Unknown }
