package coordinator

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"drupe/pkg/dispatch"
	"drupe/pkg/heap"
	"drupe/pkg/node"
	"drupe/pkg/session"
	"drupe/pkg/sql/stats"
	"drupe/pkg/store"
	"drupe/pkg/table"
)

func (t *transactor) Survey(r *session.Run, d *table.Descriptor) (surveys []*stats.Survey, err error) {
	segments := len(t.segments)
	if d.Policy.Distribution == table.Replicated {
		segments = 1
	}
	err = t.ask(r, node.Chore{Survey: d}, segments, func(answer []byte) error {
		survey, err := stats.Decode(d, bytes.Clone(answer))
		surveys = append(surveys, survey)
		return err
	})
	return surveys, err
}

func (t *transactor) Measure(r *session.Run, storages []heap.StorageID) (total int64, err error) {
	err = t.ask(r, node.Chore{Measure: storages}, len(t.segments), func(answer []byte) error {
		var n int64
		_, err := binary.Decode(answer, binary.BigEndian, &n)
		total += n
		return err
	})
	return total, err
}

// ask gives a chore to the first segments, and their answers to take.
func (t *transactor) ask(r *session.Run, chore node.Chore, segments int, take func(answer []byte) error) error {
	encoded, err := json.Marshal(chore)
	if err != nil {
		return err
	}
	c := &cluster{transactor: t, run: r, snapshot: t.dtx.TakeSnapshot()}
	calls := make([]*dispatch.Call, segments)
	defer closeCalls(calls)
	for i := range calls {
		if calls[i], err = c.start(store.ContentID(i), dispatch.Statement{Plan: encoded}, node.Arguments{Chore: true, Env: r.Env.Env}); err != nil {
			return err
		}
	}
	t.dtx.Flush()
	for _, call := range calls {
		for {
			chunk, err := call.Read()
			if chunk != nil && err == nil {
				err = take(chunk)
			}
			if err != nil {
				return err
			} else if chunk == nil {
				break
			}
		}
	}
	return nil
}
