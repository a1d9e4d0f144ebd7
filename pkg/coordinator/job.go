package coordinator

import (
	"context"

	"drupe/pkg/dispatch"
	"drupe/pkg/sql/exec"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

const exchangesPerCeiling = 1 << 20

// exchanges hands out the ids of statements that have Motions. A segment tells
// early rows from late ones by the order of those ids on its link, so one
// statement is queued on all links before the next gets its id.
type exchanges struct {
	turn chan struct{}
	ids  *store.Counter[dispatch.ExchangeID]
}

func openExchanges(s *store.Store) (exchanges, error) {
	ids, err := store.OpenCounter[dispatch.ExchangeID](s, "exchange", 1, exchangesPerCeiling)
	return exchanges{make(chan struct{}, 1), ids}, err
}

func (e exchanges) inTurn(ctx context.Context, queue func(dispatch.ExchangeID) error) error {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
		return queue(e.ids.Next())
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// dispatch queues a job for some segments, with all of its input. It fills in
// calls, one for each, which must be closed whether or not it fails.
func (c *cluster) dispatch(job exec.Job, segments []store.ContentID, writes bool, calls []*dispatch.Call) (err error) {
	if job.Fragment.HasMotion() {
		err = c.queueExchange(job, segments, writes, calls)
	} else {
		err = c.queue(job, 0, segments, writes, calls)
	}
	for i, segment := range segments {
		if err == nil && streamsShare(job, segment) {
			c.dtx.Flush()
			if err = job.Shares.Encode(segment, calls[i].Write); err == nil {
				err = calls[i].Write(nil)
			}
		}
	}
	return err
}

func streamsShare(job exec.Job, segment store.ContentID) bool {
	return job.Shares != nil && job.Shares.Bytes(segment) > dispatch.InlineBytes
}

func (c *cluster) queueExchange(job exec.Job, segments []store.ContentID, writes bool, calls []*dispatch.Call) error {
	// A segment that is cut off from the QD alone would be sent rows for nothing.
	for _, segment := range segments {
		if err := c.dtx.CheckReach(segment); err != nil {
			return err
		}
	}
	return c.exchanges.inTurn(c.run.Context, func(id dispatch.ExchangeID) error { return c.queue(job, id, segments, writes, calls) })
}

func (c *cluster) queue(job exec.Job, id dispatch.ExchangeID, segments []store.ContentID, writes bool, calls []*dispatch.Call) (err error) {
	for i, segment := range segments {
		s := c.statementOf(job.Fragment, segment)
		s.Exchange, s.Streams = id, streamsShare(job, segment)
		if job.Shares != nil && !s.Streams {
			if s.Input, err = c.inlineShare(job.Shares, segment); err != nil {
				return err
			}
		}
		if calls[i], err = c.start(segment, s, c.argumentsOf(job.Fragment, writes)); err != nil {
			return err
		}
	}
	return nil
}

// inlineShare returns a segment's input as one chunk, good until the next.
func (c *cluster) inlineShare(shares exec.Shares, segment store.ContentID) ([]byte, error) {
	c.input = c.input[:0]
	err := shares.Encode(segment, func(chunk []byte) error {
		c.input = append(c.input, chunk...)
		return nil
	})
	return c.input, err
}

func (c *cluster) Write(job exec.Job, segments []store.ContentID, e exec.Ending, each func(store.ContentID, *vector.Batch) error) error {
	first := segments[0] // and there are no gaps
	calls := make([]*dispatch.Call, int(first)+len(segments))
	defer closeCalls(calls)
	if err := c.dispatch(job, segments, true, calls[first:]); err != nil {
		return err
	}
	return c.await(calls, e, output{vector.NewBatch(job.Fragment.Types()), each})
}

func (c *cluster) Gather(job exec.Job, segments []store.ContentID) ([]exec.Stream, error) {
	calls, columns := make([]*dispatch.Call, len(segments)), job.Fragment.Types()
	if err := c.dispatch(job, segments, false, calls); err != nil {
		closeCalls(calls)
		return nil, err
	}
	c.dtx.Flush()
	if job.Mixed {
		return []exec.Stream{&stream{dispatch.NewFunnel(calls), vector.NewBatch(columns)}}, nil
	}
	streams := make([]exec.Stream, len(calls))
	for i, call := range calls {
		streams[i] = &stream{call, vector.NewBatch(columns)}
	}
	return streams, nil
}

// chunks is the output of a call, or of several.
type chunks interface {
	Read() ([]byte, error)
	Close()
}

// stream is the rows of a fragment.
type stream struct {
	chunks
	rows *vector.Batch
}

func (s *stream) Next() (*vector.Batch, error) {
	chunk, err := s.Read()
	if chunk == nil || err != nil {
		return nil, err
	}
	return s.rows, s.rows.Decode(chunk)
}
