package copyfmt

import (
	"errors"
	"io"
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	minReadBytes   = 8 << 10
	blockBytes     = 512 << 10
	maxRecordBytes = 2*types.MaxBytes + 1<<20 // a bytea doubles as text
)

// input is a window on the data. Values that are not a plain part of it go
// behind it in the same buffer, so a vector can point at both.
type input struct {
	source   io.Reader
	buf      []byte
	pos, end int // buf[pos:end] is yet to be split
	eof      bool
	room     int // that a read is offered; it grows to blockBytes
}

// fill drops what has been split, and reads until it holds least bytes or all
// that there are. It waits for no more, so a slow client's rows go on their way.
func (in *input) fill(least int) error {
	in.end, in.pos = copy(in.buf, in.buf[in.pos:in.end]), 0
	in.buf = in.buf[:in.end]
	for in.end < least && !in.eof {
		in.room = min(max(2*in.room, minReadBytes), blockBytes)
		if cap(in.buf)-in.end < in.room {
			in.buf = slices.Grow(in.buf, in.room+min(in.end, least-in.end))
		}
		n, err := in.source.Read(in.buf[in.end : in.end+in.room])
		in.end += n
		in.buf = in.buf[:in.end]
		if in.eof = errors.Is(err, io.EOF); err != nil && !in.eof {
			return err
		}
	}
	return nil
}

func (in *input) buffered() int { return in.end - in.pos }

// peek returns byte i, or zero past the end.
func (in *input) peek(i int) byte {
	if i < in.end {
		return in.buf[i]
	}
	return 0
}

func (in *input) bytes(s vector.Span) []byte { return in.buf[s.Off : s.Off+s.Len : s.Off+s.Len] }

// since returns the span of what has been appended to the buffer from start.
func (in *input) since(start int) vector.Span {
	return vector.Span{Off: uint32(start), Len: uint32(len(in.buf) - start)}
}
