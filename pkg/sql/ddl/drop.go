package ddl

import (
	"fmt"
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const severalObjects = "desired object(s)"

func (e Env) drop(s *bind.Drop) error {
	var (
		oids      []types.OID
		sequences []*sequence.Descriptor
		what      = severalObjects
	)
	if len(s.Names) == 1 {
		what = string(s.Kind) + " " + parse.QuoteName(s.Names[0])
	}
	for _, name := range s.Names {
		r, err := e.Catalog.LockName(e.Expr.Context, e.Tx, name, lock.AccessExclusive)
		switch found := kindOf(r, name); {
		case err != nil:
		case found == "":
			err = e.unless(s.IfExists, s.Kind.Missing(name))
		case found != s.Kind:
			err = s.Kind.Mismatch(name).WithHint("Use DROP %s to remove %s.", found.Keyword(), found.WithArticle())
		case found == bind.IndexKind:
			err = e.dropIndex(r.Table.Clone(), name)
		case found == bind.SequenceKind:
			sequences, err = append(sequences, r.Sequence), e.checkDroppable(r.Sequence)
		default:
			var owned []*sequence.Descriptor
			owned, err = e.lockOwned(r.OID(), everySequence)
			oids, sequences = append(oids, r.OID()), append(sequences, owned...)
		}
		if err != nil {
			return err
		}
	}
	return e.remove(what, oids, sequences, s.Cascade)
}

func (e Env) dropIndex(t *table.Descriptor, name string) error {
	i := indexNamed(t, name)
	if t.Indexes[i].Constraint != table.NoConstraint {
		name = parse.QuoteName(name)
		return required("index "+name, fmt.Sprintf("constraint %s on table %s", name, parse.QuoteName(t.Name)))
	}
	t.Indexes = slices.Delete(t.Indexes, i, i+1)
	return e.put(catalog.Relation{Table: t})
}

func (e Env) checkDroppable(d *sequence.Descriptor) error {
	if !d.Owner.Identity {
		return nil
	}
	t := e.Catalog.FindOID(e.Tx, d.Owner.Table).Table
	return required("sequence "+parse.QuoteName(d.Name), describeColumn(t, t.Columns[t.Position(d.Owner.Column)]))
}

func required(part, whole string) error {
	return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop %s because %s requires it", part, whole).
		WithHint("You can drop %s instead.", whole)
}

func describeColumn(t *table.Descriptor, c table.Column) string {
	return fmt.Sprintf("column %s of table %s", c.Name, parse.QuoteName(t.Name))
}

// dropOwned drops some of the sequences that a locked table owns.
func (e Env) dropOwned(owner types.OID, cascade bool, pick func(*sequence.Descriptor) bool) error {
	owned, err := e.lockOwned(owner, pick)
	if len(owned) == 0 {
		return err
	}
	return e.remove("sequence "+parse.QuoteName(owned[0].Name), nil, owned, cascade)
}

// remove drops tables and sequences, which are locked, and with cascade the
// defaults of other tables that use those sequences.
func (e Env) remove(what string, tables []types.OID, sequences []*sequence.Descriptor, cascade bool) error {
	change := catalog.Change{Remove: slices.Clone(tables)}
	for _, d := range sequences {
		change.Remove = append(change.Remove, d.OID)
	}
	if len(change.Remove) == 0 {
		return nil
	}
	used := func(c table.Column) int {
		return slices.IndexFunc(sequences, func(d *sequence.Descriptor) bool { return slices.Contains(c.Sequences, d.OID) })
	}
	var reasons, cascades []string
	for _, t := range e.Catalog.List(e.Tx) {
		if slices.Contains(tables, t.OID) || !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return used(c) >= 0 }) {
			continue
		}
		r, err := e.lockOID(t.OID, lock.AccessExclusive)
		if err != nil {
			return err
		}
		if r.Table == nil {
			continue
		}
		t = r.Table.Clone()
		for i, c := range t.Columns {
			if n := used(c); n >= 0 {
				dependent := "default value for " + describeColumn(t, c)
				reasons = append(reasons, dependent+" depends on sequence "+parse.QuoteName(sequences[n].Name))
				cascades = append(cascades, "drop cascades to "+dependent)
				t.Columns[i].Default, t.Columns[i].Sequences = "", nil
			}
		}
		change.Remove, change.Add = append(change.Remove, t.OID), append(change.Add, catalog.Relation{Table: t})
	}
	switch {
	case len(reasons) == 0:
	case !cascade:
		return dependedOn(what, reasons)
	case len(cascades) == 1:
		e.Notice(pgerror.New(pgerror.SuccessfulCompletion, "%s", cascades[0]).WithSeverity(pgerror.Notice))
	default:
		e.Notice(pgerror.New(pgerror.SuccessfulCompletion, "drop cascades to %d other objects", len(cascades)).
			WithDetail("%s", strings.Join(cascades, "\n")).WithSeverity(pgerror.Notice))
	}
	return e.ChangeCatalog(change)
}

func dependedOn(what string, reasons []string) error {
	pronoun := "it"
	if what == severalObjects {
		pronoun = "them"
	}
	return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop %s because other objects depend on %s", what, pronoun).
		WithDetail("%s", strings.Join(reasons, "\n")).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
}
