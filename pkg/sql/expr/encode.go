package expr

// Bytes as text: hexadecimal, base 64 and escapes, and the character sets.

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func (r *registry) declareEncodings() {
	const text, bytea, name = types.Text, types.Bytea, types.Name
	r.function("encode", signature{bytea, text}, text, encode)
	r.function("decode", signature{text, text}, bytea, decode)
	for _, k := range []types.Kind{types.Int4, types.Int8} {
		r.function("to_hex", signature{k}, text, func(c *call, a []types.Value) (types.Value, error) {
			return c.keep(strconv.AppendUint(c.buf[:0], uint64(a[0].Int)&(1<<width(k)-1), 16))
		})
	}
	utf8Name := []byte(serverEncoding)
	r.function("convert_from", signature{bytea, name}, text, func(c *call, a []types.Value) (types.Value, error) {
		return c.recode(a[0].Bytes, a[1].Bytes, utf8Name)
	}).is(Stable)
	r.function("convert_to", signature{text, name}, bytea, func(c *call, a []types.Value) (types.Value, error) {
		return c.recode(a[0].Bytes, utf8Name, a[1].Bytes)
	}).is(Stable)
	r.function("convert", signature{bytea, name, name}, bytea, func(c *call, a []types.Value) (types.Value, error) {
		return c.recode(a[0].Bytes, a[1].Bytes, a[2].Bytes)
	}).is(Stable)
	r.function("getdatabaseencoding", nil, name, func(*call, []types.Value) (types.Value, error) { return bytesValue(utf8Name) }).is(Stable)
	r.function("pg_client_encoding", nil, name, func(c *call, _ []types.Value) (types.Value, error) {
		return textResult(c.env.Session.Setting("client_encoding"))
	}).is(Stable).inSession()
}

func errUnknownFormat(name []byte) error {
	return pgerror.New(pgerror.InvalidParameterValue, `unrecognized encoding: "%s"`, name)
}

func encode(c *call, a []types.Value) (types.Value, error) {
	s, out := a[0].Bytes, c.buf[:0]
	switch format := a[1].Bytes; {
	case bytes.EqualFold(format, []byte("hex")):
		out = hex.AppendEncode(out, s)
	case bytes.EqualFold(format, []byte("base64")):
		const lineBytes = 76 / 4 * 3
		for line := range slices.Chunk(s, lineBytes) {
			if out = base64.StdEncoding.AppendEncode(out, line); len(line) == lineBytes {
				out = append(out, '\n')
			}
		}
	case bytes.EqualFold(format, []byte("escape")):
		for _, b := range s {
			switch {
			case b == 0 || b >= utf8.RuneSelf:
				out = types.AppendOctalEscape(out, b)
			case b == '\\':
				out = append(out, b, b)
			default:
				out = append(out, b)
			}
		}
	default:
		return types.Null, errUnknownFormat(format)
	}
	return c.keepChecked(out, nil)
}

func decode(c *call, a []types.Value) (types.Value, error) {
	switch format := a[1].Bytes; {
	case bytes.EqualFold(format, []byte("hex")):
		return c.keepChecked(types.AppendFromHex(c.buf[:0], a[0].Bytes))
	case bytes.EqualFold(format, []byte("base64")):
		return c.keepChecked(appendFromBase64(c.buf[:0], a[0].Bytes))
	case bytes.EqualFold(format, []byte("escape")):
		return c.keepChecked(types.AppendFromEscapes(c.buf[:0], a[0].Bytes))
	default:
		return types.Null, errUnknownFormat(format)
	}
}

