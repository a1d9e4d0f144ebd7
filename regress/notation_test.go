package regress

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNotation(t *testing.T) {
	want := []step{
		{1, "-- it's a comment;", actEcho, "", ""},
		{2, "", actEcho, "", ""},
		{3, "BEGIN;", actRun, "", "BEGIN;"},
		{4, "1: SELECT 'a;\nb', -- c;\n  2; -- it's", actRun, "1", "SELECT 'a;\nb', -- c;\n  2; -- it's"},
		{7, "12&: SELECT '--';", actBlock, "12", "SELECT '--';"},
		{8, "0U>:SELECT $$'$$;", actBackground, "0U", "SELECT $$'$$;"},
		{9, "!kill seg0 -- why", actKill, "", "seg0"},
		{10, "!start", actStart, "", ""},
		{11, "12<: -- why", actJoin, "12", ""},
		{12, "0Uq:", actQuit, "0U", ""},
		{13, "0U~: SELECT true;", actRetry, "0U", "SELECT true;"},
		{14, "!ls qd/pg_twophase", actList, "", "qd/pg_twophase"},
	}
	var file string
	for _, s := range want {
		file += s.source + "\n"
	}
	got, err := parseIsolation(file)
	must(t, err)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(step{})); diff != "" {
		t.Error(diff)
	}
}

func TestNotationMistakes(t *testing.T) {
	for file, want := range map[string]string{
		"SELECT 1":                    "line 1: statement does not end",
		"\n1: SELECT 1\n2: SELECT 2;": "line 2: statement does not end",
		"SELECT ';":                   "line 1: statement does not end",
		"1x: SELECT 1;":               "line 1: bad connection prefix",
		"1<:":                         "line 1: connection 1 has nothing to join",
		"1q: SELECT 1;":               "line 1: 1q: takes no statement",
		"1&: SELECT 1;\n1: SELECT 2;": "line 2: connection 1 is busy",
		"1>: SELECT 1;":               "connection 1 is never joined",
		"!reboot":                     "line 1: bad directive",
		"!kill":                       "line 1: bad directive",
		"!stop qd":                    "line 1: bad directive",
	} {
		if _, err := parseIsolation(file); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestFileSettings(t *testing.T) {
	for file, want := range map[string][]string{
		"-- set: a=1  b=2\nSELECT 1;": {"a=1", "b=2"},
		"SELECT 1;\n-- set: a=1":      nil,
	} {
		if got := fileSettings(file); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}
