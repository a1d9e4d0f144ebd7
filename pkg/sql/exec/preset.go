package exec

import (
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// preset adds the plan's own parameters to those of the Env.
type preset struct {
	unary
	node    *plan.Preset
	scalars scalars
	params  []types.Value
}

func (p *preset) start() error {
	if err := p.extend(p.Env); err != nil {
		return err
	}
	return p.input.start()
}

func (p *preset) extend(env *Env) error {
	p.scalars.rewind()
	p.params = append(p.params[:0], env.Params[:p.node.First]...)
	for _, e := range p.node.Values {
		value, err := p.scalars.eval(env, e)
		if err != nil {
			return err
		}
		p.params = append(p.params, value)
	}
	env.Params = p.params
	return nil
}

func (p *preset) Next() (*vector.Batch, error) { return p.input.Next() }
