package functions

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"drupe/pkg/sql/expr"
)

func literal(text, typeName string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'::" + spelled(typeName)
}

// spelled avoids the length of 1 that the grammar gives to a bare "character".
func spelled(typeName string) string {
	if rest, found := strings.CutPrefix(typeName, "character"); found && !strings.Contains(rest, "varying") {
		return "bpchar" + rest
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

// elementTypes stand in for the polymorphic ones, and with their arrays for "any".
var elementTypes = []string{
	"integer", "integer", "integer", "text", "text", "text", "numeric", "boolean", "double precision", "date", "character",
	"timestamp with time zone", "interval", "bytea", "jsonb", "json", "mood", "record",
}

// argumentTypes picks the real types of one call.
func (c *caller) argumentTypes() (names []string) {
	args := c.Args[:len(c.Args)-c.random.IntN(c.Defaults+1)]
	if c.Variadic {
		args = slices.Concat(args, slices.Repeat(args[len(args)-1:], c.random.IntN(4)))
	}
	element := pick(c.random, elementTypes)
	for _, arg := range args {
		switch name := arg.Name; name {
		case `"any"`:
			if names = append(names, pick(c.random, elementTypes)+pick(c.random, []string{"", "", "[]"})); c.Class == expr.OrderedSetClass {
				names[len(names)-1] = element
			}
		case "anyarray", "anycompatiblearray":
			names = append(names, element+"[]")
		case "anyelement", "anynonarray", "anycompatible":
			names = append(names, element)
		case "anyenum":
			names = append(names, "mood")
		default:
			names = append(names, name)
		}
	}
	return names
}

// sizing functions take a number for how much to make, and PostgreSQL would make a gigabyte, or wrap around.
var sizing = []string{"repeat", "lpad", "rpad", "right", "factorial", "format"}

func (c *caller) literals(typeNames []string) (row []string) {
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
		row = append(row, c.value(name, choices))
	}
	return row
}

// value builds a record, or an array that has no literals, from other values.
func (c *caller) value(typeName string, choices []string) string {
	part := func(name string) string { return c.value(name, values[name]) }
	switch element, isArray := strings.CutSuffix(typeName, "[]"); {
	case typeName == "record":
		return "ROW(" + part("smallint") + ", " + part("text") + ")"
	case c.random.IntN(20) == 0 && element != "record":
		return "NULL::" + spelled(typeName)
	case isArray && choices == nil:
		return "ARRAY[" + part(element) + ", " + part(element) + "]"
	default:
		return literal(pick(c.random, choices), typeName)
	}
}

func list(row []string) string { return strings.Join(row, ", ") }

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

func (c *caller) aggregation(typeNames []string, direct []string) string {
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
