package exec

import (
	"bytes"

	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// preset adds the plan's own parameters to those of the Env.
type preset struct {
	unary
	node    *plan.Preset
	queries []operator // of each setting
	params  []types.Value
}

func newPreset(r *run, n *plan.Preset) *preset {
	p := &preset{unary: r.over(n.Input), node: n}
	for _, s := range n.Settings {
		p.queries = append(p.queries, r.compile(s.Query))
	}
	return p
}

func (p *preset) start() error {
	p.params = append(p.params[:0], p.Params[:p.node.First]...)
	for range p.node.Count {
		p.params = append(p.params, types.Null)
	}
	p.Params = p.params
	for i, s := range p.node.Settings {
		if err := p.set(s.Params, p.queries[i]); err != nil {
			return err
		}
	}
	return p.input.start()
}

func (p *preset) set(params []int, query operator) error {
	defer query.close()
	if err := query.start(); err != nil {
		return err
	}
	return drain(query, func(b *vector.Batch) error {
		for c, param := range params {
			value := b.Columns[c].Value(0)
			value.Bytes = bytes.Clone(value.Bytes)
			p.SetParam(param, value)
		}
		return nil
	})
}

func (p *preset) Next() (*vector.Batch, error) { return p.input.Next() }
