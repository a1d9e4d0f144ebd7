package exec

import (
	"context"
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// fakeExchange runs a job that has Motions or feeds, on one goroutine. Each segment
// starts the next from inside Run, and the last runs all their roots. A Motion is
// sent whole when it is first read.
type fakeExchange struct {
	cluster *fakeCluster
	job     Job
	ports   []*fakePort
	started int
	sent    map[int]bool
}

// fakePort is a segment's Caller and Interconnect.
type fakePort struct {
	*fakeExchange
	id     store.ContentID
	input  [][]byte
	inbox  map[int][][]byte
	output batches
	send   func(context.Context, int) error
	root   func() error
}

func (c *fakeCluster) exchange(job Job, segments []store.ContentID) ([]*fakePort, error) {
	x := &fakeExchange{cluster: c, job: job, sent: map[int]bool{}}
	for _, id := range segments {
		p := &fakePort{fakeExchange: x, id: id, inbox: map[int][][]byte{}}
		if x.ports = append(x.ports, p); job.Shares == nil {
			continue
		}
		err := job.Shares.Encode(id, func(chunk []byte) error {
			p.input = append(p.input, slices.Clone(chunk))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return x.ports, x.startRest()
}

func (x *fakeExchange) startRest() error {
	for x.started < len(x.ports) {
		p := x.ports[x.started]
		x.started++
		decoded, err := plan.Decode(x.job.Fragment.Encode())
		if err == nil {
			err = CompileFragment(decoded).Run(x.cluster.envOf(p.id), p, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *fakePort) Run(_ int, send func(context.Context, int) error, root func() error) error {
	if p.send, p.root = send, root; p.started < len(p.ports) {
		return p.startRest()
	}
	for _, each := range p.ports {
		if err := each.root(); err != nil {
			return err
		}
	}
	return nil
}

func shift(chunks [][]byte) (first []byte, rest [][]byte) {
	if len(chunks) == 0 {
		return nil, nil
	}
	return chunks[0], chunks[1:]
}

func (p *fakePort) Read() (chunk []byte, _ error) {
	chunk, p.input = shift(p.input)
	return chunk, nil
}

func (p *fakePort) Write(encode func([]byte) []byte) error {
	b := vector.NewBatch(p.job.Fragment.Types())
	p.output = append(p.output, b)
	return b.Decode(encode(nil))
}

func (p *fakePort) Send(_ context.Context, motion int, to store.ContentID, chunk []byte) error {
	p.ports[to].inbox[motion] = append(p.ports[to].inbox[motion], slices.Clone(chunk))
	return nil
}

func (p *fakePort) Receive(ctx context.Context, motion int) (chunk []byte, _ error) {
	if !p.sent[motion] {
		p.sent[motion] = true
		for _, from := range p.ports {
			if err := from.send(ctx, motion); err != nil {
				return nil, err
			}
		}
	}
	chunk, p.inbox[motion] = shift(p.inbox[motion])
	return chunk, nil
}

func (*fakePort) Wants(int, store.ContentID) bool { return true }
func (*fakePort) Stop(int)                        {}

// These make it the Stream of its output.
func (p *fakePort) Next() (*vector.Batch, error) { return p.output.Next() }
func (*fakePort) Close()                         {}
