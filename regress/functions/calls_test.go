package functions

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"drupe/pkg/sql/expr"
)

// literal is a value and its type. It has no text if it is NULL.
type literal struct {
	text     *string
	typeName string
}

func (l literal) String() string {
	if l.text == nil {
		return "NULL::" + spelled(l.typeName)
	}
	return "'" + strings.ReplaceAll(*l.text, "'", "''") + "'::" + spelled(l.typeName)
}

// spelled avoids the length of 1 that the grammar gives to a bare "character".
func spelled(typeName string) string {
	if typeName == "character" {
		return "bpchar"
	}
	return typeName
}

// caller makes up the calls of one routine.
type caller struct {
	expr.Routine
	random   *rand.Rand
	meanings map[int][]string
}

func named(pattern, name string) bool {
	return regexp.MustCompile("^(" + pattern + ")$").MatchString(name)
}

func newCaller(r expr.Routine, random *rand.Rand) *caller {
	c := &caller{Routine: r, random: random}
	for pattern, pools := range meanings {
		if named(pattern, r.Name) {
			c.meanings = pools
		}
	}
	return c
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// anyTypes stand in for "any".
var anyTypes = []string{
	"integer", "text", "text", "numeric", "boolean", "double precision", "date", "timestamp with time zone", "interval", "bytea",
	"jsonb", "integer[]", "text[]",
}

// argumentTypes picks the real types of one call.
func (c *caller) argumentTypes() (names []string) {
	args := c.Args[:len(c.Args)-c.random.IntN(c.Defaults+1)]
	if c.Variadic {
		args = slices.Concat(args, slices.Repeat(args[len(args)-1:], c.random.IntN(4)))
	}
	element := pick(c.random, []string{"integer", "integer", "text", "numeric"})
	for _, arg := range args {
		switch name := arg.Name; name {
		case `"any"`:
			if names = append(names, pick(c.random, anyTypes)); c.Class == expr.OrderedSetClass {
				names[len(names)-1] = element
			}
		case "anyarray", "anycompatiblearray":
			names = append(names, element+"[]")
		case "anyelement", "anynonarray", "anycompatible":
			names = append(names, element)
		default:
			names = append(names, name)
		}
	}
	return names
}

// sizing functions take a number for how much to make, and PostgreSQL would make a gigabyte, or wrap around.
var sizing = []string{"repeat", "lpad", "rpad", "right", "factorial", "format"}

func (c *caller) literals(typeNames []string) (row []literal) {
	for i, name := range typeNames {
		choices := values[name]
		switch {
		case (name == "text" || name == "name") && c.meanings[i] != nil:
			choices = c.meanings[i]
		case name == "text" && c.Class == expr.CastClass && values[c.Result.Name] != nil && c.random.IntN(2) == 0:
			choices = values[c.Result.Name]
		case (name == "integer" || name == "bigint") && slices.Contains(sizing, c.Name):
			choices = smallInts
		}
		l := literal{typeName: name}
		if c.random.IntN(20) > 0 {
			l.text = new(pick(c.random, choices))
		}
		row = append(row, l)
	}
	return row
}

func list(row []literal) string {
	texts := make([]string, len(row))
	for i, l := range row {
		texts[i] = l.String()
	}
	return strings.Join(texts, ", ")
}

// query returns a statement that makes one call.
func (c *caller) query() string {
	typeNames := c.argumentTypes()
	args := c.literals(typeNames)
	switch c.Class {
	case expr.CastClass:
		return fmt.Sprintf("SELECT %s::%s", args[0], spelled(c.Result.Name))
	case expr.OperatorClass:
		return fmt.Sprintf("SELECT %s %s %s", list(args[:len(args)-1]), c.Name, args[len(args)-1])
	case expr.AggregateClass, expr.OrderedSetClass:
		return c.aggregation(typeNames, args)
	default:
		return fmt.Sprintf("SELECT %q(%s) LIMIT 20", c.Name, list(args))
	}
}

func (c *caller) aggregation(typeNames []string, direct []literal) string {
	if c.Class == expr.OrderedSetClass {
		last := len(typeNames) - 1
		typeNames, direct = typeNames[last:], direct[:last]
	}
	rows, columns := make([]string, 1+c.random.IntN(4)), strings.Join([]string{"a", "b"}[:len(typeNames)], ", ")
	for i := range rows {
		rows[i] = "(" + list(c.literals(typeNames)) + ")"
	}
	call := fmt.Sprintf("%s(%s)", c.Name, columns)
	if c.Class == expr.OrderedSetClass {
		call = fmt.Sprintf("%s(%s) WITHIN GROUP (ORDER BY a)", c.Name, list(direct))
	}
	return fmt.Sprintf("SELECT %s FROM (VALUES %s) AS t(%s)", call, strings.Join(rows, ", "), columns)
}
