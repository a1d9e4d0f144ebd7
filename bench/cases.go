package main

import (
	"context"
	"slices"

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
	// These are measured once, since that takes long.
	budgets // a node's memory budget
	times   // slower than in easier conditions
	megabytes
	percent
)

// measurement takes one sample.
type measurement func(ctx context.Context, s *server) (sample, error)

// sample is a measured value, with an answer that must be the same in every sample of its case.
type sample struct {
	value  float64
	answer string
}

var selects, tpcb = bank("select-only", "prepared"), bank("tpcb-like", "prepared")

var cases = slices.Concat([]benchCase{
	{name: "insert 12 rows, prepared", measure: inserts(twelveRows, "prepared"), unit: rate, goal: 0.2},
	{name: "insert 12 rows, extended", measure: inserts(twelveRows, "extended"), unit: rate},
	{name: "insert 12 rows, simple", measure: inserts(twelveRows, "simple"), unit: rate},
	{name: "insert 1 row, prepared", measure: inserts(oneRow, "prepared"), unit: rate, goal: 0.54},

	{name: "tpcb-like, prepared", measure: bank("tpcb-like", "prepared"), unit: rate, goal: 0.3},
	{name: "tpcb-like, simple", measure: bank("tpcb-like", "simple"), unit: rate},
	{name: "select-only, prepared", measure: bank("select-only", "prepared"), unit: rate, goal: 0.45},
	{name: "select-only, simple", measure: bank("select-only", "simple"), unit: rate},
	{name: "transfer, prepared", measure: bank(transfer, "prepared"), unit: rate, goal: 0.36},

	{name: "copy from CSV", measure: copyFrom, goal: 2.5},
	{name: "copy from binary", measure: copyFromBinary, goal: 1},
	{name: "copy 1M, global and foreign key", measure: copyWithKeys, goal: 1},
	{name: "copy to CSV", measure: copyTo("csv"), goal: 1},
	{name: "copy to binary", measure: copyTo("binary"), goal: 1},
	{name: "insert 1,000 rows", measure: insertThousands, goal: 1},
	{name: "fetch 1M rows, text", measure: fetchMillion(0), goal: 1},
	{name: "fetch 1M rows, binary", measure: fetchMillion(1), goal: 1},

	{name: "pipeline: 1,000 inserts", measure: pipeline("INSERT INTO piped VALUES ($1, $2, $3)", 0), goal: 1},
	{name: "pipeline: 1,000 updates", measure: pipeline("UPDATE piped SET amount = $2, note = $3 WHERE id = $1", 20_000)},
	{name: "connect", measure: connecting},
	{name: "psql's \\d, 500 tables", measure: describe},

	{name: "query: filtered sum", goal: 10, measure: query(
		"SELECT sum(amount) FROM sales WHERE day >= '2022-01-01' AND region < 50")},
	{name: "query: 100 groups", goal: 15, measure: query(
		"SELECT region, count(*), sum(amount) FROM sales GROUP BY region ORDER BY region")},
	{name: "query: text groups", measure: query(
		"SELECT note, count(*) FROM sales GROUP BY note ORDER BY 2 DESC, 1 LIMIT 10")},
	{name: "query: 1M groups, top 10", goal: 10, measure: query(
		"SELECT customer, sum(amount) FROM sales GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 10")},
	{name: "query: order by, limit 10", goal: 15, measure: query(
		"SELECT * FROM sales ORDER BY amount DESC, id LIMIT 10")},
	{name: "query: like", goal: 3, measure: query(
		"SELECT count(*) FROM sales WHERE note LIKE '%abc%'")},

	{name: "join: co-located", goal: 6, measure: joinCustomers("sales_by_customer", "customer int, id bigint")},
	{name: "join: through a Motion", goal: 8, measure: joinCustomers("sales_by_id", "id bigint, customer int")},

	{name: "plan 64 tables: chain", measure: planJoin(chain), drupeOnly: true, goal: 0.1},
	{name: "plan 64 tables: star", measure: planJoin(star), drupeOnly: true, goal: 0.1},
	{name: "plan 64 tables: grid", measure: planJoin(grid), drupeOnly: true, goal: 0.1},

	{name: "peak memory: join", measure: overBudget(joinWide), unit: budgets, drupeOnly: true, goal: 2},
	{name: "peak memory: sort", measure: overBudget(sortWide), unit: budgets, drupeOnly: true, goal: 2},

	{name: "simple protocol: select", measure: slowdown(selects, bank("select-only", "simple")), unit: times, drupeOnly: true, goal: 1.15},
	{name: "simple protocol: tpcb-like", measure: slowdown(tpcb, bank("tpcb-like", "simple")), unit: times, drupeOnly: true, goal: 1.15},
	{name: "64 clients: select", measure: slowdown(selects, withClients(64, selects)), unit: times, drupeOnly: true, goal: 1},
	{name: "64 clients: tpcb-like", measure: slowdown(tpcb, withClients(64, tpcb)), unit: times, drupeOnly: true, goal: 1},
	{name: "400 clients against 64", measure: slowdown(withClients(64, selects), withClients(400, selects)), unit: times, drupeOnly: true, goal: 2},
	{name: "3 segments against 1", measure: manySegments(3), unit: times, drupeOnly: true, goal: 1.15},
	{name: "8 segments against 1", measure: manySegments(8), unit: times, drupeOnly: true, goal: 1.15},
	{name: "16 segments against 1", measure: manySegments(16), unit: times, drupeOnly: true, goal: 1.15},
	{name: "scan after updating a tenth", measure: scanAfter(updateTenth), unit: times, drupeOnly: true, goal: 2},
	{name: "scan after single inserts", measure: scanAfter(insertSingly), unit: times, drupeOnly: true, goal: 2},
	{name: "scan of ten times the rows", measure: scanAfter(tenTimesTheRows), unit: times, drupeOnly: true, goal: 1.5},
	{name: "p99 of transfers by a scan", measure: latencyBesideScan, drupeOnly: true, goal: 0.05},

	{name: "disk for the sales", measure: salesOnDisk, unit: megabytes, goal: 2},
	{name: "idle memory", measure: onSegments(3, idleMemory), unit: megabytes, drupeOnly: true, goal: 150},
	{name: "idle share of a core", measure: onSegments(3, idleCPU), unit: percent, drupeOnly: true, goal: 1},

	{name: "backup: writes held up", measure: backupHold, drupeOnly: true, goal: 0.1},

	{name: "start a new cluster", measure: startCluster, drupeOnly: true, goal: 1},
	{name: "restart qd, light load", measure: restart(cluster.QD, lightLoad), drupeOnly: true, goal: 0.5},
	{name: "restart seg0, light load", measure: restart(0, lightLoad), drupeOnly: true, goal: 0.5},
	{name: "restart qd, bulk load", measure: restart(cluster.QD, copyFrom), drupeOnly: true, goal: 3},
	{name: "restart seg0, bulk load", measure: restart(0, copyFrom), drupeOnly: true, goal: 3},
}, wideCases(), tpchCases())
