package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// maxViewDepth bounds a chain of views, each of which reads the next.
const maxViewDepth = 500

func (b *binder) createView(n *pg.ViewStmt) (*CreateView, error) {
	name, err := b.newName(catalog.View, n.View, false)
	query := n.Query.GetSelectStmt()
	if err := cmp.Or(err, refuse(
		feature{n.WithCheckOption != pg.ViewCheckOption_NO_CHECK_OPTION, "WITH CHECK OPTION", nowhere},
		feature{b.parsed.Distribution != nil, "a DISTRIBUTED clause on a view", nowhere},
	)); err != nil {
		return nil, err
	}
	if intoClause(query) != nil {
		return nil, pgerror.New(pgerror.FeatureNotSupported, "views must not contain SELECT INTO")
	}
	b.takesParams = false
	b.startPinning()
	result, names, err := b.newScope().settled(query, request{})
	switch {
	case err != nil:
		return nil, err
	case len(b.writes) > 0:
		return nil, pgerror.New(pgerror.FeatureNotSupported, "views must not contain data-modifying statements in WITH")
	case len(n.Aliases) > len(names):
		return nil, pgerror.New(pgerror.SyntaxError, "CREATE VIEW specifies more column names than columns")
	}
	copy(names, words(n.Aliases))
	v := &catalog.ViewDefinition{}
	if err := viewOptions(v, n.Options); err != nil {
		return nil, err
	}
	if v.Columns, err = viewColumns(names, result.Columns); err != nil {
		return nil, err
	}
	if v.Pins, err = b.finishPinning(); err != nil {
		return nil, err
	}
	text, start := b.parsed.Source()
	v.Text, b.lockMode = text, 0
	for i := range v.Pins {
		v.Pins[i].Offset -= int32(start)
	}
	return &CreateView{"CREATE VIEW", name, n.Replace, v}, nil
}

func viewColumns(names []string, outputs []logical.Column) ([]table.Column, error) {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Type: outputs[i].Type}
		switch kind := outputs[i].Type.Kind; {
		case slices.Contains(names[:i], name):
			return nil, duplicateColumn(name)
		case kind.Element() == types.Record || kind == types.Void:
			return nil, pgerror.New(pgerror.InvalidTableDefinition, `column "%s" has pseudo-type %s`, name, kind)
		}
	}
	return Numbered(columns), nil
}

// Numbered makes the columns of a view.
func Numbered(columns []Column) []table.Column {
	numbered := make([]table.Column, len(columns))
	for i, c := range columns {
		numbered[i] = table.Column{ID: heap.ColumnID(i + 1), Name: c.Name, Type: c.Type}
	}
	return numbered
}

func viewQuery(o *catalog.Object) (*pg.SelectStmt, error) {
	statements, err := parse.Parse(o.View.Text)
	if err != nil {
		return nil, inStored(err, "")
	}
	return statements[0].Tree.GetViewStmt().Query.GetSelectStmt(), nil
}

func endlessView(o *catalog.Object) error {
	return pgerror.New(pgerror.InvalidObjectDefinition, `infinite recursion detected in rules for relation "%s"`, o.Name)
}

// inside makes a view's text the one that is being bound, until leave is called.
func (b *binder) inside(o *catalog.Object) (leave func()) {
	pins, pinning, transcript, defining := b.pins, b.pinning, b.transcript, b.defining
	b.pins, b.pinning, b.transcript, b.defining, b.views = o.View.Pins, nil, nil, nil, append(b.views, o)
	return func() {
		b.pins, b.pinning, b.transcript, b.defining, b.views = pins, pinning, transcript, defining, b.views[:len(b.views)-1]
	}
}

// fromView binds a view as a subquery that sees nothing around it.
func (s *scope) fromView(o *catalog.Object, lock logical.RowLock) (item, error) {
	switch {
	case slices.Contains(s.views, o):
		return item{}, endlessView(o)
	case len(s.views) >= maxViewDepth:
		return item{}, pgerror.New(pgerror.StatementTooComplex, "stack depth limit exceeded")
	}
	if err := s.spend(10 * len(o.View.Text)); err != nil { // views that each read the next twice are a vast tree
		return item{}, err
	}
	query, err := viewQuery(o)
	if err != nil {
		return item{}, err
	}
	defer s.inside(o)()
	before := s.checker.borrowings()
	it, err := s.newScope().fromQuery(query, lock)
	if err != nil {
		return item{}, inStored(err, "")
	}
	if o.View.Barrier || s.checker.borrowings() > before {
		it.source = behindBarrier(it.source)
	}
	for i, c := range o.View.Columns {
		it.fields[i].name = c.Name
	}
	return it, nil
}
