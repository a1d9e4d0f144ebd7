package expr

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/regex"
	"drupe/pkg/types"
)

func (r *registry) declareRegexps() {
	const text, integer = types.Text, types.Int4
	// Any number of the optional arguments may be given, from the first.
	declare := func(name string, result types.Kind, b body, optional ...types.Kind) {
		for n := range len(optional) + 1 {
			r.function(name, append(signature{text, text}, optional[:n]...), result, b)
		}
	}
	declare("regexp_like", types.Bool, regexpLike, text)
	declare("regexp_count", integer, regexpCount, integer, text)
	declare("regexp_instr", integer, regexpInstr, integer, integer, integer, text, integer)
	declare("regexp_substr", text, regexpSubstr, integer, integer, text, integer)
	declare("regexp_match", text.Array(), regexpMatch, text)
	declare("regexp_split_to_array", text.Array(), regexpSplitToArray, text)
	for _, options := range []signature{{}, {text}, {integer}, {integer, integer}, {integer, integer, text}} {
		r.function("regexp_replace", append(signature{text, text, text}, options...), text, regexpReplace)
	}
	for _, args := range []signature{{text, text}, {text, text, text}} {
		r.setFunction("regexp_matches", args, text.Array(), func() rows { return new(matchRows) })
		r.setFunction("regexp_split_to_table", args, text, func() rows { return &pieceRows{name: "regexp_split_to_table"} })
	}
	r.function("substring", signature{text, text}, text, regexpSubstring)
	r.function("substring", signature{text, text, text}, text, similarSubstring)
	r.function("similar_to_escape", signature{text}, text, similarToEscape)
	r.function("similar_to_escape", signature{text, text}, text, similarToEscape)
}

func regexpMatcher(flags string) matcher {
	letters := []byte(flags)
	return func(c *call, text, pattern []byte) (bool, error) {
		s, err := c.search(text, pattern, letters)
		if err != nil {
			return false, err
		}
		return s.Match()
	}
}

func regexpLike(c *call, a []types.Value) (types.Value, error) {
	s, err := c.searchWithoutG("regexp_like", a, 2)
	if err != nil {
		return types.Null, err
	}
	matched, err := s.Match()
	return types.BoolValue(matched), err
}

// searchFromStart is searchWithoutG for a function whose third argument is a start.
func (c *call) searchFromStart(name string, a []types.Value, flagsAt int, others ...parameter) (*search, error) {
	if err := cmp.Or(checkParameters(a, parameter{"start", 2, 1}), checkParameters(a, others...)); err != nil {
		return nil, err
	}
	s, err := c.searchWithoutG(name, a, flagsAt)
	if err == nil {
		s.startAt(optional(a, 2, 1).Int)
	}
	return s, err
}

func regexpCount(c *call, a []types.Value) (count types.Value, err error) {
	s, err := c.searchFromStart("regexp_count", a, 3)
	if err != nil {
		return types.Null, err
	}
	for s.next() {
		count.Int++
	}
	return count, s.err
}

func regexpInstr(c *call, a []types.Value) (types.Value, error) {
	s, err := c.searchFromStart("regexp_instr", a, 5, parameter{"n", 3, 1}, parameter{"endoption", 4, 0}, parameter{"subexpr", 6, 0})
	if err != nil {
		return types.Null, err
	}
	span, found := s.nth(optional(a, 3, 1).Int, optional(a, 6, 0).Int)
	if !found {
		return types.IntValue(0), s.err
	}
	if optional(a, 4, 0).Int == 1 {
		span.Start = span.End
	}
	return types.IntValue(utf8.RuneCount(s.text[:span.Start]) + 1), nil
}

func regexpSubstr(c *call, a []types.Value) (types.Value, error) {
	s, err := c.searchFromStart("regexp_substr", a, 4, parameter{"n", 3, 1}, parameter{"subexpr", 5, 0})
	if err != nil {
		return types.Null, err
	}
	x := s.value(s.nth(optional(a, 3, 1).Int, optional(a, 5, 0).Int))
	return x, s.err
}

// regexpSubstring returns the first group of the first match, or all of it.
func regexpSubstring(c *call, a []types.Value) (types.Value, error) {
	s, err := c.search(a[0].Bytes, a[1].Bytes, nil)
	if err != nil {
		return types.Null, err
	}
	x := s.value(s.nth(1, 1))
	return x, s.err
}

func similarSubstring(c *call, a []types.Value) (_ types.Value, err error) {
	if a[1], err = similarToEscape(c, a[1:]); err != nil {
		return types.Null, err
	}
	return regexpSubstring(c, a)
}

var backslash = []byte(`\`)

func similarToEscape(c *call, a []types.Value) (types.Value, error) {
	escape := backslash
	if len(a) == 2 {
		escape = a[1].Bytes
	}
	if err := checkEscape(c, escape); err != nil {
		return types.Null, err
	}
	return c.keepChecked(regex.AppendSimilar(c.buf[:0], a[0].Bytes, escape))
}

func regexpReplace(c *call, a []types.Value) (types.Value, error) {
	var flags []byte
	if last := len(a) - 1; last > 2 && c.kind(last) == types.Text {
		if flags = a[last].Bytes; last == 3 && len(flags) > 0 && flags[0]-'0' <= 9 {
			return types.Null, pgerror.New(pgerror.InvalidParameterValue, `invalid regular expression option: "%c"`, flags[0]).
				WithHint("If you meant to use regexp_replace() with a start parameter, cast the fourth argument to integer explicitly.")
		}
		a = a[:last]
	}
	if err := checkParameters(a, parameter{"start", 3, 1}, parameter{"n", 4, 0}); err != nil {
		return types.Null, err
	}
	s, err := c.search(a[0].Bytes, a[1].Bytes, flags)
	if err != nil {
		return types.Null, err
	}
	s.startAt(optional(a, 3, 1).Int)
	only := optional(a, 4, int64(bit(!s.global))).Int // zero means every match
	out, done := c.buf[:0], 0
	for n := int64(1); (only == 0 || n <= only) && len(out) <= maxValueBytes && s.next(); n++ {
		if n >= only {
			out = s.appendReplacement(append(out, s.text[done:s.groups[0].Start]...), a[2].Bytes)
			done = s.groups[0].End
		}
	}
	return c.keepChecked(append(out, s.text[done:]...), s.err)
}

// appendReplacement fills in \1 to \9 and \&. It stops once dst is too long for a value.
func (s *search) appendReplacement(dst, template []byte) []byte {
	for len(dst) <= maxValueBytes {
		before, after, found := bytes.Cut(template, backslash)
		if !found || len(after) == 0 {
			return append(dst, template...)
		}
		dst, template = append(dst, before...), after[1:]
		switch group := int(after[0] - '0'); {
		case after[0] == '&':
			dst = append(dst, s.value(s.groups[0], true).Bytes...)
		case after[0] == '\\':
			dst = append(dst, '\\')
		case group < 1 || group > 9:
			dst = append(dst, '\\', after[0])
		case group <= s.Groups():
			dst = append(dst, s.value(s.groups[group], s.groups[group].Start >= 0).Bytes...)
		}
	}
	return dst
}
