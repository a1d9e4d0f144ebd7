package exec

import (
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// locator is an Env.Input that can say where a row of its latest batch came
// from, as the data of a COPY can.
type locator interface {
	Locate(row int, err error) error
}

// checkNotNull passes on rows that meet their table's NOT NULL constraints.
type checkNotNull struct {
	unary
	table *table.Descriptor
}

func (c *checkNotNull) Next() (*vector.Batch, error) {
	b, err := c.input.Next()
	if b == nil {
		return nil, err
	}
	row, err := c.table.CheckNotNull(b, &c.Style)
	if err == nil {
		return b, nil
	}
	if input, ok := c.Input.(locator); ok {
		err = input.Locate(row, err)
	}
	return nil, err
}

// insert stores rows on this node.
type insert struct {
	unary
	table *table.Descriptor
}

func (i *insert) Next() (*vector.Batch, error) {
	inserter := i.Storage.Writer(i.table)
	err := drain(i.input, func(b *vector.Batch) error {
		i.affected += int64(b.Rows)
		return inserter.Insert(b)
	})
	if err != nil {
		return nil, err
	}
	return nil, inserter.Flush()
}

// scatter sends each row to the segments that are to hold it.
type scatter struct {
	unary
	fragment *plan.Fragment
	router   *table.Router
	sink     Sink
}

func newScatter(r *run, n *plan.Scatter) *scatter {
	return &scatter{unary: r.over(n.Input), fragment: n.Fragment, router: table.NewRouter(n.Table, n.Segments)}
}

func (s *scatter) Next() (*vector.Batch, error) {
	s.sink = s.Cluster.Scatter(s.fragment)
	if err := drain(s.input, s.send); err != nil {
		return nil, err
	}
	// Finish may commit, so no fragment of the input may still be running.
	s.input.close()
	return nil, s.sink.Finish(Last, nil)
}

func (s *scatter) send(b *vector.Batch) error {
	for segment, sel := range s.router.Route(b) {
		if len(sel) == 0 {
			continue
		}
		if err := s.sink.Send(store.ContentID(segment), b, sel); err != nil {
			return err
		}
	}
	s.affected += int64(b.Rows)
	return nil
}

func (s *scatter) close() {
	s.input.close()
	if s.sink != nil {
		s.sink.Close()
		s.sink = nil
	}
}
