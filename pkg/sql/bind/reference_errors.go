package bind

// Errors about names, with hints at what may have been meant.

import (
	"cmp"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

const outOfReach = "but it cannot be referenced from this part of the query."

func invalidEntry(code pgerror.Code, name string, offset int32) *pgerror.Error {
	return errorAt(offset, code, `invalid reference to FROM-clause entry for table "%s"`, name)
}

// label is the name of a relation in messages.
func (r *relation) label() string {
	if r.kind == joinRelation {
		return cmp.Or(r.name, "unnamed_join")
	}
	return cmp.Or(r.name, "unnamed_subquery")
}

func (s *scope) forbiddenEntry(e entry, offset int32) error {
	err := invalidEntry(pgerror.InvalidColumnReference, e.label(), offset)
	if e.relation == s.target {
		return err.WithHint(`There is an entry for table "%s", `+outOfReach, e.name)
	}
	return err.WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference.")
}

// allRelations returns those of s and of the levels around it, even the hidden ones.
func (s *scope) allRelations() (all []*relation) {
	for at := s; at != nil; at = at.outer {
		all = append(all, at.relations...)
	}
	return all
}

func (s *scope) missingRelation(schema, name string, offset int32) error {
	for _, r := range s.allRelations() {
		if r.name != name && (r.realName != name || schema != "" && r.schema != "") {
			continue
		}
		err := invalidEntry(pgerror.UndefinedTable, name, offset)
		if _, shown, _ := s.findRelation("", r.name, offset); shown == r && r.name != name {
			return err.WithHint(`Perhaps you meant to reference the table alias "%s".`, r.name)
		}
		return err.WithHint(`There is an entry for table "%s", `+outOfReach, r.name)
	}
	return errorAt(offset, pgerror.UndefinedTable, `missing FROM-clause entry for table "%s"`, name)
}

// maxSlip is the most edits that a name may be from one that is suggested for it.
const maxSlip = 3

// missingColumn hints at the one or two columns that name may be a slip for.
func (s *scope) missingColumn(qualifier, name string, offset int32) error {
	written := `"` + name + `"`
	if qualifier != "" {
		written = qualifier + "." + name
	}
	err := errorAt(offset, pgerror.UndefinedColumn, "column %s does not exist", written)
	var nearest []string
	least := maxSlip
	for _, r := range s.allRelations() {
		if r.kind == joinRelation {
			continue
		}
		penalty := 0
		if qualifier != "" {
			penalty = editDistance([]rune(qualifier), []rune(r.label()))
		}
		if penalty == 0 && slices.ContainsFunc(r.fields, func(f field) bool { return f.name == name }) {
			return err.WithHint(`There is a column named "%s" in table "%s", `+outOfReach, name, r.label())
		}
		for _, f := range r.fields[:r.visible] {
			distance := editDistance([]rune(f.name), []rune(name))
			if distance > len(name)/2 {
				continue
			}
			if distance += penalty; distance < least {
				nearest, least = nil, distance
			}
			if distance == least {
				nearest = append(nearest, `the column "`+r.label()+"."+f.name+`"`)
			}
		}
	}
	if len(nearest) == 0 || len(nearest) > 2 {
		return err
	}
	return err.WithHint("Perhaps you meant to reference %s.", strings.Join(nearest, " or "))
}

// editDistance is Levenshtein's.
func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// qualifiedName returns the name of a column of the level's FROM.
func (l *level) qualifiedName(column *expr.Expr) string {
	for _, r := range l.relations {
		if expr.Equal(r.present, column) {
			return r.label() + ".*"
		}
		for _, f := range r.fields {
			if expr.Equal(f.value, column) {
				return r.label() + "." + f.name
			}
		}
	}
	return unnamedColumn
}
