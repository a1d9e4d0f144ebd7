package session

import (
	"time"

	"github.com/hashicorp/go-hclog"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/parse"
)

const maxLoggedBytes = 4096

// step is the message that took the time. The extended protocol has several for one statement.
type step string

const (
	queryStep   step = "query"
	parseStep   step = "parse"
	bindStep    step = "bind"
	executeStep step = "execute"
	syncStep    step = "sync" // commits, for the latest statement
)

// timed logs the message that has just been handled if it was slow, and returns its error.
//
// Any string may be a password. So the log gets no string constant, no parameter,
// no error's message, and no text that is not SQL.
func (s *Session) timed(step step, text string, err error) error {
	gxid, values := s.transactor.RecentGxid(), s.settings.Values()
	if values.LogMinDuration < 0 {
		return err
	}
	took := time.Duration(now()-s.received) * time.Microsecond
	if took < values.LogMinDuration || pgerror.Is(err, pgerror.SyntaxError) || step == syncStep && (gxid == 0 || s.Status() != Idle) {
		return err
	}
	if step == syncStep {
		text = s.board.read().Query
	}
	fields := []any{"duration_ms", float64(took.Microseconds()) / 1000, "step", step, "session", s.id, "user", hclog.Quote(values.Login.Name)}
	if gxid != 0 {
		fields = append(fields, "gxid", gxid)
	}
	if err != nil {
		fields = append(fields, "code", pgerror.From(err).Code)
	}
	s.host.Log.Info("slow statement", append(fields, "statement", hclog.Quote(parse.Mask(text, maxLoggedBytes)))...)
	return err
}
