package main

import (
	"context"

	"drupe/regress/cluster"
)

// benchCase is one line of the report.
type benchCase struct {
	name      string
	measure   measurement
	isRate    bool    // the value is transactions a second, and not seconds
	drupeOnly bool    // PostgreSQL is not measured
	goal      float64 // the least speed relative to PostgreSQL or, if drupeOnly, the most seconds; 0 for none
}

// measurement takes one sample.
type measurement func(ctx context.Context, s *server) (sample, error)

// sample is a measured value, with an answer that must be the same in every sample of its case.
type sample struct {
	value  float64
	answer string
}

var cases = []benchCase{
	{name: "insert 12 rows, prepared", measure: inserts(twelveRows, "prepared"), isRate: true, goal: 0.13},
	{name: "insert 12 rows, extended", measure: inserts(twelveRows, "extended"), isRate: true},
	{name: "insert 12 rows, simple", measure: inserts(twelveRows, "simple"), isRate: true},
	{name: "insert 1 row, prepared", measure: inserts(oneRow, "prepared"), isRate: true},

	{name: "tpcb-like, prepared", measure: bank("tpcb-like", "prepared"), isRate: true, goal: 0.25},
	{name: "tpcb-like, simple", measure: bank("tpcb-like", "simple"), isRate: true},
	{name: "select-only, prepared", measure: bank("select-only", "prepared"), isRate: true, goal: 0.36},
	{name: "select-only, simple", measure: bank("select-only", "simple"), isRate: true},
	{name: "transfer, prepared", measure: bank(transfer, "prepared"), isRate: true, goal: 0.30},

	{name: "copy from CSV", measure: copyFrom, goal: 1.5},
	{name: "copy to CSV", measure: copyTo},

	{name: "query: filtered sum", goal: 6, measure: query(
		"SELECT sum(amount) FROM sales WHERE day >= '2022-01-01' AND region < 50")},
	{name: "query: 100 groups", goal: 6, measure: query(
		"SELECT region, count(*), sum(amount) FROM sales GROUP BY region ORDER BY region")},
	{name: "query: text groups", measure: query(
		"SELECT note, count(*) FROM sales GROUP BY note ORDER BY 2 DESC, 1 LIMIT 10")},
	{name: "query: 1M groups, top 10", measure: query(
		"SELECT customer, sum(amount) FROM sales GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 10")},
	{name: "query: order by, limit 10", measure: query(
		"SELECT * FROM sales ORDER BY amount DESC, id LIMIT 10")},
	{name: "query: like", measure: query(
		"SELECT count(*) FROM sales WHERE note LIKE '%abc%'")},

	{name: "start a new cluster", measure: startCluster, drupeOnly: true, goal: 1},
	{name: "restart qd, light load", measure: restart(cluster.QD, lightLoad), drupeOnly: true, goal: 0.5},
	{name: "restart seg0, light load", measure: restart(0, lightLoad), drupeOnly: true, goal: 0.5},
	{name: "restart qd, bulk load", measure: restart(cluster.QD, copyFrom), drupeOnly: true, goal: 3},
	{name: "restart seg0, bulk load", measure: restart(0, copyFrom), drupeOnly: true, goal: 3},
}
