package system

import (
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var keywordClasses = map[byte]string{
	'U': "unreserved", 'C': "unreserved (cannot be function or type name)", 'T': "reserved (can be function or type name)", 'R': "reserved",
}

// Keywords implements expr.Catalog.
func (*Source) Keywords(out *vector.Batch) {
	for _, k := range parse.Keywords() {
		out.AppendRow(types.TextValue(k.Word), types.IntValue(int(k.Code)), types.BoolValue(k.Bare),
			types.TextValue(keywordClasses[k.Code]), types.TextValue(choose(k.Bare, "can be bare label", "requires AS")))
	}
}
