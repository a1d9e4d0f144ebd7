package sqlgen

import "slices"

// Shrink returns the shortest statement that it finds on the same tables for which fails is true.
func (q *Query) Shrink(fails func(*Query) bool) *Query {
	tried := map[string]bool{}
	for progress := true; progress; {
		progress = false
		for i := 0; i < len(q.tape.all()); i++ {
			if shorter := q.shrinkPiece(q.tape.all()[i], tried, fails); shorter != nil {
				q, progress = shorter, true
				i--
			}
		}
	}
	return q
}

func (q *Query) shrinkPiece(piece *tape, tried map[string]bool, fails func(*Query) bool) *Query {
	original := *piece
	defer func() { *piece = original }()
	for _, *piece = range original.simpler() {
		candidate := q.schema.generate(nil, q.tape)
		if text := candidate.Script(); len(text) < len(q.Script()) && !tried[text] {
			if tried[text] = true; fails(candidate) {
				return candidate
			}
		}
	}
	return nil
}

// ShrinkTables returns the statement's tables, with as few steps and rows as leave fails true.
func (q *Query) ShrinkTables(fails func([]*Table) bool) []*Table {
	tables := slices.Clone(q.Tables)
	for i := range tables {
		t := *tables[i]
		tables[i] = &t
		failsWith := func(steps []step) bool { t.steps = steps; return fails(tables) }
		steps := minimize(t.steps, failsWith)
		for j := range steps {
			steps[j].rows = minimize(steps[j].rows, func(rows [][]string) bool {
				steps[j].rows = rows
				return failsWith(steps)
			})
		}
		t.steps = steps
	}
	return tables
}

// minimize drops halves of the items, then quarters, and so on while that leaves few to try.
func minimize[T any](items []T, fails func([]T) bool) []T {
	items = slices.Clone(items)
	for size := (len(items) + 1) / 2; size > 0 && len(items) <= 12*size; size /= 2 {
		for i := 0; i < len(items); {
			if rest := slices.Delete(slices.Clone(items), i, min(i+size, len(items))); fails(rest) {
				items = rest
			} else {
				i += size
			}
		}
	}
	return items
}
