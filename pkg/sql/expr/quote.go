package expr

// Quoting, and the functions that put values of any kind into text.

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"drupe/pkg/types"
)

func (r *registry) declareQuoting() {
	const text = types.Text
	r.function("concat", signature{anyKind}, text, func(c *call, a []types.Value) (types.Value, error) {
		return concat(c, a, 0, nil)
	}).onNulls().is(Stable).variadic = true
	r.function("concat_ws", signature{text, anyKind}, text, func(c *call, a []types.Value) (types.Value, error) {
		if a[0].Null {
			return types.Null, nil
		}
		return concat(c, a, 1, a[0].Bytes)
	}).onNulls().is(Stable).variadic = true
	r.function("format", signature{text}, text, format).onNulls().is(Stable)
	r.function("format", signature{text, anyKind}, text, format).onNulls().is(Stable).variadic = true

	r.function("quote_ident", signature{text}, text, func(c *call, a []types.Value) (types.Value, error) {
		return c.keepChecked(appendIdentifier(c.buf[:0], a[0].Bytes), nil)
	})
	for v, k := range []types.Kind{Immutable: text, Stable: anyKind} {
		r.function("quote_literal", signature{k}, text, quoteValue).is(Volatility(v))
		r.function("quote_nullable", signature{k}, text, quoteValue).is(Volatility(v)).onNulls()
	}
}

// concat joins the arguments from one on, leaving out NULLs.
func concat(c *call, a []types.Value, from int, separator []byte) (types.Value, error) {
	out, between := c.buf[:0], []byte(nil)
	for i := from; i < len(a) && len(out) <= maxValueBytes; i++ {
		if !a[i].Null {
			out, between = types.Append(append(out, between...), c.kind(i), a[i], &c.env.Style), separator
		}
	}
	return c.keepChecked(out, nil)
}

// reservedWords cannot be names everywhere. The last is so only in the later
// grammar that Drupe parses with.
var reservedWords = slices.Sorted(strings.FieldsSeq(`
	all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case
	cast char character check coalesce collate collation column concurrently constraint create cross current_catalog
	current_date current_role current_schema current_time current_timestamp current_user dec decimal default
	deferrable desc distinct do else end except exists extract false fetch float for foreign freeze from full grant
	greatest group grouping having ilike in initially inner inout int integer intersect interval into is isnull join
	lateral leading least left like limit localtime localtimestamp national natural nchar none normalize not notnull
	null nullif numeric offset on only or order out outer overlaps overlay placing position precision primary real
	references returning right row select session_user setof similar smallint some substring symmetric table
	tablesample then time timestamp to trailing treat trim true union unique user using values varchar variadic
	verbose when where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse
	xmlpi xmlroot xmlserialize xmltable system_user`))

func appendIdentifier(dst, name []byte) []byte {
	odd := func(b byte) bool { return b-'a' >= 26 && b-'0' > 9 && b != '_' }
	if len(name) > 0 && name[0]-'0' > 9 && !slices.ContainsFunc(name, odd) {
		if _, reserved := slices.BinarySearch(reservedWords, string(name)); !reserved {
			return append(dst, name...)
		}
	}
	return appendQuoted(dst, name, '"', '"')
}

func appendLiteral(dst, s []byte) []byte {
	if bytes.IndexByte(s, '\\') >= 0 {
		dst = append(dst, 'E')
	}
	return appendQuoted(dst, s, '\'', '\\')
}

// appendQuoted doubles the quote and one other character.
func appendQuoted(dst, s []byte, quote, other byte) []byte {
	dst = append(dst, quote)
	for _, b := range s {
		if dst = append(dst, b); b == quote || b == other {
			dst = append(dst, b)
		}
	}
	return append(dst, quote)
}

// text returns argument i as its type writes it, until the next call.
func (c *call) text(a []types.Value, i int) []byte {
	scratch := state[[]byte](c)
	*scratch = types.Append((*scratch)[:0], c.kind(i), a[i], &c.env.Style)
	return *scratch
}

func quoteValue(c *call, a []types.Value) (types.Value, error) {
	switch {
	case a[0].Null:
		return c.keep(append(c.buf[:0], "NULL"...))
	case c.kind(0) == types.Bool: // whose cast to text spells the word out
		return c.keep(append(strconv.AppendBool(append(c.buf[:0], '\''), a[0].Int != 0), '\''))
	}
	return c.keepChecked(appendLiteral(c.buf[:0], c.text(a, 0)), nil)
}
