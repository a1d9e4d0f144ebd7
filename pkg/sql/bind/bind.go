// Package bind resolves the names and types of a parsed statement.
//
// It never changes the tree, which is bound again after the catalog changes.
// Every field of a node that it accepts is either used, refused, or unable to
// change a result.
package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Bound is a statement that is ready to plan or run.
type Bound struct {
	Statement Statement
	// Query is what is planned, if the statement reads or writes rows.
	Query  *logical.Query
	Params []types.Type
	// Columns is nil if the statement returns no rows. It is nil for Show too,
	// whose columns only the settings know.
	Columns []Column
	Notices []*pgerror.Error
	// Locking is the clause, such as FOR UPDATE, by which it locks rows, if any.
	Locking string
	// Writes is set if it has a WITH query that changes rows.
	Writes bool
	// SingleUse is set if it must be bound again for each run.
	SingleUse bool
	Rights
}

// Bind resolves a statement. The params are the types that the client declared,
// where Unknown asks for one to be inferred; if nil, the statement may have no
// parameters. Literals are read in the style, so the result holds only for its
// time zone and date order.
func Bind(s parse.Statement, names *catalog.Reader, params []types.Type, style *types.Style) (*Bound, error) {
	b := &binder{parsed: s, catalog: names, takesParams: params != nil, checker: new(checker)}
	b.typer = expr.Typer{Params: lists.Map(params, names.Current), Style: style}
	statement, err := b.statement(s.Tree)
	if err != nil {
		return nil, err
	}
	for i, t := range b.typer.Params {
		if t.Kind == types.Unknown {
			return nil, pgerror.New(pgerror.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
		}
	}
	bound := &Bound{Statement: statement, Query: b.planned, Params: b.typer.Params, Notices: b.notices, Writes: len(b.writes) > 0}
	bound.Locking, bound.Rights = lockClauses[b.lockMode], b.checker.Rights
	switch statement := statement.(type) {
	case *Query:
		bound.Columns = statement.Columns
	case *CreateView: // whose 'now' is read once, and whose owner's rights count at each use
		bound.SingleUse, bound.Refusal = true, nil
	case *CreateTable: // planning uses its query up
		bound.SingleUse = statement.Rows != nil
	case *Explain:
		bound.Columns = statement.columns()
	}
	return bound, nil
}

// binder is the state of one call of Bind.
type binder struct {
	parsed      parse.Statement
	catalog     *catalog.Reader
	typer       expr.Typer
	takesParams bool
	notices     []*pgerror.Error
	work        int
	checker     *checker

	pins       []table.Pin       // of the stored text that is being bound, if any
	pinning    *pinning          // nil unless the text is going to be stored
	transcript *transcript       // nil unless the text is going to be printed
	views      []*catalog.Object // that are being expanded, outermost first

	planned *logical.Query // once it is whole
	vars    logical.Vars
	writes  []*logical.CTE
	origins map[logical.Var]Origin

	frame         *frame // the subquery that is being bound, or nil
	subqueries    []*logical.Subquery
	subqueryTrees []written
	subqueryNames map[*pg.SubLink]string // of their first columns

	defining []*cte   // the WITH queries that are being bound, outermost first
	hazards  []string // what forbidRecursion has noted

	lockMode     lock.Mode // the strongest in which rows are locked
	lockedTables int
}

// maxWork bounds the nodes of a statement's expressions. BETWEEN and IN repeat
// their subject, so a short text that nests them can stand for a vast tree.
const maxWork = 1 << 23

func (b *binder) spend(work int) error {
	if b.work += work; b.work > maxWork {
		return pgerror.New(pgerror.StatementTooComplex, "statement is too complex")
	}
	return nil
}

func (b *binder) notify(notice *pgerror.Error) {
	b.notices = append(b.notices, notice.WithSeverity(pgerror.Notice))
}

func (b *binder) statement(tree *pg.Node) (Statement, error) {
	if into := intoClause(tree.GetSelectStmt()); into != nil {
		return b.createTableAs(&pg.CreateTableAsStmt{Query: withoutInto(tree.GetSelectStmt()), Into: into, IsSelectInto: true})
	}
	switch n := tree.Node.(type) {
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt:
		return b.wholeQuery(tree)
	case *pg.Node_CopyStmt:
		return b.copy(n.CopyStmt)
	case *pg.Node_ExplainStmt:
		return b.explain(n.ExplainStmt)
	}
	if s, err := b.accessDefinition(tree); s != nil || err != nil {
		return s, err
	}
	return b.definition(tree)
}
