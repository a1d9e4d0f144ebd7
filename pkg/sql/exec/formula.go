package exec

import (
	"context"

	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// CompileFormula is a table.Compiler. No cancel stops a formula, since vacuum and
// readers take a failure to mean that the row has no key.
func CompileFormula(code []byte) table.Evaluator {
	evaluator, env := expr.Compile(expr.Load(code)), &expr.Env{Context: context.Background()}
	return func(rows *vector.Batch) (*vector.Vector, error) { return evaluator.Eval(env, rows) }
}
