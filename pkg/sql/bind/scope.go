package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

// scope is the place where an expression stands: what its names may refer to,
// and what it may contain.
type scope struct {
	*binder
	*level
	// These name the construct that forbids aggregates or set-returning calls
	// here, and are empty if they are allowed.
	barsAggregates, barsSets string
}

// level is what the expressions of one SELECT share.
type level struct {
	// relations lie side by side in the input row.
	relations  []relation
	aggregates []expr.Aggregate
	sets       []Series
	// references lets an error that is found later point at a Column.
	references []reference
}

type reference struct {
	column *expr.Expr
	offset int32
}

// relation is an item of FROM.
type relation struct {
	name     string
	realName string // if an alias hides it
	schema   string // if name may be qualified by one
	first    int    // the index of its first column in the input row
	columns  []Column
	visible  int // how many of the columns * stands for
}

func (b *binder) newScope(relations ...relation) *scope {
	return &scope{binder: b, level: &level{relations: relations}}
}

// barring returns s with other bars.
func (s *scope) barring(aggregates, sets string) *scope {
	return &scope{s.binder, s.level, aggregates, sets}
}

// scalar returns s for a clause that allows neither aggregates nor sets.
func (s *scope) scalar(clause string) *scope { return s.barring(clause, clause) }

func (l *level) width() int {
	width := 0
	for _, r := range l.relations {
		width += len(r.columns)
	}
	return width
}

func (l *level) refer(column *expr.Expr, offset int32) *expr.Expr {
	l.references = append(l.references, reference{column, offset})
	return column
}

func (l *level) offsetOf(column *expr.Expr) int32 {
	if i := slices.IndexFunc(l.references, func(r reference) bool { return r.column == column }); i >= 0 {
		return l.references[i].offset
	}
	return nowhere
}

// qualifiedName returns the name of a column of the input row.
func (l *level) qualifiedName(index int) string {
	r := l.relations[slices.IndexFunc(l.relations, func(r relation) bool { return index < r.first+len(r.columns) })]
	return r.name + "." + r.columns[index-r.first].Name
}

// qualified returns the relations that a column's qualifier leaves to search.
func (l *level) qualified(ref *pg.ColumnRef) ([]relation, error) {
	qualifier := words(ref.Fields[:len(ref.Fields)-1])
	if len(qualifier) == 0 {
		return l.relations, nil
	}
	if len(qualifier) > 2 {
		return nil, crossDatabase(ref.Location)
	}
	name := qualifier[len(qualifier)-1]
	for i, r := range l.relations {
		if r.name == name && (len(qualifier) == 1 || qualifier[0] == r.schema) {
			return l.relations[i : i+1], nil
		}
	}
	for _, r := range l.relations {
		if r.realName == name && (len(qualifier) == 1 || checkSchema(qualifier[0]) == nil) {
			return nil, errorAt(ref.Location, pgerror.UndefinedTable, `invalid reference to FROM-clause entry for table "%s"`, name).
				WithHint(`Perhaps you meant to reference the table alias "%s".`, r.name)
		}
	}
	return nil, errorAt(ref.Location, pgerror.UndefinedTable, `missing FROM-clause entry for table "%s"`, name)
}

// findColumn returns a column with the name, and how many have it.
func findColumn(relations []relation, name string) (column *expr.Expr, matches int) {
	for _, r := range relations {
		for i, c := range r.columns {
			if c.Name == name {
				column, matches = expr.NewColumn(r.first+i, c.Type), matches+1
			}
		}
	}
	return column, matches
}

func isStar(ref *pg.ColumnRef) bool {
	return ref != nil && ref.Fields[len(ref.Fields)-1].GetAStar() != nil
}

// segmentColumn is the hidden column that every table has.
const segmentColumn = "gp_segment_id"

// missingSystemColumns are the hidden columns that only PostgreSQL has.
var missingSystemColumns = []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}

func (s *scope) column(ref *pg.ColumnRef) (*expr.Expr, error) {
	if s.barsAggregates == inDefault {
		return nil, errorAt(ref.Location, pgerror.FeatureNotSupported, "cannot use column reference in DEFAULT expression")
	}
	relations, err := s.qualified(ref)
	if err != nil {
		return nil, err
	}
	name := lastWord(ref.Fields)
	switch column, matches := findColumn(relations, name); {
	case matches == 1:
		return s.refer(column, ref.Location), nil
	case matches > 1:
		return nil, errorAt(ref.Location, pgerror.AmbiguousColumn, `column reference "%s" is ambiguous`, name)
	}
	for _, r := range relations {
		if isStar(ref) || len(ref.Fields) == 1 && r.name == name {
			return nil, unsupported(ref.Location, "a whole-row reference")
		}
		if r.visible < len(r.columns) && slices.Contains(missingSystemColumns, name) {
			return nil, unsupported(ref.Location, "system column %s", name)
		}
	}
	written := `"` + name + `"`
	if len(ref.Fields) > 1 {
		written = relations[0].name + "." + name
	}
	return nil, suggestColumns(errorAt(ref.Location, pgerror.UndefinedColumn, "column %s does not exist", written), relations, name)
}

// suggestColumns hints at the one or two columns that name may be a slip for.
func suggestColumns(err *pgerror.Error, relations []relation, name string) error {
	var nearest []string
	least := min(3, len(name)/2)
	for _, r := range relations {
		for _, c := range r.columns[:r.visible] {
			distance := editDistance([]rune(c.Name), []rune(name))
			if distance < least {
				nearest, least = nil, distance
			}
			if distance == least {
				nearest = append(nearest, `the column "`+r.name+"."+c.Name+`"`)
			}
		}
	}
	if len(nearest) == 0 || len(nearest) > 2 {
		return err
	}
	return err.WithHint("Perhaps you meant to reference %s.", strings.Join(nearest, " or "))
}

// editDistance is Levenshtein's.
func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// rename applies an alias, which may be nil.
func (r *relation) rename(alias *pg.Alias) error {
	if alias == nil {
		return nil
	}
	if r.schema != "" {
		r.realName = r.name
	}
	r.name, r.schema = alias.Aliasname, ""
	if len(alias.Colnames) > r.visible {
		return pgerror.New(pgerror.InvalidColumnReference, `table "%s" has %d columns available but %d columns specified`,
			r.name, r.visible, len(alias.Colnames))
	}
	r.columns = slices.Clone(r.columns)
	for i, name := range words(alias.Colnames) {
		r.columns[i].Name = name
	}
	return nil
}
