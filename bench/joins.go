package main

import (
	"context"
	"fmt"
	"strings"
)

// joinCustomers measures a join of all sales with a tenth as many customers, in which every sale finds its
// customer. The sales are distributed by the column that is named first.
func joinCustomers(table, columns string) measurement {
	sql := "SELECT tier, count(*), sum(amount) FROM " + table + " JOIN customers USING (customer) GROUP BY tier ORDER BY tier"
	return func(ctx context.Context, s *server) (sample, error) {
		customers := max(s.rows/10, 1)
		err := s.needSales(ctx)
		if err == nil {
			err = s.need(ctx, "customers", s.statements(
				"CREATE TABLE customers (customer int PRIMARY KEY, tier int, name text)",
				fmt.Sprintf("INSERT INTO customers SELECT g, g %% 20, 'customer ' || g FROM generate_series(0, %d) g", customers-1)))
		}
		if err == nil {
			err = s.need(ctx, table, s.statements(
				fmt.Sprintf("CREATE TABLE %s (%s, amount numeric(12,2))", table, columns),
				fmt.Sprintf("INSERT INTO %s (id, customer, amount) SELECT id, customer %% %d, amount FROM sales", table, customers)))
		}
		if err != nil {
			return sample{}, err
		}
		return s.exec(ctx, sql, sql, sql)
	}
}

const plannedTables = 64

// planJoin measures EXPLAIN of a join of 64 tables, in which table i has a condition with each of partners(i).
func planJoin(partners func(i int) []int) measurement {
	var setup, from, conditions []string
	for i := range plannedTables {
		setup = append(setup, fmt.Sprintf("CREATE TABLE planned%d (id int PRIMARY KEY, a int, b int)", i),
			fmt.Sprintf("INSERT INTO planned%d SELECT g, g %% 50, g %% 7 FROM generate_series(1, %d) g", i, 100+i*37%64*50))
		from = append(from, fmt.Sprint("planned", i))
		for n, partner := range partners(i) {
			if partner >= 0 && partner < i {
				conditions = append(conditions, fmt.Sprintf("planned%d.%c = planned%d.id", partner, "ab"[n], i))
			}
		}
	}
	return func(ctx context.Context, s *server) (sample, error) {
		if err := s.need(ctx, "planned", s.statements(setup...)); err != nil {
			return sample{}, err
		}
		// Once on a new connection, so that no cached plan serves.
		got, err := s.exec(ctx, "EXPLAIN SELECT count(*) FROM "+strings.Join(from, ", ")+" WHERE "+strings.Join(conditions, " AND "))
		return sample{value: got.value}, err
	}
}

func chain(i int) []int { return []int{i - 1} }
func star(int) []int    { return []int{0} }
func grid(i int) []int  { return []int{i - 1, i - 8} }
