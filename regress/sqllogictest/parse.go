package main

import (
	"fmt"
	"slices"
	"strings"
)

// engine is the name by which skipif and onlyif know both Drupe and PostgreSQL.
const engine = "postgresql"

// record is a statement or a query.
type record struct {
	line      int
	sql       string
	wantError bool

	types    string // a letter for each column; empty for a statement
	sort     string
	label    string   // queries with one label must have one result
	expected []string // the values, or one line with their count and hash
	checked  bool     // the query has a line "----", even if no values follow
}

func (r *record) isQuery() bool { return r.types != "" }

// parse returns the records that apply to the engine, and the number that do not.
func parse(text string) (records []*record, skipped int, err error) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	applies := true
	for i := 0; i < len(lines); i++ {
		head, _, _ := strings.Cut(lines[i], "#")
		words := strings.Fields(head)
		switch {
		case len(words) == 0:
			continue
		case len(words) == 2 && (words[0] == "skipif" || words[0] == "onlyif"):
			applies = applies && (words[1] == engine) == (words[0] == "onlyif")
			continue
		case words[0] == "hash-threshold":
			// It tells a writer of files when to hash. A reader sees that in each result.
		case words[0] == "halt":
			if applies {
				return records, skipped, nil
			}
		default:
			r := &record{line: i + 1}
			for i+1 < len(lines) && strings.TrimSpace(lines[i+1]) != "" {
				i++
			}
			if !r.parse(words, lines[r.line:i+1]) {
				return nil, 0, fmt.Errorf("line %d: %q begins no valid record", r.line, lines[r.line-1])
			}
			if applies {
				records = append(records, r)
			} else {
				skipped++
			}
		}
		applies = true
	}
	return records, skipped, nil
}

func (r *record) parse(head, body []string) (ok bool) {
	head = append(head, "", "", "")
	if i := slices.Index(body, "----"); i >= 0 {
		body, r.expected, r.checked = body[:i], body[i+1:], true
	}
	r.sql = strings.Join(slices.DeleteFunc(slices.Clone(body), func(line string) bool { return line[0] == '#' }), "\n")
	switch head[0] {
	case "statement":
		r.wantError = head[1] == "error"
		ok = r.wantError || head[1] == "ok"
	case "query":
		r.types, r.sort, r.label = head[1], head[2], head[3]
		ok = r.types != "" && strings.Trim(r.types, "IRT") == "" &&
			slices.Contains([]string{"", "nosort", "rowsort", "valuesort"}, r.sort)
	}
	return ok && r.sql != ""
}
