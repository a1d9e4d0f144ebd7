package bind

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// CreateEnum is CREATE TYPE ... AS ENUM.
type CreateEnum struct {
	tagged
	NewName
	Labels []string
}

// AddValue is ALTER TYPE ... ADD VALUE.
type AddValue struct {
	tagged
	Type               catalog.Name
	Label              string
	Neighbour          *string // nil if the value comes last
	After, IfNotExists bool
}

// RenameValue is ALTER TYPE ... RENAME VALUE.
type RenameValue struct {
	tagged
	Type            catalog.Name
	Label, NewLabel string
}

func checkLabel(label string) error {
	const maxBytes = 63
	if len(label) > maxBytes {
		return pgerror.New(pgerror.InvalidName, `invalid enum label "%s"`, label).WithDetail("Labels must be %d bytes or less.", maxBytes)
	}
	return nil
}

func (b *binder) createEnum(n *pg.CreateEnumStmt) (*CreateEnum, error) {
	name, err := RelationName(b.catalog, words(n.TypeName))
	labels, seen := words(n.Vals), map[string]bool{}
	for _, label := range labels {
		if seen[label] && err == nil {
			err = pgerror.New(pgerror.UniqueViolation, `enum label "%s" is used more than once`, label)
		}
		seen[label], err = true, cmp.Or(err, checkLabel(label))
	}
	return &CreateEnum{"CREATE TYPE", NewName{Name: name, Offset: int(nowhere)}, labels}, err
}

// alterEnum reads the text too, since the tree does not tell an empty label from none.
func (b *binder) alterEnum(n *pg.AlterEnumStmt) (Statement, error) {
	name, err := RelationName(b.catalog, words(n.TypeName))
	err = cmp.Or(err, checkLabel(n.NewVal))
	switch b.parsed.LastWord() {
	case "to":
		return &RenameValue{"ALTER TYPE", name, n.OldVal, n.NewVal}, err
	case "before", "after":
		return &AddValue{"ALTER TYPE", name, n.NewVal, &n.NewValNeighbor, n.NewValIsAfter, n.SkipIfNewValExists}, err
	}
	return &AddValue{"ALTER TYPE", name, n.NewVal, nil, true, n.SkipIfNewValExists}, err
}

// Relabel returns the edit that gives a table's values of an enum its present labels.
func Relabel(enum types.OID) Edit {
	return new(binder).edit(func(e *editor) error {
		for i, c := range e.t.Columns {
			if c.Type.EnumOID() == enum {
				e.values[c.ID], e.rewrite = expr.Relabel(expr.NewColumn(i, c.Type)), true
			}
		}
		return nil
	})
}
