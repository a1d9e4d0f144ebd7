package session

// What a transaction has yet to do for its foreign keys, and when.

import (
	"maps"
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// debts is the exec.Debts of a session.
type debts struct {
	s       *Session
	account spill.Account
	// due are settled in this order at the end of the statement. A cascade adds more.
	due      []*debt
	settling bool
	deferred []*debt // one for each foreign key and event
	timing   timing
	plans    map[keyPlan]*planned
}

type debt struct {
	logical.Debt
	keys
}

// timing is what SET CONSTRAINTS has said: true for DEFERRED, by the OID, where zero is
// ALL. Nobody changes one, so a savepoint can share it.
type timing map[types.OID]bool

func (t timing) defers(d logical.Debt) bool {
	if !d.Key.Deferrable || d.Action() != table.NoAction {
		return false
	}
	for _, oid := range []types.OID{d.Key.OID, 0} {
		if deferred, said := t[oid]; said {
			return deferred
		}
	}
	return d.Key.Deferred
}

// Owe implements exec.Debts.
func (d *debts) Owe(n *plan.Owe, rows *vector.Batch) error {
	columns := n.Input.Types()
	fits := func(o *debt) bool {
		return o.Key.OID == n.Key.OID && o.Event == n.Event && slices.EqualFunc(o.columns, columns, types.Type.Same)
	}
	list, from := &d.due, max(0, len(d.due)-1) // only the last can take more, or the order would change
	if d.timing.defers(n.Debt) {
		list, from = &d.deferred, 0
	}
	i := slices.IndexFunc((*list)[from:], fits)
	if i < 0 {
		i, *list = len(*list)-from, append(*list, &debt{keys: d.newKeys(columns)})
	}
	o := (*list)[from+i]
	o.Debt = n.Debt
	return o.add(rows)
}

// Settle implements exec.Debts. A cascade's own call leaves the work to the loop that runs it.
func (d *debts) Settle() (err error) {
	if d.settling {
		return nil
	}
	d.settling = true
	for len(d.due) > 0 {
		o := d.due[0]
		if d.due = d.due[1:]; err == nil {
			err = d.settle(o)
		}
		o.spool.Close()
	}
	d.settling = false
	return err
}

func (d *debts) isPending() bool {
	return slices.ContainsFunc(d.deferred, func(o *debt) bool { return o.count() > 0 })
}

// settleDeferred settles all that are deferred, or only those that should no longer be.
// Their keys stay while a savepoint could bring them back.
func (d *debts) settleDeferred(all bool) error {
	for _, o := range d.deferred {
		if o.count() == 0 || !all && d.timing.defers(o.Debt) {
			continue
		}
		if err := d.settle(o); err != nil {
			return err
		}
		if o.extent = (extent{}); len(d.s.tx.savepoints) == 0 {
			o.spool.Clear()
		}
	}
	return nil
}

// debtMark is what a savepoint keeps.
type debtMark struct {
	timing  timing
	extents []extent // of the deferred debts that there were
}

func (d *debts) mark() debtMark {
	m := debtMark{timing: d.timing}
	for _, o := range d.deferred {
		m.extents = append(m.extents, o.extent)
	}
	return m
}

// rollbackTo also drops what a failed statement has left. The zero mark ends the transaction.
func (d *debts) rollbackTo(m debtMark) {
	for _, o := range slices.Concat(d.due, d.deferred[len(m.extents):]) {
		o.spool.Close()
	}
	d.due, d.deferred, d.timing = nil, slices.Delete(d.deferred, len(m.extents), len(d.deferred)), m.timing
	for i, o := range d.deferred {
		o.extent = m.extents[i]
	}
}

// checkSettled refuses to change a table whose rows are still to be checked.
func (d *debts) checkSettled(command string, change catalog.Change) error {
	if !slices.Contains([]string{"ALTER TABLE", "DROP TABLE", "TRUNCATE TABLE", "CREATE INDEX"}, command) {
		return nil
	}
	for _, o := range d.deferred {
		oid := o.Child.OID
		if o.Event.OfParent() {
			oid = o.Parent.OID
		}
		t := d.s.host.Catalog.Get(d.s.tx.local, oid)
		if o.count() > 0 && t != nil && slices.Contains(change.Remove, oid) &&
			!slices.ContainsFunc(change.Add, func(added *catalog.Object) bool { return added.Table == t.Table }) {
			return pgerror.New(pgerror.ObjectInUse,
				`cannot %s "%s" because it has pending trigger events`, strings.Replace(command, "TRUNCATE TABLE", "TRUNCATE", 1), t.Name)
		}
	}
	return nil
}

func (s *Session) setConstraints(st *bind.SetConstraints) error {
	if s.tx.block == noBlock {
		s.notice(pgerror.From(needsBlock("SET CONSTRAINTS")).WithSeverity(pgerror.Warning))
	}
	t := timing{0: st.Deferred}
	if st.Names != nil {
		t = timing{}
		maps.Copy(t, s.debts.timing)
	}
	names := s.reader()
	for _, name := range st.Names {
		keys, others, err := names.Constraints(name)
		if err != nil {
			return err
		}
		for _, k := range keys {
			t[k.OID], others = st.Deferred, others || !k.Deferrable
		}
		if others && st.Deferred {
			return pgerror.New(pgerror.WrongObjectType, `constraint "%s" is not deferrable`, name.Name)
		}
	}
	s.debts.timing = t
	err := s.debts.settleDeferred(false)
	s.releaseSnapshots()
	return err
}
