package dispatch

import (
	"encoding/binary"
	"encoding/json"
	"sync"

	"drupe/pkg/pgerror"
	"drupe/pkg/vector"
)

// Statement is work for a segment. Its parts are bytes that mean something to
// the layers above.
type Statement struct {
	// PlanID is the same only for the same plan. The segment is sent a plan
	// once, and then its id. Zero is for a plan that will not come again.
	PlanID uint64
	Plan   []byte
	// Context is the transaction's part: its gxid, its snapshot.
	Context []byte
	// Arguments are the parameters and settings of this run.
	Arguments []byte
	// Input is the only chunk of input, if not empty. With Streams, the input
	// is instead what the caller goes on to Write.
	Input   []byte
	Streams bool
	// Exchange is set if the statement has motions. Each link must be given such
	// statements in the order of their ids.
	Exchange ExchangeID
	// Report, if not nil, is given the request's, however that ends. It is called
	// on the terms of Protocol.Receive.
	Report func([]byte)
}

// Both ends keep a plan in the slot that its id picks, until another takes it.
const planSlots = 1024

// The flags of a statement message.
const (
	flagKeepPlan = 1 << iota
	flagStreams
)

// Plan is a plan as a segment keeps it.
type Plan struct {
	Bytes []byte
	// Compiled is for whatever the segment makes of Bytes and can use again.
	Compiled sync.Pool
}

// appendTo leaves out a plan that slots shows the segment to have.
func (s *Statement) appendTo(dst []byte, slots *[planSlots]uint64) []byte {
	var flags byte
	plan, slot := s.Plan, s.PlanID%planSlots
	if s.PlanID != 0 && len(plan) <= InlineBytes {
		flags |= flagKeepPlan
		if slots[slot] == s.PlanID {
			plan = nil
		}
		slots[slot] = s.PlanID
	}
	if s.Streams {
		flags |= flagStreams
	}
	dst = binary.AppendUvarint(binary.AppendUvarint(append(dst, flags), slot), uint64(s.Exchange))
	for _, part := range [...][]byte{plan, s.Context, s.Arguments, s.Input} {
		dst = vector.AppendBytes(dst, part)
	}
	return dst
}

func (r *Request) decode(body []byte, slots *[planSlots]*Plan) (ExchangeID, error) {
	d := vector.NewDecoder(body)
	flags, slot, exchange, plan := d.Byte(), d.Uint()%planSlots, ExchangeID(d.Uint()), d.Bytes()
	r.Context, r.Arguments, r.input = d.Bytes(), d.Bytes(), d.Bytes()
	r.streamsIn = flags&flagStreams != 0
	r.Plan = slots[slot]
	if len(plan) > 0 || r.Plan == nil {
		r.Plan = &Plan{Bytes: append([]byte(nil), plan...)}
	}
	if flags&flagKeepPlan != 0 {
		slots[slot] = r.Plan
	}
	return exchange, d.Err()
}

// AppendError writes an error, or nil, so that ReadError gives it back with its SQLSTATE.
func AppendError(dst []byte, err error) []byte {
	var encoded []byte
	if err != nil {
		encoded, _ = json.Marshal(pgerror.From(err)) // only strings and numbers
	}
	return vector.AppendBytes(dst, encoded)
}

// ReadError reads what AppendError wrote.
func ReadError(d *vector.Decoder) error {
	encoded := d.Bytes()
	if len(encoded) == 0 {
		return nil
	}
	e := new(pgerror.Error)
	if err := json.Unmarshal(encoded, e); err != nil {
		return err
	}
	return e
}
