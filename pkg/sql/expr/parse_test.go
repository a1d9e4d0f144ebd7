package expr

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"drupe/pkg/types"
)

var testStyle = types.Style{Zone: time.FixedZone("", 2*3600), Order: types.MDY, ExtraFloatDigits: 1}

func newEnv(t testing.TB, params ...types.Value) *Env {
	return &Env{Context: t.Context(), Params: params, Style: testStyle}
}

// parser reads a small part of SQL's expressions. Binary operators have one
// precedence and go from left to right. Columns are named a, b, c and so on.
type parser struct {
	Typer
	tokens  []string
	columns []types.Type
}

var token = regexp.MustCompile(`'(?:[^']|'')*'|::|[\w.$]+|[-+*/<>=~!@#%^&|?]+|\S`)

// failure carries a Typer's error out of the parser.
type failure struct{ error }

func must[T any](x T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return x
}

func (p *parser) parse(sql string) (e *Expr, err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.error
		}
	}()
	p.Style, p.tokens = &testStyle, append(token.FindAllString(sql, -1), ";")
	e = p.expression()
	p.expect(";")
	return e, nil
}

func parse(t testing.TB, sql string, columns ...types.Kind) *Expr {
	t.Helper()
	p := parser{}
	for _, k := range columns {
		p.columns = append(p.columns, k.Type())
	}
	e, err := p.parse(sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return e
}

func (p *parser) next() string {
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

func (p *parser) take(word string) bool { return p.tokens[0] == word && p.next() == word }

func (p *parser) expect(word string) {
	if !p.take(word) {
		panic("expected " + word + " before " + strings.Join(p.tokens, " "))
	}
}

func (p *parser) atOperator() bool { return strings.ContainsAny(p.tokens[0][:1], "-+*/<>=~!@#%^&|?") }

func (p *parser) list() (items []*Expr) {
	for p.expect("("); !p.take(")"); p.take(",") {
		items = append(items, p.expression())
	}
	return items
}

func (p *parser) expression() *Expr {
	for e := p.operand(); ; {
		switch {
		case p.atOperator():
			if name := p.next(); p.tokens[0] == string(Any) || p.tokens[0] == string(All) {
				e = must(p.Quantified(name, Quantifier(p.next()), e, p.operand()))
			} else {
				e = must(p.Operator(name, e, p.operand()))
			}
		case p.take("AND"):
			e = must(p.Logical(And, e, p.operand()))
		case p.take("OR"):
			e = must(p.Logical(Or, e, p.operand()))
		case p.take("IN"):
			e = must(p.In(e, p.list()...))
		case !p.take("IS"):
			return e
		case p.take("DISTINCT"):
			p.expect("FROM")
			e = must(p.IsDistinct(e, p.operand()))
		case p.take("NOT"):
			e = must(p.Is(Test("IS NOT "+p.next()), e))
		default:
			e = must(p.Is(Test("IS "+p.next()), e))
		}
	}
}

func (p *parser) operand() *Expr {
	if p.atOperator() {
		return must(p.Operator(p.next(), p.operand()))
	}
	e := p.subscripted(p.primary())
	for p.take("::") {
		name := p.next()
		var mods []int32
		if p.tokens[0] == "(" {
			for _, mod := range p.list() {
				mods = append(mods, int32(mod.Value.Int))
			}
		}
		if p.take("[") && p.take("]") {
			name = "_" + name
		}
		e = must(p.Cast(e, must(types.Named(name, mods)), Explicit))
	}
	return e
}

func (p *parser) subscripted(e *Expr) *Expr {
	if name, isField := strings.CutPrefix(p.tokens[0], "."); isField && p.next() != "" {
		return must(p.Field(e, name))
	}
	var subscripts []Subscript
	for p.take("[") {
		var s Subscript
		for !p.take("]") {
			if p.take(":") {
				s = Subscript{Lower: s.Upper, Slice: true}
			} else {
				s.Upper = p.expression()
			}
		}
		subscripts = append(subscripts, s)
	}
	if subscripts == nil {
		return e
	}
	return must(p.Subscript(e, subscripts))
}

func (p *parser) primary() *Expr {
	if p.tokens[0] == "(" {
		return p.list()[0]
	}
	switch word := p.next(); {
	case word[0] == '\'':
		return NewConst(types.Type{}, types.TextValue(strings.ReplaceAll(word[1:len(word)-1], "''", "'")))
	case word[0] == '$':
		return NewParam(must(strconv.Atoi(word[1:]))-1, types.Type{})
	case word[0] >= '0' && word[0] <= '9':
		kind := types.Int4
		if strings.Contains(word, ".") {
			kind = types.Numeric
		}
		return must(p.Cast(NewConst(types.Type{}, types.TextValue(word)), kind.Type(), Implicit))
	case word == "NULL":
		return NewConst(types.Type{}, types.Null)
	case word == "true" || word == "false":
		return NewConst(types.Bool.Type(), types.BoolValue(word == "true"))
	case word == "NOT":
		return must(p.Logical(Not, p.operand()))
	case word == "ARRAY":
		var items []*Expr
		for p.expect("["); !p.take("]"); p.take(",") {
			items = append(items, p.expression())
		}
		return must(p.Array(types.Type{}, items...))
	case word == "CASE":
		return p.caseArms()
	case len(word) == 1:
		return NewColumn(int(word[0]-'a'), p.columns[word[0]-'a'])
	default:
		return must(p.call(strings.TrimPrefix(word, "pg_catalog."), p.list()))
	}
}

func (p *parser) call(name string, args []*Expr) (*Expr, error) {
	switch name {
	case "COALESCE":
		return p.Coalesce(args...)
	case "GREATEST":
		return p.Greatest(args...)
	case "LEAST":
		return p.Least(args...)
	case "ROW":
		return p.Row(nil, args)
	case "NULLIF":
		return p.NullIf(args[0], args[1])
	default:
		return p.Function(name, args...)
	}
}

func (p *parser) caseArms() *Expr {
	var subject, otherwise *Expr
	var arms []When
	if p.tokens[0] != "WHEN" {
		subject = p.expression()
	}
	for p.take("WHEN") {
		condition := p.expression()
		p.expect("THEN")
		arms = append(arms, When{condition, p.expression()})
	}
	if p.take("ELSE") {
		otherwise = p.expression()
	}
	p.expect("END")
	return must(p.Case(subject, arms, otherwise))
}
