package session

// The statements that a session runs by itself for a foreign key. Each is a command of
// its own, and so sees all that the transaction has written.

import (
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/planner"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

type keyStep uint8

const (
	lockParents    keyStep = iota // gives the keys that are not there
	findChildren                  // gives the keys that are there
	listChildren                  // the same, once for each row
	lockChild                     // gives the one key, if it is there
	changeChildren                // takes the action
	findHalfNull                  // these two take no keys, and read the whole child
	findOrphan
)

// keyPlan names a plan that is worth keeping: one that suits any keys of its kinds.
type keyPlan struct {
	key   types.OID
	step  keyStep
	event logical.Event
	kinds string
}

const (
	maxKeyPlans = 256
	// fewKeys are looked up in an index of the child. For more, it is read whole.
	fewKeys = 1024
)

// plan locks a step's table. It returns nil if the foreign key is gone.
func (d *debts) plan(o logical.Debt, step keyStep, given keys) (*planned, error) {
	name, reusable := keyPlan{o.Key.OID, step, o.Event, ""}, step == lockParents || given.count() == 1
	for _, t := range given.columns {
		name.kinds += t.Kind.String()
	}
	if p := d.plans[name]; p != nil && reusable {
		if fits, err := d.s.fits(p); fits || err != nil {
			return p, err
		}
	}
	p := &planned{Bound: &bind.Bound{}, style: d.s.settings.Values().Style}
	style, names, mode := d.s.style(), d.s.reader(), lock.RowShare
	if names.StartTrace(); step == changeChildren {
		mode = lock.RowExclusive
	}
	k, err := bind.NewKeeper(&names, &style, o.Key.OID, step != lockParents && step != findOrphan, mode)
	if k == nil {
		return nil, err
	}
	if p.trace = names.Trace; step == lockParents {
		p.plan, p.parent = planner.Orphans(k.Link, given.columns, d.s.transactor.Segments()), k.Parent
	} else if err := d.build(p, k, o.Event, step, given); err != nil {
		return nil, err
	}
	if d.plans == nil || len(d.plans) >= maxKeyPlans {
		d.plans = map[keyPlan]*planned{}
	}
	if reusable {
		d.plans[name] = p
	}
	return p, nil
}

func (d *debts) build(p *planned, k *bind.Keeper, event logical.Event, step keyStep, given keys) (err error) {
	keys, params := bind.Keys{Columns: given.columns, One: given.count() == 1}, 0
	if n := given.count(); keys.One {
		params = len(given.columns)
	} else if n > 0 && n <= fewKeys {
		if keys.Few, err = given.head(n); err != nil {
			return err
		}
	}
	var q *logical.Query
	switch step {
	case lockChild:
		q, err = k.Witness(event, keys)
	case changeChildren:
		q, err = k.Act(event, keys)
	case findHalfNull:
		q = k.HalfNull()
	case findOrphan:
		q, err = k.Orphan()
	default:
		q, err = k.Find(keys, step == listChildren)
	}
	if err == nil {
		p.plan, err = d.s.build(q, params, &p.leases)
		p.targets = targetsOf(q)
	}
	return err
}

// run passes a step's rows to each, which may be nil. It counts them, or those that it writes.
func (d *debts) run(o logical.Debt, step keyStep, given keys, each func([]types.Type, *vector.Batch) error) (rows int64, err error) {
	if given.count() == 0 && step < findHalfNull {
		return 0, nil
	}
	s, p := d.s, &portal{ownsContext: true}
	if p.planned, err = d.plan(o, step, given); p.planned == nil || err != nil {
		return 0, err
	}
	if given.count() == 1 && step != lockParents {
		head, err := given.head(1)
		if err != nil {
			return 0, err
		}
		p.params = rowOf(head, 0)
	}
	if err := s.open(p); err != nil {
		return 0, err
	}
	if s.settings.Values().Repeatable() && step != changeChildren && (step != lockParents || !s.seesKeys(p.planned.parent)) {
		s.transactor.ConnectLatest(&p.run)
	}
	p.run.Input = given.read()
	defer s.stop(p)
	for err = s.launch(p); err == nil; {
		var b *vector.Batch
		if b, err = p.program.Next(); b == nil {
			break
		}
		if rows += int64(b.Rows); each != nil {
			err = each(p.planned.plan.Root.Types(), b)
		}
	}
	if step == changeChildren {
		rows = p.program.Affected()
	}
	return rows, err
}

// seesKeys reports whether the transaction's snapshot is as new as a table's storage.
func (s *Session) seesKeys(t *table.Descriptor) bool {
	return s.transactor.Sees(t.RewrittenBy) &&
		!slices.ContainsFunc(t.Indexes, func(x table.Index) bool { return x.Global != nil && !s.transactor.Sees(x.Global.BuiltBy) })
}

// query returns the keys that a step gives, which the caller closes.
func (d *debts) query(o logical.Debt, step keyStep, given keys) (found keys, err error) {
	_, err = d.run(o, step, given, func(columns []types.Type, b *vector.Batch) error {
		if found.spool == nil {
			found = d.newKeys(columns)
		}
		return found.add(b)
	})
	if err != nil {
		found.close()
	}
	return found, err
}
