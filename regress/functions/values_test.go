package functions

import "strings"

// pool lists literals, which a bar separates.
func pool(lines ...string) []string { return strings.Split(strings.Join(lines, "|"), "|") }

var (
	smallInts = pool("0|1|-1|2|-2|3|4|5|7|10|12|-13|30|59|100|255")
	floats    = pool("0|-0|1|-1|0.5|-0.5|1.5|2.5|-2.5|0.1|2|3|10|30|45|90|180|-270|1234.5678|1e-7|1e10|3e38|1e-38|NaN|Infinity|-Infinity")
	texts     = pool("| |a|A|b|ab|abc|abcabc|  a b  |xxaxx|Hello World|o'clock|a,b,,c|,|é|héllo wörld|日本語|😀|a\\b|\"q\"|a\nb|a\tb",
		"%|_|1|-12|1.5|t|null|select|foo_bar 9x|{a}|2024-02-29|12:30")
	dates = pool("2000-01-01|1999-12-31|1970-01-01|2024-02-29|2023-01-31|2021-01-03|2018-12-31|2024-03-10|2024-11-03|1900-03-01",
		"0001-01-01|0001-12-31 BC|0044-03-15 BC|4713-01-01 BC|9999-12-31|10000-01-01")
	clocks = pool("00:00|00:00:00.000001|01:30|02:30|11:59:59.5|12:00|13:14:15.678901|23:59:59.999999")
	jsons  = pool(`null|true|false|0|1|-1.50|1e3|12345678901234567890|""|"a"|"1"|"é\n\"\u00e9\ud83d\ude00"|[]|{}|[1]|[1, 2, 3]|["a", "b", null]`,
		`[[1, 2], [3, [4]]]|{"a": 1}|{"a":1, "a" : 2}|{"b": 2, "a": 1, "aa": null}|{"a": {"b": [1, {"c": null}], "c": "x"}}`,
		`[{"a": 1}, {"a": "b", "b": null}]| [ 1 ,{ "1" :true } ] |{"": ""}`)
)

// values has the literals of each type, by its name in SQL.
var values = map[string][]string{
	"boolean":                     pool("t|f"),
	"smallint":                    append(pool("32767|-32768"), smallInts...),
	"integer":                     append(pool("2024|65536|2147483647|-2147483648"), smallInts...),
	"bigint":                      append(pool("10240|4294967296|123456789012|9223372036854775807|-9223372036854775808"), smallInts...),
	"oid":                         pool("0|23|4294967295"),
	"real":                        floats,
	"double precision":            append(pool("1.7e308|-1.7e308|5e-324|9007199254740993|1700000000.123456|59.9999999"), floats...),
	"numeric":                     append(pool("1.00|0.000|-99.995|999999999999999999|9223372036854775808|123456789012345678901234567890.123456789|1e-20"), floats...),
	"text":                        texts,
	"character varying":           texts,
	"character":                   texts,
	"name":                        texts,
	`"char"`:                      pool(`|a|B|1`),
	"bytea":                       pool(`|a|abc|abcabc|\x00|\x00ff10|\xc3a9|\xc3|\x5c27|` + strings.Repeat("long", 20)),
	"uuid":                        pool("00000000-0000-0000-0000-000000000000|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|ffffffffffffffffffffffffffffffff"),
	"date":                        append(pool("infinity|-infinity|5874897-12-31"), dates...),
	"time without time zone":      append(pool("24:00"), clocks...),
	"time with time zone":         combine(clocks, "", pool("+00|-08|+05:30|+15:59")),
	"timestamp without time zone": timestamps(""),
	"timestamp with time zone":    timestamps("|+00|+05:30"),
	"interval": pool("0|1 microsecond|1.5 seconds|15 minutes|1 hour|-1 hour|24 hours|100 hours|1 day|-1 day|35 days|1 month|-1 month",
		"30 days|1 year|-13 months|1 month -1 day|-1 day +25 hours|1 year 2 months 3 days 04:05:06.789|1234 years|178000000 years"),
	"mood":   pool("sad|so so|happy"),
	"json":   jsons,
	"jsonb":  jsons,
	"text[]": pool(`{}|{a}|{b}|{a,b}|{a,b,0}|{a,b,1,c}|{0}|{1}|{-1}|{5}|{1,1,0}|{a,NULL}|{NULL}|{a,1,b,2}|{{a,1},{b,2}}|{"","a b","\"","NULL"}|[0:1]={b,a}`),
	"integer[]": pool("{}|{1}|{2}|{0}|{1,2}|{3,1,2,1}|{1,2,3,10}|{1,NULL}|{NULL}|{-1,2}|{{1,2},{3,4}}|{{1,2}}|[0:1]={1,2}",
		"[2:3][-1:0]={{1,NULL},{3,4}}"),
	"numeric[]":          pool("{}|{1}|{1.0,2.5}|{0,NaN}|{1,NULL}"),
	"double precision[]": pool("{}|{0.5}|{0,0.25,1}|{0.9,NULL}|{{0,1},{0.5,0.1}}|{2}"),
}

func timestamps(zones string) []string {
	return append(combine(combine(dates, " ", clocks), " ", pool(zones)),
		pool(strings.Repeat("infinity|-infinity|294276-12-31 12:00|", 4)+"epoch")...)
}

func combine(heads []string, between string, tails []string) (all []string) {
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+between+tail)
		}
	}
	return all
}

