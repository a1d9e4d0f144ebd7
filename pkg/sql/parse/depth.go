package parse

// maxDepth bounds the height of a parse tree. The C code that serialises a
// tree recurses without a check, so a tall one would kill the process.
const maxDepth = 2000

// gauge estimates the height of the tree from the tokens, and never falls
// short of it by more than a constant factor.
//
// Counting open parentheses is not enough: 1+1+1 leans left, so each operator
// pushes down all that came before it, closed parentheses included. A chain is
// therefore as high as its operators plus the highest group within it.
type gauge struct {
	group    // the innermost one
	outer    []group
	previous tokenKind
}

// group is a statement, or the inside of parentheses, brackets or a CASE.
type group struct {
	opener    tokenKind
	relations int // joins and set operations, which chain across commas
	tallest   int // of the chains that have ended
	operators int // in the current chain
	inner     int // the height of the highest group in the current chain
	betweens  int // whose AND is still to come, and will not end the chain
}

func (g *group) height() int { return g.relations + max(g.tallest, g.operators+g.inner) }

func (g *group) endChain() {
	*g = group{opener: g.opener, relations: g.relations, tallest: max(g.tallest, g.operators+g.inner)}
}

// add takes the next token, and reports whether the tree is still low enough.
func (g *gauge) add(kind tokenKind) bool {
	switch kind {
	case leftParen, leftBracket, wordCase:
		g.outer = append(g.outer, g.group)
		g.group = group{opener: kind}
	case rightParen, rightBracket:
		for g.opener == wordCase { // it was a column's label
			g.leave()
		}
		g.leave()
	case wordEnd:
		if g.opener == wordCase {
			g.leave()
		}
	case operator, minus, typecast, wordIn, wordIs, wordLike, wordOfOperator:
		g.operators++
	case wordNot:
		if g.previous != wordIs {
			g.operators++
		}
	case wordBetween:
		g.operators++
		g.betweens++
	case wordAnd:
		if g.betweens > 0 {
			g.betweens--
		} else {
			g.endChain()
		}
	case comma, wordOr, wordOfCase:
		g.endChain()
	case wordOfRelation:
		g.endChain()
		g.relations++
	case semicolon:
		g.endChain()
		if len(g.outer) == 0 {
			g.group = group{}
		}
	default:
	}
	g.previous = kind
	return len(g.outer)+g.height() <= maxDepth
}

func (g *gauge) leave() {
	if last := len(g.outer) - 1; last >= 0 {
		height := g.height() + 1
		g.group, g.outer = g.outer[last], g.outer[:last]
		g.inner = max(g.inner, height)
	}
}
