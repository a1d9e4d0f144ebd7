package copyfmt

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// encodings lists each encoding's name in PostgreSQL, then its aliases.
var encodings = []struct {
	names    string
	encoding encoding.Encoding
}{
	{"UTF8 UNICODE SQL_ASCII", nil},
	{"LATIN1 ISO88591", charmap.ISO8859_1},
	{"LATIN2 ISO88592", charmap.ISO8859_2},
	{"LATIN3 ISO88593", charmap.ISO8859_3},
	{"LATIN4 ISO88594", charmap.ISO8859_4},
	{"LATIN5 ISO88599", charmap.ISO8859_9},
	{"LATIN6 ISO885910", charmap.ISO8859_10},
	{"LATIN7 ISO885913", charmap.ISO8859_13},
	{"LATIN8 ISO885914", charmap.ISO8859_14},
	{"LATIN9 ISO885915", charmap.ISO8859_15},
	{"LATIN10 ISO885916", charmap.ISO8859_16},
	{"ISO_8859_5", charmap.ISO8859_5},
	{"ISO_8859_6", charmap.ISO8859_6},
	{"ISO_8859_7", charmap.ISO8859_7},
	{"ISO_8859_8", charmap.ISO8859_8},
	{"KOI8R KOI8", charmap.KOI8R},
	{"KOI8U", charmap.KOI8U},
	{"WIN866 WINDOWS866 ALT", charmap.CodePage866},
	{"WIN874 WINDOWS874", charmap.Windows874},
	{"WIN1250 WINDOWS1250", charmap.Windows1250},
	{"WIN1251 WINDOWS1251 WIN", charmap.Windows1251},
	{"WIN1252 WINDOWS1252", charmap.Windows1252},
	{"WIN1253 WINDOWS1253", charmap.Windows1253},
	{"WIN1254 WINDOWS1254", charmap.Windows1254},
	{"WIN1255 WINDOWS1255", charmap.Windows1255},
	{"WIN1256 WINDOWS1256", charmap.Windows1256},
	{"WIN1257 WINDOWS1257", charmap.Windows1257},
	{"WIN1258 WINDOWS1258", charmap.Windows1258},
	{"EUC_JP", japanese.EUCJP},
	{"SJIS SHIFTJIS MSKANJI WIN932 WINDOWS932", japanese.ShiftJIS},
	{"EUC_KR", korean.EUCKR},
	{"UHC WIN949 WINDOWS949", korean.EUCKR},
	{"GBK WIN936 WINDOWS936", simplifiedchinese.GBK},
	{"GB18030", simplifiedchinese.GB18030},
	{"BIG5 WIN950 WINDOWS950", traditionalchinese.Big5},
}

var missingEncodings = strings.Fields("EUC_CN EUC_TW EUC_JIS_2004 SHIFT_JIS_2004 JOHAB MULE_INTERNAL")

func (o *Options) setEncoding(name string) *pgerror.Error {
	key := encodingKey(name)
	for _, e := range encodings {
		names := strings.Fields(e.names)
		for _, alias := range names {
			if encodingKey(alias) == key {
				o.encoding, o.encodingName = e.encoding, names[0]
				return nil
			}
		}
	}
	for _, missing := range missingEncodings {
		if encodingKey(missing) == key {
			return pgerror.Unsupported("encoding %s", missing)
		}
	}
	return badOption(`argument to option "encoding" must be a valid encoding name`)
}

// encodingKey drops what does not matter in a name: case and punctuation.
func encodingKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, name)
}

// validate checks input that is by now meant to be UTF-8.
func (o *Options) validate(data []byte) error {
	// A decoder does not fail: it puts U+FFFD in place of what it cannot read.
	if o.encoding != nil && bytes.ContainsRune(data, utf8.RuneError) {
		return pgerror.New(pgerror.CharacterNotInRepertoire, `invalid byte sequence for encoding "%s"`, o.encodingName)
	}
	return types.ValidateText(data)
}

// untranslatable reports that the output encoding lacks text's first character.
func (o *Options) untranslatable(text []byte) error {
	_, size := utf8.DecodeRune(text)
	return pgerror.New(pgerror.UntranslatableCharacter,
		`character with byte sequence %# x in encoding "UTF8" has no equivalent in encoding "%s"`, text[:size], o.encodingName)
}
