package copyfmt

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func columnsOf(kinds ...types.Kind) (columns []types.Type) {
	for _, k := range kinds {
		columns = append(columns, k.Type())
	}
	return columns
}

// Each of these could load, or lose only some rows, and be wrong.
func TestMisreadFilesFail(t *testing.T) {
	words, sale := columnsOf(types.Text, types.Text), columnsOf(types.Date, types.Numeric)
	for _, c := range []struct {
		columns    []types.Type
		spec, data string
		where      string // empty if it loads
		hint       string
	}{
		{words, "header", "Report 2024,1\nA,B\nx,y\n", "line 2", "HEADER 2"},
		{words, "header", "Staff,\n\nName,Town\nx,y\n", "line 3", "HEADER 3"},
		{words, "header", "Report,\n2024,\n,\na,b\nx,y\n", "line 4", "HEADER 4"},
		{words, "header", "a;b\nx;Paris, France\n", "line 2", "DELIMITER ';'"},
		{words, "header", "a,b\na,b\n", "", ""},
		{words, "header", "Name,Town\nx,y\n", "", ""},
		{words, "header", "anything\n1,y\n", "", ""},
		{words, "header=1", "Staff\na,b\n", "", ""},
		{words, "", "a,b\n", "", ""},
		{sale, "", "2024-01-02,1,5\n", "line 1", "column b has a decimal comma"},
		{sale, "delimiter=;", "2024-01-02;1.234,5\n", "line 1, column b", "decimal point"},
		{sale, "", "2024-01-02,1\n29/02/2024,1\n", "line 2, column a", "DateStyle"},
		{sale, "on_error=ignore", "x,1\n03/04/2024,1\n", "line 2, column a", "DateStyle"},
		{sale, "on_error=ignore", "2024-01-02;1\n", "line 1, column a", "DELIMITER ';'"},
		{sale, "on_error=ignore", "2024-01-02,\xe9\n", "line 1, column b", "ENCODING"},
	} {
		_, err := readAll(newReader(strings.NewReader(c.data), "format=csv "+c.spec, c.columns))
		if err == nil != (c.where == "") {
			t.Errorf("%s %q: got %q", c.spec, c.data, describe(err))
		} else if err != nil {
			if e := pgerror.From(err); !strings.Contains(e.Where, c.where) || !strings.Contains(e.Hint, c.hint) {
				t.Errorf("%s %q: got %q, with the hint %q", c.spec, c.data, describe(err), e.Hint)
			}
		}
	}
}

func TestSkippingNeverSwapsDayAndMonth(t *testing.T) {
	r := newReader(strings.NewReader("03/04/2024\n29/02/2024\n"), "on_error=ignore", columnsOf(types.Date))
	r.style = &types.Style{Order: types.MDY}
	if _, err := readAll(r); !pgerror.Is(err, pgerror.DatetimeFieldOverflow) {
		t.Errorf("got %q", describe(err))
	}
}

func TestSkipping(t *testing.T) {
	const data = "1\t1.5\t2024-01-01\nx\ty\t\\N\n3\tz\t\\N\n4\t4\t2024-13-45\n5\t\\N\t\\N\n"
	columns := columnsOf(types.Int4, types.Numeric, types.Date)
	r := newReader(strings.NewReader(data), "on_error=ignore log_verbosity=verbose", columns)
	var got []string
	r.Notify = func(e *pgerror.Error) {
		got = append(got, strings.TrimPrefix(e.Message, "skipping row due to data type incompatibility at "))
	}
	rows, err := readAll(r)
	got = append(append(got, rows...), describe(err), r.Summary().Message)
	if diff := cmp.Diff([]string{
		`line 2 for column "a": "x"`, `line 3 for column "b": "z"`, `line 4 for column "c": "2024-13-45"`,
		"1|1.5|2024-01-01", "5|NULL|NULL", "", "3 rows were skipped due to data type incompatibility",
	}, got); diff != "" {
		t.Error(diff)
	}
	_, err = readAll(newReader(strings.NewReader(data), "on_error=ignore reject_limit=2", columns))
	if got := describe(err); !strings.Contains(got, "REJECT_LIMIT (2)") || !strings.Contains(got, "line 4, column c") {
		t.Errorf("got %q", got)
	}
}
