package bind

import (
	"cmp"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Edit makes a table's new descriptor from its old one, which is locked. Of the
// catalog, it changes only sequences.
type Edit func(old *catalog.Object, site Site) (*Edited, error)

// Site is what an Edit runs in.
type Site struct {
	Env       *expr.Env
	Catalog   *catalog.Reader
	Sequences Sequences
}

// Sequences makes and alters the sequences that columns use.
type Sequences interface {
	// Create makes one that a column owns. If name is empty, it chooses one.
	Create(t *table.Descriptor, owner table.Column, name catalog.Name, o sequence.Options) (types.OID, error)
	Alter(oid types.OID, o sequence.Options) error
}

// Edited is a new descriptor, and what it asks of the rows that the table has.
type Edited struct {
	// Table has the old storage. Its new indexes have no OID, and may have no name.
	// An index that has to be built has no storage.
	Table *table.Descriptor
	// Rewrite makes a new row from an old one. It is nil if the rows can stay.
	Rewrite []*expr.Expr
	Doubts  []Doubt
	Retyped []table.Column // as they were
	// Cascade allows dropping what depends on a dropped column or key.
	Cascade bool
	Notices []*pgerror.Error
}

// Doubt is a constraint that the rows may break.
type Doubt struct {
	Broken *expr.Expr // over a row of the new table
	Error  error
}

// editor is the state of one call of an Edit.
type editor struct {
	*binder
	env        *expr.Env
	sequences  Sequences
	schema     string
	old, t     *table.Descriptor
	retyped    []table.Column
	references []constraint  // foreign keys that are yet to be added
	inherited  *table.Policy // from the first LIKE of a table, if any
	// values make each column that is new or retyped from an old row.
	values           map[heap.ColumnID]*expr.Expr
	rewrite, cascade bool
}

func (b *binder) edit(change func(*editor) error) Edit {
	parsed := b.parsed
	return func(o *catalog.Object, site Site) (*Edited, error) {
		e := &editor{
			binder: &binder{parsed: parsed, catalog: site.Catalog, typer: expr.Typer{Style: &site.Env.Style}},
			env:    site.Env, sequences: site.Sequences, schema: site.Catalog.FullName(o).Schema,
			old: o.Table, t: o.Table.Clone(), values: map[heap.ColumnID]*expr.Expr{},
		}
		if err := change(e); err != nil {
			return nil, err
		}
		if err := e.addForeignKeys(); err != nil {
			return nil, err
		}
		if err := cmp.Or(e.settleFormulas(), e.fillGenerated()); err != nil {
			return nil, err
		}
		if err := cmp.Or(checkIndexable(e.t), e.settlePolicy()); err != nil {
			return nil, err
		}
		doubts, err := e.doubts()
		return &Edited{Table: e.t, Rewrite: e.newRow(), Doubts: doubts, Retyped: e.retyped, Cascade: e.cascade, Notices: e.notices}, err
	}
}

func (e *editor) newRow() []*expr.Expr {
	if !e.rewrite && !e.movesRows() {
		return nil
	}
	row := make([]*expr.Expr, len(e.t.Columns))
	for i, c := range e.t.Columns {
		if row[i] = e.values[c.ID]; row[i] == nil {
			row[i] = expr.NewColumn(e.old.Position(c.ID), c.Type)
		}
	}
	return row
}

// doubts returns the constraints that are new, or whose columns are.
func (e *editor) doubts() (doubts []Doubt, err error) {
	add := func(test expr.Test, subject *expr.Expr, report *pgerror.Error) error {
		broken, err := e.typer.Is(test, subject)
		report.Table = e.t.Name
		doubts = append(doubts, Doubt{broken, report})
		return err
	}
	computed := func(i int) bool {
		id := e.t.Columns[i].ID
		return e.values[id] != nil && (e.rewrite || e.old.Position(id) < 0)
	}
	for i, c := range e.t.Columns {
		known := len(c.Missing) > 0 && e.old.Position(c.ID) < 0 || !computed(i) && e.old.Columns[e.old.Position(c.ID)].NotNull
		if !c.NotNull || known {
			continue
		}
		report := pgerror.New(pgerror.NotNullViolation, `column "%s" of relation "%s" contains null values`, c.Name, e.t.Name)
		report.Column = c.Name
		if err := add(expr.IsNull, expr.NewColumn(i, c.Type), report); err != nil {
			return nil, err
		}
	}
	for _, c := range e.t.Checks {
		condition, err := e.storedCheck(e.t, c) // fails if it does not fit a new type
		if err != nil {
			return nil, err
		}
		held := slices.ContainsFunc(e.old.Checks, func(old table.Check) bool { return old.SameTest(c) && !old.NotValid })
		if c.NotValid || held && !slices.ContainsFunc(columnsIn(condition), computed) {
			continue
		}
		report := pgerror.New(pgerror.CheckViolation, `check constraint "%s" of relation "%s" is violated by some row`, c.Name, e.t.Name)
		report.Constraint = c.Name
		if err := add(expr.IsFalse, condition, report); err != nil {
			return nil, err
		}
	}
	return doubts, nil
}

// columnsIn returns the columns that e refers to, once each.
func columnsIn(e *expr.Expr) (columns []int) {
	expr.Walk(e, func(node *expr.Expr) {
		if node.Op == expr.Column && !slices.Contains(columns, node.Index) {
			columns = append(columns, node.Index)
		}
	})
	return columns
}

// columnError returns an error whose message starts by naming a column.
func (e *editor) columnError(code pgerror.Code, name, problem string) *pgerror.Error {
	return pgerror.New(code, `column "%s" of relation "%s" %s`, name, e.t.Name, problem)
}

// unless returns the error, or only gives notice of it if the statement allows for it.
func (e *editor) unless(allowed bool, err *pgerror.Error) error {
	if !allowed {
		return err
	}
	e.notify(Skipping(err))
	return nil
}
