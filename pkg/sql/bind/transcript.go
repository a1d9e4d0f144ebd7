package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// transcript is what the nodes of a stored text were bound as, for a Printer. Its
// methods do nothing if it is nil, as it is for any other binding.
type transcript struct {
	values  map[*pg.Node]*expr.Expr
	stars   map[*pg.Node][]field
	targets map[*pg.Node]int // the outputs that items of ORDER BY and the like name
	using   map[*pg.JoinExpr][]string
	items   map[*pg.Node]*fromEntry
	objects map[int32]*catalog.Object // by the offset of their names
	rows    map[int32]*fromEntry      // by that of a reference to a whole row

	entries map[*relation]*fromEntry
	// fields says whose each field's value is now, and sources whose it was when it
	// was referred to. The alias of a join changes that.
	fields, sources map[*expr.Expr]origin
}

// fromEntry is an item of FROM.
type fromEntry struct {
	names   []string // of its fields, as the text knows them
	visible int
	printed struct {
		name    string
		columns []string
	}
}

// origin is a field of an entry. That of a join without a name has just its own.
type origin struct {
	entry *fromEntry
	field int
	name  string
}

func newTranscript() *transcript {
	return &transcript{
		map[*pg.Node]*expr.Expr{}, map[*pg.Node][]field{}, map[*pg.Node]int{}, map[*pg.JoinExpr][]string{},
		map[*pg.Node]*fromEntry{}, map[int32]*catalog.Object{}, map[int32]*fromEntry{},
		map[*relation]*fromEntry{}, map[*expr.Expr]origin{}, map[*expr.Expr]origin{},
	}
}

func (t *transcript) value(n *pg.Node, e *expr.Expr) {
	if t != nil {
		t.values[n] = e
	}
}

func (t *transcript) star(n *pg.Node, fields []field) {
	if t != nil {
		t.stars[n] = fields
	}
}

func (t *transcript) target(n *pg.Node, i int) {
	if t != nil && i >= 0 {
		t.targets[n] = i
	}
}

func (t *transcript) join(n *pg.JoinExpr, using []string) {
	if t != nil {
		t.using[n] = using
	}
}

func (t *transcript) object(offset int32, o *catalog.Object) {
	if t != nil {
		t.objects[offset] = o
	}
}

func (t *transcript) item(n *pg.Node, r *relation) {
	if t == nil {
		return
	}
	if t.items[n] == nil { // or it is being bound again
		t.items[n] = &fromEntry{names: fieldNames(r.fields), visible: r.visible}
	}
	t.entries[r] = t.items[n]
	for i, f := range r.fields {
		if _, known := t.fields[f.value]; r.kind != joinRelation || r.name != "" {
			t.fields[f.value] = origin{t.items[n], i, f.name}
		} else if !known {
			t.fields[f.value] = origin{name: f.name}
		}
	}
}

// columns notes a relation whose fields are printed without its name.
func (t *transcript) columns(r *relation, columns []table.Column) {
	for i := 0; t != nil && i < len(columns); i++ {
		t.fields[r.fields[i].value] = origin{name: columns[i].Name}
	}
}

func (t *transcript) reference(result, field *expr.Expr) {
	if t != nil {
		t.sources[result] = t.fields[field]
	}
}

func (t *transcript) wholeRow(offset int32, r *relation) {
	if t != nil {
		t.rows[offset] = t.entries[r]
	}
}
