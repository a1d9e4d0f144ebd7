package segment

import (
	"encoding/json"

	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/snapshot"
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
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
		var chore node.Chore
		if err := json.Unmarshal(r.Plan.Bytes, &chore); err != nil {
			return err
		}
		return storage.Do(chore)
	}
	f, _ := r.Plan.Compiled.Get().(*fragment)
	if f == nil {
		decoded, err := plan.Decode(r.Plan.Bytes)
		if err != nil {
			return err
		}
		f = &fragment{program: exec.Compile(decoded.Root), input: vector.NewBatch(decoded.InputTypes())}
	}
	defer r.Plan.Compiled.Put(f)
	return f.run(r, env)
}

// fragment is a plan fragment that is ready to run, and run again.
type fragment struct {
	program *exec.Program
	encoder vector.Encoder
	input   *vector.Batch
	request *dispatch.Request
}

func (f *fragment) run(r *dispatch.Request, env *exec.Env) error {
	f.request, env.Input = r, f
	defer func() {
		f.program.Close()
		f.input.Reset()
		f.request = nil
	}()
	if err := f.program.Start(env); err != nil {
		return err
	}
	for {
		rows, err := f.program.Next()
		if rows == nil || err != nil {
			return err
		}
		if err := r.Write(func(b []byte) []byte { return f.encoder.AppendBatch(b, rows) }); err != nil {
			return err
		}
	}
}

// Next gives the fragment the rows that the QD sends it.
func (f *fragment) Next() (*vector.Batch, error) {
	chunk, err := f.request.Read()
	if len(chunk) == 0 || err != nil {
		return nil, err
	}
	return f.input, f.input.Decode(chunk)
}
