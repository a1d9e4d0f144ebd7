package json

import "sync"

// parser checks the grammar, and with a builder also makes a Binary.
type parser struct {
	lexer
	out *builder
	// zeros counts those that the exponents of numbers stand for.
	zeros int
}

// Validate checks that text is JSON.
func Validate(text []byte) error { return (&parser{lexer: lexer{text: text}}).document() }

var builders = sync.Pool{New: func() any { return new(builder) }}

// build returns what f adds to dst through a builder.
func build(dst []byte, f func(*builder) error) (Binary, error) {
	b := builders.Get().(*builder)
	b.data, b.ends = dst, b.ends[:0]
	err := f(b)
	dst, b.data = b.data, nil
	builders.Put(b)
	return dst, err
}

// Parse reads JSON into buf, which it overwrites.
func Parse(buf, text []byte) (Binary, error) {
	return build(buf[:0], func(b *builder) error {
		return (&parser{lexer: lexer{text: text, decodes: true}, out: b}).document()
	})
}

func (p *parser) document() error {
	if err := p.next(); err != nil {
		return err
	}
	if err := p.value(0); err != nil || p.start == len(p.text) {
		return err
	}
	return p.expected("end of input")
}

func (p *parser) first() byte { return p.at(p.start) }

func (p *parser) value(depth int) error {
	switch p.first() {
	case '[':
		return p.container(Array, ']', depth+1)
	case '{':
		return p.container(Object, '}', depth+1)
	case 0, ']', '}', ',', ':':
		return p.expected("JSON value")
	}
	if p.out != nil {
		if err := p.scalar(Text(p.token())); err != nil {
			return err
		}
	}
	return p.next()
}

func (p *parser) scalar(t Text) error {
	b := p.out
	b.data = append(b.data, byte(t.Type()))
	switch t.Type() {
	case String:
		b.data = appendUnquoted(b.data, t)
	case Boolean, Number:
		b.data = append(b.data, t...)
	}
	if b.endItem(); t.Type() == Number {
		return checkNumber(t, &p.zeros)
	}
	return nil
}

func (p *parser) container(t Type, closer byte, depth int) (err error) {
	if depth > MaxDepth {
		return tooDeep()
	}
	var m mark
	if p.out != nil {
		m = p.out.open(t)
	}
	if err := p.next(); err != nil {
		return err
	}
	if t == Object && p.first() != closer && p.first() != '"' {
		return p.expected(`string or "}"`)
	}
	for more := p.first() != closer; more; {
		if t == Object {
			err = p.key()
		}
		if err == nil {
			err = p.value(depth)
		}
		if more = p.first() == ','; more && err == nil {
			err = p.next()
		}
		if err != nil {
			return err
		}
	}
	if p.first() != closer {
		return p.expected(`"," or "` + string(closer) + `"`)
	}
	if p.out != nil {
		p.out.close(m)
	}
	return p.next()
}

func (p *parser) key() error {
	if p.first() != '"' {
		return p.expected("string")
	}
	if p.out != nil {
		p.out.data = appendUnquoted(p.out.data, p.token())
		p.out.endItem()
	}
	if err := p.next(); err != nil {
		return err
	}
	if p.first() != ':' {
		return p.expected(`":"`)
	}
	return p.next()
}
