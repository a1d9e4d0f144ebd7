package session

// Foreign keys are kept by keys, not by rows, and all of a debt's at once. The only fault
// is a key that the child has and the parent lacks, whatever was done in between.
//
// The writer of a child locks the parent's key before it commits. The writer of a parent
// waits for such locks, and then looks for children with a snapshot of that moment.

import (
	"fmt"
	"slices"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (d *debts) settle(o *debt) error {
	switch action := o.Action(); {
	case o.Event == logical.HalfNull:
		return d.refuseAny(o.Debt, findHalfNull, keys{})
	case o.Event == logical.Referred:
		return d.requireParents(o.Debt, o.keys)
	case action == table.NoAction || action == table.Restrict:
		return d.requireChildless(o)
	case action == table.SetDefault: // which may be one of the keys that are gone
		if err := d.act(o); err != nil {
			return err
		}
		return d.requireChildless(o)
	default:
		return d.act(o)
	}
}

// requireParents takes keys that are Referred.
func (d *debts) requireParents(o logical.Debt, referred keys) error {
	orphans, err := d.query(o, lockParents, referred)
	if err != nil {
		return err
	}
	defer orphans.close()
	// The first is nearly always a fault. If not, the children may all be gone by now.
	if err := d.refuseChildren(o, orphans, 1); err != nil || orphans.count() < 2 {
		return err
	}
	kept, err := d.query(o, findChildren, orphans)
	if err != nil {
		return err
	}
	defer kept.close()
	return d.refuseChildren(o, kept, kept.count())
}

// requireChildless takes keys that are gone from the parent. Unless it is RESTRICT, another
// row may have taken one since.
func (d *debts) requireChildless(o *debt) error {
	referred, err := d.query(o.Debt, findChildren, o.keys)
	if err != nil {
		return err
	}
	defer referred.close()
	if o.Action() == table.Restrict {
		return d.refuseChildren(o.Debt, referred, referred.count())
	}
	return d.requireParents(o.Debt, referred)
}

// refuseChildren fails at the first of so many keys that a row of the child has.
func (d *debts) refuseChildren(o logical.Debt, lost keys, most int) error {
	for r := lost.read(); ; {
		b, err := r.Next()
		for row := 0; b != nil && row < b.Rows && most > 0 && err == nil; row++ {
			one, key := d.newKeys(lost.columns), vector.NewBatch(lost.columns)
			key.AppendRow(rowOf(b, row)...)
			if err = one.add(key); err == nil {
				err = d.refuseAny(o, lockChild, one)
			}
			one.close()
			most--
		}
		if b == nil || most == 0 || err != nil {
			return err
		}
	}
}

// act cascades. Under REPEATABLE READ it must not miss a child that its snapshot does not show.
func (d *debts) act(o *debt) error {
	var present int64
	if d.s.settings.Values().Repeatable() {
		var err error
		if present, err = d.run(o.Debt, listChildren, o.keys, nil); err != nil {
			return err
		}
	}
	changed, err := d.run(o.Debt, changeChildren, o.keys, nil)
	if err == nil && changed < present {
		return pgerror.New(pgerror.SerializationFailure, "could not serialize access due to concurrent update")
	}
	return err
}

// CheckForeignKey has all segments look through a whole child at once.
func (d definer) CheckForeignKey(oid types.OID) error {
	names, debts := d.s.reader(), &d.s.debts
	o := logical.Debt{Link: logical.Link{Key: names.Reference(oid).Key}, Event: logical.Referred}
	switch {
	case o.Key == nil:
		return nil
	case o.Key.NotValid: // its types must still fit
		_, err := debts.plan(o, findOrphan, keys{})
		return err
	case o.Key.Full:
		if err := debts.refuseAny(o, findHalfNull, keys{}); err != nil {
			return err
		}
	}
	return debts.refuseAny(o, findOrphan, keys{})
}

// refuseAny fails if a step gives a key.
func (d *debts) refuseAny(o logical.Debt, step keyStep, given keys) error {
	_, err := d.run(o, step, given, func(_ []types.Type, b *vector.Batch) error { return d.violation(o, b) })
	return err
}

// violation reports the first of some keys, and shows it to a role that may read it.
func (d *debts) violation(o logical.Debt, keys *vector.Batch) error {
	names, style := d.s.reader(), d.s.style()
	r := names.Reference(o.Key.OID)
	child, parent := r.Child, names.Get(r.Key.Parent)
	shown, columns := child, r.Key.Columns
	if o.Event.OfParent() {
		shown, columns = parent, r.Key.ParentColumns
	}
	key := "Key"
	if names.Can(shown, access.Select) {
		key = fmt.Sprintf("Key (%s)=(%s)", strings.Join(shown.Table.Names(columns), ", "), strings.Join(lists.Map(keys.Columns, func(v *vector.Vector) string {
			if v.IsNull(0) {
				return "null"
			}
			return string(types.Append(nil, v.Kind, v.Value(0), &style))
		}), ", "))
	}
	e := pgerror.New(pgerror.ForeignKeyViolation, `insert or update on table "%s" violates foreign key constraint "%s"`, child.Name, r.Key.Name)
	e.Table, e.Constraint = child.Name, r.Key.Name
	switch {
	case o.Event.OfParent():
		e.Message = fmt.Sprintf(`update or delete on table "%s" violates foreign key constraint "%s" on table "%s"`, parent.Name, r.Key.Name, child.Name)
		return e.WithDetail(`%s is still referenced from table "%s".`, key, child.Name)
	case slices.ContainsFunc(keys.Columns, func(v *vector.Vector) bool { return v.IsNull(0) }):
		return e.WithDetail("MATCH FULL does not allow mixing of null and nonnull key values.")
	default:
		return e.WithDetail(`%s is not present in table "%s".`, key, parent.Name)
	}
}
