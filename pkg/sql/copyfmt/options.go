// Package copyfmt reads and writes COPY's text, CSV and binary formats.
package copyfmt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"drupe/pkg/pgerror"
)

// Option is one option of a COPY statement, as it was written.
type Option struct {
	Name     string // in lower case
	Value    string
	HasValue bool
	Columns  []string // an argument that lists columns
	All      bool     // an argument of *
	Offset   int      // in the query text
}

// Options is a checked set of options. Only NewOptions makes a usable one.
type Options struct {
	csv, binary              bool
	delimiter, quote, escape byte
	null                     string
	headerLines              int
	matchHeader              bool
	trustHeader              bool // its lines were counted, and are not second-guessed
	// Each of these has a flag for every copied column.
	forceQuote, forceNotNull, forceNull []bool
	encoding                            encoding.Encoding // nil for UTF-8
	encodingName                        string

	skipBadRows bool
	rejectLimit int // zero for none
	verbosity   string
}

// Binary reports whether the data is in the binary format.
func (o *Options) Binary() bool { return o.binary }

// NewOptions checks the options of a COPY of the named columns.
func NewOptions(list []Option, columns []string, from bool) (Options, error) {
	var o Options
	given := make(map[string]Option, len(list))
	for _, opt := range list {
		if _, twice := given[opt.Name]; twice {
			return o, pgerror.New(pgerror.SyntaxError, "conflicting or redundant options").At(opt.Offset)
		}
		given[opt.Name] = opt
		if err := o.take(opt, from); err != nil {
			return o, err.At(opt.Offset)
		}
	}
	if err := cmp.Or(o.checkBinary(given), o.setCharacters(given)); err != nil {
		return o, err
	}
	if o.rejectLimit > 0 && !o.skipBadRows {
		return o, badOption("COPY REJECT_LIMIT requires ON_ERROR to be set to IGNORE")
	}
	var err error
	if o.forceQuote, err = o.forced(given["force_quote"], columns, !from, "TO"); err != nil {
		return o, err
	}
	if o.forceNotNull, err = o.forced(given["force_not_null"], columns, from, "FROM"); err != nil {
		return o, err
	}
	o.forceNull, err = o.forced(given["force_null"], columns, from, "FROM")
	return o, err
}

// take checks one option's argument, and applies it if it depends on no other.
func (o *Options) take(opt Option, from bool) *pgerror.Error {
	switch opt.Name {
	case "format", "delimiter", "null", "quote", "escape", "encoding", "on_error", "log_verbosity", "reject_limit":
		if !opt.HasValue {
			return pgerror.New(pgerror.SyntaxError, "%s requires a parameter", opt.Name)
		}
	}
	switch opt.Name {
	case "delimiter", "null", "quote", "escape":
	case "format":
		if o.csv, o.binary = opt.Value == "csv", opt.Value == "binary"; !o.csv && !o.binary && opt.Value != "text" {
			return badOption(`COPY format "%s" not recognized`, opt.Value)
		}
	case "encoding":
		return o.setEncoding(opt.Value)
	case "header":
		return o.setHeader(opt, from)
	case "freeze": // only a hint
		if _, ok := opt.boolean(); !ok {
			return pgerror.New(pgerror.SyntaxError, "freeze requires a Boolean value")
		}
	case "force_quote", "force_not_null", "force_null":
		if !opt.All && len(opt.Columns) == 0 {
			return badOption(`argument to option "%s" must be a list of column names`, opt.Name)
		}
	case "on_error", "log_verbosity", "reject_limit":
		return o.setSkipping(opt, from)
	case "default":
		return pgerror.Unsupported("COPY option DEFAULT")
	default:
		return pgerror.New(pgerror.SyntaxError, `option "%s" not recognized`, opt.Name)
	}
	return nil
}

func (opt Option) boolean() (value, ok bool) {
	if !opt.HasValue {
		return true, !opt.All && len(opt.Columns) == 0
	}
	switch strings.ToLower(opt.Value) {
	case "true", "on", "1":
		return true, true
	case "false", "off", "0":
		return false, true
	}
	return false, false
}

