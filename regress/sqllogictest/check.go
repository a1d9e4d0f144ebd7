package main

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"drupe/regress/compare"
)

// failure is a record that a server did not pass.
type failure struct {
	*record
	err error
}

// play runs records in order.
func play(ctx context.Context, client *compare.Client, records []*record) (failures []failure, err error) {
	labels := map[string]string{}
	for _, r := range records {
		if err := r.check(client.Exec(ctx, r.sql), labels); err != nil {
			failures = append(failures, failure{r, err})
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return failures, nil
}

// check judges an answer. Labels holds the hash of the first right result of each label.
func (r *record) check(a compare.Answer, labels map[string]string) error {
	switch code := compare.Code(a.Err); {
	case r.wantError && a.Err == nil:
		return errors.New("succeeded, and should have failed")
	case r.wantError && code != "" && code != "XX000": // A crash is not the error that was meant.
		return nil
	case a.Err != nil || !r.isQuery():
		return a.Err
	case len(a.Types) != len(r.types):
		return fmt.Errorf("got %d columns, want %d", len(a.Types), len(r.types))
	}
	values := r.values(a)
	hashed := hash(values)
	if r.checked && !slices.Equal(values, r.expected) && !slices.Equal([]string{hashed}, r.expected) {
		return fmt.Errorf("got %d values: %.200s\nwant: %.200s", len(values), strings.Join(values, " "), strings.Join(r.expected, " "))
	}
	if first, ok := labels[r.label]; ok && first != hashed {
		return fmt.Errorf("got %s, but %s was %s", hashed, r.label, first)
	}
	if r.label != "" {
		labels[r.label] = hashed
	}
	return nil
}

// values formats and sorts a result.
func (r *record) values(a compare.Answer) []string {
	rows := make([][]string, len(a.Rows))
	for i, row := range a.Rows {
		for j, value := range row {
			rows[i] = append(rows[i], format(value, a.Types[j], r.types[j]))
		}
	}
	if r.sort == "rowsort" {
		slices.SortFunc(rows, slices.Compare)
	}
	values := slices.Concat(rows...)
	if r.sort == "valuesort" {
		slices.Sort(values)
	}
	return values
}

var leadingNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// format converts a value as SQLite, which wrote the results, would: a number is what the text begins
// with, or else 0, and an integer drops the fraction.
func format(value string, oid uint32, letter byte) string {
	if value == compare.Null {
		return "NULL"
	}
	if oid == pgtype.BoolOID {
		value = map[string]string{"f": "0", "t": "1"}[value]
	}
	if letter == 'T' {
		if value == "" {
			return "(empty)"
		}
		text := []byte(value)
		for i, b := range text {
			if b < ' ' || b > '~' {
				text[i] = '@'
			}
		}
		return string(text)
	}
	whole, _, _ := strings.Cut(value, ".")
	if n, err := strconv.ParseInt(whole, 10, 64); letter == 'I' && err == nil && !strings.Contains(value, "e") {
		return strconv.FormatInt(n, 10)
	}
	number, _ := strconv.ParseFloat(leadingNumber.FindString(value), 64)
	if letter == 'I' {
		return strconv.FormatInt(int64(number), 10)
	}
	if number == 0 {
		return "0.000" // never with a sign
	}
	return strconv.FormatFloat(number, 'f', 3, 64)
}

func hash(values []string) string {
	sum := md5.New()
	for _, value := range values {
		sum.Write([]byte(value + "\n"))
	}
	return fmt.Sprintf("%d values hashing to %x", len(values), sum.Sum(nil))
}
