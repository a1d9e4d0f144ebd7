package exec

import (
	"errors"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// fakeCluster runs fragments in this process. As real segments do, each decodes
// a fragment once and reuses its program.
type fakeCluster struct {
	segments []*fakeSegment
	env      *Env // of the running statement
	turn     int

	open, rowsGathered int
	dispatched         []store.ContentID
	ended              bool // the latest write was its statement's last
}

type fakeSegment struct {
	storage  *fakeStorage
	programs map[plan.FragmentID]*Program
}

func (c *fakeCluster) start(f *plan.Fragment, id store.ContentID, input vector.Source) (*Program, error) {
	segment := c.segments[id]
	if segment.programs[f.ID] == nil {
		decoded, err := plan.Decode(f.Encode())
		if err != nil {
			return nil, err
		}
		segment.programs[decoded.ID] = Compile(decoded.Root)
	}
	env := c.envOf(id)
	env.Input = input
	return segment.programs[f.ID], segment.programs[f.ID].Start(env)
}

// envOf starts a run on a segment.
func (c *fakeCluster) envOf(id store.ContentID) *Env {
	env := &Env{Env: c.env.Env, Storage: c.segments[id].storage, Memory: c.env.Memory}
	env.Content, env.Session, env.Params = id, nil, slices.Clone(env.Params)
	c.dispatched = append(c.dispatched, id)
	return env
}

func (c *fakeCluster) Gather(job Job, segments []store.ContentID) (streams []Stream, err error) {
	f := job.Fragment
	if f.HasMotion() || job.Shares != nil {
		ports, err := c.exchange(job, segments)
		return lists.Map(ports, func(p *fakePort) Stream { return p }), err
	}
	for _, id := range segments {
		program, err := c.start(f, id, nil)
		c.open++
		streams = append(streams, &fakeStream{c, program, err, vector.NewBatch(f.Types())})
	}
	return streams, nil
}

func (c *fakeCluster) Write(job Job, segments []store.ContentID, e Ending, each replyFunc) error {
	if c.ended = e == Last; job.Fragment.HasMotion() || job.Shares != nil {
		ports, err := c.exchange(job, segments)
		for i := 0; err == nil && i < len(ports); i++ {
			err = drain(ports[i], func(b *vector.Batch) error { return each(segments[i], b) })
		}
		return err
	}
	for _, id := range segments {
		if err := c.finish(job.Fragment, id, nil, func(b *vector.Batch) error { return each(id, b) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *fakeCluster) finish(f *plan.Fragment, segment store.ContentID, input vector.Source, each func(*vector.Batch) error) error {
	program, err := c.start(f, segment, input)
	if err == nil {
		err = drain(program, each)
	}
	program.Close()
	return err
}

func (c *fakeCluster) Scatter(f *plan.Fragment) Sink {
	c.open++
	return &fakeSink{cluster: c, fragment: f, sent: make([]batches, len(c.segments))}
}

func (c *fakeCluster) AnySegment() store.ContentID {
	c.turn++
	return store.ContentID(c.turn % len(c.segments))
}

type fakeStream struct {
	cluster *fakeCluster
	program *Program
	err     error
	out     *vector.Batch
}

func (s *fakeStream) Next() (*vector.Batch, error) {
	if s.err != nil {
		return nil, s.err
	}
	b, err := s.program.Next()
	if b == nil {
		return nil, err
	}
	if len(b.Columns) != len(s.out.Columns) || b.Rows == 0 {
		return nil, errors.New("a fragment gave a misshapen batch")
	}
	s.cluster.rowsGathered += b.Rows
	s.out.Reset()
	s.out.AppendRows(b, nil)
	return s.out, nil
}

func (s *fakeStream) Close() {
	s.program.Close()
	s.cluster.open--
}

type fakeSink struct {
	cluster  *fakeCluster
	fragment *plan.Fragment
	sent     []batches
}

func (s *fakeSink) Send(segment store.ContentID, rows *vector.Batch, sel vector.Selection) error {
	b := vector.NewBatch(s.fragment.InputTypes())
	b.AppendRows(rows, sel)
	s.sent[segment] = append(s.sent[segment], b)
	return nil
}

func (s *fakeSink) Finish(e Ending, each replyFunc) error {
	if e == Last && s.cluster.open != 1 {
		return errors.New("a fragment is still running at the commit")
	}
	s.cluster.ended = e == Last
	for i := range s.sent {
		if len(s.sent[i]) == 0 {
			continue
		}
		id := store.ContentID(i)
		if err := s.cluster.finish(s.fragment, id, &s.sent[i], func(b *vector.Batch) error { return each(id, b) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *fakeSink) Close() { s.cluster.open-- }

// batches is a source of rows that are at hand.
type batches []*vector.Batch

func (s *batches) Next() (*vector.Batch, error) {
	if len(*s) == 0 {
		return nil, nil
	}
	b := (*s)[0]
	*s = (*s)[1:]
	return b, nil
}

func (*fakeCluster) Finished(snapshot.Gxid) bool { return true }
