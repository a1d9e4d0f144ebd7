package exec

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// upsert inserts rows one at a time, since each may conflict with the last.
type upsert struct {
	writer
	node    *plan.Upsert
	where   *expr.Evaluator // may be nil
	change  *change         // nil to do nothing
	storage Writer

	sel      [1]int32
	proposed subset
	updated  *vector.Batch
	olds     *vector.Batch
	id       [1]int64
	home     store.ContentID // of the row in hand, once it is written
}

func newUpsert(r *run, n *plan.Upsert) *upsert {
	u := &upsert{node: n, where: compileOptional(n.Where), change: newChange(n.Table, n.Change), updated: vector.NewBatch(n.Table.Types())}
	u.olds = vector.NewBatch((&plan.Writes{Table: n.Table, Returns: n.Olds}).Types())
	u.writer = newWriter(r, &n.Writes, u.upsertAll)
	return u
}

func (u *upsert) upsertAll() error {
	u.storage = u.Storage.Writer(u.node.Table)
	err := drain(u.input, func(b *vector.Batch) error {
		for row := range b.Rows {
			if err := u.upsertRow(b, row); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return u.storage.Flush()
}

func (u *upsert) upsertRow(b *vector.Batch, row int) (err error) {
	var conflict *table.Conflict
	if u.node.Existing {
		conflict, err = u.storage.Seize(b, row, u.node.Arbiters)
	} else {
		conflict, err = u.storage.Upsert(u.stored(b), row, u.node.Arbiters, u.change != nil)
	}
	if err != nil || conflict != nil && u.change == nil {
		return err
	}
	u.sel[0], u.home = int32(row), u.Content
	proposed := u.proposed.of(b, u.sel[:])
	written := proposed
	if u.keepOlds(conflict); conflict != nil {
		if written, err = u.resolve(conflict, proposed); written == nil || err != nil {
			return err
		}
	}
	rows := u.located(written, proposed.Columns[len(proposed.Columns)-1]) // its number, if it is to be given
	u.segmentIDs.Ints[0], rows.Columns = int64(u.home), append(rows.Columns, u.olds.Columns...)
	return u.give(rows, nil)
}

func (u *upsert) keepOlds(conflict *table.Conflict) {
	u.olds.Reset()
	for i, position := range u.node.Olds {
		switch old := u.olds.Columns[i]; {
		case conflict == nil && position > u.width && !u.node.Existing:
			old.AppendInt(int64(u.storage.Inserted()))
		case conflict == nil:
			old.AppendNull()
		case position > u.width:
			old.AppendInt(int64(conflict.Row))
		case position == u.width:
			old.AppendInt(int64(u.Content))
		default:
			old.AppendRows(conflict.Values.Columns[position], nil)
		}
	}
}

// resolve returns the row's new version, or nil if WHERE leaves it alone.
func (u *upsert) resolve(conflict *table.Conflict, proposed *vector.Batch) (*vector.Batch, error) {
	pair := u.located(conflict.Values, proposed.Columns...)
	if u.where != nil {
		if sel, err := u.where.Select(&u.Env.Env, pair); len(sel) == 0 {
			return nil, err
		}
	}
	updated, err := u.change.apply(u.Env, pair)
	if err != nil {
		return nil, err
	}
	// The new version may borrow from the old one, which the next call of the
	// storage may overwrite.
	u.updated.Reset()
	u.updated.AppendRows(updated, nil)
	u.id[0] = int64(conflict.Row)
	if u.change.router != nil {
		u.home = store.ContentID(slices.IndexFunc(u.change.router.Route(u.updated), func(rows vector.Selection) bool { return len(rows) > 0 }))
	}
	if u.home == u.Content {
		_, err = u.storage.Update(u.id[:], u.updated, table.Locked)
	} else {
		_, err = u.storage.Delete(u.id[:], true, table.Locked)
	}
	return u.updated, err
}

func (u *upsert) close() {
	u.storage = nil
	u.proposed.release()
	u.writer.close()
}
