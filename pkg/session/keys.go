package session

import (
	"bytes"

	"drupe/pkg/lists"
	"drupe/pkg/spill"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// keys is a list of keys: those rows of a spool that no rollback has taken back.
type keys struct {
	columns []types.Type
	spool   *spill.Spool
	extent
}

// extent only appends to its slice, so a copy stays true until the list goes back past it.
type extent struct {
	earlier []span
	last    span
	before  int // the rows in earlier
}

type span struct{ from, to int }

func (e extent) count() int { return e.before + e.last.to - e.last.from }

func (d *debts) newKeys(columns []types.Type) keys {
	k := keys{columns: columns, spool: spill.NewSpool(columns)}
	d.account.Open(d.s.quota())
	k.spool.Open(&d.account)
	return k
}

func (k *keys) add(rows *vector.Batch) error {
	if end := k.spool.Rows(); k.last.to != end {
		if k.last.from < k.last.to {
			k.earlier, k.before = append(k.earlier, k.last), k.count()
		}
		k.last = span{end, end}
	}
	k.last.to += rows.Rows
	return k.spool.Append(rows, nil)
}

// keyReader is a vector.Source of a list.
type keyReader struct {
	spans  []span
	reader spill.Reader
	out    *vector.Batch
	sel    vector.Selection
}

func (k keys) read() *keyReader {
	r := &keyReader{spans: append(append([]span(nil), k.earlier...), k.last), out: vector.NewBatch(k.columns)}
	r.reader.Open(k.spool)
	return r
}

func (r *keyReader) Next() (*vector.Batch, error) {
	for len(r.spans) > 0 && r.spans[0].from == r.spans[0].to {
		r.spans = r.spans[1:]
	}
	if len(r.spans) == 0 {
		return nil, nil
	}
	s := &r.spans[0]
	before := r.reader.Seek(s.from)
	chunk, err := r.reader.Next()
	if err != nil {
		return nil, err
	}
	from, to := s.from-before, min(s.to-before, chunk.Rows)
	if s.from = before + to; to-from == chunk.Rows {
		return chunk, nil
	}
	r.sel = r.sel.Range(from, to)
	r.out.Select(chunk, r.sel)
	return r.out, nil
}

// head returns a copy of the first batches, with at least so many keys if there are.
func (k keys) head(rows int) (*vector.Batch, error) {
	head, r := vector.NewBatch(k.columns), k.read()
	for head.Rows < rows {
		b, err := r.Next()
		if b == nil {
			return head, err
		}
		head.AppendRows(b, nil)
	}
	return head, nil
}

func rowOf(b *vector.Batch, row int) []types.Value {
	return lists.Map(b.Columns, func(v *vector.Vector) types.Value {
		value := v.Value(row)
		value.Bytes = bytes.Clone(value.Bytes)
		return value
	})
}

// close may be for a list that was never made.
func (k keys) close() {
	if k.spool != nil {
		k.spool.Close()
	}
}
