package tpch

import "fmt"

type table struct {
	name, columns string
	distribution  string
	primaryKey    string
	foreignKeys   []string // those that no primary key begins with
	generate      func(*generator)
}

var tables = []table{
	{"region", "r_regionkey int NOT NULL, r_name char(25), r_comment varchar(152)",
		"REPLICATED", "r_regionkey", nil, (*generator).regions},
	{"nation", "n_nationkey int NOT NULL, n_name char(25), n_regionkey int NOT NULL, n_comment varchar(152)",
		"REPLICATED", "n_nationkey", []string{"n_regionkey"}, (*generator).nations},
	{"supplier", `s_suppkey int NOT NULL, s_name char(25), s_address varchar(40), s_nationkey int NOT NULL,
		s_phone char(15), s_acctbal numeric(15,2), s_comment varchar(101)`,
		"BY (s_suppkey)", "s_suppkey", []string{"s_nationkey"}, (*generator).suppliers},
	{"customer", `c_custkey int NOT NULL, c_name varchar(25), c_address varchar(40), c_nationkey int NOT NULL,
		c_phone char(15), c_acctbal numeric(15,2), c_mktsegment char(10), c_comment varchar(117)`,
		"BY (c_custkey)", "c_custkey", []string{"c_nationkey"}, (*generator).customers},
	{"part", `p_partkey int NOT NULL, p_name varchar(55), p_mfgr char(25), p_brand char(10), p_type varchar(25),
		p_size int, p_container char(10), p_retailprice numeric(15,2), p_comment varchar(23)`,
		"BY (p_partkey)", "p_partkey", nil, (*generator).parts},
	{"partsupp", `ps_partkey int NOT NULL, ps_suppkey int NOT NULL, ps_availqty int, ps_supplycost numeric(15,2),
		ps_comment varchar(199)`,
		"BY (ps_partkey)", "ps_partkey, ps_suppkey", []string{"ps_suppkey"}, (*generator).supplies},
	{"orders", `o_orderkey bigint NOT NULL, o_custkey int NOT NULL, o_orderstatus char(1), o_totalprice numeric(15,2),
		o_orderdate date, o_orderpriority char(15), o_clerk char(15), o_shippriority int, o_comment varchar(79)`,
		"BY (o_orderkey)", "o_orderkey", []string{"o_custkey"}, (*generator).orders},
	{"lineitem", `l_orderkey bigint NOT NULL, l_partkey int NOT NULL, l_suppkey int NOT NULL, l_linenumber int NOT NULL,
		l_quantity numeric(15,2), l_extendedprice numeric(15,2), l_discount numeric(15,2), l_tax numeric(15,2),
		l_returnflag char(1), l_linestatus char(1), l_shipdate date, l_commitdate date, l_receiptdate date,
		l_shipinstruct char(25), l_shipmode char(10), l_comment varchar(44)`,
		"BY (l_orderkey)", "l_orderkey, l_linenumber", []string{"l_partkey, l_suppkey", "l_suppkey"}, (*generator).lineItems},
}

func (t table) create(distributed bool) string {
	if distributed {
		return fmt.Sprintf("CREATE TABLE %s (%s) DISTRIBUTED %s;\n", t.name, t.columns, t.distribution)
	}
	return fmt.Sprintf("CREATE TABLE %s (%s);\n", t.name, t.columns)
}

func (t table) index() string {
	sql := fmt.Sprintf("ALTER TABLE %s ADD PRIMARY KEY (%s);\n", t.name, t.primaryKey)
	for _, key := range t.foreignKeys {
		sql += fmt.Sprintf("CREATE INDEX ON %s (%s);\n", t.name, key)
	}
	return sql
}
