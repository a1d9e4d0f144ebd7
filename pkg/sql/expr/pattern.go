package expr

import (
	"bytes"
	"context"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// matcher reports whether s matches a pattern.
type matcher func(c *call, s, pattern []byte) (bool, error)

func (r *registry) declarePatterns() {
	for _, prefix := range []string{"", "!"} {
		want := prefix == ""
		r.operator(prefix+"~~", signature{types.Bytea, types.Bytea}, types.Bool, matches(like, want)).with(likeKernel(want))
		// A char(n) is matched with its padding, so it has its own operators.
		for _, k := range []types.Kind{types.Text, types.Bpchar} {
			args := signature{k, types.Text}
			r.operator(prefix+"~~", args, types.Bool, matches(like, want)).with(likeKernel(want))
			r.operator(prefix+"~~*", args, types.Bool, matches(likeAnyCase, want))
			r.operator(prefix+"~", args, types.Bool, matches(regexpMatcher(""), want)).with(regexpKernel("", want))
			r.operator(prefix+"~*", args, types.Bool, matches(regexpMatcher("i"), want)).with(regexpKernel("i", want))
		}
	}
	r.function("like_escape", signature{types.Text, types.Text}, types.Text, likeEscape)
	r.function("like_escape", signature{types.Bytea, types.Bytea}, types.Bytea, likeEscape)
	hasPrefix := func(_ *call, a []types.Value) (types.Value, error) {
		return types.BoolValue(bytes.HasPrefix(a[0].Bytes, a[1].Bytes)), nil
	}
	r.function("starts_with", signature{types.Text, types.Text}, types.Bool, hasPrefix)
	r.operator("^@", signature{types.Text, types.Text}, types.Bool, hasPrefix)
}

func matches(match matcher, want bool) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		matched, err := match(c, a[0].Bytes, a[1].Bytes)
		return types.BoolValue(matched == want), err
	}
}

// like backtracks only to the latest %, which is enough, and keeps it quadratic.
func like(c *call, s, pattern []byte) (bool, error) {
	const stepsPerCheck = 1 << 20
	var retryS, retryPattern []byte
	for steps := 1; len(s) > 0; steps++ {
		if steps%stepsPerCheck == 0 && c.env.Context.Err() != nil {
			return false, context.Cause(c.env.Context)
		}
		if len(pattern) > 0 {
			switch pattern[0] {
			case '%':
				if pattern = pattern[1:]; len(pattern) == 0 {
					return true, nil
				}
				retryS, retryPattern = s, pattern
				continue
			case '_':
				_, s = c.cut(s, 1)
				pattern = pattern[1:]
				continue
			case '\\':
				if pattern = pattern[1:]; len(pattern) == 0 {
					return false, pgerror.New(pgerror.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
				}
			}
			if s[0] == pattern[0] {
				s, pattern = s[1:], pattern[1:]
				continue
			}
		}
		if retryPattern == nil {
			return false, nil
		}
		_, retryS = c.cut(retryS, 1)
		s, pattern = retryS, retryPattern
	}
	return len(bytes.TrimLeft(pattern, "%")) == 0, nil
}

func likeAnyCase(c *call, s, pattern []byte) (bool, error) {
	c.buf = appendCase(appendCase(c.buf[:0], s, 'A'), pattern, 'A')
	return like(c, c.buf[:len(s)], c.buf[len(s):])
}

// likeKernel serves a constant pattern whose only wildcard is %. Such a pattern
// is a prefix, some pieces to find in order, and a suffix.
func likeKernel(want bool) kernel {
	return func(c *call, out *vector.Vector, args []*vector.Vector) bool {
		pattern := args[1].Bytes(0)
		if bytes.ContainsAny(pattern, `_\`) || !allEqual(args[1].Spans) {
			return false
		}
		pieces, _ := remember(c, pattern, func(pattern string) ([][]byte, error) {
			return bytes.Split([]byte(pattern), []byte("%")), nil
		})
		if len(pieces) == 1 {
			for i := range out.Ints {
				out.Ints[i] = int64(bit(bytes.Equal(args[0].Bytes(i), pattern) == want))
			}
			return true
		}
		prefix, inner, suffix := newNeedle(pieces[0]), pieces[1:len(pieces)-1], newNeedle(pieces[len(pieces)-1])
		data := args[0].Data
		// One search through all the values passes over most of those that lack a piece.
		next, searchEnd, searches := -1, 0, len(inner) > 0 && len(inner[0]) > 0
		if searches {
			searchEnd, searches = packedEnd(args[0])
		}
		for i, span := range args[0].Spans {
			if searches && next < int(span.Off) {
				next = indexFrom(data[:searchEnd], inner[0], int(span.Off))
			}
			if next >= int(span.Off+span.Len) {
				out.Ints[i] = int64(bit(!want))
				continue
			}
			start, end := int(span.Off)+len(prefix.text), int(span.Off+span.Len)-len(suffix.text)
			matched := bit(start <= end)
			if len(prefix.text) > 0 {
				matched &= prefix.at(data, int(span.Off))
			}
			if len(suffix.text) > 0 {
				matched &= suffix.at(data, max(end, 0))
			}
			if matched&bit(len(inner) > 0) != 0 {
				matched = bit(containsInOrder(data[start:end], inner))
			}
			out.Ints[i] = int64(matched ^ bit(!want))
		}
		return true
	}
}

func containsInOrder(s []byte, pieces [][]byte) bool {
	for _, piece := range pieces {
		at := bytes.Index(s, piece)
		if at < 0 {
			return false
		}
		s = s[at+len(piece):]
	}
	return true
}

func checkEscape(c *call, escape []byte) error {
	if c.count(escape) > 1 {
		return pgerror.New(pgerror.InvalidEscapeSequence, "invalid escape string").
			WithHint("Escape string must be empty or one character.")
	}
	return nil
}

// likeEscape rewrites a pattern so that its escape character is the backslash.
func likeEscape(c *call, a []types.Value) (types.Value, error) {
	pattern, escape := a[0].Bytes, a[1].Bytes
	if err := checkEscape(c, escape); err != nil {
		return types.Null, err
	}
	out, escaped := c.buf[:0], false
	for len(pattern) > 0 {
		char, rest := c.cut(pattern, 1)
		switch {
		case escaped:
			out, escaped = append(out, char...), false
		case bytes.Equal(char, escape):
			out, escaped = append(out, '\\'), true
		case char[0] == '\\':
			out = append(out, `\\`...)
		default:
			out = append(out, char...)
		}
		pattern = rest
	}
	return c.keepChecked(out, nil)
}
