package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hashicorp/go-hclog"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
)

// turnWait outlasts the cleaning up after a backup that has just failed.
const turnWait = time.Second

// Source is a node's side of backups.
type Source struct {
	store    *store.Store
	log      hclog.Logger
	ready    func() error
	segments []string
	turn     chan struct{} // held by the backup that runs
}

// NewSource returns a node's source. ready fails unless the node's links are open, which
// shows that its directory is the right one. Only the QD gives the segments' addresses.
func NewSource(s *store.Store, log hclog.Logger, ready func() error, segments []string) *Source {
	return &Source{store: s, log: log, ready: ready, segments: segments, turn: make(chan struct{}, 1)}
}

// Serve runs one backup, for a peer that has shown the coordinator's certificate.
func (s *Source) Serve(ctx context.Context, conn *dispatch.Conn) {
	g := giving{Source: s, ctx: ctx, conn: conn}
	var last answer
	if err := g.run(); err != nil {
		s.log.Warn("a backup failed", "cause", err)
		last.Error = err.Error()
	} else {
		s.log.Info("a backup has this node's files")
	}
	_ = g.say(last) // the backup fails without it
}

// giving is one backup, as a node sees it.
type giving struct {
	*Source
	ctx  context.Context
	conn *dispatch.Conn
}

func (g giving) do(exchange func() error) error { return within(g.ctx, g.conn, 2*patience, exchange) }

func (g giving) say(a answer) error { return g.do(func() error { return g.conn.WriteJSON(a) }) }

func (g giving) run() (err error) {
	if err := g.ready(); err != nil {
		return err
	}
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-time.After(turnWait):
		return errors.New("another backup is running")
	}
	image, err := g.store.StartImage(twophase.DirName)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, image.Close()) }()

	for a := (answer{Identity: g.store.Identity(), Segments: g.segments}); err == nil; {
		var next step
		if err := g.do(func() error { return exchange(g.conn, a, &next) }); err != nil {
			return err
		}
		switch a = (answer{}); next {
		case hold:
			err = image.Hold(holdLimit)
		case cut:
			if a.Held, err = image.Cut(); errors.Is(err, store.ErrHoldExpired) {
				a.Expired, err = true, nil
			}
		case send:
			return g.send(image)
		default:
			err = fmt.Errorf("unknown step %q", next)
		}
	}
	return err
}

func exchange(conn *dispatch.Conn, say, hear any) error {
	if err := conn.WriteJSON(say); err != nil {
		return err
	}
	return conn.ReadJSON(hear)
}

func (g giving) send(image *store.Image) error {
	files, err := image.Files()
	if err != nil {
		return err
	}
	err = g.say(answer{Files: files})
	buf := make([]byte, chunkBytes)
	for i := 0; i < len(files) && err == nil; i++ {
		err = g.sendFile(files[i], buf)
	}
	if err != nil {
		g.conn.Close() // or the error would be taken for a file's bytes
	}
	return err
}

func (g giving) sendFile(file store.ImageFile, buf []byte) error {
	fs, _ := g.store.Dir()
	f, err := fs.Open(file.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	for left := file.Bytes; left > 0 && err == nil; left -= chunkBytes {
		chunk := buf[:min(left, chunkBytes)]
		if _, err = io.ReadFull(f, chunk); err == nil {
			err = g.do(func() error { return g.conn.WriteChunk(chunk) })
		}
	}
	return err
}
