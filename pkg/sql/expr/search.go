package expr

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/regex"
	"drupe/pkg/types"
)

// search walks the matches of a pattern in a text. A call keeps one, so that it
// compiles again only when the pattern or the flags change.
type search struct {
	*regex.Regexp
	pattern, flags string
	global         bool

	text   []byte
	from   int          // where the next match may start
	groups []regex.Span // of the latest match, or nil
	err    error
}

func (c *call) search(text, pattern, flags []byte) (*search, error) {
	s := state[search](c)
	if s.Regexp == nil || s.pattern != string(pattern) || s.flags != string(flags) {
		options, global, err := regex.ParseFlags(flags)
		if *s = (search{pattern: string(pattern), flags: string(flags), global: global}); err == nil {
			s.Regexp, err = regex.Compile(s.pattern, options)
		}
		if err != nil {
			return nil, err
		}
	}
	s.text, s.from, s.groups, s.err = text, 0, nil, nil
	s.Reset(c.env.Context, text)
	return s, nil
}

// searchWithoutG begins the search of a function that has no use for the flag g.
// Its first arguments are the text and the pattern.
func (c *call) searchWithoutG(name string, a []types.Value, flagsAt int) (*search, error) {
	s, err := c.search(a[0].Bytes, a[1].Bytes, optional(a, flagsAt, 0).Bytes)
	if state[search](c).global { // whether or not the pattern is good
		report := pgerror.New(pgerror.InvalidParameterValue, `%s() does not support the "global" option`, name)
		if err = report; name == "regexp_match" {
			err = report.WithHint("Use the regexp_matches function instead.")
		}
	}
	return s, err
}

// optional returns argument i, or else a value that holds a default integer and no text.
func optional(a []types.Value, i int, otherwise int64) types.Value {
	if i < len(a) {
		return a[i]
	}
	return types.IntValue(otherwise)
}

// parameter is an optional integer argument whose default is its least value.
type parameter struct {
	name  string
	at    int
	least int64
}

func checkParameters(a []types.Value, parameters ...parameter) error {
	for _, p := range parameters {
		if n := optional(a, p.at, p.least).Int; n < p.least || p.name == "endoption" && n > 1 {
			return pgerror.New(pgerror.InvalidParameterValue, `invalid value for parameter "%s": %d`, p.name, n)
		}
	}
	return nil
}

// startAt makes the search begin at a character, counted from one.
func (s *search) startAt(start int64) {
	for ; start > 1 && s.from <= len(s.text); start-- {
		s.from = s.After(s.from)
	}
}

// next finds another match. After an empty one, it passes a character first.
func (s *search) next() bool {
	if s.groups, s.err = s.Find(s.from); s.groups == nil {
		s.from = len(s.text) + 1
		return false
	}
	if s.from = s.groups[0].End; s.from == s.groups[0].Start {
		s.from = s.After(s.from)
	}
	return true
}

// nth returns a group of the nth match. Without groups, the first is the whole match.
func (s *search) nth(n, group int64) (_ regex.Span, found bool) {
	for ; n > 0 && s.next(); n-- {
		found = n == 1
	}
	if !found || int(group) > max(s.Groups(), 1) {
		return regex.Span{}, false
	}
	span := s.groups[min(int(group), s.Groups())]
	return span, span.Start >= 0
}

func (s *search) value(span regex.Span, found bool) types.Value {
	if !found {
		return types.Null
	}
	return types.Value{Bytes: s.text[span.Start:span.End]}
}
