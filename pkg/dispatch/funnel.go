package dispatch

import (
	"context"
	"sync"
)

// Funnel reads the output of several calls, from whichever has some. One
// goroutine uses it, and ends with Close.
type Funnel struct {
	calls   []*Call
	cancel  context.CancelFunc
	readers sync.WaitGroup
	offers  chan delivery
	open    int    // calls that have not ended
	lent    signal // of the reader whose chunk is out
}

// delivery is the result of a Call.Read.
type delivery struct {
	chunk    []byte
	err      error
	returned signal
}

// NewFunnel takes over some calls, which have one context and no more input to write.
func NewFunnel(calls []*Call) *Funnel {
	ctx, cancel := context.WithCancel(calls[0].ctx)
	f := &Funnel{calls: calls, cancel: cancel, offers: make(chan delivery, len(calls)), open: len(calls)}
	for _, call := range calls {
		call.ctx = ctx
		f.readers.Go(func() { f.read(call) })
	}
	return f
}

func (f *Funnel) read(call *Call) {
	defer call.Close()
	for returned := make(signal, 1); ; {
		chunk, err := call.Read()
		if f.offers <- (delivery{chunk, err, returned}); chunk == nil || err != nil {
			return
		}
		select {
		case <-returned:
		case <-call.ctx.Done():
			return
		}
	}
}

// Read returns the next chunk, good until the one after, or nil when all calls
// have ended well.
func (f *Funnel) Read() ([]byte, error) {
	for f.lent.raise(); f.open > 0; f.open-- {
		select {
		case d := <-f.offers:
			if f.lent = d.returned; d.chunk != nil || d.err != nil {
				return d.chunk, d.err
			}
		case <-f.calls[0].ctx.Done():
			return nil, context.Cause(f.calls[0].ctx)
		}
	}
	return nil, nil
}

// Close cancels the calls that still run, and waits for them to end.
func (f *Funnel) Close() {
	for _, call := range f.calls {
		call.stopped.Store(true)
	}
	f.cancel()
	f.readers.Wait()
}
