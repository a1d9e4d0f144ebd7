package exec

// ON CONFLICT with a global arbiter takes a batch of rows through rounds:
//
//  1. Probe the entries, which waits for their writers and holds nothing. A row whose
//     key is taken is done with, or goes to the segment of the holder to update it.
//  2. Insert the others, except those whose fate hangs on that of an earlier row.
//  3. Claim their entries. A row that has lost its key since step 1 is taken back.
//
// Those, and a row whose holder has gone or that is taken back, have another round.
// Claiming first would spare a step, but any other INSERT takes its local keys before
// its global ones, and the two would deadlock over one row.

import (
	"cmp"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	// A conflict in a local index that is no arbiter is an error only if so many rounds
	// find none in an arbiter: the rival may have been about to claim the entry.
	attemptRounds = 3
	// maxIdleRounds bounds the rounds in which others take all keys from under a batch.
	maxIdleRounds = 1000
)

type arbitrate struct {
	writer
	sequels
	node   *plan.Arbitrate
	router *table.Router
	keys   []*globalArbiter
	locals []*indexKeys

	// These have a value for each row of the batch, whose number is its place.
	numbered       vector.Batch
	numbers, ids   vector.Vector
	homes, holders []int64

	given *vector.Batch // replies for the rows that are written for good
}

func newArbitrate(r *run, n *plan.Arbitrate) *arbitrate {
	a := &arbitrate{node: n, locals: lists.Map(n.Locals, newIndexKeys), router: table.NewRouter(n.Table, n.Segments), given: vector.NewBatch(n.Insert.Types())}
	a.writer, a.sequels = newWriter(r, &n.Writes, a.arbitrateAll), newSequels(r, &n.Sequels, n.Types())
	for i, k := range n.Keys {
		a.keys = append(a.keys, &globalArbiter{GlobalArbiter: &n.Keys[i], indexKeys: newIndexKeys(k.IndexKey), router: table.NewRouter(k.Entries, n.Segments)})
	}
	return a
}

func (a *arbitrate) arbitrateAll() error {
	defer a.open(&a.outcome)()
	return drain(a.input, func(b *vector.Batch) error {
		left, err := a.take(b)
		for idle, calm := 0, 0; len(left) > 0 && err == nil; {
			before, raced := len(left), false
			left, raced, err = a.round(left, calm < attemptRounds && a.node.Attempt != nil)
			if calm++; raced {
				calm = 0
			}
			if idle++; len(left) < before {
				idle = 0
			} else if idle == maxIdleRounds {
				return pgerror.New(pgerror.SerializationFailure, "could not serialize access due to concurrent update")
			}
		}
		if err != nil {
			return err
		}
		numbers := numbersOf(a.given)
		order := vector.Selection{}.Range(0, len(numbers))
		slices.SortFunc(order, func(i, j int32) int { return cmp.Compare(numbers[i], numbers[j]) })
		return a.hold(a.given, order)
	})
}

// take starts on a batch, and returns all of its rows.
func (a *arbitrate) take(b *vector.Batch) (vector.Selection, error) {
	a.given.Reset()
	a.ids.Resize(types.Int8, b.Rows)
	a.numbers.Resize(types.Int8, b.Rows)
	for i := range a.numbers.Ints {
		a.numbers.Ints[i] = int64(i)
	}
	a.numbered = vector.Batch{Rows: b.Rows, Columns: append(slices.Clip(b.Columns[:a.width]), &a.numbers)}
	a.homes, a.holders = a.router.Segments(b), vector.Sized(a.holders, b.Rows)
	a.segmentIDs.Resize(types.Int4, b.Rows)
	copy(a.segmentIDs.Ints, a.homes)
	for _, k := range a.keys {
		if err := k.take(a.Env, b); err != nil {
			return nil, err
		}
		k.entries = vector.Batch{Rows: b.Rows, Columns: append(slices.Clip(k.values.Columns), &a.segmentIDs, &a.numbers)}
		k.homes = k.router.Segments(k.values)
	}
	for _, k := range a.locals {
		if err := k.take(a.Env, b); err != nil {
			return nil, err
		}
	}
	return vector.Selection{}.Range(0, b.Rows), nil
}

