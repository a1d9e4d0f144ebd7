package copyfmt

// ON_ERROR ignore skips a row that has a bad value. It never skips what says that the
// whole file is being misread: a row with the wrong fields, bytes of another encoding,
// or a date in another order. The rows that seemed good would be wrong too.

import (
	"strconv"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// rejects is the rows that are skipped.
type rejects struct {
	skipped  int
	rejected map[int]rejection // by their rows in the batch
	kept     vector.Selection  // nil if that is all of them
	good     *vector.Batch
}

type rejection struct {
	column *column
	text   vector.Span
	cause  error
}

func (o *Options) setSkipping(opt Option, from bool) *pgerror.Error {
	switch name, value := strings.ToUpper(opt.Name), strings.ToLower(opt.Value); {
	case name == "REJECT_LIMIT":
		if o.rejectLimit, _ = strconv.Atoi(value); o.rejectLimit <= 0 {
			return badOption("REJECT_LIMIT (%s) must be greater than zero", opt.Value)
		}
	case name == "ON_ERROR" && !from:
		return badOption("COPY ON_ERROR cannot be used with COPY TO")
	case name == "ON_ERROR" && (value == "stop" || value == "ignore"):
		o.skipBadRows = value == "ignore"
	case name == "LOG_VERBOSITY" && (value == "silent" || value == "default" || value == "verbose"):
		o.verbosity = value
	default:
		return badOption(`COPY %s "%s" not recognized`, name, opt.Value)
	}
	return nil
}

// Skipped returns the number of rows that ON_ERROR has skipped so far.
func (r *Reader) Skipped() int { return r.skipped }

// Summary returns the notice that ends a load which skipped rows, or nil.
func (r *Reader) Summary() *pgerror.Error {
	if r.skipped == 0 || r.verbosity == "silent" {
		return nil
	}
	rows := "rows were"
	if r.skipped == 1 {
		rows = "row was"
	}
	return notice("%d %s skipped due to data type incompatibility", r.skipped, rows)
}

func notice(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.SuccessfulCompletion, format, args...).WithSeverity(pgerror.Notice)
}

// reject reports whether a bad value costs no more than its row.
func (r *Reader) reject(row int, bad rejection) bool {
	const dataException = "22"
	if !r.skipBadRows || r.records[row].fields != r.width ||
		!strings.HasPrefix(string(pgerror.From(bad.cause).Code), dataException) || r.fitsAnotherOrder(bad) {
		return false
	}
	if r.rejected == nil {
		r.rejected = map[int]rejection{}
	}
	if _, already := r.rejected[row]; !already {
		r.rejected[row] = bad
	}
	return true
}

func (r *Reader) fitsAnotherOrder(bad rejection) bool {
	style := *r.style
	for _, style.Order = range [...]types.DateOrder{types.MDY, types.DMY} {
		if _, err := bad.column.parse(r.bytes(bad.text), &style, nil); err == nil {
			return true
		}
	}
	return false
}

// dropRejected returns the rows of the batch that are good.
func (r *Reader) dropRejected() *vector.Batch {
	if r.kept = nil; len(r.rejected) == 0 {
		return r.batch
	}
	defer clear(r.rejected)
	r.kept = vector.Selection{}
	for row := range r.batch.Rows {
		bad, rejected := r.rejected[row]
		if !rejected {
			r.kept = append(r.kept, int32(row))
			continue
		}
		if r.skipped++; r.rejectLimit > 0 && r.skipped > r.rejectLimit {
			r.err = r.atField(pgerror.New(pgerror.InvalidTextRepresentation,
				"skipped more than REJECT_LIMIT (%d) rows due to data type incompatibility", r.rejectLimit),
				row, bad.column, r.bytes(bad.text))
			break
		}
		if r.verbosity == "verbose" && r.Notify != nil {
			r.Notify(notice(`skipping row due to data type incompatibility at line %d for column "%s": "%s"`,
				r.records[row].line, bad.column.name, excerpt(r.bytes(bad.text))))
		}
	}
	r.good.Select(r.batch, r.kept)
	return r.good
}
