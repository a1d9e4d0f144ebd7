package estimate

// The share of rows that meet a condition. A table's own conditions are tried on
// its sample, which sees through correlations and patterns. The rest are guessed
// from counts of distinct values.

import (
	"context"
	"time"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	unknownShare = 1.0 / 3
	// Fewer rows of a sample than this say only that the share is small.
	minSampledRows = 4
	// An anti join is never trusted to leave less than this.
	minUnmatchedShare = 0.1
)

// JoinRows returns the rows of a join, given the share of all pairs that match.
func JoinRows(kind logical.JoinKind, left, right, share float64) float64 {
	pairs := clamp(left * share * right)
	switch kind {
	case logical.Inner:
		return pairs
	case logical.Left:
		return max(left, pairs)
	case logical.Full:
		return max(left, right, pairs)
	case logical.Semi:
		return min(left, pairs)
	case logical.Anti:
		return clamp(max(left-pairs, left*minUnmatchedShare))
	default:
		return left
	}
}

// MatchShare returns the share of all pairs that meet a join's conditions.
func (e *Estimator) MatchShare(equal []logical.Equality, others []*expr.Expr) float64 {
	share := e.Share(others...)
	if len(equal) == 0 {
		return share
	}
	var left, right []*expr.Expr
	keys := 1.0
	for _, eq := range equal {
		left, right = append(left, eq.Left), append(right, eq.Right)
		keys = max(keys, e.Distinct(eq.Left), e.Distinct(eq.Right))
	}
	if len(equal) > 1 {
		// Several columns are mostly a foreign key, whose values the lesser side lists.
		rows := func(s *source) float64 { return s.rows }
		keys = max(keys, min(e.combinations(left, rows), e.combinations(right, rows)))
	}
	return share / keys
}

// Share returns the share of rows that meet all of some conditions.
func (e *Estimator) Share(conditions ...*expr.Expr) float64 {
	share := 1.0
	for _, c := range conditions {
		share *= e.shareOf(c)
	}
	return share
}

func (e *Estimator) shareOf(c *expr.Expr) float64 {
	switch c.Op {
	case expr.And:
		return e.Share(c.Args...)
	case expr.Or:
		left := 1.0
		for _, arg := range c.Args {
			left *= 1 - e.shareOf(arg)
		}
		return 1 - left
	case expr.Not:
		return 1 - e.shareOf(c.Args[0])
	case expr.In:
		return min(1, float64(len(c.Args)-1)/e.Distinct(c.Args[0]))
	}
	if a, b, ok := expr.AsEquality(c); ok {
		return 1 / max(e.Distinct(a), e.Distinct(b))
	}
	if operand := expr.AsNullTest(c); operand != nil {
		return max(e.describe(operand).NullShare, 0.01)
	}
	return unknownShare
}

func (e *Estimator) filter(f *logical.Filter) float64 {
	input, conditions := logical.Unfiltered(f)
	rows := e.Rows(input)
	scan, ok := input.(*logical.Scan)
	if !ok {
		return rows * e.Share(conditions...)
	}
	stored := scan.Columns[:len(scan.Table.Columns)]
	own := logical.SetOf(stored...)
	tried, guessed := lists.Partition(conditions, func(c *expr.Expr) bool { return canTry(c, own) })
	rows *= e.sampledShare(scan, tried) * e.Share(guessed...)
	e.columns[scan.Columns[0].Var].source.filtered = clamp(rows)
	for _, c := range stored {
		if values := expr.AllowedValues(f.Condition, int(c.Var), expr.IsFixed); values != nil {
			known := e.columns[c.Var]
			known.Distinct = min(known.Distinct, float64(len(values)))
			e.columns[c.Var] = known
		}
	}
	return rows
}

func canTry(c *expr.Expr, own logical.Set) bool {
	return !expr.HasParam(c) && !expr.IsVolatile(c) && !expr.NeedsSession(c) && logical.VarsIn(c).Within(own)
}

func (e *Estimator) sampledShare(scan *logical.Scan, conditions []*expr.Expr) float64 {
	guess, sample := e.Share(conditions...), e.table(scan.Table).Sample
	if len(conditions) == 0 || sample == nil || sample.Rows == 0 {
		return guess
	}
	positions := logical.Substituting(scan.Columns, lists.Tabulate(len(scan.Columns), func(i int) *expr.Expr {
		return expr.NewColumn(i, scan.Columns[i].Type)
	}))
	switch passed, err := try(positions.Expr(expr.Conjunction(conditions...)), sample); {
	case err != nil: // the query reports it, if it meets such a row
		return guess
	case passed < minSampledRows:
		return min(guess, float64(passed+1)/float64(sample.Rows))
	default:
		return float64(passed) / float64(sample.Rows)
	}
}

// maxTrial keeps a slow function from holding up the plan.
const maxTrial = 20 * time.Millisecond

func try(condition *expr.Expr, sample *vector.Batch) (passed int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), maxTrial)
	defer cancel()
	now := types.TimeValue(time.Now()).Int
	env := &expr.Env{Context: ctx, Style: types.Style{Zone: time.UTC, Now: now}, StatementStart: now}
	sel, err := expr.Compile(condition).Select(env, sample)
	return len(sel), err
}