// appendFromBase64 takes more than Go's decoder does: white space anywhere, and
// groups after a padded one, which are then as short.
func appendFromBase64(dst, s []byte) ([]byte, error) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	group, symbols, kept := 0, 0, 3
	for _, r := range string(s) {
		value := strings.IndexRune(alphabet, r)
		switch {
		case r == ' ' || r == '\t' || r == '\n' || r == '\r':
			continue
		case r == '=' && kept == 3 && symbols < 2:
			return nil, pgerror.New(pgerror.InvalidParameterValue, `unexpected "=" while decoding base64 sequence`)
		case r == '=' && kept == 3:
			kept = symbols - 1
		case r != '=' && value < 0:
			return nil, pgerror.New(pgerror.InvalidParameterValue, `invalid symbol "%c" found while decoding base64 sequence`, r)
		}
		if group, symbols = group<<6|max(value, 0), symbols+1; symbols == 4 {
			dst = append(dst, byte(group>>16), byte(group>>8), byte(group))[:len(dst)+kept]
			group, symbols = 0, 0
		}
	}
	if symbols != 0 {
		return nil, pgerror.New(pgerror.InvalidParameterValue, "invalid base64 end sequence").
			WithHint("Input data is missing padding, is truncated, or is otherwise corrupted.")
	}
	return dst, nil
}

const serverEncoding = "UTF8"

// charset is a character set of one byte each or, without a table, UTF-8.
type charset struct {
	name, alias string
	table       *charmap.Charmap
}

var charsets = []charset{
	{serverEncoding, "UNICODE", nil}, {"SQLASCII", "SQLASCII", nil},
	{"LATIN1", "ISO88591", charmap.ISO8859_1}, {"LATIN9", "ISO885915", charmap.ISO8859_15},
	{"WIN1250", "WINDOWS1250", charmap.Windows1250}, {"WIN1251", "WINDOWS1251", charmap.Windows1251},
	{"WIN1252", "WINDOWS1252", charmap.Windows1252}, {"KOI8R", "KOI8", charmap.KOI8R},
}

// missingCharsets matches the other names that PostgreSQL knows.
var missingCharsets = regexp.MustCompile(`^(LATIN\d+|ISO8859\d+|WIN(DOWS)?\d*|KOI8U|EUC\w+|S(HIFT)?JIS\d*|BIG5|GBK|GB18030|UHC|JOHAB|MULEINTERNAL)$`)

func findCharset(role string, name []byte) (charset, error) {
	var buf [16]byte
	plain := slices.DeleteFunc(appendCase(buf[:0], name, 'a'), func(b byte) bool { return b-'A' >= 26 && b-'0' > 9 })
	for _, set := range charsets {
		if set.name == string(plain) || set.alias == string(plain) {
			return set, nil
		}
	}
	if missingCharsets.MatchString(string(plain)) {
		return charset{}, pgerror.Unsupported("encoding %s", name)
	}
	return charset{}, pgerror.New(pgerror.InvalidParameterValue, `invalid %s encoding name "%s"`, role, name)
}

func (c *call) recode(s, fromName, toName []byte) (types.Value, error) {
	from, fromErr := findCharset("source", fromName)
	to, toErr := findCharset("destination", toName)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return types.Null, err
	}
	if to.name == "SQLASCII" { // which stands for any bytes
		to = from
	} else if from.name == "SQLASCII" {
		from = to
	}
	if from.table == nil {
		if err := types.ValidateText(s); err != nil || to.table == nil {
			return types.Value{Bytes: s}, err
		}
	}
	out := c.buf[:0]
	for len(s) > 0 {
		r, size := utf8.DecodeRune(s)
		ok := true
		if from.table != nil {
			r, size = from.table.DecodeByte(s[0]), 1
			ok = r != utf8.RuneError
		}
		if r == 0 {
			return types.Null, pgerror.New(pgerror.CharacterNotInRepertoire, `invalid byte sequence for encoding "%s": 0x00`, from.name)
		}
		if to.table == nil {
			out = utf8.AppendRune(out, r)
		} else {
			b, found := to.table.EncodeRune(r)
			out, ok = append(out, b), ok && found
		}
		if !ok {
			return types.Null, pgerror.New(pgerror.UntranslatableCharacter,
				`character with byte sequence % #x in encoding "%s" has no equivalent in encoding "%s"`, s[:size], from.name, to.name)
		}
		s = s[size:]
	}
	return c.keepChecked(out, nil)
}
