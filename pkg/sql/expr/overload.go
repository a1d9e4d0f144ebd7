package expr

import (
	"slices"

	"drupe/pkg/types"
)

// category groups the kinds that may stand in for one another.
type category uint8

const (
	otherCategory category = iota
	boolCategory
	numberCategory
	stringCategory
	timeCategory
	spanCategory
	arrayCategory
	pseudoCategory
)

func categoryOf(k types.Kind) category {
	switch k {
	case types.Bool:
		return boolCategory
	case types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric, types.Oid,
		types.Regclass, types.Regproc, types.Regtype, types.Regnamespace, types.Regrole, types.Regprocedure:
		return numberCategory
	case types.Text, types.Varchar, types.Bpchar, types.Name:
		return stringCategory
	case types.Date, types.Time, types.Timetz, types.Timestamp, types.Timestamptz:
		return timeCategory
	case types.Interval:
		return spanCategory
	}
	switch {
	case k.IsArray():
		return arrayCategory
	case k == types.Void || k == types.Record || k >= anyKind:
		return pseudoCategory
	}
	return otherCategory
}

// isPreferred reports whether k wins ties within its category.
func isPreferred(k types.Kind) bool {
	switch k {
	case types.Bool, types.Float8, types.Oid, types.Text, types.Timestamptz, types.Interval:
		return true
	default:
		return false
	}
}

func isInteger(k types.Kind) bool { return k == types.Int2 || k == types.Int4 || k == types.Int8 }

// at returns the kind of argument i. The last kind repeats, for variadics.
func (s signature) at(i int) types.Kind { return s[min(i, len(s)-1)] }

func signatureOf(args []*Expr) signature {
	s := make(signature, len(args))
	for i, arg := range args {
		s[i] = arg.Type.Kind
	}
	return s
}

// accepts reports whether arguments of the given kinds convert implicitly.
func (f *function) accepts(given signature) bool {
	if len(given) != len(f.args) && (!f.variadic || len(given) < len(f.args)) {
		return false
	}
	for i, k := range given {
		if want := f.args.at(i); want < anyKind && !canCast(k, want, Implicit) {
			return false
		}
	}
	_, agree := f.element(given)
	return agree
}

// bestOverloads narrows ids to those that suit the given kinds best, by the
// steps of PostgreSQL's manual ("Type Conversion"). A call needs exactly one.
func bestOverloads(ids []FuncID, given signature) []FuncID {
	for i, id := range ids {
		if slices.Equal(builtins.entries[id].args, given) {
			return ids[i : i+1]
		}
	}
	var best candidates
	for _, id := range ids {
		if builtins.entries[id].accepts(given) {
			best = append(best, id)
		}
	}
	best = best.withMost(given, func(have, want types.Kind) bool { return have == want })
	best = best.withMost(given, func(have, want types.Kind) bool {
		return have == want || isPreferred(want) && categoryOf(have) == categoryOf(want)
	})
	if len(best) > 1 && slices.Contains(given, types.Unknown) {
		best = best.byUnknownCategories(given).byKnownKind(given)
	}
	return best
}

type candidates []FuncID

// withMost keeps the candidates that match at the most known arguments.
func (c candidates) withMost(given signature, match func(have, want types.Kind) bool) candidates {
	best, most := c[:0], 0
	for _, id := range c {
		score := 0
		for i, have := range given {
			if have != types.Unknown && match(have, builtins.entries[id].args.at(i)) {
				score++
			}
		}
		if score > most {
			best, most = best[:0], score
		}
		if score == most {
			best = append(best, id)
		}
	}
	return best
}

// where keeps the candidates that pass, unless none does.
func (c candidates) where(pass func(*function) bool) candidates {
	kept := slices.DeleteFunc(slices.Clone(c), func(id FuncID) bool { return !pass(builtins.entries[id]) })
	if len(kept) == 0 {
		return c
	}
	return kept
}

// byUnknownCategories takes each unknown argument for a string if it can be
// one, or else for the one category that all candidates want there.
func (c candidates) byUnknownCategories(given signature) candidates {
	best := c
	for i, have := range given {
		if have != types.Unknown {
			continue
		}
		wanted := make([]category, len(c))
		for j, id := range c {
			wanted[j] = categoryOf(builtins.entries[id].args.at(i))
		}
		chosen := stringCategory
		if !slices.Contains(wanted, chosen) {
			if chosen = wanted[0]; len(slices.Compact(wanted)) > 1 {
				return c
			}
		}
		best = best.where(func(f *function) bool { return categoryOf(f.args.at(i)) == chosen }).
			where(func(f *function) bool { return isPreferred(f.args.at(i)) })
	}
	return best
}

// byKnownKind takes the unknown arguments for the kind that all others share.
func (c candidates) byKnownKind(given signature) candidates {
	known := slices.Compact(slices.DeleteFunc(slices.Clone(given), func(k types.Kind) bool { return k == types.Unknown }))
	if len(known) != 1 {
		return c
	}
	assumed := slices.Repeat(known, len(given))
	return c.where(func(f *function) bool { return f.accepts(assumed) })
}
