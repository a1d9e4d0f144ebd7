package regress

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"drupe/regress/cluster"
)

// planStep is a node of EXPLAIN (ANALYZE, FORMAT JSON), or its share on one segment.
type planStep struct {
	Kind            string  `json:"Node Type"`
	Rows            int     `json:"Actual Rows"`
	Milliseconds    float64 `json:"Actual Total Time"`
	Memory          int     `json:"Peak Memory Usage"`
	Disk            int     `json:"Disk Usage"`
	Segment         int
	Segments, Plans []planStep
}

// find returns the topmost step of a kind.
func (s planStep) find(kind string) (planStep, bool) {
	for _, input := range s.Plans {
		if found, ok := input.find(kind); ok && s.Kind != kind {
			return found, true
		}
	}
	return s, s.Kind == kind
}

// analyze runs a statement, and returns the figures of one of its steps.
func (c *client) analyze(sql, kind string) planStep {
	c.t.Helper()
	var report []struct{ Plan planStep }
	must(c.t, json.Unmarshal([]byte(c.run("EXPLAIN (ANALYZE, FORMAT JSON) "+sql)), &report))
	found, ok := report[0].Plan.find(kind)
	if !ok {
		c.t.Fatalf("%s has no %s:\n%s", sql, kind, c.run("EXPLAIN "+sql))
	}
	return found
}

func TestExplainAnalyze(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	// Half of the orders are of customer 1, who is on segment 1. The others are of the odd ones.
	conn.run(`CREATE TABLE orders (id int PRIMARY KEY, customer int); CREATE TABLE customers (id int PRIMARY KEY);
		INSERT INTO orders SELECT g, CASE WHEN g % 2 = 0 THEN 1 ELSE g END FROM generate_series(1, 10000) g;
		INSERT INTO customers SELECT generate_series(1, 10000)`)
	conn.run("PREPARE two (int, int) AS SELECT * FROM orders WHERE id IN ($1, $2)")
	const byCustomer = "orders o JOIN customers c ON c.id = o.customer"
	const join = "SELECT * FROM " + byCustomer
	for _, test := range []struct{ sql, kind, segments string }{
		{join, "Hash Join", "SELECT c.gp_segment_id FROM " + byCustomer},
		{join, "Redistribute Motion", "SELECT c.gp_segment_id FROM " + byCustomer},
		{"SELECT (SELECT sum(id) FROM orders WHERE customer > 9000)", "Seq Scan", "SELECT gp_segment_id FROM orders WHERE customer > 9000"},
		{"SELECT * FROM customers c WHERE EXISTS (SELECT FROM orders WHERE customer = c.id) ORDER BY 1", "Sort",
			"SELECT gp_segment_id FROM customers WHERE id % 2 = 1"},
		{"EXECUTE two(2, 3)", "Index Scan", "VALUES (0), (0)"},
		{"INSERT INTO customers VALUES (-1)", "Redistribute Motion", "SELECT gp_segment_id FROM customers WHERE id = -1"},
		{"INSERT INTO customers SELECT id + 10000 FROM orders", "Insert", "SELECT gp_segment_id FROM customers WHERE id > 10000"},
		{"UPDATE orders SET customer = -1 FROM customers c WHERE c.id = customer AND c.id > 9000", "Update",
			"SELECT gp_segment_id FROM orders WHERE customer = -1"},
	} {
		var got []string
		for _, share := range conn.analyze(test.sql, test.kind).Segments {
			if got = append(got, fmt.Sprint(share.Segment, "|", share.Rows)); share.Milliseconds <= 0 && share.Rows > 1000 {
				t.Errorf("%s took no time on segment %d", test.sql, share.Segment)
			}
		}
		conn.want("SELECT s, count(*) FROM ("+test.segments+") t (s) GROUP BY 1 ORDER BY 1", strings.Join(got, "\n"))
	}

	const sorted = "SELECT * FROM orders ORDER BY customer"
	for setting, spills := range map[string]bool{"64MB": false, "16kB": true} {
		conn.run("SET work_mem = '" + setting + "'")
		for _, share := range conn.analyze(sorted, "Sort").Segments {
			if share.Memory == 0 || share.Disk > 0 != spills {
				t.Errorf("with %s, segment %d held %d kB and spilled %d", setting, share.Segment, share.Memory, share.Disk)
			}
		}
	}
	text := regexp.MustCompile(`(?s)^Gather Motion 3:1 .*actual time=.* seg2: rows=\d+ loops=1 time=[\d.]+ memory=\d+kB.*Execution Time`)
	if got := conn.run("EXPLAIN ANALYZE " + sorted); !text.MatchString(got) {
		t.Error(got)
	}
	for keys, want := range map[string]string{"2, 3": "Gather Motion 1:1", "1, 2": "Gather Motion 2:1"} {
		if got := conn.run("EXPLAIN EXECUTE two(" + keys + ")"); !strings.HasPrefix(got, want) {
			t.Errorf("keys %s:\n%s", keys, got)
		}
	}
}
