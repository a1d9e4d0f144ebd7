package main

import (
	"context"

	"drupe/regress/cluster"
)

// benchCase is one line of the report.
type benchCase struct {
	name      string
	measure   measurement
	unit      unit
	drupeOnly bool    // PostgreSQL is not measured
	goal      float64 // the least speed relative to PostgreSQL or, if drupeOnly, the highest value; 0 for none
	inMean    bool    // its ratio is part of the geometric mean
}

// unit is what a case's value counts.
type unit int

const (
	seconds unit = iota
	rate         // transactions a second
	budgets      // a node's memory budget; measured once, since that takes long and varies little
)

// measurement takes one sample.
type measurement func(ctx context.Context, s *server) (sample, error)

// sample is a measured value, with an answer that must be the same in every sample of its case.
type sample struct {
	value  float64
	answer string
}

var cases = append([]benchCase{
	{name: "insert 12 rows, prepared", measure: inserts(twelveRows, "prepared"), unit: rate, goal: 0.13},
	{name: "insert 12 rows, extended", measure: inserts(twelveRows, "extended"), unit: rate},
	{name: "insert 12 rows, simple", measure: inserts(twelveRows, "simple"), unit: rate},
	{name: "insert 1 row, prepared", measure: inserts(oneRow, "prepared"), unit: rate},

	{name: "tpcb-like, prepared", measure: bank("tpcb-like", "prepared"), unit: rate, goal: 0.25},
	{name: "tpcb-like, simple", measure: bank("tpcb-like", "simple"), unit: rate},
	{name: "select-only, prepared", measure: bank("select-only", "prepared"), unit: rate, goal: 0.36},
	{name: "select-only, simple", measure: bank("select-only", "simple"), unit: rate},
	{name: "transfer, prepared", measure: bank(transfer, "prepared"), unit: rate, goal: 0.30},

	{name: "copy from CSV", measure: copyFrom, goal: 1.5},
	{name: "copy from binary", measure: copyFromBinary, goal: 1},
	{name: "copy 1M, global unique key", measure: copyWithKeys, goal: 1},
	{name: "copy to CSV", measure: copyTo("csv"), goal: 1},
	{name: "copy to binary", measure: copyTo("binary"), goal: 1},
	{name: "insert 1,000 rows", measure: insertThousands, goal: 1},
	{name: "fetch 1M rows, text", measure: fetchMillion(0), goal: 1},
	{name: "fetch 1M rows, binary", measure: fetchMillion(1), goal: 1},

	{name: "pipeline: 1,000 inserts", measure: pipeline("INSERT INTO piped VALUES ($1, $2, $3)", 0), goal: 1},
	{name: "pipeline: 1,000 updates", measure: pipeline("UPDATE piped SET amount = $2, note = $3 WHERE id = $1", 20_000)},
	{name: "connect", measure: connecting},
	{name: "psql's \\d, 500 tables", measure: describe},

	{name: "query: filtered sum", goal: 6, measure: query(
		"SELECT sum(amount) FROM sales WHERE day >= '2022-01-01' AND region < 50")},
	{name: "query: 100 groups", goal: 6, measure: query(
		"SELECT region, count(*), sum(amount) FROM sales GROUP BY region ORDER BY region")},
	{name: "query: text groups", measure: query(
		"SELECT note, count(*) FROM sales GROUP BY note ORDER BY 2 DESC, 1 LIMIT 10")},
	{name: "query: 1M groups, top 10", goal: 4, measure: query(
		"SELECT customer, sum(amount) FROM sales GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 10")},
	{name: "query: order by, limit 10", measure: query(
		"SELECT * FROM sales ORDER BY amount DESC, id LIMIT 10")},
	{name: "query: like", measure: query(
		"SELECT count(*) FROM sales WHERE note LIKE '%abc%'")},

	{name: "join: co-located", goal: 4, measure: joinCustomers("sales_by_customer", "customer int, id bigint")},
	{name: "join: through a Motion", goal: 4, measure: joinCustomers("sales_by_id", "id bigint, customer int")},

	{name: "plan 64 tables: chain", measure: planJoin(chain), drupeOnly: true, goal: 0.1},
	{name: "plan 64 tables: star", measure: planJoin(star), drupeOnly: true, goal: 0.1},
	{name: "plan 64 tables: grid", measure: planJoin(grid), drupeOnly: true, goal: 0.1},

	{name: "peak memory: join", measure: overBudget(joinWide), unit: budgets, drupeOnly: true, goal: 2},
	{name: "peak memory: sort", measure: overBudget(sortWide), unit: budgets, drupeOnly: true, goal: 2},

	{name: "start a new cluster", measure: startCluster, drupeOnly: true, goal: 1},
	{name: "restart qd, light load", measure: restart(cluster.QD, lightLoad), drupeOnly: true, goal: 0.5},
	{name: "restart seg0, light load", measure: restart(0, lightLoad), drupeOnly: true, goal: 0.5},
	{name: "restart qd, bulk load", measure: restart(cluster.QD, copyFrom), drupeOnly: true, goal: 3},
	{name: "restart seg0, bulk load", measure: restart(0, copyFrom), drupeOnly: true, goal: 3},
}, tpchCases()...)
