// Package sqlgen makes random tables, and random statements that have exactly one right answer.
//
// No plan may change an answer, so the generator keeps these rules:
//   - Whatever picks rows by position (LIMIT, DISTINCT ON, ROWS frames, row_number, ordered aggregates)
//     orders them so that only equal rows tie.
//   - No expression can fail: values are small, factors and offsets are taken modulo something, and
//     divisors pass through NULLIF. A scalar subquery has at most one row by its form.
//   - Floats are small multiples of a power of two, so their sums are exact in any order. Those that are
//     not, such as a deviation, appear only in the outermost select list.
//   - Either of 1.0 and 1.00 may stand for their group, and either of 0 and -0. So a float, or a numeric
//     whose scale varies, is never divided or turned into text.
//   - Every relation carries a bound on its rows, and takes a share of the statement's budget.
package sqlgen
