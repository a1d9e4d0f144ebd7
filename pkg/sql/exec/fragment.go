package exec

import (
	"context"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Caller is the QD, as a fragment on a segment sees it.
type Caller interface {
	// Read returns the next chunk of input, or an empty one at the end.
	Read() ([]byte, error)
	// Write adds a chunk of output, which encode appends.
	Write(encode func([]byte) []byte) error
}

// Interconnect carries the rows of one run's Motions between the segments. It is
// what dispatch.Exchange describes.
type Interconnect interface {
	Run(motions int, send func(ctx context.Context, motion int) error, root func() error) error
	Wants(motion int, to store.ContentID) bool
	Send(ctx context.Context, motion int, to store.ContentID, chunk []byte) error
	Receive(ctx context.Context, motion int) ([]byte, error)
	Stop(motion int)
}

// Fragment is a plan's fragment made ready to run on a segment, again and again,
// one run at a time.
type Fragment struct {
	root    *Program
	inputs  []int // the Motions that the root reads
	motions map[*plan.Motion]int
	senders []*sender // by the number of their Motion
	feeds   []*inbox

	caller  Caller
	input   *vector.Batch // of the Receive node
	encoder vector.Encoder
}

// CompileFragment builds the operators of all of a fragment's slices.
func CompileFragment(p *plan.Fragment) *Fragment {
	f := &Fragment{root: Compile(p.Root), input: vector.NewBatch(p.InputTypes()), motions: map[*plan.Motion]int{}}
	f.inputs = f.cut(p.Root, nil)
	for _, n := range p.Feeds() {
		f.feeds = append(f.feeds, newInbox(n))
	}
	return f
}

// cut makes a sender for each Motion under n, and appends the topmost to inputs.
func (f *Fragment) cut(n plan.Node, inputs []int) []int {
	if motion, ok := n.(*plan.Motion); ok {
		s := &sender{node: motion, number: len(f.senders), program: Compile(motion.Input)}
		f.senders, f.motions[motion] = append(f.senders, s), s.number
		s.inputs = f.cut(motion.Input, nil)
		return append(inputs, s.number)
	}
	for _, input := range n.Inputs() {
		inputs = f.cut(input, inputs)
	}
	return inputs
}

// Run runs the fragment to its end. Only one with a Motion uses the interconnect.
func (f *Fragment) Run(env *Env, caller Caller, through Interconnect) error {
	f.caller, env.Input, env.fragment, env.interconnect = caller, f, f, through
	defer f.release()
	if err := f.readFeeds(env); err != nil {
		return err
	}
	if len(f.senders) == 0 {
		return f.runRoot(env)
	}
	root := *env
	root.Params = append(root.Params[:0:0], env.Params...) // the slices copy those of env
	return through.Run(len(f.senders),
		func(ctx context.Context, motion int) error { return f.senders[motion].run(ctx, env) },
		func() error {
			defer stopMotions(through, f.inputs)
			return f.runRoot(&root)
		})
}

func (f *Fragment) runRoot(env *Env) error {
	defer f.root.Close()
	if err := f.root.Start(env); err != nil {
		return err
	}
	return drain(f.root, func(b *vector.Batch) error {
		return f.caller.Write(func(dst []byte) []byte { return f.encoder.AppendBatch(dst, b) })
	})
}

func (f *Fragment) release() {
	f.caller = nil
	f.input.Reset()
	for _, in := range f.feeds {
		in.close()
	}
}

// Next gives a Receive node the rows that the QD sends.
func (f *Fragment) Next() (*vector.Batch, error) {
	chunk, err := f.caller.Read()
	if len(chunk) == 0 || err != nil {
		return nil, err
	}
	return f.input, f.input.Decode(chunk)
}
