package parse

// Carrying a tree from C to Go takes ten times as long as parsing it. The rows of a
// long INSERT are nearly all of its tree, and mostly need no grammar. So those are
// kept from the C parser, and given the very nodes here that it would have made.

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// plainRows is the rows of a VALUES from the second on, for as long as they hold
// nothing but constants, parameters and DEFAULT.
type plainRows struct {
	start, end int
	rows       []*pg.Node
}

// readRows reads what follows the VALUES of an INSERT.
func readRows(text string, pos int) (p plainRows) {
	r := rowReader{lexer: lexer{text: text, pos: pos}}
	// Behind a first row that is plain, VALUES cannot be the name of a table.
	if r.row() == nil {
		return p
	}
	for p.start, p.end = r.pos, r.pos; r.next().kind == comma; p.end = r.pos {
		row := r.row()
		if row == nil {
			break
		}
		p.rows = append(p.rows, row)
	}
	return p
}

// restore puts the rows back into the tree that was parsed without them. It fails
// for an INSERT that only seemed a statement, in the body of a function.
func (p plainRows) restore(tree *pg.Node) (ok bool) {
	values := tree.GetInsertStmt().GetSelectStmt().GetSelectStmt()
	for values.GetLarg() != nil { // a UNION follows
		values = values.Larg
	}
	if len(values.GetValuesLists()) == 0 {
		return false
	}
	values.ValuesLists = slices.Insert(values.ValuesLists, 1, p.rows...)
	return true
}

type rowReader struct {
	lexer
	width     int // of the last row
	constants slab[constantNode]
	lists     slab[listNode]
}

// These hold all the parts of a node, to spare an allocation for each.
type (
	constantNode struct {
		node     pg.Node
		choice   pg.Node_AConst
		constant pg.A_Const
		asInt    pg.A_Const_Ival
		integer  pg.Integer
	}
	listNode struct {
		node   pg.Node
		choice pg.Node_List
		list   pg.List
	}
)

// slab hands out values from arrays that grow with the demand.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) new() (value *T) {
	if len(s.free) == 0 {
		s.size = min(2*s.size+4, 128)
		s.free = make([]T, s.size)
	}
	value, s.free = &s.free[0], s.free[1:]
	return value
}

// row returns nil for one that is not plain.
func (r *rowReader) row() *pg.Node {
	if r.next().kind != leftParen {
		return nil
	}
	items := make([]*pg.Node, 0, r.width)
	for after := comma; after != rightParen; {
		item := r.item()
		if after = r.next().kind; item == nil || after != comma && after != rightParen {
			return nil
		}
		items = append(items, item)
	}
	n := r.lists.new()
	r.width, n.list.Items, n.choice.List, n.node.Node = len(items), items, &n.list, &n.choice
	return &n.node
}

func (r *rowReader) item() *pg.Node {
	t := r.next()
	text, location := r.spelling(t), int32(t.start)
	if t.kind == parameter {
		if number, err := strconv.ParseInt(text[1:], 10, 32); err == nil {
			return pg.MakeParamRefNode(int32(number), location)
		}
		return nil
	}
	if r.spells(t, "default") {
		return &pg.Node{Node: &pg.Node_SetToDefault{SetToDefault: &pg.SetToDefault{Location: location}}}
	}
	n := r.constants.new()
	n.constant.Location, n.choice.AConst, n.node.Node = location, &n.constant, &n.choice
	switch {
	case t.kind == number:
		n.setNumber(text, false)
	case t.kind == minus && r.peek().kind == number:
		n.setNumber(r.spelling(r.next()), true)
	case r.spells(t, "null"):
		n.constant.Isnull = true
	case r.spells(t, "true") || r.spells(t, "false"):
		n.constant.Val = &pg.A_Const_Boolval{Boolval: &pg.Boolean{Boolval: r.spells(t, "true")}}
	default:
		value, ok := unquote(t.kind, text)
		if !ok {
			return nil
		}
		n.constant.Val = &pg.A_Const_Sval{Sval: &pg.String{Sval: value}}
	}
	return &n.node
}

func (n *constantNode) setNumber(digits string, negative bool) {
	if !strings.ContainsAny(digits, ".eE") {
		if value, err := strconv.ParseInt(digits, 10, 32); err == nil {
			if n.integer.Ival = int32(value); negative {
				n.integer.Ival = -n.integer.Ival
			}
			n.asInt.Ival, n.constant.Val = &n.integer, &n.asInt
			return
		}
	}
	if negative {
		digits = "-" + digits
	}
	n.constant.Val = &pg.A_Const_Fval{Fval: &pg.Float{Fval: digits}}
}
