package ddl

// A removal walks the dependencies depth first and newest first, and reports them
// in the reverse of the order in which it left them, as PostgreSQL does.

import (
	"fmt"
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// removal is all that one statement drops.
type removal struct {
	Env
	named   []*victim // by the statement
	victims []*victim
	at      map[catalog.Address]*victim
}

type victim struct {
	catalog.Address
	object *catalog.Object // that it is, or is a part of
	cause  *victim
	quiet  bool // it needs no CASCADE
	gone   bool // the caller has dropped it
}

func (e Env) newRemoval() *removal { return &removal{Env: e, at: map[catalog.Address]*victim{}} }

// add takes in a locked object or a part of it, and locks what depends on that.
func (r *removal) add(o *catalog.Object, a catalog.Address) error {
	r.named = append(r.named, &victim{Address: a, object: o, quiet: true})
	return r.visit(r.named[len(r.named)-1])
}

// addGone is add for a part that a table has already lost.
func (r *removal) addGone(o *catalog.Object, a catalog.Address) error {
	err := r.add(o, a)
	r.at[a].gone = true
	return err
}

func (r *removal) visit(v *victim) error {
	if seen := r.at[v.Address]; seen != nil {
		seen.quiet = seen.quiet || v.quiet
		return nil
	}
	r.at[v.Address] = v
	for _, d := range slices.Backward(r.Catalog.Dependents(r.Tx, v.Address)) {
		o, err := r.LockOID(d.Dependent.OID, lock.AccessExclusive)
		if o != nil && slices.Contains(o.Dependencies(), d) { // it may have changed meanwhile
			err = r.visit(&victim{Address: d.Dependent, object: o, cause: v, quiet: d.Automatic || r.Catalog.IsAbandoned(r.Get(o.Parent))})
		}
		if err != nil {
			return err
		}
	}
	r.victims = append(r.victims, v)
	return nil
}

// isCovered reports whether v is a part of another victim.
func (r *removal) isCovered(v *victim) bool {
	whole, column := r.at[catalog.Address{OID: v.OID}], r.at[catalog.Address{OID: v.OID, Column: v.Column}]
	return whole != nil && whole != v || column != nil && column != v
}

// checksVictim reports whether v is a check that goes with a column anyway.
func (r *removal) checksVictim(v *victim) bool {
	return v.Constraint != "" && slices.ContainsFunc(v.object.Table.Checks, func(c table.Check) bool {
		return c.Name == v.Constraint && slices.ContainsFunc(c.Columns(), func(id heap.ColumnID) bool { return r.at[catalog.Address{OID: v.OID, Column: id}] != nil })
	})
}

// finish drops all the victims, unless some need a CASCADE that was not given.
func (r *removal) finish(cascade bool) error {
	const maxLines = 100
	var lines []string
	count := 0
	for _, v := range slices.Backward(r.victims) {
		if v.quiet || r.isCovered(v) || r.checksVictim(v) {
			continue
		}
		switch count++; {
		case count > maxLines:
		case cascade:
			lines = append(lines, "drop cascades to "+r.describePart(v.object, v.Address))
		default:
			lines = append(lines, r.describePart(v.object, v.Address)+" depends on "+r.describeCause(v))
		}
	}
	if count == maxLines+1 {
		lines = append(lines, "and 1 other object")
	} else if count > maxLines {
		lines = append(lines, fmt.Sprintf("and %d other objects", count-maxLines))
	}
	switch detail := strings.Join(lines, "\n"); {
	case count == 0:
	case !cascade:
		return r.refusal().WithDetail("%s", detail).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	case count == 1:
		r.Notice(notice("%s", detail))
	default:
		r.Notice(notice("drop cascades to %d other objects", count).WithDetail("%s", detail))
	}
	return r.apply()
}

// describeCause names an index for a foreign key, and its constraint for anything else.
func (r *removal) describeCause(v *victim) string {
	o, a := v.cause.object, v.cause.Address
	if v.Constraint != "" && a.OID != o.OID {
		i := slices.IndexFunc(o.Table.Indexes, func(x table.Index) bool { return x.OID == a.OID })
		return r.describe(&catalog.Object{Kind: catalog.Index, OID: a.OID, Parent: o.Parent, Name: o.Table.Indexes[i].Name, Table: o.Table})
	}
	return r.describePart(o, a)
}

func (r *removal) refusal() *pgerror.Error {
	if len(r.named) > 1 {
		return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop desired object(s) because other objects depend on them")
	}
	return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop %s because other objects depend on it",
		r.describePart(r.named[0].object, r.named[0].Address))
}

// apply drops the objects, defaults and checks in one step, and then the columns.
func (r *removal) apply() error {
	var change catalog.Change
	trimmed, columns := map[types.OID]*table.Descriptor{}, map[types.OID][]heap.ColumnID{}
	for _, v := range r.victims {
		switch {
		case v.gone || r.isCovered(v):
		case v.Address == catalog.Address{OID: v.OID}:
			change.Remove = append(change.Remove, v.OID)
		default:
			if trimmed[v.OID] == nil {
				trimmed[v.OID] = v.object.Table.Clone()
				change.Remove, change.Add = append(change.Remove, v.OID), append(change.Add, v.object.WithTable(trimmed[v.OID]))
			}
			if t := trimmed[v.OID]; v.Constraint != "" {
				t.Checks = slices.DeleteFunc(t.Checks, func(c table.Check) bool { return c.Name == v.Constraint })
				t.DropForeignKey(v.Constraint)
			} else if t.Columns[t.Position(v.Column)].DropDefault(); !v.Default {
				columns[v.OID] = append(columns[v.OID], v.Column)
			}
		}
	}
	if len(change.Remove) == 0 {
		return nil
	}
	err := r.ChangeCatalog(change)
	for _, o := range change.Add {
		if ids := columns[o.OID]; ids != nil && err == nil {
			err = r.alter(o, bind.DropColumns(ids))
		}
	}
	return err
}

func (e Env) quoted(o *catalog.Object) string {
	if o.Kind == catalog.Index && e.Get(o.OID) == nil { // it has just been dropped
		return catalog.Name{Schema: e.ShortName(e.Get(o.Whole())).Schema, Name: o.Name}.Quoted()
	}
	return e.ShortName(o).Quoted()
}

func (e Env) describe(o *catalog.Object) string {
	if o.Kind == catalog.Schema || o.Kind == catalog.Database {
		return string(o.Kind) + " " + o.Name
	}
	return string(o.Kind) + " " + e.quoted(o)
}

// describePart describes o or a part of it, which may be the constraint of an index.
func (e Env) describePart(o *catalog.Object, a catalog.Address) string {
	switch {
	case a.OID != o.OID:
		i := slices.IndexFunc(o.Table.Indexes, func(x table.Index) bool { return x.OID == a.OID })
		return fmt.Sprintf("constraint %s on %s", parse.QuoteName(o.Table.Indexes[i].Name), e.describe(o))
	case a.Constraint != "":
		return fmt.Sprintf("constraint %s on %s", a.Constraint, e.describe(o))
	case a.Default:
		return "default value for " + e.describePart(o, catalog.Address{OID: a.OID, Column: a.Column})
	case a.Column != 0:
		return fmt.Sprintf("column %s of %s", o.Table.Columns[o.Table.Position(a.Column)].Name, e.describe(o))
	}
	return e.describe(o)
}
