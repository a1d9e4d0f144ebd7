package session

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"sync/atomic"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// CopyProgress is how far a COPY has got.
type CopyProgress struct {
	Table types.OID // zero for a query
	From  bool
	// Rows does not count those that WHERE excluded or that ON_ERROR skipped.
	Bytes, Rows, Excluded, Skipped atomic.Int64
}

// postCopy takes nil when the COPY ends.
func (s *Session) postCopy(progress *CopyProgress) {
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	s.board.Copy = progress
}

func formatOf(o *copyfmt.Options) Format {
	if o.Binary() {
		return Binary
	}
	return Text
}

func (s *Session) copyFrom(p *portal, st *bind.CopyFrom) error {
	if p.lifted != nil {
		p.run.Input = &p.lifted
		return s.write(p, string(bind.Insert), writeTags[bind.Insert])
	}
	if err := s.checkWrites(p.planned, "COPY FROM"); err != nil {
		return err
	}
	names, columns := make([]string, len(st.Columns)), make([]types.Type, len(st.Columns))
	for i, position := range st.Columns {
		names[i], columns[i] = st.Table.Columns[position].Name, st.Table.Columns[position].Type
	}
	in := &copyInput{progress: &CopyProgress{Table: st.Table.OID, From: true}, env: &p.run.Env.Env}
	if st.Where != nil {
		in.where, in.chosen = expr.Compile(st.Where), vector.NewBatch(columns)
	}
	s.postCopy(in.progress)
	defer s.postCopy(nil)
	in.data = s.client.CopyIn(len(columns), formatOf(&st.Options), p.run.Context.Done())
	in.reader = copyfmt.NewReader(in, st.Table.Name, names, columns, st.Options, &p.run.Style)
	in.reader.Notify, p.run.Input = s.notice, in
	err := s.write(p, "COPY FROM", "COPY ")
	if pgerror.Is(err, pgerror.QueryCanceled) {
		return cmp.Or(context.Cause(p.run.Context), err) // the reader only knows that it was stopped
	}
	if summary := in.reader.Summary(); err == nil && summary != nil {
		s.notice(summary)
	}
	return err
}

// copyInput gives the rows of a COPY FROM that its WHERE takes, and counts what passes.
type copyInput struct {
	data     io.Reader
	reader   *copyfmt.Reader
	progress *CopyProgress

	env    *expr.Env
	where  *expr.Evaluator // nil if there is none
	sel    vector.Selection
	chosen *vector.Batch
}

func (in *copyInput) Read(p []byte) (int, error) {
	n, err := in.data.Read(p)
	in.progress.Bytes.Add(int64(n))
	return n, err
}

func (in *copyInput) Next() (*vector.Batch, error) {
	for {
		rows, err := in.reader.Next()
		if rows == nil {
			return nil, err
		}
		in.progress.Skipped.Store(int64(in.reader.Skipped()))
		if in.where != nil {
			if in.sel, err = in.where.Select(in.env, rows); err != nil {
				return nil, err
			}
			in.progress.Excluded.Add(int64(rows.Rows - len(in.sel)))
			in.chosen.Select(rows, in.sel)
			rows = in.chosen
		}
		if in.progress.Rows.Add(int64(rows.Rows)); rows.Rows > 0 {
			return rows, nil
		}
	}
}

// Locate adds to err the line that a row of the last batch came from.
func (in *copyInput) Locate(row int, err error) error { return in.reader.Locate(in.sel.Row(row), err) }

func (s *Session) copyTo(p *portal, st *bind.CopyTo) error {
	defer s.stop(p)
	if err := s.read(p, st.Query.Command); err != nil {
		return err
	}
	progress := &CopyProgress{Table: st.Table}
	s.postCopy(progress)
	defer s.postCopy(nil)
	names := make([]string, len(st.Query.Columns))
	for i, c := range st.Query.Columns {
		names[i] = c.Name
	}
	out := s.client.CopyOut(len(names), formatOf(&st.Options))
	w := copyfmt.NewWriter(out, names, st.Options, &p.run.Style)
	for _, c := range st.Query.Columns {
		w.Types = append(w.Types, c.Type)
	}
	if err := w.Header(); err != nil {
		return err
	}
	for {
		rows, err := p.program.Next()
		if err != nil {
			return err
		}
		if rows == nil {
			p.tag = "COPY " + strconv.FormatInt(progress.Rows.Load(), 10)
			return cmp.Or(w.Trailer(), out.Close())
		}
		if err := cmp.Or(w.Write(rows), context.Cause(p.run.Context)); err != nil {
			return err
		}
		progress.Rows.Add(int64(rows.Rows))
		progress.Bytes.Store(w.Bytes())
	}
}
