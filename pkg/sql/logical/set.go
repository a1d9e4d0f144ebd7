package logical

import (
	"slices"

	"drupe/pkg/sql/expr"
)

// Set is a set of Vars. Only the methods that say so change one.
type Set []uint64

// SetOf returns the Vars of some columns.
func SetOf(columns ...Column) (s Set) {
	s.addColumns(columns)
	return s
}

// VarsIn returns the Vars that some expressions, which may be nil, refer to.
func VarsIn(exprs ...*expr.Expr) (s Set) {
	for _, e := range exprs {
		s.addExpr(e)
	}
	return s
}

// Add changes s to have v.
func (s *Set) Add(v Var) {
	for int(v/64) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[v/64] |= 1 << (v % 64)
}

func (s *Set) addColumns(columns []Column) {
	for _, c := range columns {
		s.Add(c.Var)
	}
}

func (s *Set) addExpr(e *expr.Expr) {
	expr.Walk(e, func(node *expr.Expr) {
		if node.Op == expr.Column {
			s.Add(Var(node.Index))
		}
	})
}

func (s Set) word(i int) uint64 {
	if i < len(s) {
		return s[i]
	}
	return 0
}

// Has reports whether v is in s.
func (s Set) Has(v Var) bool { return s.word(int(v/64))&(1<<(v%64)) != 0 }

// Holds reports whether c's Var is in s.
func (s Set) Holds(c Column) bool { return s.Has(c.Var) }

// IsEmpty reports whether s has no Var.
func (s Set) IsEmpty() bool { return !s.Meets(s) }

// Meets reports whether s and t have a Var in common.
func (s Set) Meets(t Set) bool {
	for i, w := range s {
		if w&t.word(i) != 0 {
			return true
		}
	}
	return false
}

// Within reports whether t has all of s.
func (s Set) Within(t Set) bool {
	for i, w := range s {
		if w&^t.word(i) != 0 {
			return false
		}
	}
	return true
}

// With returns the union of s and t.
func (s Set) With(t Set) Set {
	if len(s) < len(t) {
		s, t = t, s
	}
	s = slices.Clone(s)
	for i, w := range t {
		s[i] |= w
	}
	return s
}

// Without returns the Vars of s that are not in t.
func (s Set) Without(t Set) Set {
	s = slices.Clone(s)
	for i := range s {
		s[i] &^= t.word(i)
	}
	return s
}

// Shared returns the Vars that are in both s and t.
func (s Set) Shared(t Set) Set { return s.Without(s.Without(t)) }

// UsedBy reports whether e, which may be nil, refers to a Var in s.
func (s Set) UsedBy(e *expr.Expr) (used bool) {
	expr.Walk(e, func(node *expr.Expr) { used = used || node.Op == expr.Column && s.Has(Var(node.Index)) })
	return used
}
