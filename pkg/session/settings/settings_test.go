package settings

import (
	"slices"
	"strings"
	"testing"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func open(t *testing.T, startup map[string]string, flags ...string) *Settings {
	t.Helper()
	defaults, err := Defaults(flags)
	must(t, err)
	s, err := New(defaults, startup)
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, s *Settings, name, want string) {
	t.Helper()
	if _, got, err := s.Get(name); got != want || err != nil {
		t.Errorf("%s is %q (%v), want %q", name, got, err, want)
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range [][3]string{
		{"statement_timeout", "60000", "1min"},
		{"statement_timeout", " 1.5 s ", "1500ms"},
		{"statement_timeout", "0x10", "16ms"},
		{"statement_timeout", "100us", "0"},
		{"lock_timeout", "1000", "1s"},
		{"extra_float_digits", "-2.6", "-3"},
		{"DATESTYLE", "European, iso", "ISO, DMY"},
		{"timezone", "europe/paris", "Europe/Paris"},
		{"client_encoding", "'utf-8'", "UTF8"},
		{"allow_segment_dml", "Y", "on"},
		{"synchronous_commit", "false", "off"},
		{"transaction_isolation", "REPEATABLE READ", "repeatable read"},
		{"application_name", "é", "??"},
		{"search_path", "app, public", "app, public"},
		{"My.Option", "Text", "Text"},
	} {
		s := open(t, nil)
		must(t, s.Set(c[0], c[1], false))
		expect(t, s, c[0], c[2])
	}
}

func TestRefusals(t *testing.T) {
	for assignment, want := range map[string]string{
		"nope=1":                   `42704 unrecognized configuration parameter "nope"`,
		"a..b=1":                   `42602 invalid configuration parameter name "a..b"`,
		"statement_timeout=5 days": `22023 invalid value for parameter "statement_timeout": "5 days"`,
		"statement_timeout=30d":    `22023 invalid value for parameter "statement_timeout": "30d"`,
		"statement_timeout=-1":     `22023 -1 ms is outside the valid range for parameter "statement_timeout" (0 .. 2147483647)`,
		"allow_segment_dml=o":      `22023 parameter "allow_segment_dml" requires a Boolean value`,
		"datestyle=mdy,dmy":        `22023 invalid value for parameter "DateStyle": "mdy,dmy"`,
		"timezone=Mars":            `22023 invalid value for parameter "TimeZone": "Mars"`,
		"server_version=9":         `55P02 parameter "server_version" cannot be changed`,
		"shared_buffers=1GB":       `55P02 parameter "shared_buffers" cannot be changed without restarting the server`,
		"gp_role=utility":          `55P02 parameter "gp_role" cannot be set after connection start`,
		"datestyle=German":         "0A000",
		"bytea_output=escape":      "0A000",
		"client_encoding=latin1":   "0A000",
		"search_path=a b":          `22023 invalid value for parameter "search_path": "a b"`,
		"session_authorization=x":  `22023 role "x" does not exist`,

		"standard_conforming_strings=off":            "0A000",
		"default_transaction_isolation=serializable": "0A000",
	} {
		s := open(t, nil)
		before := s.Values()
		name, value, _ := strings.Cut(assignment, "=")
		err := s.Set(name, value, false)
		if err == nil || s.Values() != before {
			t.Errorf("%s took effect", assignment)
		} else if e := pgerror.From(err); !strings.HasPrefix(string(e.Code)+" "+e.Message, want) {
			t.Errorf("%s: got %s %s, want %s", assignment, e.Code, e.Message, want)
		}
	}
}

func TestStart(t *testing.T) {
	s := open(t, map[string]string{
		"user": "ann", "database": "d", "DateStyle": "ISO", "extra_float_digits": "2",
		"options": `-c gp_role=utility  --statement-timeout=2s -cextra_float_digits=0 -c default_transaction_isolation=repeatable\ read`,
	}, "shared_buffers=1GB", "statement_timeout=1s")
	s.SetSessionID(7)
	v := s.Values()
	if v.Role != Utility || v.StatementTimeout != 2*time.Second || v.SharedBuffersBytes != 1<<30 ||
		v.Style.Order != types.NoOrder || v.Style.ExtraFloatDigits != 2 || v.Transaction.Isolation != RepeatableRead {
		t.Errorf("got %+v", *v)
	}
	expect(t, s, "gp_session_id", "7")
	expect(t, s, "gp_dtx_recovery_interval", "1min")
	expect(t, s, "datestyle", "ISO, MDY")

	for options, want := range map[string]pgerror.Code{
		"-c": pgerror.SyntaxError, "-x": pgerror.SyntaxError, "-c gp_role": pgerror.SyntaxError,
		"--max_connections=1":        pgerror.CantChangeRuntimeParam,
		"--transaction_read_only=on": pgerror.CantChangeRuntimeParam,
	} {
		if _, err := New(v, map[string]string{"options": options}); !pgerror.Is(err, want) {
			t.Errorf("%s: got %v, want %s", options, err, want)
		}
	}
}

func TestTransactions(t *testing.T) {
	const name = "application_name"
	s := open(t, map[string]string{name: "start"})
	must(t, s.Set(name, "kept", false))
	must(t, s.Set(name, "local", true))
	expect(t, s, name, "local")
	s.Commit()
	expect(t, s, name, "kept")

	must(t, s.Reset(name, false))
	must(t, s.Set("a.b", "1", false))
	expect(t, s, name, "start")
	s.Rollback()
	expect(t, s, name, "kept")
	expect(t, s, "a.b", "")

	must(t, s.Set("default_transaction_read_only", "on", false))
	must(t, s.Set("transaction_isolation", "repeatable read", false))
	expect(t, s, "transaction_read_only", "off")
	s.Commit()
	expect(t, s, "transaction_isolation", "read committed")
	s.ResetAll()
	expect(t, s, "transaction_read_only", "on")
	s.Commit()
	expect(t, s, "transaction_read_only", "off")
	expect(t, s, name, "start")
}

func TestReport(t *testing.T) {
	s := open(t, nil)
	report := func() (got []string) {
		s.Report(func(name, value string) { got = append(got, name+"="+value) })
		return got
	}
	if got := report(); len(got) != 13 || !slices.Contains(got, "TimeZone=UTC") {
		t.Errorf("at first: %q", got)
	}
	must(t, s.Set("datestyle", "ymd", false))
	must(t, s.Set("client_min_messages", "warning", false))
	if got := report(); !slices.Equal(got, []string{"DateStyle=ISO, YMD"}) {
		t.Errorf("after SET: %q", got)
	}
	if v := s.Values(); v.Shows(pgerror.Notice) || !v.Shows(pgerror.Warning) {
		t.Error("client_min_messages is not followed")
	}
	s.Rollback()
	if got := report(); !slices.Equal(got, []string{"DateStyle=ISO, MDY"}) {
		t.Errorf("after rollback: %q", got)
	}
	if n := testing.AllocsPerRun(10, func() { s.Commit(); s.Report(nil) }); n != 0 {
		t.Errorf("an idle transaction allocates %v times", n)
	}
}

func TestShownValuesCanBeSet(t *testing.T) {
	s := open(t, nil)
	for _, row := range s.All() {
		if row.Name == "session_authorization" { // which takes a catalog
			continue
		}
		if err := s.Set(row.Name, row.Setting, false); err != nil && !pgerror.Is(err, pgerror.CantChangeRuntimeParam) {
			t.Errorf("%s = %s: %v", row.Name, row.Setting, err)
		}
		expect(t, s, row.Name, row.Setting)
	}
}
