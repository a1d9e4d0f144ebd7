package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/cursor"
)

// Declare opens a cursor on Bound.Query.
type Declare struct {
	Name, Text   string
	Query        *Query
	Scrolling    cursor.Scrolling
	Hold, Binary bool
}

// Fetch is FETCH, or MOVE if it is Quiet.
type Fetch struct {
	Name  string
	Move  cursor.Move
	Quiet bool
}

// CloseCursor closes one cursor, or all of them if Name is empty.
type CloseCursor struct{ Name string }

func (*Declare) statement()     {}
func (*Fetch) statement()       {}
func (*CloseCursor) statement() {}

// The grammar's options of a cursor.
const (
	binaryCursor = 1 << iota
	scrollCursor
	noScrollCursor
	insensitiveCursor
	asensitiveCursor
	heldCursor
)

func (b *binder) declareCursor(n *pg.DeclareCursorStmt) (*Declare, error) {
	has := func(options int32) bool { return n.Options&options == options }
	switch {
	case has(scrollCursor | noScrollCursor):
		return nil, pgerror.New(pgerror.InvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL")
	case has(insensitiveCursor | asensitiveCursor):
		return nil, pgerror.New(pgerror.InvalidCursorDefinition, "cannot specify both ASENSITIVE and INSENSITIVE")
	}
	query, err := b.wholeQuery(n.Query)
	if err != nil {
		return nil, err
	}
	d := &Declare{Name: n.Portalname, Text: b.parsed.Text(), Query: query, Hold: has(heldCursor), Binary: has(binaryCursor)}
	switch locking := lockClauses[b.lockMode]; {
	case len(b.writes) > 0:
		return nil, pgerror.New(pgerror.FeatureNotSupported, "DECLARE CURSOR must not contain data-modifying statements in WITH")
	case locking != "" && d.Hold:
		return nil, pgerror.Unsupported("DECLARE CURSOR WITH HOLD ... %s", locking).WithDetail("Holdable cursors must be READ ONLY.")
	case locking != "" && has(scrollCursor):
		return nil, pgerror.Unsupported("DECLARE SCROLL CURSOR ... %s", locking).WithDetail("Scrollable cursors must be READ ONLY.")
	case locking != "" && has(insensitiveCursor):
		return nil, pgerror.New(pgerror.InvalidCursorDefinition, "DECLARE INSENSITIVE CURSOR ... %s is not valid", locking).
			WithDetail("Insensitive cursors must be READ ONLY.")
	case has(scrollCursor):
		d.Scrolling = cursor.Scroll
	case locking == "" && !has(noScrollCursor):
		d.Scrolling = cursor.ScrollIfSmall
	}
	return d, nil
}

func fetch(n *pg.FetchStmt) *Fetch {
	f := &Fetch{Name: n.Portalname, Move: cursor.Move{Count: n.HowMany}, Quiet: n.Ismove}
	switch n.Direction {
	case pg.FetchDirection_FETCH_BACKWARD:
		f.Move.Count = -n.HowMany
	case pg.FetchDirection_FETCH_RELATIVE:
		f.Move.Direction = cursor.Relative
	case pg.FetchDirection_FETCH_ABSOLUTE:
		f.Move.Direction = cursor.Absolute
	}
	return f
}
