package exec

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// maxCopyBytes bounds what a copy of a batch takes, unless it is one row.
const maxCopyBytes = 2 * vector.BatchBytes

// portions cuts up the batches of an operator that may repeat a large value. Repeats
// share their bytes, and so cost nothing until some operator above copies them.
type portions struct {
	operator
	batch *vector.Batch    // nil unless some of its rows are left
	left  vector.Selection // a tail of all
	all   vector.Selection
	part  subset
}

func inPortions(o operator, columns []types.Type) operator {
	if !slices.ContainsFunc(columns, func(t types.Type) bool { return t.Kind.Form() == types.Bytes }) {
		return o
	}
	return &portions{operator: o}
}

func (p *portions) unwrap() operator { return p.operator }

func (p *portions) Next() (*vector.Batch, error) {
	if len(p.left) == 0 {
		b, err := p.operator.Next()
		if b == nil || b.Rows == 1 || b.CopySize(nil) <= maxCopyBytes {
			return b, err
		}
		p.all = p.all.Range(0, b.Rows)
		p.batch, p.left = b, p.all
	}
	sel := p.left[:p.batch.RowsWithin(p.left, len(p.left), vector.BatchBytes)]
	p.left = p.left[len(sel):]
	return p.part.of(p.batch, sel), nil
}

func (p *portions) close() {
	p.batch, p.left = nil, nil
	p.part.release()
	p.operator.close()
}

// wrapper is an operator that gives just the rows of another.
type wrapper interface{ unwrap() operator }

// as returns an operator, or one that it wraps, as a T.
func as[T any](o operator) (T, bool) {
	for {
		t, ok := o.(T)
		w, wraps := o.(wrapper)
		if ok || !wraps {
			return t, ok
		}
		o = w.unwrap()
	}
}
