package segment

import (
	"encoding/binary"
	"encoding/json"

	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/snapshot"
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/plan"
	"drupe/pkg/xact"
)

type executor struct{ node *node.Node }

func (e executor) execute(r *dispatch.Request, tx *xact.Tx, view snapshot.View) error {
	var a node.Arguments
	if err := a.Decode(r.Arguments); err != nil {
		return err
	}
	if a.Writes {
		tx.LockTimeout = a.LockTimeout
	}
	env := &exec.Env{Env: a.Env, Memory: spill.Quota{Budget: e.node.Budget, WorkBytes: a.WorkBytes}}
	env.Context, env.Content = r.Ctx, e.node.Content
	storage := e.node.Storage(&env.Env, tx, view, a.Repeatable)
	if env.Storage = storage; a.Chore {
		return doChore(r, storage)
	}
	f, _ := r.Plan.Compiled.Get().(*exec.Fragment)
	if f == nil {
		decoded, err := plan.Decode(r.Plan.Bytes)
		if err != nil {
			return err
		}
		f = exec.CompileFragment(decoded)
	}
	defer r.Plan.Compiled.Put(f)
	if a.Profiled {
		env.Profile = exec.NewProfile()
		defer func() { r.Report = env.Profile.Report(f) }()
	}
	return f.Run(env, r, r.Exchange)
}

func doChore(r *dispatch.Request, storage *node.Storage) error {
	var chore node.Chore
	if err := json.Unmarshal(r.Plan.Bytes, &chore); err != nil {
		return err
	}
	switch {
	case chore.Survey != nil:
		survey, err := storage.Survey(chore.Survey)
		if err != nil {
			return err
		}
		return r.Write(survey.AppendTo)
	case chore.Measure != nil:
		bytes, err := storage.Measure(chore.Measure)
		if err != nil {
			return err
		}
		return r.Write(func(b []byte) []byte { return binary.BigEndian.AppendUint64(b, uint64(bytes)) })
	case chore.Count != nil:
		counts, err := storage.Count(chore.Count)
		if err != nil {
			return err
		}
		encoded, _ := json.Marshal(counts) // it is only numbers
		return r.Write(func(b []byte) []byte { return append(b, encoded...) })
	}
	return storage.Do(chore)
}
