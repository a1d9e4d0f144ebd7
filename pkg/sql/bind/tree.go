package bind

// Ways to read the parse tree.

import (
	"fmt"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
)

// nowhere is the offset of what the tree gives no position.
const nowhere int32 = -1

func errorAt(offset int32, code pgerror.Code, format string, args ...any) *pgerror.Error {
	return pgerror.New(code, format, args...).At(int(offset))
}

func unsupported(offset int32, format string, args ...any) *pgerror.Error {
	return pgerror.Unsupported(format, args...).At(int(offset))
}

// locate points err at an offset, unless it points somewhere already.
func locate(err error, offset int32) error {
	if err == nil {
		return nil
	}
	return pgerror.From(err).At(int(offset))
}

// feature is something unsupported that a node may use.
type feature struct {
	used   bool
	name   string
	offset int32
}

// refuse reports the first of the features that is used.
func refuse(features ...feature) error {
	for _, f := range features {
		if f.used {
			return unsupported(f.offset, "%s", f.name)
		}
	}
	return nil
}

// nodeNames names the unsupported kinds of node, by their fields in pg.Node.
var nodeNames = map[string]string{
	"merge_stmt": "MERGE", "create_table_as_stmt": "CREATE ... AS",

	"range_table_sample": "TABLESAMPLE", "range_table_func": "XMLTABLE",

	"named_arg_expr": "a named argument", "current_of_expr": "WHERE CURRENT OF",
}

// refuseNode refuses a kind of node, by the fallback if it has no better name.
func refuseNode(n *pg.Node, fallback string) *pgerror.Error {
	kind, _ := unwrap(n)
	name, ok := nodeNames[kind]
	switch {
	case ok:
	case strings.HasPrefix(kind, "json"):
		name = "SQL/JSON"
	case strings.HasPrefix(kind, "xml"):
		name = "XML"
	default:
		name = fallback
	}
	return unsupported(location(n), "%s", name)
}

// unwrap returns the kind of a node, and its own offset if it has one. It is
// slow, and only for errors.
func unwrap(n *pg.Node) (kind string, offset int32) {
	if n.GetNode() == nil {
		return "", nowhere
	}
	message := n.ProtoReflect()
	field := message.WhichOneof(message.Descriptor().Oneofs().Get(0))
	if inner, ok := message.Get(field).Message().Interface().(interface{ GetLocation() int32 }); ok {
		return string(field.Name()), inner.GetLocation()
	}
	return string(field.Name()), nowhere
}

// location returns the offset at which a node's text starts. It too is slow.
func location(n *pg.Node) int32 {
	_, own := unwrap(n)
	var first *pg.Node
	switch n := n.GetNode().(type) {
	case *pg.Node_AExpr:
		first = n.AExpr.Lexpr
	case *pg.Node_BoolExpr:
		first = n.BoolExpr.Args[0]
	case *pg.Node_FuncCall:
		first = head(n.FuncCall.Args)
	case *pg.Node_NullTest:
		first = n.NullTest.Arg
	case *pg.Node_BooleanTest:
		first = n.BooleanTest.Arg
	case *pg.Node_CollateClause:
		first = n.CollateClause.Arg
	case *pg.Node_AIndirection:
		first = n.AIndirection.Arg
	case *pg.Node_TypeCast:
		first, own = n.TypeCast.Arg, leftmost(own, n.TypeCast.TypeName.Location)
	case *pg.Node_SortBy:
		first = n.SortBy.Node
	case *pg.Node_List:
		first = head(n.List.Items)
	case *pg.Node_SubLink:
		first = n.SubLink.Testexpr
	case *pg.Node_MultiAssignRef:
		first = n.MultiAssignRef.Source
	}
	if first == nil {
		return own
	}
	return leftmost(own, location(first))
}

func leftmost(a, b int32) int32 {
	if a < 0 || b < 0 {
		return max(a, b)
	}
	return min(a, b)
}

// head returns nil for an empty list.
func head(nodes []*pg.Node) *pg.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// words returns a list of names as strings, with "*" for a star.
func words(nodes []*pg.Node) []string {
	list := make([]string, len(nodes))
	for i, n := range nodes {
		if list[i] = n.GetString_().GetSval(); n.GetAStar() != nil {
			list[i] = "*"
		}
	}
	return list
}

func lastWord(nodes []*pg.Node) string { return nodes[len(nodes)-1].GetString_().GetSval() }

// optionText returns the argument of an option, if it is a single value.
func optionText(option *pg.DefElem) (string, bool) {
	switch arg := option.Arg.GetNode().(type) {
	case *pg.Node_String_:
		return arg.String_.Sval, true
	case *pg.Node_Integer:
		return strconv.Itoa(int(arg.Integer.Ival)), true
	case *pg.Node_Float:
		return arg.Float.Fval, true
	case *pg.Node_Boolean:
		return strconv.FormatBool(arg.Boolean.Boolval), true
	case *pg.Node_TypeName: // how the grammar reads a bare word in WITH (...)
		return lastWord(arg.TypeName.Names), true
	default:
		return "", false
	}
}

func optionFlag(option *pg.DefElem) (bool, error) {
	switch text, _ := optionText(option); strings.ToLower(text) {
	case "true", "on", "1":
		return true, nil
	case "false", "off", "0":
		return false, nil
	}
	if option.Arg == nil {
		return true, nil
	}
	return false, pgerror.New(pgerror.SyntaxError, "%s requires a Boolean value", option.Defname)
}

// constantText returns a number or a string as text.
func constantText(c *pg.A_Const) (string, bool) {
	switch value := c.GetVal().(type) {
	case *pg.A_Const_Ival:
		return strconv.Itoa(int(value.Ival.Ival)), true
	case *pg.A_Const_Fval:
		return value.Fval.Fval, true
	case *pg.A_Const_Sval:
		return value.Sval.Sval, true
	default:
		return "", false
	}
}

// enumWord returns the keyword that a constant of the tree is named after.
func enumWord(constant fmt.Stringer, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(constant.String(), prefix))
}
