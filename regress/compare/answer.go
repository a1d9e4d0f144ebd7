package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// Null stands for NULL in a Row. No text can hold this byte.
const Null = "\x00"

// Row holds values as the server printed them.
type Row []string

// String returns the row as one line.
func (r Row) String() string { return strings.ReplaceAll(strings.Join(r, "|"), Null, "NULL") }

// Answer is what a statement returned.
type Answer struct {
	Types []uint32
	Rows  []Row
	Tag   string
	Err   error
}

func read(r *pgconn.ResultReader) (a Answer) {
	for _, field := range r.FieldDescriptions() {
		a.Types = append(a.Types, field.DataTypeOID)
	}
	for r.NextRow() {
		row := make(Row, len(r.Values()))
		for i, value := range r.Values() {
			if row[i] = string(value); value == nil {
				row[i] = Null
			}
		}
		a.Rows = append(a.Rows, row)
	}
	tag, err := r.Close()
	a.Tag, a.Err = tag.String(), err
	return a
}

// Rules say what a statement leaves open. Floats may always differ by rounding.
type Rules struct {
	Ordered  bool  // the rows have one right order
	AnyScale []int // the numeric columns in which 1.0 may stand for 1.00
}

// Difference is how an answer departs from the right one.
type Difference struct {
	Kind   string // one line, the same for differences that look alike
	Detail string
}

// Diff returns nil if got is as good an answer as want, which must be no error.
func (r Rules) Diff(got, want Answer) *Difference {
	if got.Err != nil {
		kind, detail, _ := strings.Cut(got.Err.Error(), "\n")
		return &Difference{kind, detail}
	}
	if !slices.Equal(got.Types, want.Types) {
		return &Difference{"wrong column types", fmt.Sprintf("got the OIDs %v, want %v", got.Types, want.Types)}
	}
	same := func(a, b Row) bool { return r.sameRow(want.Types, a, b) }
	if !slices.EqualFunc(got.Rows, want.Rows, same) {
		extra, missing := r.unmatched(got.Rows, want.Rows, same)
		if len(extra)+len(missing) > 0 {
			return &Difference{"wrong rows", fmt.Sprintf("got %d rows, want %d%s%s",
				len(got.Rows), len(want.Rows), sample("extra", extra), sample("missing", missing))}
		}
		for i := 0; r.Ordered; i++ {
			if !same(got.Rows[i], want.Rows[i]) {
				return &Difference{"wrong order", fmt.Sprintf("row %d is %s, want %s", i+1, got.Rows[i], want.Rows[i])}
			}
		}
	}
	if got.Tag != want.Tag {
		return &Difference{"wrong command tag", fmt.Sprintf("got %s, want %s", got.Tag, want.Tag)}
	}
	return nil
}

func (r Rules) sameRow(types []uint32, a, b Row) bool {
	for i, oid := range types {
		switch {
		case a[i] == b[i]:
		case slices.Contains(r.AnyScale, i) && trimScale(a[i]) == trimScale(b[i]):
		case (oid == pgtype.Float8OID || oid == pgtype.Float4OID) && near(a[i], b[i]):
		default:
			return false
		}
	}
	return true
}

// unmatched returns the rows of each side that have no partner on the other. Rows are paired by their text
// first, so the search among all pairs is left with those that differ by rounding.
func (r Rules) unmatched(got, want []Row, same func(a, b Row) bool) (extra, missing []Row) {
	waiting := map[string][]Row{}
	for _, row := range want {
		key := r.key(row)
		waiting[key] = append(waiting[key], row)
	}
	for _, row := range got {
		if key := r.key(row); len(waiting[key]) > 0 {
			waiting[key] = waiting[key][1:]
		} else {
			extra = append(extra, row)
		}
	}
	for _, rows := range waiting {
		missing = append(missing, rows...)
	}
	slices.SortFunc(extra, slices.Compare)
	slices.SortFunc(missing, slices.Compare)
	for len(extra) > 0 {
		i := slices.IndexFunc(missing, func(row Row) bool { return same(extra[0], row) })
		if i < 0 {
			break
		}
		missing[i] = missing[0]
		extra, missing = extra[1:], missing[1:]
	}
	return extra, missing
}

func (r Rules) key(row Row) string {
	row = slices.Clone(row)
	for _, i := range r.AnyScale {
		row[i] = trimScale(row[i])
	}
	return strings.Join(row, "\x01")
}

func trimScale(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// near allows for sums taken in another order. The absolute part is for a deviation that should cancel to zero.
func near(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= 1e-6+1e-9*min(math.Abs(x), math.Abs(y))
}

func sample(label string, rows []Row) (lines string) {
	for _, row := range rows[:min(len(rows), 5)] {
		lines += fmt.Sprintf("\n%s: %.300s", label, row)
	}
	return lines
}
