package expr

import "drupe/pkg/types"

// SetCall is a call of a function that gives any number of rows.
type SetCall struct {
	Func    FuncID
	Args    []*Expr
	Columns []types.Type
}
