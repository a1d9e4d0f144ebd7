package session

// A long INSERT of literals is a COPY in all but its spelling, and runs as one: it
// needs no tree, and no plan of its own. As with lift, any doubt or error leaves the
// text to the ordinary way.

import (
	"slices"
	"strings"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// batches is a vector.Source of rows that are ready.
type batches []*vector.Batch

func (b *batches) Next() (first *vector.Batch, _ error) {
	if len(*b) > 0 {
		first, *b = (*b)[0], (*b)[1:]
	}
	return first, nil
}

func (s *Session) liftRows(text string) *portal {
	template, rows := parse.LiftRows(text)
	if rows == nil {
		return nil
	}
	statements, err := s.cache.parse(template, nil)
	if err != nil {
		return nil
	}
	p := s.newPortal(nil, nil, nil)
	if p.planned, err = s.admitAndPlan(statements[0]); err != nil {
		return nil
	}
	st := p.planned.Statement.(*bind.CopyFrom)
	columns := make([]types.Type, len(st.Columns))
	for i, position := range st.Columns {
		c := &st.Table.Columns[position]
		if columns[i] = c.Type; c.Identity == table.IdentityAlways { // which only COPY may set
			return nil
		}
	}
	// Padding can make values far larger than their text.
	if p.lifted = convertRows(rows, columns, s.style(), 8*len(text)+vector.BatchBytes); p.lifted == nil {
		return nil
	}
	return p
}

// convertRows returns nil unless it can convert all the rows, within so many bytes.
func convertRows(rows *parse.Rows, columns []types.Type, style types.Style, maxBytes int) (all batches) {
	row, parsers := make([]parse.Literal, len(columns)), make([]types.Parser, len(columns))
	for i, t := range columns {
		parsers[i] = types.ParserFor(t)
	}
	var b *vector.Batch
	var text, scratch []byte
	for !rows.Ended() {
		if !rows.Next(row) {
			return nil
		}
		if b == nil || b.Full() {
			b = vector.NewBatch(columns)
			all = append(all, b)
		}
		for i, v := range b.Columns {
			if row[i].Kind == types.Void {
				v.AppendNull()
				continue
			}
			text, scratch = append(text[:0], row[i].Text...), scratch[:0]
			x, err := parsers[i](text, &style, &scratch)
			if maxBytes -= len(x.Bytes); err != nil || maxBytes < 0 || !readsAsAssigned(row[i], columns[i].Kind) {
				return nil
			}
			v.Append(x)
		}
		b.Rows++
	}
	return all
}

// readsAsAssigned reports whether a literal's text, if it is valid input for a kind,
// gives what assigning the literal gives.
func readsAsAssigned(l parse.Literal, k types.Kind) bool {
	switch {
	case l.Kind != types.Numeric:
		return l.Kind == types.Unknown || l.Kind == k
	case k.Form() == types.Floats:
		// Only as text has zero a sign.
		return l.Text[0] != '-' || strings.ContainsAny(l.Text, "123456789") && !strings.ContainsAny(l.Text, "eE")
	default:
		return slices.Contains([]types.Kind{types.Int2, types.Int4, types.Int8, types.Numeric}, k)
	}
}
