package session

import (
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/plan"
)

func (s *Session) explain(p *portal, st *bind.Explain) error {
	r := plan.Report{Plan: p.planned.plan, Verbose: st.Verbose, Costs: true, Senders: exec.Senders(p.planned.plan, &p.run.Env)}
	p.tag, p.rows = "EXPLAIN", textRows(r.Text())
	return nil
}
