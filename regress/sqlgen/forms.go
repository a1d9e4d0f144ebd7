package sqlgen

// A form is SQL with holes: {int} and the like for an expression of that kind, {same} for one of the kind
// being made, {any} for one of any kind, and {a|b} for a choice of words.

// anyForms make any kind.
var anyForms = []string{
	"coalesce({same}, {same})",
	"coalesce({same}, {same})",
	"CASE WHEN {bool} THEN {same} ELSE {same} END",
	"CASE WHEN {bool} THEN {same} END",
	"CASE {int} WHEN 1 THEN {same} WHEN {int} THEN {same} END",
	"{greatest|least}({same}, {same})",
}

var forms = [kindCount][]string{
	integer: {
		"({int} {+|-} {int})", "({int} + {1|2})", "({smallint} + {int})", "({int} * {2|3})", "({int} {%|/} {2|3|5})",
		"({int} % 10 * ({int} % 10))", "({int} {/|%} nullif({int}, 0))", "(- {int})", "abs({int})", "nullif({int}, {int})",
		"length({text})", "({bigint} % 1000)::int4", "{bool}::int4", "({date} - {date})", "({decimal} % 100)::int4",
		"extract({month|day|dow} FROM {date})::int4", "strpos({text}, 'b')", "cardinality({array})", "({array})[{int}]",
	},
	bigint:   {"({bigint} {+|-} {int})", "({bigint} {%|/} {2|3|7})", "{int}::int8", "abs({bigint})", "nullif({bigint}, {int})"},
	smallint: {"({int} % 100)::int2", "abs({smallint})"},
	decimal: {
		"({decimal} {+|-} {decimal})", "({decimal} + {int})", "({decimal} * ({int} % 4))", "round({decimal} / {3|7}, 2)",
		"{int}::numeric(14,2)", "abs({decimal})", "round({numeric} % 1000, 2)",
	},
	numeric: {
		"({numeric} {+|-} {numeric})", "({numeric} + {bigint})", "({decimal} * {decimal})", "({decimal} / nullif({int}, 0))",
		"{bigint}::numeric", "{floor|ceil|round|abs}({numeric})", "coalesce({decimal}, {int})", "extract(hour FROM {timestamp})",
	},
	float: {"({float} {+|-} {float})", "({float} + {int})", "({float} {*|/} 2)", "{int}::float8", "{abs|floor}({float})", "(- {float})"},
	text: {
		"({text} || {text})", "{upper|lower|btrim|reverse}({text})", "substr({text}, {1|2}, {1|2})", "left({text}, {int} % 3)",
		"{int}::text", "{decimal}::text", "{date}::text", "{varchar}::text", "{char}::text", "replace({text}, 'a', 'b')",
		"concat({text}, {int})", "nullif({text}, {text})", "({jsonb} ->> {'k'|'s'|0})", "jsonb_typeof({jsonb})",
		"array_to_string({array}, '-')", "to_char({timestamp}, 'YYYY-MM')",
	},
	varchar:   {"{text}::varchar(8)"},
	char:      {"{text}::char(3)"},
	date:      {"({date} {+|-} {int} % 40)", "{timestamp}::date"},
	timestamp: {"{date}::timestamp", "date_trunc({'day'|'month'}, {timestamp})", "({timestamp} {+|-} interval {'1 day'|'1 month'|'90 minutes'})"},
	boolean: {
		"({bool} OR {bool})", "({bool} OR {bool})", "({bool} AND {bool})", "(NOT {bool})", "({bool} IS {NOT TRUE|NOT FALSE|TRUE|UNKNOWN})",
		"({any} IS {NOT NULL|NOT NULL|NULL})", "({any} IS {NOT NULL|NOT NULL|NULL})", "({int} {|NOT }BETWEEN {0|1|2} AND {int})",
		"({int} {|NOT }IN (1, {2|3}, {int}))", "({text} {|NOT }IN ('a', 'b', {text}))", "({text} {LIKE|NOT LIKE|ILIKE} {'a%'|'%b%'|'_'|'%'})",
		"({text} {~|!~} '^[ab]')", "(({int}, {text}) {<|>=|<>} ({int}, {text}))", "({int} {= ANY|<> ALL|>= ALL} ({array}::int4[]))",
		"({array} {@>|&&|<@} {array})", "({jsonb} {? 'k'|@> '[1]'})",
	},
	array: {"ARRAY[{int}, {int}]", "({array} || {int})", "array_cat({array}, {array})", "({array})[1:2]"},
	jsonb: {"jsonb_build_object('k', {int}, 's', {text})", "to_jsonb({int})", "({jsonb} -> 'k')", "jsonb_build_array({bool}, {jsonb})"},
}

// plainAggregates are also window functions. Each has its argument list open, for DISTINCT.
var plainAggregates = [kindCount][]string{
	integer:   {"{min|max}({int}"},
	bigint:    {"count(*", "count(*", "count({any}", "sum({int}", "sum({int}", "sum({smallint}", "{min|max}({bigint}"},
	smallint:  {"{min|max}({smallint}"},
	decimal:   {"sum({decimal}", "{min|max}({decimal}"},
	numeric:   {"avg({int}", "avg({decimal}", "sum({bigint}", "{sum|min|max}({numeric}"},
	float:     {"{sum|min|max}({float}"},
	text:      {"{min|max}({text}"},
	char:      {"{min|max}({char}"},
	date:      {"{min|max}({date}"},
	timestamp: {"{min|max}({timestamp}"},
	boolean:   {"{bool_and|bool_or|every}({bool}"},
	array:     {"{min|max}({array}"},
}

// roundedAggregates give floats whose last digits depend on the plan.
var roundedAggregates = []string{
	"avg({float})", "{stddev|stddev_pop|variance|var_pop}({float})", "{stddev|var_samp}({int})::float8",
	"percentile_cont({0.5|0.3}) WITHIN GROUP (ORDER BY {float})",
}
