package bind

// Pieces of algebra that the binder writes on its own account.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// must is for a construct whose operands the binder chose, so that they fit.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func boolean(value bool) *expr.Expr { return expr.NewConst(types.Bool.Type(), types.BoolValue(value)) }
func integer(value int) *expr.Expr  { return expr.NewConst(types.Int4.Type(), types.IntValue(value)) }
func bigint(value int) *expr.Expr   { return expr.NewConst(types.Int8.Type(), types.IntValue(value)) }

// connect joins booleans by And or Or. A nil one is left out.
func connect(op expr.Op, args ...*expr.Expr) *expr.Expr {
	switch args = slices.DeleteFunc(slices.Clone(args), func(e *expr.Expr) bool { return e == nil }); len(args) {
	case 0:
		return nil
	case 1:
		return args[0]
	default:
		return &expr.Expr{Op: op, Type: types.Bool.Type(), Args: args}
	}
}

func not(e *expr.Expr) *expr.Expr {
	return &expr.Expr{Op: expr.Not, Type: types.Bool.Type(), Args: []*expr.Expr{e}}
}

// onlyIf returns CASE WHEN condition THEN value END.
func onlyIf(condition, value *expr.Expr) *expr.Expr {
	return &expr.Expr{Op: expr.Case, Type: value.Type, Args: []*expr.Expr{condition, value, null(value.Type)}}
}

func (b *binder) op(left *expr.Expr, operator string, right *expr.Expr) *expr.Expr {
	return must(b.typer.Operator(operator, left, right))
}

// upTo returns generate_series(1, count).
func (b *binder) upTo(count *expr.Expr) expr.SetCall {
	call, _, err := b.typer.SetFunction("generate_series", []*expr.Expr{bigint(1), count})
	return must(call, err)
}

func filter(input logical.Relation, condition *expr.Expr) logical.Relation {
	if condition == nil {
		return input
	}
	return &logical.Filter{Input: input, Condition: condition}
}

// compute returns a column for each of exprs, and adds to the relation those
// that it does not keep.
func (b *binder) compute(to *logical.Relation, exprs []*expr.Expr, keep func(*expr.Expr) bool) []logical.Column {
	step := &logical.Compute{Input: *to}
	columns := lists.Map(exprs, func(e *expr.Expr) logical.Column {
		if keep(e) {
			return logical.ColumnOf(e)
		}
		column := b.vars.New(e.Type)
		step.Columns, step.Exprs = append(step.Columns, column), append(step.Exprs, e)
		return column
	})
	if len(step.Exprs) > 0 {
		*to = step
	}
	return columns
}

func isColumn(e *expr.Expr) bool { return e.Op == expr.Column }

func (b *binder) newColumns(ts []types.Type) []logical.Column { return lists.Map(ts, b.vars.New) }

func typesOf(columns []logical.Column) []types.Type {
	return lists.Map(columns, func(c logical.Column) types.Type { return c.Type })
}

func exprsOf(columns []logical.Column) []*expr.Expr { return lists.Map(columns, logical.Column.Expr) }

// unique returns the first of each column.
func unique(columns []logical.Column) []logical.Column {
	seen := make(map[logical.Var]bool, len(columns))
	return slices.DeleteFunc(slices.Clone(columns), func(c logical.Column) bool {
		again := seen[c.Var]
		seen[c.Var] = true
		return again
	})
}
