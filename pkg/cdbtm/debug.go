package cdbtm

import (
	"context"
	"strings"

	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// DebugAction is a value of debug_dtm_action.
type DebugAction uint8

// The actions.
const (
	DebugNone DebugAction = iota
	DebugDelay
	DebugFailBegin
	DebugFailEnd
	DebugPanicBegin
)

// Debug is a session's debug_dtm_action settings.
type Debug struct {
	Action  DebugAction
	Segment store.ContentID
	// Command is the protocol command to act on, in any letter case. If it is
	// empty, the action is on statements.
	Command string
}

// on returns the action for a command, or for a statement if it is NoCommand.
func (d *Debug) on(segment store.ContentID, command DtxProtocolCommand) DebugAction {
	if d.Action == DebugNone || d.Segment != segment {
		return DebugNone
	}
	if command == CommandPrepareExternal {
		command = CommandPrepare
	}
	if command == NoCommand && d.Command == "" || strings.EqualFold(d.Command, command.String()) {
		return d.Action
	}
	return DebugNone
}

const debugPoint fault.Point = "debug_dtm_action"

// before does what a asks for at the start of a command.
func (a DebugAction) before(ctx context.Context, faults *fault.Injector) error {
	switch a {
	case DebugDelay:
		return faults.Fire(ctx, debugPoint, fault.Sleep)
	case DebugFailBegin:
		return faults.Fire(ctx, debugPoint, fault.Error)
	case DebugPanicBegin:
		return faults.Fire(ctx, debugPoint, fault.Panic)
	}
	return nil
}

// after does what a asks for at the end of a command.
func (a DebugAction) after(ctx context.Context, faults *fault.Injector) error {
	if a == DebugFailEnd {
		return faults.Fire(ctx, debugPoint, fault.Error)
	}
	return nil
}

type faultAnswer struct {
	Text  string
	Error []byte
}

// Inject carries out a fault request on a segment.
func (c *Coordinator) Inject(ctx context.Context, node store.ContentID, r fault.Request) (string, error) {
	conn, err := c.segments[node].dialer.Dial(ctx, dispatch.ForFault, 0)
	if err != nil {
		return "", dispatch.Unavailable(node, err)
	}
	defer conn.Close()
	var answer faultAnswer
	err = conn.Within(ctx, func() error { return exchange(conn, r, &answer) })
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", dispatch.Unavailable(node, err)
	}
	d := vector.NewDecoder(answer.Error)
	return answer.Text, dispatch.ReadError(&d)
}

func (p *Participant) serveFault(ctx context.Context, conn *dispatch.Conn) error {
	var r fault.Request
	if err := conn.ReadJSON(&r); err != nil {
		return err
	}
	text, err := p.Faults.Do(ctx, r)
	return conn.WriteJSON(faultAnswer{text, dispatch.AppendError(nil, err)})
}
