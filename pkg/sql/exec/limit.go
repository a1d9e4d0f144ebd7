package exec

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// limit passes on a range of its input's rows, and reads no further.
type limit struct {
	unary
	node    *plan.Limit
	scalars scalars

	skip, take int64 // what is left of each
	sel        vector.Selection
	taken      subset
}

// bounded is an operator that does less if it knows how many rows will be read.
type bounded interface{ setBound(rows int64) }

func newLimit(r *run, n *plan.Limit) *limit { return &limit{unary: r.over(n.Input), node: n} }

func (l *limit) start() error {
	if err := l.evaluate(); err != nil || l.take == 0 {
		return err
	}
	end := l.skip + min(l.take, noBound-l.skip)
	if l.node.Partial {
		l.skip, l.take = 0, end
	}
	if s, ok := as[bounded](l.input); ok {
		s.setBound(end)
	}
	return l.input.start()
}

func (l *limit) evaluate() error {
	l.scalars.rewind()
	l.skip, l.take = 0, noBound
	offset, err := l.scalars.eval(l.Env, l.node.Offset)
	if err != nil {
		return err
	}
	if !offset.Null {
		l.skip = offset.Int
	}
	if l.skip < 0 {
		return pgerror.New(pgerror.InvalidRowCountInOffset, "OFFSET must not be negative")
	}
	count, err := l.scalars.eval(l.Env, l.node.Count)
	if err != nil {
		return err
	}
	if !count.Null {
		l.take = count.Int
	}
	if l.take < 0 {
		return pgerror.New(pgerror.InvalidRowCountInLimit, "LIMIT must not be negative")
	}
	return nil
}

func (l *limit) Next() (*vector.Batch, error) {
	for l.take > 0 {
		b, err := l.input.Next()
		if b == nil {
			return nil, err
		}
		skipped := min(l.skip, int64(b.Rows))
		taken := min(l.take, int64(b.Rows)-skipped)
		l.skip, l.take = l.skip-skipped, l.take-taken
		if taken == int64(b.Rows) {
			return b, nil
		}
		if taken > 0 {
			l.sel = l.sel.Range(int(skipped), int(skipped+taken))
			return l.taken.of(b, l.sel), nil
		}
	}
	// The segments need not go on while the steps above finish.
	l.input.close()
	return nil, nil
}

func (l *limit) close() {
	l.taken.release()
	l.input.close()
}
