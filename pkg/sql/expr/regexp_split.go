package expr

// The functions of regular expressions that give arrays or rows.

import (
	"cmp"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// array returns the groups of the latest match, or the match if there are none.
func (s *search) array(b *types.Builder) (types.Value, error) {
	for _, span := range s.groups[min(s.Groups(), 1):] {
		b.Add(types.Text, s.value(span, span.Start >= 0))
		if err := checkLength(int64(b.Size())); err != nil {
			return types.Null, err
		}
	}
	return b.Array()
}

func regexpMatch(c *call, a []types.Value) (types.Value, error) {
	s, err := c.searchWithoutG("regexp_match", a, 2)
	if err != nil {
		return types.Null, err
	}
	if !s.next() {
		return types.Null, s.err
	}
	return s.array(c.builder())
}

// matchRows is a call of regexp_matches.
type matchRows struct{ *search }

func (m *matchRows) begin(c *call, a []types.Value) (err error) {
	m.search, err = c.search(a[0].Bytes, a[1].Bytes, optional(a, 2, 0).Bytes)
	return err
}

func (m *matchRows) fill(c *call, out []*vector.Vector) (bool, error) {
	for out[0].Len() < vector.BatchRows {
		if !m.next() {
			return false, m.err
		}
		x, err := m.array(c.builder())
		if err == nil {
			err = appendBounded(out[0], x)
		}
		if err != nil || !m.global {
			return false, err
		}
	}
	return true, nil
}

// pieceRows gives the pieces of a text between matches.
type pieceRows struct {
	*search
	name  string
	start int // of the next piece
}

func (p *pieceRows) begin(c *call, a []types.Value) (err error) {
	p.start = 0
	p.search, err = c.searchWithoutG(p.name, a, 2)
	return err
}

// piece ignores an empty match at either end of the text, or just after another match.
func (p *pieceRows) piece() (_ types.Value, more bool) {
	for p.next() {
		if match := p.groups[0]; match.Start < len(p.text) && match.End > p.start {
			piece := p.text[p.start:match.Start]
			p.start = match.End
			return types.Value{Bytes: piece}, true
		}
	}
	return types.Value{Bytes: p.text[p.start:]}, false
}

func (p *pieceRows) fill(_ *call, out []*vector.Vector) (bool, error) {
	for out[0].Len() < vector.BatchRows {
		x, more := p.piece()
		if err := appendBounded(out[0], x); err != nil || !more {
			return false, cmp.Or(p.err, err)
		}
	}
	return true, nil
}

func regexpSplitToArray(c *call, a []types.Value) (types.Value, error) {
	p := pieceRows{name: "regexp_split_to_array"}
	err := p.begin(c, a)
	b := c.builder()
	for more := true; more && err == nil; err = cmp.Or(p.err, checkLength(int64(b.Size()))) {
		var x types.Value
		x, more = p.piece()
		b.Add(types.Text, x)
	}
	if err != nil {
		return types.Null, err
	}
	return b.Array()
}