// round returns the rows that need another, and whether one does for another cause than
// a conflict in a local index.
func (a *arbitrate) round(rows vector.Selection, tentative bool) (left vector.Selection, raced bool, err error) {
	free := rows
	for _, k := range a.keys {
		if free, _, err = a.contend(k, k.Probe, free); err != nil {
			return nil, false, err
		}
	}
	if left, err = a.update(without(rows, free)); err != nil {
		return nil, false, err
	}
	waiting := a.dependent(free)
	free, left = without(free, waiting), append(left, waiting...)
	insert := a.node.Insert
	if tentative {
		insert = a.node.Attempt
	}
	replies, err := a.ask(insert, &a.numbered, free, a.homes)
	if err != nil {
		return nil, false, err
	}
	inserted, numbers := vector.Selection{}, numbersOf(replies)
	for i, number := range numbers {
		inserted, a.ids.Ints[number] = append(inserted, int32(number)), idsOf(replies).Ints[i]
	}
	slices.Sort(inserted)
	won, err := a.claim(inserted)
	if err != nil {
		return nil, false, err
	}
	a.given.AppendRows(replies, slices.DeleteFunc(vector.Selection{}.Range(0, len(numbers)), func(i int32) bool { return !has(won, int32(numbers[i])) }))
	raced = len(left) > 0 || len(won) < len(inserted)
	// What kept a row out may be one that has been taken back.
	if tentative || len(won) < len(inserted) {
		left = append(left, without(free, won)...)
	}
	slices.Sort(left)
	return left, raced, nil
}

// contend sends the entries of some rows to a Probe, and notes who holds those that are taken.
func (a *arbitrate) contend(k *globalArbiter, f *plan.Fragment, rows vector.Selection) (free, taken vector.Selection, err error) {
	replies, err := a.ask(f, &k.entries, k.existing(rows), k.homes)
	for i, number := range numbersOf(replies) {
		taken, a.holders[number] = append(taken, int32(number)), replies.Columns[0].Ints[i]
	}
	slices.Sort(taken)
	return without(rows, taken), taken, err
}

// update returns the rows whose holders have gone.
func (a *arbitrate) update(taken vector.Selection) (missed vector.Selection, err error) {
	if a.node.Update == nil || len(taken) == 0 {
		return nil, nil
	}
	replies, err := a.ask(a.node.Update, &a.numbered, taken, a.holders)
	if err != nil {
		return nil, err
	}
	updated := vector.Selection{}
	for i, number := range numbersOf(replies) {
		if idsOf(replies).IsNull(i) {
			missed = append(missed, int32(number))
		} else {
			updated = append(updated, int32(i))
		}
	}
	slices.Sort(missed)
	if a.given.AppendRows(replies, updated); len(a.steps) == 0 {
		return missed, nil
	}
	if err := a.rows.Append(replies, updated); err != nil {
		return nil, err
	}
	return missed, a.follow(a.run, NotLast)
}

// claim returns the inserted rows that get all of their entries, and takes back the others.
func (a *arbitrate) claim(inserted vector.Selection) (won vector.Selection, err error) {
	won = inserted
	for i, k := range a.keys {
		var lost vector.Selection
		won, lost, err = a.contend(k, k.Claim, won)
		for _, earlier := range a.keys[:i] {
			if err == nil {
				_, err = a.ask(earlier.Withdraw, &earlier.entries, earlier.existing(lost), earlier.homes)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = a.ask(a.node.Retract, &vector.Batch{Rows: a.numbered.Rows, Columns: []*vector.Vector{&a.ids}}, without(inserted, won), a.homes)
	return won, err
}

// ask sends some rows to a fragment on one segment after another, and returns its replies.
func (a *arbitrate) ask(f *plan.Fragment, b *vector.Batch, rows vector.Selection, to []int64) (*vector.Batch, error) {
	replies := vector.NewBatch(f.Types())
	for segment := range a.node.Segments {
		share := lists.Filter(rows, func(row int32) bool { return to[row] == int64(segment) })
		if len(share) == 0 {
			continue
		}
		err := a.exchange(f, store.ContentID(segment), b, share, NotLast, func(_ store.ContentID, b *vector.Batch) error {
			replies.AppendRows(b, nil)
			return nil
		})
		if err != nil {
			return replies, err
		}
	}
	return replies, nil
}

func numbersOf(replies *vector.Batch) []int64    { return replies.Columns[len(replies.Columns)-1].Ints }
func idsOf(replies *vector.Batch) *vector.Vector { return replies.Columns[len(replies.Columns)-2] }

// Here a Selection is sorted, and nil is empty.

func has(rows vector.Selection, row int32) bool {
	_, found := slices.BinarySearch(rows, row)
	return found
}

func without(rows, others vector.Selection) vector.Selection {
	return lists.Filter(rows, func(row int32) bool { return !has(others, row) })
}
