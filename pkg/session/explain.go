package session

import (
	"time"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (s *Session) explain(p *portal, st *bind.Explain) error {
	r := plan.Report{
		Plan: p.planned.plan, Verbose: st.Verbose, Costs: st.Costs, Timing: st.Timing, Summary: st.Summary,
		Senders: exec.Senders(p.planned.plan, &p.run.Env), Planning: p.planned.planning,
	}
	if st.Analyze {
		began := time.Now()
		if err := s.measure(p, st.Statement.(*bind.Query).Command); err != nil {
			return err
		}
		r.Actuals, r.Execution = p.run.Profile.Actuals(), time.Since(began)
	}
	if p.tag = "EXPLAIN"; st.JSON {
		p.rows = vector.NewBatch([]types.Type{types.JSON.Type()})
		p.rows.AppendRow(types.TextValue(r.JSON()))
	} else {
		p.rows = textRows(r.Text())
	}
	return nil
}

// measure runs a statement for its profile, and drops its rows.
func (s *Session) measure(p *portal, command bind.Command) error {
	defer s.stop(p)
	p.run.Profile, p.run.Commit = exec.NewProfile(), nil
	err := s.read(p, command)
	for more := true; more && err == nil; {
		var rows *vector.Batch
		rows, err = p.program.Next()
		more = rows != nil
	}
	return err
}
