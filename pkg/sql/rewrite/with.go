package rewrite

import (
	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// withQuery is a CTE that has been expanded.
type withQuery struct {
	*logical.CTE
	// shared is set if it runs once, on the QD. Otherwise each scan has a copy,
	// which runs where its rows are, with the conditions of its reader.
	shared, finished bool
}

const (
	// A larger CTE is not copied, or a chain of them could double at each link.
	maxCopiedCTE = 24
	// maxWork bounds the relations that copying adds to a statement.
	maxWork = 1 << 17
)

func (r *rewriter) with(cte *logical.CTE) *withQuery {
	if w := r.ctes[cte]; w != nil {
		return w
	}
	if r.ctes == nil {
		r.ctes = map[*logical.CTE]*withQuery{}
	}
	w := &withQuery{CTE: cte}
	r.ctes[cte] = w
	cte.Relation = r.expand(cte.Relation)
	// One that refers to the query around it has other rows for each row of that.
	w.shared = logical.Free(cte.Relation).IsEmpty() && (cte.Materialized || hasEffects(cte.Relation) ||
		cte.Scans > 1 && (sizeOf(cte.Relation) > maxCopiedCTE || !isPlain(cte.Relation)))
	return w
}

// readCTE returns the rows of a CTE, under some columns.
func (r *rewriter) readCTE(cte *logical.CTE, columns []logical.Column) logical.Relation {
	w := r.with(cte)
	if !w.shared {
		rel, names := r.copy(w.Relation)
		return &logical.Compute{Input: rel, Columns: columns, Exprs: logical.Exprs(lists.Map(w.Columns, names.Column))}
	}
	if !w.finished {
		w.Relation, w.finished = r.finish(w.Relation), true
	}
	return &logical.CTEScan{CTE: cte, Columns: columns}
}

func (r *rewriter) copy(rel logical.Relation) (logical.Relation, logical.Renaming) {
	if r.work += sizeOf(rel); r.work > maxWork {
		r.fail(pgerror.New(pgerror.StatementTooComplex, "statement is too complex"))
		return logical.OneRow(), nil
	}
	return r.Vars.Copy(rel)
}

func sizeOf(rel logical.Relation) (size int) {
	logical.Walk(rel, func(logical.Relation) { size++ })
	return size
}

// hasEffects reports whether it matters how often rel runs.
func hasEffects(rel logical.Relation) bool {
	return logical.Contains(rel, func(rel logical.Relation) bool {
		switch rel.(type) {
		case *logical.Insert, *logical.Modify, *logical.Lock:
			return true
		default:
			return logical.PartsOf(rel).HasExpr(func(e *expr.Expr) bool { return expr.IsVolatile(e) && !expr.IsSerial(e) })
		}
	})
}

// isPlain reports whether two runs of rel surely give the same rows, and keeping
// those would save little.
func isPlain(rel logical.Relation) bool {
	return !hasEffects(rel) && !logical.Contains(rel, func(rel logical.Relation) bool {
		switch rel.(type) {
		case *logical.Aggregate, *logical.Window, *logical.Limit, *logical.Recursion, *logical.SystemView:
			return true
		default:
			return false
		}
	})
}
