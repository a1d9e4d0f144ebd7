package workload

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

const testRows = 3

// script builds a history of batch 0, in the order of its calls.
type script struct{ history }

// told records the write. during runs before the client hears the outcome.
func (s *script) told(o outcome, during ...func()) {
	_ = s.write(testRows, func(batchID) (outcome, error) {
		for _, f := range during {
			f()
		}
		return o, nil
	})
}

func (s *script) begin() *read { return &read{to: 10, start: s.now()} }

func (s *script) end(r *read, found ...digest) *read {
	r.seen = map[batchID]digest{}
	for id, d := range found {
		r.seen[batchID(id)] = d
	}
	s.record(r)
	return r
}

func (s *script) present() { s.end(s.begin(), whole(testRows)) }
func (s *script) absent()  { s.end(s.begin()) }

func TestCheck(t *testing.T) {
	all := whole(testRows)
	for name, c := range map[string]struct {
		play func(*script)
		want error
	}{
		"a commit":                       {func(s *script) { s.absent(); s.told(committed, s.absent, s.present); s.present() }, nil},
		"an abort":                       {func(s *script) { s.told(aborted, s.absent); s.absent() }, nil},
		"a read from before the commit":  {func(s *script) { r := s.begin(); s.told(committed); s.present(); s.end(r) }, nil},
		"a read of other batches":        {func(s *script) { s.told(committed); s.end(&read{from: 1, to: 2, start: s.now()}) }, nil},
		"08007 that commits late":        {func(s *script) { s.told(inDoubt); s.absent(); s.present(); s.settle(); s.present() }, nil},
		"08007 that aborts":              {func(s *script) { s.told(inDoubt); s.settle(); s.absent() }, nil},
		"a lost connection that commits": {func(s *script) { s.told(cutOff, s.absent); s.present() }, nil},
		"a lost connection that aborts":  {func(s *script) { s.told(cutOff); s.absent() }, nil},

		"a batch that nobody wrote":     {func(s *script) { s.present() }, errPhantom},
		"a batch from the future":       {func(s *script) { s.present(); s.told(committed) }, errPhantom},
		"a batch that was not asked of": {func(s *script) { s.told(committed); s.end(&read{from: 1, to: 2}, all) }, errPhantom},
		"a missing row":                 {func(s *script) { s.told(committed); s.end(s.begin(), whole(testRows-1)) }, errTorn},
		"doubled rows":                  {func(s *script) { s.told(committed); s.end(s.begin(), digest{2 * all.rows, 2 * all.sum}) }, errTorn},
		"one row in another's place":    {func(s *script) { s.told(committed); s.end(s.begin(), digest{all.rows, all.sum + 1}) }, errTorn},
		"half of an unknown":            {func(s *script) { s.told(inDoubt); s.end(s.begin(), whole(1)) }, errTorn},
		"a dirty read":                  {func(s *script) { s.told(aborted, s.present); s.absent() }, errAbortedSeen},
		"a failure that committed":      {func(s *script) { s.told(aborted); s.present() }, errAbortedSeen},
		"a lost commit":                 {func(s *script) { s.told(committed); s.present(); s.absent() }, errLostCommit},
		"a commit that shows late":      {func(s *script) { s.told(committed); s.absent(); s.present() }, errLostCommit},
		"a commit that flickers":        {func(s *script) { s.told(committed, s.present, s.absent); s.present() }, errFlipped},
		"08007 that vanishes":           {func(s *script) { s.told(inDoubt); s.present(); s.absent() }, errFlipped},
		"08007 that outlasts settling":  {func(s *script) { s.told(inDoubt); s.settle(); s.absent(); s.present() }, errFlipped},
		"a lost connection that flips":  {func(s *script) { s.told(cutOff); s.absent(); s.present() }, errFlipped},

		"a snapshot that holds": {func(s *script) {
			first := s.end(s.begin())
			s.told(committed)
			s.end(&read{to: first.to, start: first.start, repeats: first})
		}, nil},
		"a snapshot that moves": {func(s *script) {
			first := s.end(s.begin())
			s.told(committed)
			s.end(&read{to: first.to, start: first.start, repeats: first}, all)
		}, errUnrepeatable},
	} {
		t.Run(name, func(t *testing.T) {
			var s script
			c.play(&s)
			if err := s.check(); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		err     error
		want    outcome
		excused bool
	}{
		{nil, committed, false},
		{&pgconn.PgError{Code: "58M01"}, aborted, true},
		{&pgconn.PgError{Code: "XX000"}, aborted, false},
		{&pgconn.PgError{Code: "08007"}, inDoubt, true},
		{fmt.Errorf("receiving: %w", io.ErrUnexpectedEOF), cutOff, true},
	} {
		s := &session{run: new(Run)}
		if got, _ := s.autocommit(func() error { return c.err }); got != c.want || excused(c.err) != c.excused {
			t.Errorf("%v: got %s and excused = %t, want %s and %t", c.err, got, excused(c.err), c.want, c.excused)
		}
	}
}
