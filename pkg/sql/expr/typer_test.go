package expr

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func TestParametersTakeTheirContextsType(t *testing.T) {
	var p parser
	must(p.parse("($2 + 1::int8 > 0) AND ($1::varchar(3) = $3) AND $4"))
	want := []types.Type{types.Varchar.Type(), types.Int8.Type(), types.Text.Type(), types.Bool.Type()}
	if !slices.Equal(p.Params, want) {
		t.Errorf("got %v, want %v", p.Params, want)
	}
}

func TestRefusals(t *testing.T) {
	for sql, want := range map[string]pgerror.Code{
		"$1::int4 = $1::text::int4": pgerror.AmbiguousParameter,
		"to_tsvector('a')":          pgerror.FeatureNotSupported,
		"'a' ~ '('":                 pgerror.InvalidRegularExpression,
		"repeat('ab', 40000000)":    pgerror.ProgramLimitExceeded,
	} {
		e, err := new(parser).parse(sql)
		if err == nil {
			_, err = Compile(e).Scalar(newEnv(t))
		}
		if !pgerror.Is(err, want) {
			t.Errorf("%s: got %v, want %s", sql, err, want)
		}
	}
}

func TestAssignmentIsStricterThanACast(t *testing.T) {
	typer, short := Typer{Style: &testStyle}, must(types.Named("varchar", []int32{2}))
	if _, err := Compile(must(typer.Cast(parse(t, "123"), short, Assignment))).Scalar(newEnv(t)); !pgerror.Is(err, pgerror.StringDataRightTruncation) {
		t.Errorf("123 into varchar(2): %v", err)
	}
	if _, err := typer.Cast(parse(t, "'1'::text"), types.Int4.Type(), Assignment); !pgerror.Is(err, pgerror.CannotCoerce) {
		t.Errorf("text into integer: %v", err)
	}
}

func TestCulprit(t *testing.T) {
	if _, err := new(parser).parse("1 + 'x'"); string(Culprit(err).Value.Bytes) != "x" {
		t.Errorf("%v blames %v", err, Culprit(err))
	}
	if _, err := new(parser).parse("1 + true"); err == nil || Culprit(err) != nil {
		t.Errorf("%v blames %v", err, Culprit(err))
	}
}

func TestNowIsReadInEachRun(t *testing.T) {
	v := Compile(Fold(parse(t, "'now'::timestamptz")))
	for _, now := range []int64{1e12, 2e12} {
		env := newEnv(t)
		env.Style.Now = now
		if got := must(v.Scalar(env)); got.Int != now {
			t.Errorf("got %d, want %d", got.Int, now)
		}
	}
}

func TestSleepEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("canceled")
	cancel(cause)
	if _, err := Compile(parse(t, "pg_sleep('Infinity')")).Scalar(&Env{Context: ctx}); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestRandomUUID(t *testing.T) {
	got := string(must(Compile(parse(t, "gen_random_uuid()::text")).Scalar(newEnv(t))).Bytes)
	if !regexp.MustCompile(`^.{14}4.{4}[89ab].{16}$`).MatchString(got) {
		t.Errorf("%s is not of version 4", got)
	}
}

func TestFoldAndFormat(t *testing.T) {
	for _, c := range []struct {
		sql, want  string
		volatility Volatility
		session    bool
	}{
		{"a > (1 + 2)", "(a > 3)", Immutable, false},
		{"a = 5::int8", "(a = '5'::bigint)", Immutable, false},
		{"a + (1 / 0) + (- 1)", "((a + (1 / 0)) + '-1'::integer)", Immutable, false},
		{"(b = 'it''s') AND (NOT (a IS NULL))", "(((b)::text = 'it''s'::text) AND (NOT (a IS NULL)))", Immutable, false},
		{"a IN (1, 2, NULL)", "(a = ANY ('{1,2,NULL}'::integer[]))", Immutable, false},
		{"CASE a WHEN 1 THEN 1.5 END", "CASE a WHEN 1 THEN 1.5 ELSE NULL::numeric END", Immutable, false},
		{"COALESCE($1, now())", "COALESCE($1, now())", Stable, false},
		{"current_setting(lower('X'))", "current_setting('x'::text)", Stable, true},
		{"random() < 1", "(random() < '1'::double precision)", Volatile, false},
	} {
		e := parse(t, c.sql, types.Int4, types.Varchar)
		if got := Format(Fold(e), columnName); got != c.want {
			t.Errorf("%s: got %s, want %s", c.sql, got, c.want)
		}
		if !Equal(e, parse(t, c.sql, types.Int4, types.Varchar)) {
			t.Errorf("%s: Fold changed its argument", c.sql)
		}
		if VolatilityOf(e) != c.volatility || NeedsSession(e) != c.session {
			t.Errorf("%s: volatility %d, needs session %t", c.sql, VolatilityOf(e), NeedsSession(e))
		}
	}
}

func TestSeeingThroughCasts(t *testing.T) {
	for sql, want := range map[string]bool{
		"a <= 1::int8": true, "b <= 'x'": true, "a <= 1.5": false, "b <= 'x'::bpchar": false, "a::int2 <= 1": false,
	} {
		op, operand, _, ok := AsComparison(parse(t, sql, types.Int4, types.Varchar))
		if !ok || op.Flip() != GreaterOrEqual || (StripCasts(operand).Op == Column) != want {
			t.Errorf("%s: got %d, %s, %t", sql, op, Format(StripCasts(operand), columnName), ok)
		}
	}
}
