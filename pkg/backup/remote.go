package backup

import (
	"context"
	"errors"
	"fmt"
	"io"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

// remote is a node as a backup sees it.
type remote struct {
	content store.ContentID
	conn    *dispatch.Conn
	last    answer
}

// open returns once the node has its checkpoint.
func (r *remote) open(ctx context.Context, dialer dispatch.Dialer) (err error) {
	if r.conn, err = dialer.Dial(ctx, dispatch.ForBackup, 0); err != nil {
		return fmt.Errorf("cannot connect to %s: %w", dialer.Address, err)
	}
	if err = r.hear(ctx); err == nil && r.last.Identity.Content != r.content {
		err = fmt.Errorf("%s answers at %s", r.last.Identity.Content, dialer.Address)
	}
	return err
}

func (r *remote) close() {
	if r.conn != nil {
		r.conn.Close()
	}
}

func (r *remote) do(ctx context.Context, exchange func() error) error {
	err := within(ctx, r.conn, patience, exchange)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the connection ended: see the node's log")
	}
	return err
}

func (r *remote) ask(ctx context.Context, s step) error {
	if err := r.do(ctx, func() error { return r.conn.WriteJSON(s) }); err != nil {
		return err
	}
	return r.hear(ctx)
}

func (r *remote) hear(ctx context.Context) error {
	r.last = answer{}
	err := r.do(ctx, func() error { return r.conn.ReadJSON(&r.last) })
	if err == nil && r.last.Error != "" {
		return errors.New(r.last.Error)
	}
	return err
}

// chunks reads the bytes of a node's files, one after another.
type chunks struct {
	ctx       context.Context
	from      *remote
	buf, rest []byte
}

func (c *chunks) Read(p []byte) (int, error) {
	if len(c.rest) == 0 {
		err := c.from.do(c.ctx, func() (err error) {
			c.buf, err = c.from.conn.ReadChunk(c.buf)
			return err
		})
		if err != nil {
			return 0, err
		}
		c.rest = c.buf
	}
	n := copy(p, c.rest)
	c.rest = c.rest[n:]
	return n, nil
}
