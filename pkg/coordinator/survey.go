package coordinator

import (
	"bytes"
	"encoding/json"

	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/session"
	"drupe/pkg/sql/stats"
	"drupe/pkg/store"
	"drupe/pkg/table"
)

func (t *transactor) Survey(r *session.Run, d *table.Descriptor) ([]*stats.Survey, error) {
	encoded, err := json.Marshal(node.Chore{Survey: d})
	if err != nil {
		return nil, err
	}
	c := &cluster{transactor: t, run: r, snapshot: t.dtx.TakeSnapshot()}
	calls := make([]*dispatch.Call, len(t.segments))
	if d.Policy.Distribution == table.Replicated {
		calls = calls[:1]
	}
	defer closeCalls(calls)
	for i := range calls {
		if calls[i], err = c.start(store.ContentID(i), dispatch.Statement{Plan: encoded}, node.Arguments{Chore: true, Env: r.Env.Env}); err != nil {
			return nil, err
		}
	}
	t.dtx.Flush()
	var surveys []*stats.Survey
	for _, call := range calls {
		for {
			chunk, err := call.Read()
			if err != nil {
				return nil, err
			} else if chunk == nil {
				break
			}
			survey, err := stats.Decode(d, bytes.Clone(chunk))
			if err != nil {
				return nil, err
			}
			surveys = append(surveys, survey)
		}
	}
	return surveys, nil
}
