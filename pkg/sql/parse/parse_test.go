package parse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pg "github.com/pganalyze/pg_query_go/v6"
	"pgregory.net/rapid"

	"drupe/pkg/pgerror"
)

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"selec 1":                       `42601 1 syntax error at or near "selec"`,
		"select 'é€'; select from from": `42601 29 syntax error at or near "from"`,
		"select 'é' +":                  `42601 14 syntax error at end of input`,
		"select 'a":                     `42601 8 unterminated quoted string at or near "'a"`,
		"select 0x1F":                   `42601 8 trailing junk after numeric literal at or near "0x1F"`,
		"select '\xff'":                 `22021 0 invalid byte sequence for encoding "UTF8": 0xff`,
		"select 1\x00; drop":            `22021 0 invalid byte sequence for encoding "UTF8": 0x00`,
		`select E'\xff'`:                `22021 0 invalid byte sequence for encoding "UTF8": 0xff`,
		"select 1::float(99)":           `22023 17 precision for type float must be less than 54 bits`,

		"create table t (a int) distributed by ()":       `42601 40 syntax error at or near ")"`,
		"create table t (a int) distributed by (a":       `42601 41 syntax error at end of input`,
		"create table t (a int) distributed by (a) with": `42601 43 syntax error at or near "with"`,
		"create table t (a int) distributed":             `42601 24 syntax error at or near "distributed"`,
		"create table t () distributed by (é); selec":    `42601 40 syntax error at or near "selec"`,
		"create index on t (a) distributed randomly":     `42601 23 syntax error at or near "distributed"`,
		"alter table t set distributed randomly x":       `42601 40 syntax error at or near "x"`,
		"alter index t set distributed randomly":         `42601 19 syntax error at or near "distributed"`,

		"select 1" + strings.Repeat(" ", MaxBytes):     `54000 0 statement is too long`,
		"select 1" + strings.Repeat(",1", maxTokens/2): `54000 0 statement is too long`,
	} {
		_, err := Parse(text)
		if err == nil {
			t.Errorf("%.60q parsed", text)
			continue
		}
		e := pgerror.From(err)
		if got := fmt.Sprintf("%s %d %s", e.Code, e.Position, e.Message); got != want {
			t.Errorf("%.60q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDistribution(t *testing.T) {
	statements, err := Parse(`create table a (x int) Distributed /* ; */ By (X, "Y""", values);;
		create table distributed (distributed text default 'distributed randomly');
		create table b () with (fillfactor = 70) distributed replicated;
		select 1 distributed; create table c (x int) distributed randomly`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range statements {
		if d := s.Distribution; d != nil {
			got = append(got, fmt.Sprint(d.Kind, d.Key))
		} else {
			got = append(got, "none")
		}
	}
	want := []string{`0 [{x 47} {Y" 50} {values 57}]`, "none", "2 []", "none", "1 []"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStatementClasses(t *testing.T) {
	for text, want := range map[string]string{
		"end":                          "true false END",
		"abort":                        "true false ABORT",
		"prepare transaction 'x'":      "true false PREPARE",
		"commit prepared 'x'":          "false false COMMIT",
		"begin":                        "false false BEGIN",
		"show all":                     "false false SHOW",
		"reset all":                    "false false RESET",
		"checkpoint":                   "false false CHECKPOINT",
		"/**/ select 1":                "false true SELECT",
		"create unique index on t (a)": "false true CREATE UNIQUE INDEX",
	} {
		statements, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		s := statements[0]
		if got := fmt.Sprint(s.EndsTransaction(), s.NeedsSnapshot(), " ", s.Command().Text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestLexerAgreesWithPostgres(t *testing.T) {
	pieces := []string{
		"'", "'", "''", `"`, `\`, "e'", "E", "$$", "$a$", "$1", "a", "u&'", "1", ".5", "1e+2", " ", " ", "\n", "\r",
		"--", "/*", "*/", "+", "-", "*", "=", "<", "?", "::", "(", ",", ";", "é", "'a'", "\n'b'",
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 10), 50, 50).Draw(t, "texts") {
			text := strings.Join(parts, "")
			var got, want []int
			l := lexer{text: text}
			for tok := l.next(); tok.kind != endOfText; tok = l.next() {
				got = append(got, tok.start)
			}
			scanned, err := pg.Scan(text)
			if err != nil {
				continue
			}
			for _, tok := range scanned.Tokens {
				if tok.Token != pg.Token_SQL_COMMENT && tok.Token != pg.Token_C_COMMENT {
					want = append(want, int(tok.Start))
				}
			}
			if !cmp.Equal(got, want) {
				t.Fatalf("%q: tokens start at %v, want %v", text, got, want)
			}
		}
	})
}
