package pgwire

import (
	"bytes"
	"encoding/binary"

	"github.com/jackc/pgproto3/v2"

	"drupe/pkg/session"
)

// A batch shorter than minBatch gains nothing. One of maxBatch has answers that
// about fill the output buffer.
const minBatch, maxBatch = 3, 2048

var describeMessage = []byte{'D', 0, 0, 0, 6, 'P', 0}

// call is a Bind of the unnamed portal, perhaps its Describe, and its Execute.
type call struct {
	bind      []byte // the body
	described bool
	size      int // of all its messages
}

// cutCall returns the call that some input starts with, if it does.
func cutCall(input []byte) (c call, ok bool) {
	const executeHeader, executeBytes = "E\x00\x00\x00\x09\x00", 10
	if len(input) <= headerBytes || input[0] != 'B' || input[headerBytes] != 0 {
		return c, false
	}
	if c.size = 1 + int(binary.BigEndian.Uint32(input[1:])); c.size <= headerBytes || c.size > len(input) {
		return c, false
	}
	c.bind = input[headerBytes:c.size]
	if c.described = bytes.HasPrefix(input[c.size:], describeMessage); c.described {
		c.size += len(describeMessage)
	}
	execute := input[c.size:]
	c.size += executeBytes
	return c, len(execute) >= executeBytes && bytes.HasPrefix(execute, []byte(executeHeader))
}

func (c call) statement() []byte {
	name, _, _ := bytes.Cut(c.bind[1:], []byte{0})
	return name
}

// runBatch offers the session the buffered calls of one statement, and reports
// whether it has dealt with any. Those that it declines are not offered again.
func (c *conn) runBatch() (dealt bool, err error) {
	if c.declined > 0 {
		c.declined--
		return false, nil
	}
	calls := c.calls[:0]
	defer func() {
		clear(calls) // they would keep an old buffer alive
		c.calls = calls
	}()
	for input := c.in.buffered(); len(calls) < maxBatch; {
		next, ok := cutCall(input)
		if !ok || len(calls) > 0 && !bytes.Equal(next.statement(), calls[0].statement()) {
			break
		}
		calls, input = append(calls, next), input[next.size:]
	}
	if len(calls) < minBatch {
		return false, nil
	}
	return c.offer(calls)
}

func (c *conn) offer(calls []call) (dealt bool, err error) {
	done, tag, err := c.session.ExecuteEach(string(calls[0].statement()), func(yield func([]session.Format, [][]byte) bool) {
		var bind pgproto3.Bind
		for _, call := range calls {
			_, err := decode(func() (pgproto3.FrontendMessage, error) { return nil, bind.Decode(call.bind) })
			if err != nil || check(&bind) != nil || !yield(convert[session.Format](bind.ParameterFormatCodes), bind.Parameters) {
				return
			}
		}
	})
	if done == 0 && err == nil {
		c.declined = len(calls) - 1
		return false, nil
	}
	for _, call := range calls[:done] {
		c.in.skip(call.size)
		c.put((&pgproto3.BindComplete{}).Encode(c.out))
		if call.described {
			c.put((&pgproto3.NoData{}).Encode(c.out))
		}
		c.Complete(tag)
	}
	return true, err
}
