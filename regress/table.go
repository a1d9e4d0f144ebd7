package regress

import (
	"strings"
	"unicode/utf8"
)

// table is a result in text form.
type table struct {
	names   []string
	numeric []bool // which columns align right
	rows    [][]string
}

// String lays the table out as psql does, without a footer or trailing blanks.
func (t table) String() string {
	widths := make([]int, len(t.names))
	for _, row := range append([][]string{t.names}, t.rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var out strings.Builder
	writeRow := func(row []string, indent func(column, spare int) int) {
		cells := make([]string, len(row))
		for i, cell := range row {
			spare := widths[i] - utf8.RuneCountInString(cell)
			left := indent(i, spare)
			cells[i] = strings.Repeat(" ", left) + cell + strings.Repeat(" ", spare-left)
		}
		out.WriteString(strings.TrimRight(" "+strings.Join(cells, " | "), " ") + "\n")
	}

	writeRow(t.names, func(_, spare int) int { return spare / 2 })
	rules := make([]string, len(widths))
	for i, width := range widths {
		rules[i] = strings.Repeat("-", width+2)
	}
	out.WriteString(strings.Join(rules, "+") + "\n")
	for _, row := range t.rows {
		writeRow(row, func(column, spare int) int {
			if t.numeric[column] {
				return spare
			}
			return 0
		})
	}
	return out.String()
}
