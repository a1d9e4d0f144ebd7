// Package cursor keeps a position in a stream of rows.
//
// Rows are numbered from one. Position zero is before the first, and the one after
// the last is past the end. A cursor takes rows from its source only when it has
// to, and spools those that it may be asked for again.
package cursor

import (
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Scrolling says whether a cursor can go back.
type Scrolling uint8

// The ways to scroll.
const (
	NoScroll Scrolling = iota
	// ScrollIfSmall becomes Scroll when it first goes back, or NoScroll if it
	// passes smallBytes of rows before then. So a long export costs no disk.
	ScrollIfSmall
	Scroll
)

const smallBytes = 4 << 20

// Direction says what the count of a Move means.
type Direction uint8

// The directions. A negative count goes the other way, or from the other end.
const (
	Forward  Direction = iota // each of the next so many rows
	Relative                  // only the last of those
	Absolute                  // the row with that number
)

// Move is what FETCH and MOVE ask for.
type Move struct {
	Direction Direction
	Count     int64
}

// All is the count of a Move that goes to the end.
const All = math.MaxInt64

// Emit takes the rows of b from up to but excluding to.
type Emit func(b *vector.Batch, from, to int) error

// Cursor is a position. Its zero value is ready for Open. After an error, only
// Close may follow.
type Cursor struct {
	source    vector.Source // nil once it has ended
	scrolling Scrolling
	position  int64
	taken     int64 // from the source

	window *vector.Batch // the rows at hand, or nil
	before int64         // the number of rows ahead of those
	kept   *kept         // nil unless rows are spooled
}

// kept is the rows that a cursor has taken, but for so many at the start.
type kept struct {
	account spill.Account
	spool   *spill.Spool
	reader  spill.Reader
	skipped int64
	bytes   int
}

// Open starts a cursor that only goes forward.
func (c *Cursor) Open(source vector.Source) { c.source = source }

// SetScrolling comes before the first move.
func (c *Cursor) SetScrolling(s Scrolling, q spill.Quota, columns []types.Type) {
	if c.scrolling = s; s != NoScroll {
		c.keep(q, columns)
	}
}

// Scrolls reports whether the cursor can go back.
func (c *Cursor) Scrolls() bool { return c.scrolling != NoScroll }

func (c *Cursor) keep(q spill.Quota, columns []types.Type) {
	c.kept = &kept{spool: spill.NewSpool(columns), skipped: min(c.position, c.taken)}
	c.kept.account.Open(q)
	c.kept.spool.Open(&c.kept.account)
}

// Hold spools all the rows that the cursor may yet be asked for, and so needs its
// source no longer.
func (c *Cursor) Hold(q spill.Quota, columns []types.Type) error {
	if c.kept != nil {
		c.scrolling = Scroll
	} else if c.keep(q, columns); c.position < c.taken {
		rest := vector.Selection{}.Range(int(c.position-c.before), c.window.Rows)
		if err := c.kept.spool.Append(c.window, rest); err != nil {
			return err
		}
	}
	_, err := c.reach(All)
	return err
}

// Add is an Emit that gives rows to a cursor that scrolls, ahead of those of its source.
func (c *Cursor) Add(b *vector.Batch, from, to int) error {
	c.taken += int64(to - from)
	return c.kept.spool.Append(b, vector.Selection{}.Range(from, to))
}

// Close frees the spool.
func (c *Cursor) Close() {
	if c.kept != nil {
		c.kept.spool.Close()
		c.kept.account.Close()
		c.kept = nil
	}
}

// reach takes rows until it has one with that number, and reports whether there is one.
func (c *Cursor) reach(row int64) (bool, error) {
	for c.taken < row && c.source != nil {
		var err error
		if c.window, err = c.source.Next(); err != nil {
			return false, err
		}
		if c.window == nil {
			c.source = nil
			break
		}
		c.before, c.taken = c.taken, c.taken+int64(c.window.Rows)
		if err := c.spool(c.window); err != nil {
			return false, err
		}
	}
	return row <= c.taken, nil
}

func (c *Cursor) spool(b *vector.Batch) error {
	switch {
	case c.kept == nil:
		return nil
	case c.scrolling == ScrollIfSmall && c.kept.bytes > smallBytes:
		c.scrolling = NoScroll
		c.Close()
		return nil
	}
	c.kept.bytes += b.CopySize(nil)
	return c.kept.spool.Append(b, nil)
}

// show moves the window to a row that has been taken, and returns its index there.
func (c *Cursor) show(row int64) (index int, err error) {
	if c.window == nil || row <= c.before || row > c.before+int64(c.window.Rows) {
		k := c.kept
		k.reader.Open(k.spool)
		c.before = k.skipped + int64(k.reader.Seek(int(row-k.skipped-1)))
		c.window, err = k.reader.Next()
	}
	return int(row - c.before - 1), err
}

// Move passes the rows that m stands for to emit, unless that is nil, and counts them.
func (c *Cursor) Move(m Move, emit Emit) (rows int64, err error) {
	switch {
	case m.Direction == Absolute:
		return c.jump(m.Count, emit)
	case m.Count == 0 && (c.position == 0 || c.position > c.taken):
		return 0, nil
	case m.Count == 0 && emit == nil:
		return 1, nil
	case m.Direction == Relative || m.Count == 0:
		return c.land(c.position+min(m.Count, All-c.position), emit)
	case m.Count > 0:
		return c.forward(m.Count, emit)
	case m.Count == -All && emit == nil && c.position == 0:
		return 0, nil
	default:
		return c.backward(-m.Count, emit)
	}
}

func (c *Cursor) jump(row int64, emit Emit) (int64, error) {
	if row == 0 && c.position == 0 {
		return 0, nil
	}
	if row < 0 {
		if err := c.turn(); err != nil {
			return 0, err
		}
		if _, err := c.reach(All); err != nil {
			return 0, err
		}
		row += c.taken + 1
	}
	return c.land(row, emit)
}

// land goes to one row, or stops at the end that it lies beyond.
func (c *Cursor) land(row int64, emit Emit) (int64, error) {
	if row <= min(c.position, c.taken) || row <= 0 {
		if err := c.turn(); err != nil {
			return 0, err
		}
	}
	if row <= 0 {
		c.position = 0
		return 0, nil
	}
	c.position = row - 1
	return c.forward(1, emit)
}

func (c *Cursor) forward(count int64, emit Emit) (rows int64, err error) {
	for rows < count {
		if found, err := c.reach(c.position + 1); !found {
			c.position = c.taken + 1
			return rows, err
		}
		n := min(count-rows, c.taken-c.position)
		if emit != nil {
			i, err := c.show(c.position + 1)
			if err == nil {
				n = min(n, int64(c.window.Rows-i))
				err = emit(c.window, i, i+int(n))
			}
			if err != nil {
				return 0, err
			}
		}
		c.position, rows = c.position+n, rows+n
	}
	return rows, nil
}

func (c *Cursor) backward(count int64, emit Emit) (rows int64, err error) {
	if err := c.turn(); err != nil {
		return 0, err
	}
	from := c.position
	c.position, rows = max(0, from-count), min(count, max(0, from-1))
	for row := from - 1; emit != nil && row >= from-rows; row-- {
		i, err := c.show(row)
		if err == nil {
			err = emit(c.window, i, i+1)
		}
		if err != nil {
			return 0, err
		}
	}
	return rows, nil
}

// turn is the start of any move that goes back.
func (c *Cursor) turn() error {
	if c.scrolling == NoScroll {
		return pgerror.New(pgerror.ObjectNotInPrerequisiteState, "cursor can only scan forward").
			WithHint("Declare it with SCROLL option to enable backward scan.")
	}
	c.scrolling = Scroll
	return nil
}
