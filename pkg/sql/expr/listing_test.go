package expr

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of functions in docs/sql.md")

func TestManualListsEveryFunction(t *testing.T) {
	const path, head = "../../../docs/sql.md", "| Topic | Functions | Operators |\n| --- | --- | --- |\n"
	manual := string(must(os.ReadFile(path)))
	written := regexp.MustCompile(regexp.QuoteMeta(head) + `(\|.*\n)*`).FindString(manual)
	switch current := head + tableRows(); {
	case written == "":
		t.Fatal("docs/sql.md has no table of functions")
	case *update:
		must(0, os.WriteFile(path, []byte(strings.Replace(manual, written, current, 1)), 0o644))
	case written != current:
		t.Error("the table of functions is out of date: run go test ./pkg/sql/expr -run Manual -update")
	}
}

func tableRows() (rows string) {
	var topics []string
	functions, operators := map[string][]string{}, map[string][]string{}
	for _, r := range Routines() {
		switch r.Class {
		case CastClass:
			continue
		case OperatorClass:
			operators[r.Topic] = append(operators[r.Topic], "`"+strings.ReplaceAll(r.Name, "|", `\|`)+"`")
		default:
			functions[r.Topic] = append(functions[r.Topic], r.Name)
		}
		topics = append(topics, r.Topic)
	}
	sorted := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	for _, topic := range slices.Compact(topics) {
		rows += fmt.Sprintf("| %s | %s | %s |\n", topic, strings.Join(sorted(functions[topic]), ", "), strings.Join(sorted(operators[topic]), " "))
	}
	return rows
}
