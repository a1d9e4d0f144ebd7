package cdbtm

import (
	"encoding/binary"
	"errors"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

type messageKind uint8

const (
	heartbeat       messageKind = iota // the QD's has the horizon as its gxid
	commandMessage                     // to a segment
	replyMessage                       // to the QD
	sweepRequest                       // to a segment: which have been prepared for long?
	sweepAnswer                        // to the QD
	longWait                           // to the QD: there may be a deadlock
	waitsRequest                       // to a segment
	locksRequest                       // to a segment
	locksAnswer                        // to the QD, for either, or for the next
	branchesRequest                    // to a segment: what is prepared?
	heuristicsNews                     // to the QD
	remedy                             // to a segment: fail a wait, or promote it
)

// message is a protocol message on a link.
type message struct {
	kind     messageKind
	position store.Position // the sender's
	gxid     Gxid
	command  DtxProtocolCommand
	debug    DebugAction
	reply    reply
	cause    error // of a refusal, if there is more to say
	// number is a savepoint's depth, an inquiry's id or a wait's.
	number uint64
	body   []byte        // JSON, or the gid of PREPARE_EXTERNAL
	age    time.Duration // that a sweep asks about
	gxids  []Gxid        // that are prepared
}

func (m *message) appendTo(dst []byte) []byte {
	dst = append(dst, byte(m.kind), byte(m.command), byte(m.debug), byte(m.reply))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(m.position)), uint64(m.gxid))
	dst = vector.AppendBytes(binary.AppendUvarint(dst, m.number), m.body)
	return appendGxids(binary.AppendVarint(dispatch.AppendError(dst, m.cause), int64(m.age)), m.gxids)
}

func decodeMessage(b []byte) (message, error) {
	d := vector.NewDecoder(b)
	m := message{
		kind: messageKind(d.Byte()), command: DtxProtocolCommand(d.Byte()), debug: DebugAction(d.Byte()), reply: reply(d.Byte()),
		position: store.Position(d.Uint()), gxid: Gxid(d.Uint()), number: d.Uint(), body: d.Bytes(),
		cause: dispatch.ReadError(&d),
		age:   time.Duration(d.Int()), gxids: readGxids(&d),
	}
	if int(m.command) >= len(commandNames) {
		return m, errors.New("unknown protocol command")
	}
	return m, d.Err()
}

func appendGxids(dst []byte, gxids []Gxid) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(gxids)))
	for _, gxid := range gxids {
		dst = binary.AppendUvarint(dst, uint64(gxid))
	}
	return dst
}

func readGxids(d *vector.Decoder) []Gxid {
	gxids := make([]Gxid, d.Count())
	for i := range gxids {
		gxids[i] = Gxid(d.Uint())
	}
	return gxids
}

// contextInfo goes with every statement.
type contextInfo struct {
	context    DtxContext
	debug      DebugAction
	gxid       Gxid // zero until the transaction writes
	command    snapshot.CommandID
	snapshot   snapshot.Distributed
	session    SessionID
	savepoints int
}

func (c *contextInfo) appendTo(dst []byte) []byte {
	dst = append(dst, byte(c.context), byte(c.debug))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(c.gxid)), uint64(c.command))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(c.session)), uint64(c.savepoints))
	return appendGxids(binary.AppendUvarint(dst, uint64(c.snapshot.Xmax)), c.snapshot.Running)
}

func decodeContextInfo(b []byte) (contextInfo, error) {
	d := vector.NewDecoder(b)
	return contextInfo{
		context: DtxContext(d.Byte()), debug: DebugAction(d.Byte()),
		gxid: Gxid(d.Uint()), command: snapshot.CommandID(d.Uint()), session: SessionID(d.Uint()), savepoints: int(d.Uint()),
		snapshot: snapshot.Distributed{Xmax: Gxid(d.Uint()), Running: readGxids(&d)},
	}, d.Err()
}
