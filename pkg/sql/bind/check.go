package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const inCheck = "check constraints"

// Check is a CHECK constraint. Its condition is over a row of the table, never
// needs the session, and refuses the row only if it is false.
type Check struct {
	Name      string
	Condition *expr.Expr
}

// checks returns a table's CHECK constraints in the order of their names.
func (b *binder) checks(t *table.Descriptor) ([]Check, error) {
	var checks []Check
	for _, c := range t.Checks {
		condition, err := storedCheck(t, c, b.typer.Style)
		if err != nil {
			return nil, err
		}
		checks = append(checks, Check{c.Name, condition})
	}
	slices.SortFunc(checks, func(a, b Check) int { return cmp.Compare(a.Name, b.Name) })
	return checks, nil
}

func storedCheck(t *table.Descriptor, c table.Check, style *types.Style) (*expr.Expr, error) {
	columns := make([]Column, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = Column{strconv.Itoa(int(column.ID)), column.Type}
	}
	return bindStored(c.Expression, fmt.Sprintf(`check constraint "%s"`, c.Name), style, func(b *binder, n *pg.Node) (*expr.Expr, error) {
		return b.newScope(newRelation(t.Name, columns)).scalar(inCheck).condition("CHECK", n)
	})
}
