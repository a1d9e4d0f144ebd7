package sqlgen

import (
	"fmt"
	"strings"
)

// windows makes the window functions of one select list.
type windows struct {
	*generator
	scope
	identified bool   // rows that agree in the scope's columns are equal
	named      string // the definition of the window "w"
}

// maxTotalOrder bounds the columns that a window sorts by to leave only equal rows tied.
const maxTotalOrder = 7

func (w *windows) call(k kind) string {
	defer w.piece("window")()
	if w.chance(50) && w.identified && len(w.columns) <= maxTotalOrder {
		return w.positional(k)
	}
	if k == bigint && w.chance(40) {
		return pick(w.generator, "rank()", "dense_rank()") + " OVER (" + w.byPeers() + ")"
	}
	if plainAggregates[k] == nil {
		return w.expr(w.scope, k, 1)
	}
	return w.aggregate(k) + " OVER (" + w.byPeers() + ")"
}

func (w *windows) aggregate(k kind) string {
	return w.expand(w.scope, pick(w.generator, plainAggregates[k]...), k, 1) + ")" + w.aggregateFilter(w.scope)
}

// positional makes a function that tells equal rows apart. All such functions share one window, because
// two windows could put those rows in different orders.
func (w *windows) positional(k kind) string {
	if w.named == "" {
		w.named = w.partition() + "ORDER BY " + w.sortKeys(each(shuffled(w.generator, w.columns), column.ref)) + w.frame("ROWS", "1", "2", "5")
	}
	options := []string{
		"{lag|lead}({same})", "{lag|lead}({same}, {0|2|-1}, {same})", "{first_value|last_value}({same})", "nth_value({same}, {1|2|3})",
	}
	switch {
	case k == bigint && w.chance(50):
		options = []string{"row_number()"}
	case k == integer && w.chance(20):
		options = []string{"ntile({2|3|7})"}
	case k == text:
		options = each(options, strings.NewReplacer("{same}", "{same}::text").Replace)
	}
	if plainAggregates[k] != nil && w.chance(40) {
		return w.aggregate(k) + " OVER w"
	}
	return w.expand(w.scope, pick(w.generator, options...), k, 0) + " OVER w"
}

// byPeers defines a window that treats tied rows alike.
func (w *windows) byPeers() string {
	partition := w.partition()
	if !w.chance(75) {
		return strings.TrimSpace(partition)
	}
	c := pick(w.generator, w.columns...)
	order := partition + "ORDER BY " + c.sql + w.direction()
	switch {
	case w.chance(35):
		return order + ", " + pick(w.generator, w.columns...).sql + w.frame("GROUPS", "0", "1", "2")
	case c.kind <= float:
		return order + w.frame("RANGE", "0", "1", "3")
	case c.kind == date || c.kind == timestamp:
		return order + w.frame("RANGE", "interval '1 day'", "interval '1 month'")
	}
	return order + w.frame("RANGE")
}

func (w *windows) partition() string {
	keys := shuffled(w.generator, w.columns)[:min(len(w.columns), w.weighted(35, 50, 15))]
	return when(len(keys) > 0, "PARTITION BY "+list(keys, column.ref)+" ")
}

// frame returns a frame clause, or none. A frame whose start moves can take quadratic time.
func (w *windows) frame(mode string, offsets ...string) string {
	if w.scope.rows > maxCollected || !w.chance(65) {
		return ""
	}
	bounds := []string{"UNBOUNDED PRECEDING", "CURRENT ROW", "UNBOUNDED FOLLOWING"}
	if len(offsets) > 0 {
		bounds = []string{bounds[0], "%s PRECEDING", bounds[1], "%s FOLLOWING", bounds[2]}
	}
	start := w.intn(len(bounds) - 1)
	end := len(bounds) - 1 - w.intn(len(bounds)-max(start, 1))
	bound := func(i int) string {
		if strings.HasPrefix(bounds[i], "%s") {
			return fmt.Sprintf(bounds[i], pick(w.generator, offsets...))
		}
		return bounds[i]
	}
	exclude := []string{"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"}[w.weighted(76, 8, 8, 8)]
	// PostgreSQL's first_value and its kin give the current row for an excluded tie, even if the frame lacks it.
	if current := len(bounds) / 2; exclude == " EXCLUDE TIES" && (start > current || end < current) {
		exclude = ""
	}
	return fmt.Sprintf(" %s BETWEEN %s AND %s%s", mode, bound(start), bound(end), exclude)
}
