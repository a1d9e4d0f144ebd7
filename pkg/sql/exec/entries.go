package exec

// What a segment does to the entries of a global index, besides inserting them.

import (
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

func newWithdraw(r *run, n *plan.Withdraw) *writer {
	w := new(writer)
	*w = newWriter(r, &n.Writes, func() error { return drain(w.input, w.Storage.Writer(n.Table).Withdraw) })
	return w
}

// probe finds the keys that are taken.
type probe struct {
	writer
	node  *plan.Probe
	reply *vector.Batch
}

func newProbe(r *run, n *plan.Probe) *probe {
	p := &probe{node: n, reply: vector.NewBatch(n.Types())}
	p.writer = newWriter(r, &n.Writes, p.probeAll)
	return p
}

func (p *probe) probeAll() error {
	storage := p.Storage.Writer(p.node.Table)
	return drain(p.input, func(b *vector.Batch) (err error) {
		p.reply.Reset()
		for row := range b.Rows {
			var taken *table.Conflict
			if p.node.Claims {
				taken, err = storage.Upsert(p.stored(b), row, []int{0}, false)
			} else {
				taken, err = storage.Probe(b, row)
			}
			if err != nil {
				return err
			}
			if taken != nil {
				p.reply.AppendRow(taken.Values.Columns[p.width-1].Value(0), b.Columns[p.width].Value(row))
			}
		}
		return p.hold(p.reply, nil)
	})
}
