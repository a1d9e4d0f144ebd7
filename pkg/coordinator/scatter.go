package coordinator

import (
	"drupe/pkg/dispatch"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// outbox holds the rows that wait for each segment. A session keeps it between
// small statements of one plan.
type outbox struct {
	fragment plan.FragmentID
	rows     []*vector.Batch
	calls    []*dispatch.Call
	encoder  vector.Encoder
	chunk    []byte
}

// sink sends a statement's rows to the segments: along with the statement if
// they are few, and otherwise by streams.
type sink struct {
	*cluster
	*outbox
	plan     *plan.Fragment
	streamed bool
}

func (c *cluster) Scatter(f *plan.Fragment) exec.Sink {
	o := &c.outbox
	if o.rows == nil || o.fragment != f.ID {
		o.fragment, o.rows, o.calls = f.ID, make([]*vector.Batch, len(c.segments)), make([]*dispatch.Call, len(c.segments))
	}
	return &sink{cluster: c, outbox: o, plan: f}
}

func (s *sink) Send(segment store.ContentID, rows *vector.Batch, sel vector.Selection) error {
	if s.rows[segment] == nil {
		s.rows[segment] = vector.NewBatch(s.plan.InputTypes())
	}
	if s.rows[segment].AppendRows(rows, sel); !s.rows[segment].Full() {
		return nil
	}
	return s.stream(segment, s.take(segment))
}

// take returns the rows that wait for a segment as a chunk, good until the next.
func (s *sink) take(segment store.ContentID) []byte {
	s.chunk = s.encoder.AppendBatch(s.chunk[:0], s.rows[segment])
	s.rows[segment].Reset()
	return s.chunk
}

func (s *sink) stream(segment store.ContentID, chunk []byte) error {
	s.streamed = true
	if s.calls[segment] == nil {
		if err := s.launch(segment, nil); err != nil {
			return err
		}
		s.dtx.Flush()
	}
	return s.calls[segment].Write(chunk)
}

// launch queues the statement with its only chunk, or with nil to stream them.
func (s *sink) launch(segment store.ContentID, chunk []byte) (err error) {
	statement := s.statementOf(s.plan, segment)
	statement.Input, statement.Streams = chunk, chunk == nil
	s.calls[segment], err = s.start(segment, statement, s.argumentsOf(s.plan, true))
	return err
}

func (s *sink) Finish(e exec.Ending, each func(store.ContentID, *vector.Batch) error) error {
	for i := range s.rows {
		if err := s.finish(store.ContentID(i)); err != nil {
			return err
		}
	}
	if each == nil {
		return s.await(s.calls, e, output{})
	}
	return s.await(s.calls, e, output{vector.NewBatch(s.plan.Types()), each})
}

func (s *sink) finish(segment store.ContentID) error {
	if rows := s.rows[segment]; rows != nil && rows.Rows > 0 {
		chunk := s.take(segment)
		if s.calls[segment] == nil && len(chunk) <= dispatch.InlineBytes {
			return s.launch(segment, chunk)
		}
		if err := s.stream(segment, chunk); err != nil {
			return err
		}
	}
	if s.calls[segment] == nil {
		return nil
	}
	return s.calls[segment].Write(nil)
}

func (s *sink) Close() {
	closeCalls(s.calls)
	for _, rows := range s.rows {
		if rows != nil {
			rows.Reset()
		}
	}
	if s.streamed {
		*s.outbox = outbox{}
	}
}
