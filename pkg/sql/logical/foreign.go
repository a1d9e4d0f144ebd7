package logical

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Link is a foreign key with its two tables.
type Link struct {
	Key           *table.ForeignKey
	Child, Parent *table.Descriptor
	// Values are the child's key, over positions in its table, in kinds that compare
	// and hash as the parent's do.
	Values []*expr.Expr
}

// ValuesIn returns the key of a row of the child.
func (l Link) ValuesIn(row []Column) []*expr.Expr {
	values := make([]*expr.Expr, len(l.Values))
	for i, e := range l.Values {
		values[i] = inRow(row, e)
	}
	return values
}

// Event is a way in which a write may break a foreign key. It comes with keys.
type Event uint8

// The events.
const (
	Referred Event = iota // keys that child rows were given, each with that row's gp_segment_id
	HalfNull              // those of them that MATCH FULL refuses
	Deleted               // keys of parent rows
	Rekeyed               // their old keys, each followed by the new one if that cascades
)

// Debt is what a statement leaves to be done for a foreign key.
type Debt struct {
	Link
	Event Event
}

// Action returns what is to be done. A child's keys are checked as NO ACTION checks.
func (d Debt) Action() table.Action {
	switch d.Event {
	case Deleted:
		return d.Key.OnDelete
	case Rekeyed:
		return d.Key.OnUpdate
	default:
		return table.NoAction
	}
}

// OfParent reports whether it was the parent that was written.
func (e Event) OfParent() bool { return e == Deleted || e == Rekeyed }

// IsHalfNull returns the condition that some of a key's values are NULL, but not all.
func IsHalfNull(key []*expr.Expr) *expr.Expr {
	var null, given []*expr.Expr
	for _, e := range key {
		null, given = append(null, expr.IsNull.Of(e)), append(given, expr.IsNotNull.Of(e))
	}
	return expr.Conjunction(expr.Disjunction(null...), expr.Disjunction(given...))
}

// IsGiven returns the conditions that none of a key's values is NULL.
func IsGiven(key []*expr.Expr) (conditions []*expr.Expr) {
	for _, e := range key {
		conditions = append(conditions, expr.IsNotNull.Of(e))
	}
	return conditions
}
