package cdbtm

import (
	"bytes"
	"errors"
	"testing"

	"drupe/pkg/snapshot"
)

// FuzzMessages checks that whatever decodes can be sent on unchanged.
func FuzzMessages(f *testing.F) {
	f.Add((&message{kind: sweepAnswer, gxid: 7, cause: errors.New("no"), body: []byte("x"), gxids: []Gxid{1, 2}}).appendTo(nil))
	f.Add((&contextInfo{gxid: 7, snapshot: snapshot.Distributed{Xmax: 9, Running: []Gxid{7, 8}}}).appendTo(nil))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if m, err := decodeMessage(encoded); err == nil {
			sent := m.appendTo(nil)
			if again, err := decodeMessage(sent); err != nil || !bytes.Equal(again.appendTo(nil), sent) {
				t.Errorf("%+v came back as %+v, %v", m, again, err)
			}
		}
		if c, err := decodeContextInfo(encoded); err == nil {
			sent := c.appendTo(nil)
			if again, err := decodeContextInfo(sent); err != nil || !bytes.Equal(again.appendTo(nil), sent) {
				t.Errorf("%+v came back as %+v, %v", c, again, err)
			}
		}
	})
}