func (o *Options) setHeader(opt Option, from bool) *pgerror.Error {
	if on, ok := opt.boolean(); ok {
		if on {
			o.headerLines, o.trustHeader = 1, opt.Value == "1"
		}
		return nil
	}
	lines, err := strconv.Atoi(opt.Value)
	if o.matchHeader = strings.EqualFold(opt.Value, "match"); o.matchHeader {
		lines = 1
	} else if err != nil || lines < 0 {
		return pgerror.New(pgerror.SyntaxError, `header requires a Boolean value, a number of lines or "match"`)
	}
	if !from {
		return pgerror.New(pgerror.FeatureNotSupported, `cannot use "%s" with HEADER in COPY TO`, opt.Value)
	}
	o.headerLines, o.trustHeader = lines, true
	return nil
}

func (o *Options) checkBinary(given map[string]Option) error {
	switch {
	case !o.binary:
	case given["delimiter"].HasValue:
		return pgerror.New(pgerror.SyntaxError, "cannot specify DELIMITER in BINARY mode")
	case given["null"].HasValue:
		return pgerror.New(pgerror.SyntaxError, "cannot specify NULL in BINARY mode")
	case o.headerLines > 0:
		return pgerror.New(pgerror.FeatureNotSupported, "cannot specify HEADER in BINARY mode")
	case o.skipBadRows:
		return pgerror.New(pgerror.SyntaxError, "only ON_ERROR STOP is allowed in BINARY mode")
	default:
		o.encoding = nil // binary strings are in the client's encoding
	}
	return nil
}

// setCharacters settles the options whose defaults and limits depend on the
// format and on each other.
func (o *Options) setCharacters(given map[string]Option) error {
	o.delimiter, o.quote, o.null = '\t', '"', `\N`
	if o.csv {
		o.delimiter, o.null = ',', ""
	}
	if opt, ok := given["null"]; ok {
		o.null = opt.Value
	}
	for _, c := range []struct {
		name string
		to   *byte
	}{{"delimiter", &o.delimiter}, {"quote", &o.quote}, {"escape", &o.escape}} {
		opt, ok := given[c.name]
		switch {
		case !ok:
		case !o.csv && c.name != "delimiter":
			return pgerror.New(pgerror.FeatureNotSupported, "COPY %s available only in CSV mode", c.name)
		case len(opt.Value) != 1:
			return pgerror.New(pgerror.FeatureNotSupported, "COPY %s must be a single one-byte character", c.name)
		case strings.ContainsAny(opt.Value, "\r\n"):
			return badOption("COPY %s cannot be newline or carriage return", c.name)
		default:
			*c.to = opt.Value[0]
		}
	}
	if o.escape == 0 {
		o.escape = o.quote
	}
	switch {
	case strings.ContainsAny(o.null, "\r\n"):
		return badOption("COPY null representation cannot use newline or carriage return")
	case !o.csv && strings.IndexByte(`\.abcdefghijklmnopqrstuvwxyz0123456789`, o.delimiter) >= 0:
		return badOption(`COPY delimiter cannot be "%c"`, o.delimiter)
	case o.csv && o.delimiter == o.quote:
		return badOption("COPY delimiter and quote must be different")
	case strings.IndexByte(o.null, o.delimiter) >= 0:
		return pgerror.New(pgerror.FeatureNotSupported, "COPY delimiter must not appear in the NULL specification")
	case o.csv && strings.IndexByte(o.null, o.quote) >= 0:
		return pgerror.New(pgerror.FeatureNotSupported, "CSV quote character must not appear in the NULL specification")
	}
	return nil
}

// forced flags the columns that a FORCE option names. The option may be absent.
func (o *Options) forced(opt Option, columns []string, allowed bool, direction string) ([]bool, error) {
	flags := slices.Repeat([]bool{opt.All}, len(columns))
	words := strings.ReplaceAll(opt.Name, "_", " ")
	switch {
	case opt.Name == "":
	case !o.csv:
		return nil, pgerror.New(pgerror.FeatureNotSupported, "COPY %s available only in CSV mode", words)
	case !allowed:
		return nil, pgerror.New(pgerror.FeatureNotSupported, "COPY %s only available using COPY %s", words, direction)
	}
	for _, name := range opt.Columns {
		i := slices.Index(columns, name)
		if i < 0 {
			return nil, pgerror.New(pgerror.InvalidColumnReference,
				`%s column "%s" not referenced by COPY`, strings.ToUpper(opt.Name), name)
		}
		flags[i] = true
	}
	return flags, nil
}

func badOption(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InvalidParameterValue, format, args...)
}