var (
	units = pool("microseconds|milliseconds|second|minute|hour|day|week|month|quarter|year|decade|century|millennium",
		"epoch|dow|isodow|doy|isoyear|julian|timezone|timezone_hour|timezone_minute|DAYS|mon|bogus")
	zones   = pool("UTC|America/New_York|asia/kolkata|Australia/Lord_Howe|EST|PDT|UTC+3|+05:30|-8|Nowhere")
	likes   = pool(`|%|_|a%|%c|%b%|_b_|A%|%é%|___|a\%|\|%\_%|%a%b%|h_llo%|a#%`)
	regexps = append(pool(`|a|^a|c$|.|.*|a*|x*|b+?|(a)(b)?|(.)\1|(abc)\1|[a-c]{2}|[^a-z]|\s+|\w+|\d+\.?\d*|\mw|\y|,|(?i)HELLO|(?<=a)b|a(?!b)`,
		`[[:upper:]]|é|(.*?)(b.*)|^$|^b|(|[a|a{2,1}|*|\q|***=a.|(?x) a b`), "a|ab|abc", "(a|ab)(c|bc)?", "(x)|(a)")
	similars = append(pool(`|%|_b_|a%|(abc)+|[a-c]*|a.c|%#"b#"%|%\"b_\"%|a{1,2}%|\|(`), "a|b", "%(b|d)%")
	escapes  = pool(`|#|\|é|ab`)
	flags    = pool("|g|i|gi|n|x|q|c|z")

	dateTemplates = pool("|YYYY-MM-DD|YYYY-MM-DD HH24:MI:SS.US|HH12:MI:SS AM|Day, DD Month YYYY|FMDay, FMDDth FMMonth|DY Mon yy|IYYY-IW-ID|DDD",
		`Y,YYY BC|CC Q W WW D|J|RM rm|SSSS MS FF1 FF6|TZ OF TZH:TZM|"week" WW|YYYYMMDD|FXYYYY MM|DD/MM/YY|a.m. b.c.|Mon DD, YYYY|HH24MI`)
	writtenDates = pool("|2024-02-29|2023-02-29|2024-02-29 13:14:15.678|20240229|05/12/99|Mar 5, 2021|11:30:00 PM|2020-53-7|366|2451545|2024  2",
		"Monday, 01 January 2001|1,999 BC|1230|x|-44-03-15|2024-13-01")
	numberTemplates = pool("|9|999|0000|999.99|FM999.99|FM990.00|9,999,999.99|9G999D99|S999|999S|MI999|999MI|PL999|SG999|999PR|L999|RN|FMrn",
		`999th|99V99|9.99EEEE|.99|B999.9|"x"99|FM999999999999999999999|9.9.9`)
	writtenNumbers = pool("|1|-12|12-|<12>|1,234.56|+1.5|  42|$12|.5|123456|x")
	encodings      = pool("UTF8|LATIN1|SQL_ASCII|WIN1252|bogus")
	codings        = pool("hex|base64|escape|HEX|bogus")
)

// meanings has better literals for the text arguments of some functions, by position.
var meanings = map[string]map[int][]string{
	"extract|date_part":             {0: units},
	"date_trunc":                    {0: units, 2: zones},
	"timezone":                      {0: zones},
	"make_timestamptz":              {6: zones},
	`!?~~\*?`:                       {1: likes},
	"like_escape":                   {0: likes, 1: escapes},
	`!?~\*?`:                        {1: regexps},
	"substring":                     {1: append(similars, regexps...), 2: escapes},
	"similar_to_escape":             {0: similars, 1: escapes},
	"regexp_replace":                {1: regexps, 2: pool(`|X|<\&>|\2\1|\\|\`), 3: flags, 5: flags},
	"regexp_(match|like|split).*":   {1: regexps, 2: flags},
	"regexp_(count|instr|substr)":   {1: regexps, 3: flags, 4: flags, 5: flags},
	"to_char":                       {1: append(dateTemplates, numberTemplates...)},
	"to_date|to_timestamp":          {0: writtenDates, 1: dateTemplates},
	"to_number":                     {0: writtenNumbers, 1: numberTemplates},
	"format":                        {0: pool(`|%s|%s and %s|%I.%I|%L|%%|%2$s %1$s|%5s.|%-5s.|%*s.|%0$s|%|%d`)},
	"encode":                        {1: codings},
	"decode":                        {0: pool(`|61ff|6|YWJj|YQ==|YQ|a\000\\|a\9|6 1`), 1: codings},
	"convert(_from|_to)?":           {1: encodings, 2: encodings},
	"normalize|is_normalized":       {0: pool("a|é|e\u0301|ﬁ"), 1: pool("NFC|NFD|NFKC|nfkd|bogus")},
	"unistr":                        {0: pool(`a|\0061|\+01F600|\ud83d\ude00|\ud83d|\\|\x|\0000`)},
	"pg_size_bytes":                 {0: pool("1|1 kB|1.5MB|-2 gb|1e3 bytes|8192 PB|kB|1 x|")},
	"jsonb_set_lax":                 {4: pool("use_json_null|delete_key|return_target|raise_exception|bogus")},
	`->>?|\?|jsonb?_extract_path.*`: {1: pool("a|b|aa|0|1|-1|"), 2: pool("b|c|0|1")},
}
