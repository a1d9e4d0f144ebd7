package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/logical"
)

// cte is a WITH query.
type cte struct {
	definition *pg.CommonTableExpr
	scope      *scope // of its clause
	recursive  bool   // its clause has RECURSIVE
	// visible is set once its name may be used.
	visible bool
	names   []string // of its columns; nil for a write without RETURNING
	// bound has it as each subquery reads it. One that depends on the queries
	// around it is bound again in a subquery, which knows those only by its Params.
	bound     map[*frame]*logical.CTE
	dependsOn *scope // the innermost of those, or nil
	*progress        // nil unless it is being bound
}

// with binds a clause, which may be absent, and returns the scope of what follows it.
func (s *scope) with(n *pg.WithClause) (*scope, error) {
	if n == nil {
		return s, nil
	}
	s = s.nested()
	s.ctes = make(map[string]*cte, len(n.Ctes))
	for _, item := range n.Ctes {
		d := item.GetCommonTableExpr()
		if s.ctes[d.Ctename] != nil {
			return nil, errorAt(d.Location, pgerror.DuplicateAlias, `WITH query name "%s" specified more than once`, d.Ctename)
		}
		s.ctes[d.Ctename] = &cte{definition: d, scope: s, recursive: n.Recursive, visible: n.Recursive, bound: map[*frame]*logical.CTE{}}
	}
	for _, item := range n.Ctes {
		c := s.ctes[item.GetCommonTableExpr().Ctename]
		if _, err := s.boundCTE(c); err != nil {
			return nil, err
		}
		c.visible = true
	}
	return s, nil
}

// boundCTE returns c as the subquery that is being bound reads it.
func (b *binder) boundCTE(c *cte) (_ *logical.CTE, err error) {
	home := c.scope.home
	if c.bound[home] == nil {
		leave := b.enter(home)
		c.bound[home], err = b.bindCTE(c)
		leave()
	}
	if err != nil || c.dependsOn == nil {
		return c.bound[home], err
	}
	c.dependsOn.uses++
	if c.bound[b.frame] == nil {
		c.bound[b.frame], err = b.bindCTE(c)
	}
	return c.bound[b.frame], err
}

// maxCTEDepth bounds a chain of WITH queries, each of which reads a later one.
const maxCTEDepth = 200

func (b *binder) bindCTE(c *cte) (*logical.CTE, error) {
	d := c.definition
	writes := d.Ctequery.GetSelectStmt() == nil
	if err := refuse(
		feature{d.SearchClause != nil, "SEARCH", d.SearchClause.GetLocation()},
		feature{d.CycleClause != nil, "CYCLE", d.CycleClause.GetLocation()},
	); err != nil {
		return nil, err
	}
	if len(b.defining) >= maxCTEDepth {
		return nil, pgerror.New(pgerror.StatementTooComplex, "stack depth limit exceeded")
	}
	c.progress, b.defining = &progress{hazards: len(b.hazards)}, append(b.defining, c)
	defer func() { c.progress, b.defining = nil, b.defining[:len(b.defining)-1] }()
	var r request
	if c.recursive && d.Ctequery.GetSelectStmt().GetOp() == pg.SetOperation_SETOP_UNION {
		r.self = c
	}
	used := c.scope.watch()
	command, bound, err := c.scope.rowCommand(d.Ctequery, r)
	switch {
	case err != nil:
		return nil, err
	case command == "":
		return nil, refuseNode(d.Ctequery, "this kind of WITH query")
	case writes && c.scope.outer.outer != nil:
		return nil, errorAt(d.Location, pgerror.FeatureNotSupported, "WITH clause containing a data-modifying statement must be at the top level")
	}
	if c.dependsOn = used(); bound.outputs != nil {
		if err := c.name(bound); err != nil {
			return nil, err
		}
	}
	result, err := b.result(bound)
	query := &logical.CTE{Result: result, Name: d.Ctename, Materialized: writes || d.Ctematerialized == pg.CTEMaterialize_CTEMaterializeAlways}
	if writes {
		b.writes = append(b.writes, query)
	}
	return query, err
}

// name names the columns.
func (c *cte) name(r rows) error {
	d := c.definition
	if len(d.Aliascolnames) > len(r.outputs) {
		return errorAt(d.Location, pgerror.InvalidColumnReference, `WITH query "%s" has %d columns available but %d columns specified`,
			d.Ctename, len(r.outputs), len(d.Aliascolnames))
	}
	c.names = r.names()
	copy(c.names, words(d.Aliascolnames))
	return nil
}

// reaches reports whether the name of c means c here. Without RECURSIVE it
// does only after c's own text, also when a query before it is bound again.
func (b *binder) reaches(c *cte) bool {
	return c.recursive || c.visible && !slices.ContainsFunc(b.defining, func(other *cte) bool {
		return other.scope == c.scope && other.definition.Location <= c.definition.Location
	})
}

// findCTE returns the WITH query that n names, or nil.
func (s *scope) findCTE(n *pg.RangeVar) *cte {
	for at := s; at != nil && n.Schemaname == ""; at = at.outer {
		if c := at.ctes[n.Relname]; c != nil && s.reaches(c) {
			return c
		}
	}
	return nil
}

// hintAtCTE adds to an error about an unknown relation, if a WITH query has its name.
func (s *scope) hintAtCTE(err error, n *pg.RangeVar) error {
	for at := s; at != nil && n.Schemaname == "" && pgerror.Is(err, pgerror.UndefinedTable); at = at.outer {
		if at.ctes[n.Relname] != nil {
			return pgerror.From(err).
				WithDetail(`There is a WITH item named "%s", but it cannot be referenced from this part of the query.`, n.Relname).
				WithHint("Use WITH RECURSIVE, or re-order the WITH items to remove forward references.")
		}
	}
	return err
}

func (s *scope) fromCTE(c *cte, offset int32) (it item, err error) {
	// An aggregate that reads c cannot belong to a query outside of c's.
	for at := s; at != nil && c.dependsOn != nil; at = at.outer {
		if at.outer == c.scope {
			at.uses++
		}
	}
	name := c.definition.Ctename
	var columns []logical.Column
	if c.progress != nil {
		if err := s.checkSelfReference(c, offset); err != nil {
			return item{}, err
		}
		s.readsWork, columns = true, s.newColumns(c.workTypes)
		it.source = &logical.WorkScan{Work: c.work, Columns: columns}
	} else {
		query, err := s.boundCTE(c)
		if err != nil {
			return item{}, err
		}
		if c.names == nil {
			return item{}, errorAt(offset, pgerror.FeatureNotSupported, `WITH query "%s" does not have a RETURNING clause`, name)
		}
		query.Scans++
		columns = s.newColumns(typesOf(query.Columns))
		it.source = &logical.CTEScan{CTE: query, Columns: columns}
	}
	it.relation = relationOf(name, c.names, columns)
	it.kind, it.realName = cteRelation, name
	return it, nil
}
