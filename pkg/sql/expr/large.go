package expr

// Values can be so large that a batch of them would not fit in memory. A node whose
// result outgrows ampleBytes gives up, and the whole expression is evaluated again
// for fewer rows. What cannot be avoided that way is charged to the node's budget.

import (
	"errors"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// ampleBytes is the most that a node may make without a charge.
const ampleBytes = 2 * vector.BatchBytes

// errTooMany is never raised for one row, nor by an expression that uses the session,
// since evaluating that again would show.
var errTooMany = errors.New("too many rows for values of this size")

// Charger is told of the memory that large values take. It fails if there is none.
type Charger interface{ Charge(moreBytes int) error }

// charge says that a call site holds that many bytes, which it keeps for the run.
func (c *call) charge(bytes int) error {
	if bytes <= max(ampleBytes, c.charged) || c.env.Charger == nil {
		return nil
	}
	more := bytes - c.charged
	c.charged = bytes
	return c.env.Charger.Charge(2 * more) // values are made in one buffer and copied to another
}

// appendResult adds the value of one more row to v.out.
func (v *Evaluator) appendResult(x types.Value) error {
	if bytes := len(v.out.Data) + len(x.Bytes); bytes > ampleBytes {
		if v.out.Len() > 0 && !v.usesSession {
			return errTooMany
		}
		if err := v.charge(bytes); err != nil {
			return err
		}
	}
	return appendBounded(&v.out, x)
}

// Stride is the number of rows to evaluate at once. Its zero value is all of them.
type Stride struct{ rows int }

// Take calls try for the first n of some rows, and again with fewer for as long as
// TryEval fails there for their size. It returns the last n.
func (s *Stride) Take(rows int, try func(n int) error) (int, error) {
	for {
		if s.rows > 0 {
			rows = min(rows, s.rows)
		}
		if err := try(rows); !errors.Is(err, errTooMany) {
			if rows == s.rows {
				s.rows += 1 + s.rows/8
			}
			return rows, err
		}
		s.rows = max(1, rows/4)
	}
}

// TryEval is Eval within Stride.Take.
func (v *Evaluator) TryEval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	return v.eval(env, in, nil)
}

// inPieces passes all rows of a batch to do, as many at a time as it can manage.
func inPieces(in *vector.Batch, do func(vector.Selection) error) error {
	var sel vector.Selection
	stride := Stride{max(1, in.Rows/4)}
	for from := 0; from < in.Rows; {
		n, err := stride.Take(in.Rows-from, func(n int) error {
			sel = sel.Range(from, from+n)
			return do(sel)
		})
		if from += n; err != nil {
			return err
		}
	}
	return nil
}

func (v *Evaluator) evalInPieces(env *Env, in *vector.Batch) (*vector.Vector, error) {
	all := vector.New(v.expr.Type.Kind)
	return all, inPieces(in, func(sel vector.Selection) error {
		piece, err := v.eval(env, in, sel)
		for i := 0; err == nil && i < len(sel); i++ {
			err = appendBounded(all, piece.Value(i))
		}
		if err != nil {
			return err
		}
		return v.charge(len(all.Data))
	})
}

func (v *Evaluator) selectInPieces(env *Env, in *vector.Batch) (vector.Selection, error) {
	all := vector.Selection{}
	err := inPieces(in, func(sel vector.Selection) error {
		rows, err := v.narrow(env, in, sel)
		all = append(all, rows...)
		return err
	})
	return all, err
}
