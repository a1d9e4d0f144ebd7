package expr

import "drupe/pkg/types"

// Sequences serves the functions on sequences.
type Sequences interface {
	NextValue(oid types.OID) (int64, error)
	// NextIdentity is NextValue without a check of privileges.
	NextIdentity(oid types.OID) (int64, error)
	// CurrentValue is the session's latest from a sequence, and LastValue from any.
	CurrentValue(oid types.OID) (int64, error)
	LastValue() (int64, error)
	SetValue(oid types.OID, value int64, called bool) error
	SequencePosition(oid types.OID) (last int64, called bool, err error)
	// SerialSequence returns the name of a column's own sequence, or "".
	SerialSequence(table, column string) (string, error)
}

// These ask for no privilege, so no SQL can name them: the binder has checked.
const (
	nextIdentity      = "nextval"
	sequenceLastValue = "sequence_last_value"
	sequenceIsCalled  = "sequence_is_called"
)

// NextIdentity returns the default of an identity column, given its sequence.
func NextIdentity(sequence *Expr) *Expr {
	return newCall(builtins.only(asSpecial, nextIdentity), types.Int8.Type(), sequence)
}

// SequencePosition returns the columns of SELECT ... FROM a sequence.
func SequencePosition(sequence *Expr) (last, called *Expr) {
	return newCall(builtins.only(asSpecial, sequenceLastValue), types.Int8.Type(), sequence),
		newCall(builtins.only(asSpecial, sequenceIsCalled), types.Bool.Type(), sequence)
}

func (r *registry) declareSequences() {
	const name, text, bigint = types.Regclass, types.Text, types.Int8
	declare := func(function string, args signature, result types.Kind, b body) {
		r.function(function, args, result, b).is(Volatile).inSession()
	}
	number := func(n int64, err error) (types.Value, error) { return types.IntValue(n), err }
	declare("nextval", signature{name}, bigint, func(c *call, a []types.Value) (types.Value, error) {
		return number(c.env.Session.NextValue(types.RegclassOID(a[0])))
	})
	// These two are stable, so that a segment can be sent their values for a WHERE.
	r.function("currval", signature{name}, bigint, func(c *call, a []types.Value) (types.Value, error) {
		return number(c.env.Session.CurrentValue(types.RegclassOID(a[0])))
	}).is(Stable).inSession()
	r.function("lastval", nil, bigint, func(c *call, _ []types.Value) (types.Value, error) {
		return number(c.env.Session.LastValue())
	}).is(Stable).inSession()
	for _, args := range []signature{{name, bigint}, {name, bigint, types.Bool}} {
		declare("setval", args, bigint, func(c *call, a []types.Value) (types.Value, error) {
			return a[1], c.env.Session.SetValue(types.RegclassOID(a[0]), a[1].Int, len(a) == 2 || a[2].Int != 0)
		})
	}
	special := func(function string, result types.Kind, b body) {
		r.add(asSpecial, function, signature{name}, result, b).is(Volatile).inSession()
	}
	special(nextIdentity, bigint, func(c *call, a []types.Value) (types.Value, error) {
		return number(c.env.Session.NextIdentity(types.RegclassOID(a[0])))
	})
	special(sequenceLastValue, bigint, func(c *call, a []types.Value) (types.Value, error) {
		last, _, err := c.env.Session.SequencePosition(types.RegclassOID(a[0]))
		return number(last, err)
	})
	special(sequenceIsCalled, types.Bool, func(c *call, a []types.Value) (types.Value, error) {
		_, called, err := c.env.Session.SequencePosition(types.RegclassOID(a[0]))
		return types.BoolValue(called), err
	})
	r.function("pg_get_serial_sequence", signature{text, text}, text, func(c *call, a []types.Value) (types.Value, error) {
		found, err := c.env.Session.SerialSequence(string(a[0].Bytes), string(a[1].Bytes))
		if found == "" {
			return types.Null, err
		}
		return textResult(found, err)
	}).is(Stable).inSession()
}
