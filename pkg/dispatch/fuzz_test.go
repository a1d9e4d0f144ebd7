package dispatch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"testing"

	"drupe/pkg/vector"
)

type deafProtocol struct{}

func (deafProtocol) Beat()                                 {}
func (deafProtocol) Receive(context.Context, []byte) error { return nil }

// FuzzFrames gives any bytes to the reader at each kind of end of a link.
func FuzzFrames(f *testing.F) {
	seed := newLink(nil)
	statement := Statement{PlanID: 3, Plan: []byte("plan"), Context: []byte("context"), Input: []byte("rows"), Exchange: 1}
	for k := kindProtocol; k <= kindEnd; k++ {
		seed.queued = nil
		seed.enqueue(k, 1, func(b []byte) []byte {
			switch k {
			case kindStatement:
				return statement.appendTo(b, new([planSlots]uint64))
			case kindDone:
				return appendChunk(vector.AppendBytes(AppendError(b, errors.New("no")), "report"), []byte("rows"))
			default:
				return append(b, 0, 1)
			}
		})
		f.Add(bytes.Repeat(seed.queued, 2))
	}
	f.Fuzz(func(t *testing.T, frames []byte) {
		ctx := t.Context()
		read := func(l *link, handle func(context.Context, kind, callID, []byte) error) {
			l.conn = &Conn{reader: bufio.NewReader(bytes.NewReader(frames))}
			if l.read(ctx, deafProtocol{}, handle) == nil {
				t.Fatal("the link outlived its input")
			}
		}
		client := NewClient(nil, 0, 1, nil)
		call, _ := client.Start(ctx, &statement, func(error) {})
		if read(client.link, client.handle); len(client.calls) == 0 {
			for chunk, err := call.Read(); chunk != nil && err == nil; {
				chunk, err = call.Read()
			}
		}
		server := NewServer(nil, NewMesh(ctx, 0, 2, Dialer{}))
		read(server.link, server.handler(func(*Request) error { return nil }))
		p := &peer{link: newLink(nil), mesh: NewMesh(ctx, 0, 2, Dialer{}), segment: 1}
		read(p.link, p.handle)
	})
}
