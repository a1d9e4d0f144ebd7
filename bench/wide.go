package main

// Other types and other work than the headline cases have, on a fifth as many rows.

import (
	"context"
	"fmt"
	"slices"
)

func (s *server) needVisits(ctx context.Context) error {
	rows := max(s.rows/5, 10)
	return s.need(ctx, "visits", s.statements(
		"CREATE TABLE visits (id bigint PRIMARY KEY, visitor int, email text, at timestamptz, amount numeric(12,2), note text, facts jsonb)",
		fmt.Sprintf(`INSERT INTO visits SELECT g, g * 7919 %% %d, 'user' || g * 104729 %% %[2]d || '@example.com',
			timestamptz '2023-01-01 00:00+00' + g * interval '17 s', g * 37 %% 100000 / 100.0, CASE WHEN g %% 5 > 0 THEN md5(g::text) END,
			jsonb_build_object('a', g %% 100, 'b', 'x' || g %% 1000) FROM generate_series(1::bigint, %d) g`, rows/5, rows/3, rows),
		"CREATE TABLE people (email text PRIMARY KEY, tier int)",
		fmt.Sprintf("INSERT INTO people SELECT 'user' || g || '@example.com', g %% 7 FROM generate_series(0, %d) g", rows/3)))
}

func visitsQuery(sql string) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.needVisits(ctx); err != nil {
			return sample{}, err
		}
		return s.exec(ctx, sql)
	}
}

// visitsWrite measures a statement on a new copy of a table, which is called scratch.
func visitsWrite(table, sql string) measurement {
	return func(ctx context.Context, s *server) (sample, error) {
		setup := []string{"CREATE TABLE scratch (LIKE " + table + " INCLUDING ALL)", "INSERT INTO scratch SELECT * FROM " + table}
		err := s.needVisits(ctx)
		if err == nil {
			_, err = s.exec(ctx, slices.Concat(setup, []string{"VACUUM ANALYZE scratch", "CHECKPOINT"})...)
		}
		if err != nil {
			return sample{}, err
		}
		took, err := s.exec(ctx, sql)
		if err != nil {
			return sample{}, err
		}
		left, err := s.exec(ctx, "SELECT count(*) FROM scratch; DROP TABLE scratch")
		return sample{took.value, left.answer}, err
	}
}

func wideCases() []benchCase {
	cases := []benchCase{
		{name: "join on text", measure: visitsQuery("SELECT tier, count(*) FROM visits JOIN people USING (email) GROUP BY 1 ORDER BY 1")},
		{name: "count distinct", measure: visitsQuery("SELECT count(DISTINCT email), count(DISTINCT visitor) FROM visits")},
		{name: "numeric division", measure: visitsQuery("SELECT sum(amount / (visitor + 1)) FROM visits")},
		{name: "date_trunc", measure: visitsQuery("SELECT date_trunc('month', at AT TIME ZONE 'UTC'), sum(amount) FROM visits GROUP BY 1 ORDER BY 1")},
		{name: "JSON", measure: visitsQuery(`SELECT count(DISTINCT facts->>'b') FROM visits WHERE facts @> '{"a": 5}'`)},
		{name: "patterns", measure: visitsQuery("SELECT count(*) FROM visits WHERE note ~ '^a.*f$' OR email ILIKE '%USER12%'")},
		{name: "window", measure: visitsQuery("SELECT sum(r) FROM (SELECT rank() OVER (PARTITION BY visitor ORDER BY at) AS r FROM visits) s")},
		{name: "UPDATE a quarter", measure: visitsWrite("visits", "UPDATE scratch SET amount = amount + 1 WHERE id % 4 = 0")},
		{name: "DELETE a half", measure: visitsWrite("visits", "DELETE FROM scratch WHERE id % 2 = 0")},
		{name: "CREATE INDEX", measure: visitsWrite("visits", "CREATE INDEX ON scratch (email)")},
		{name: "upsert", measure: visitsWrite("people", `INSERT INTO scratch SELECT CASE WHEN tier < 4 THEN email ELSE upper(email) END, 9
			FROM people ON CONFLICT (email) DO UPDATE SET tier = excluded.tier`)},
	}
	for i := range cases {
		cases[i].name, cases[i].goal = "wide: "+cases[i].name, 1
	}
	return cases
}
