package exec

import (
	"drupe/pkg/heap"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// scan reads a table. Of each chunk it decodes the keys that joins above
// sift by, then the filter's columns, and then the others, each for only the rows that
// are left.
type scan struct {
	*run
	node   *plan.Scan
	filter *expr.Evaluator // may be nil

	columns []scanColumn
	stored  []int // what the storage is asked for
	bounds  []heap.Bound
	lookup  *lookup // may be nil
	scalars scalars
	scanner Scanner
	sieves  []scanSieve
	joined  *joinHints // of an index join, or nil

	tested vector.Batch // the filter's columns, for the rows that the sieves let through
	passed vector.Selection
	out    vector.Batch
}

type scanColumn struct {
	stored int  // a place in scan.stored, or notStored
	tested bool // the filter reads it
	passed vector.Vector
}

// notStored is the place of gp_segment_id.
const notStored = -1

func newScan(r *run, n *plan.Scan) *scan {
	s := &scan{run: r, node: n, columns: make([]scanColumn, len(n.Columns)), filter: compileOptional(n.Filter), lookup: newLookup(n.Lookup)}
	for i, position := range n.Columns {
		s.columns[i].stored = notStored
		if position > len(n.Table.Columns) {
			position = table.RowIDColumn
		}
		if !n.IsSegmentID(i) {
			s.columns[i].stored, s.stored = len(s.stored), append(s.stored, position)
		}
		s.tested.Columns = append(s.tested.Columns, vector.New(n.Column(i).Type.Kind))
	}
	expr.Walk(n.Filter, func(e *expr.Expr) {
		if e.Op == expr.Column {
			s.columns[e.Index].tested = true
		}
	})
	s.out.Columns = make([]*vector.Vector, n.Width)
	return s
}

func (s *scan) start() error {
	s.scalars.rewind()
	s.bounds = s.bounds[:0]
	for _, b := range s.node.Bounds {
		s.bounds = append(s.bounds, heap.Bound{Column: s.columns[b.Column].stored, Min: s.end(b.Min), Max: s.end(b.Max)})
	}
	for _, by := range s.sieves {
		if keys, ok := by.sieve.(keySieve); ok && keys.inForce() {
			s.bounds = append(s.bounds, heap.Bound{Column: s.columns[by.column].stored, Min: types.IntValue(keys.Min), Max: types.IntValue(keys.Max)})
		}
	}
	lookup := s.lookup.evaluate(s.Env)
	if s.joined != nil && len(s.joined.lookup.Ranges) > 0 {
		lookup = &s.joined.lookup
	}
	scanner, err := s.Storage.Scan(s.node.Table, s.stored, s.bounds, lookup)
	if err == nil {
		s.scanner = scanner
	}
	return err
}

// end evaluates one end of a bound. One that fails is left open: the filter
// raises the error, if a row gets that far.
func (s *scan) end(e *expr.Expr) types.Value {
	value, err := s.scalars.eval(s.Env, e)
	if err != nil {
		return types.Null
	}
	return value
}

func (s *scan) Next() (*vector.Batch, error) {
	for {
		rows, err := s.scanner.Next()
		if rows == 0 || err != nil {
			return nil, err
		}
		sifted := s.applySieves(rows)
		sel, err := s.test(sifted, sifted.Count(rows))
		if err != nil {
			return nil, err
		}
		if s.out.Rows = sel.Count(sifted.Count(rows)); s.out.Rows > 0 {
			s.materialise(sifted, sel)
			return s.emit(&s.out)
		}
		if err := s.cancelled(); err != nil {
			return nil, err
		}
	}
}

// test returns which of some rows of the chunk pass the filter, or nil if all do.
func (s *scan) test(sifted vector.Selection, rows int) (vector.Selection, error) {
	if s.filter == nil || rows == 0 {
		return nil, nil
	}
	s.tested.Rows = rows
	for i, v := range s.tested.Columns {
		if s.columns[i].tested {
			s.read(i, sifted, rows, v)
		}
	}
	return selectRows(s.Env, s.filter, &s.tested)
}

func (s *scan) materialise(sifted, sel vector.Selection) {
	rows := sel
	if sel == nil {
		rows = sifted
	} else if sifted != nil {
		s.passed = within(sifted, append(s.passed[:0], sel...))
		rows = s.passed
	}
	for i := range s.out.Columns {
		c := &s.columns[i]
		s.out.Columns[i] = &c.passed
		switch {
		case !c.tested:
			s.read(i, rows, s.out.Rows, &c.passed)
		case sel == nil:
			s.out.Columns[i] = s.tested.Columns[i]
		default:
			c.passed.Select(s.tested.Columns[i], sel)
		}
	}
}

func (s *scan) read(i int, sel vector.Selection, rows int, into *vector.Vector) {
	if stored := s.columns[i].stored; stored != notStored {
		s.scanner.Read(stored, sel, into)
	} else {
		into.Repeat(types.Int4, types.IntValue(s.Content), rows)
	}
}

func (s *scan) close() {
	if s.scanner == nil {
		return
	}
	s.scanner.Close()
	s.scanner = nil
	clear(s.bounds)
	s.lookup.release()
	s.tested.Reset()
	for i := range s.columns {
		s.columns[i].passed.Reset(s.columns[i].passed.Kind)
	}
}
