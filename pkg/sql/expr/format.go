package expr

import (
	"strconv"
	"strings"
	"time"

	"drupe/pkg/types"
)

// Format writes e as PostgreSQL's EXPLAIN does, with times in UTC.
func Format(e *Expr, columnName func(int) string) string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		// PostgreSQL has an operator for each pair of integer kinds.
		if e.Op == Call && e.function().syntax == asOperator && isInteger(arg.Type.Kind) {
			arg = StripCasts(arg)
		}
		args[i] = Format(arg, columnName)
	}
	switch e.Op {
	case Const:
		return formatConst(e)
	case Param:
		return "$" + strconv.Itoa(e.Index+1)
	case Column:
		return columnName(e.Index)
	case And, Or:
		return "(" + strings.Join(args, " "+logicalNames[e.Op]+" ") + ")"
	case Not:
		return "(NOT " + args[0] + ")"
	case In:
		return "(" + args[0] + " = ANY (" + formatList(e.Args[1:], args[1:]) + "))"
	case Case:
		return "CASE" + formatArms(args)
	case Switch:
		return "CASE " + args[0] + formatArms(args[1:])
	case Coalesce:
		return "COALESCE(" + strings.Join(args, ", ") + ")"
	default:
		return formatCall(e, args)
	}
}

func formatCall(e *Expr, args []string) string {
	switch f := e.function(); {
	case f.format != nil:
		return f.format(e, args)
	case f.syntax == asSpread:
		args[len(args)-1] = "VARIADIC " + args[len(args)-1]
		return f.name + "(" + strings.Join(args, ", ") + ")"
	case f.syntax == asCast:
		return "(" + args[0] + ")::" + e.Type.String()
	case f.syntax == asFunction || f.syntax == asSpecial:
		return f.name + "(" + strings.Join(args, ", ") + ")"
	case len(args) == 2:
		return "(" + args[0] + " " + f.name + " " + args[1] + ")"
	case f.syntax == asKeyword:
		return "(" + args[0] + " " + f.name + ")"
	default:
		return "(" + f.name + " " + args[0] + ")"
	}
}

func formatArms(args []string) string {
	var b strings.Builder
	for ; len(args) > 1; args = args[2:] {
		b.WriteString(" WHEN " + args[0] + " THEN " + args[1])
	}
	return b.String() + " ELSE " + args[0] + " END"
}

// formatList writes the items of an IN list as an array.
func formatList(items []*Expr, formatted []string) string {
	elements := make([]string, len(items))
	for i, item := range items {
		switch {
		case item.Op != Const:
			return "ARRAY[" + strings.Join(formatted, ", ") + "]"
		case item.Value.Null:
			elements[i] = "NULL"
		default:
			elements[i] = string(types.QuoteElement([]byte(constText(item)), 0))
		}
	}
	return quoteLiteral("{"+strings.Join(elements, ",")+"}") + "::" + items[0].Type.Kind.Type().String() + "[]"
}

func quoteLiteral(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func constText(e *Expr) string {
	return string(types.Append(nil, e.Type.Kind, e.Value, &types.Style{Zone: time.UTC, ExtraFloatDigits: 1}))
}

// formatConst labels a constant with its type unless it reads back without.
func formatConst(e *Expr) string {
	label := "::" + e.Type.String()
	if e.Type.Kind == types.Unknown {
		label = ""
	}
	if e.Value.Null {
		return "NULL" + label
	}
	switch text, kind := constText(e), e.Type.Kind; {
	case kind == types.Bool:
		return strconv.FormatBool(e.Value.Int != 0)
	case kind == types.Int4 && text[0] != '-', kind == types.Numeric && text[0] != '-' && strings.Contains(text, "."):
		return text
	default:
		return quoteLiteral(text) + label
	}
}
