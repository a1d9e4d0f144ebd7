package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

const (
	maxHolds = 50
	// holdPause lets the writes that have waited run before the next hold.
	holdPause = 250 * time.Millisecond
	// includedDir has the files that the user asked to have with the backup.
	includedDir = "included"
)

// Take copies a running cluster into dest, which must be new or empty, with some local
// files to go with it. The dialer has the QD's address and certificate. After an error,
// dest is as it was.
func Take(ctx context.Context, dialer dispatch.Dialer, dest string, include []string, out io.Writer) (_ *Manifest, err error) {
	t, err := claim(dest)
	if err != nil {
		return nil, err
	}
	defer t.undoIf(&err)
	m := new(Manifest)
	for _, path := range include {
		contents, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		f, err := t.write(filepath.Join(includedDir, filepath.Base(path)), bytes.NewReader(contents))
		if err != nil {
			return nil, err
		}
		m.Files = append(m.Files, f)
	}

	nodes := cluster{{content: store.Coordinator}}
	defer func() {
		for _, r := range nodes {
			r.close()
		}
	}()
	// The QD goes first also so that of two backups one wins.
	if err := nodes.each(ctx, func(ctx context.Context, r *remote) error { return r.open(ctx, dialer.ToCoordinator()) }); err != nil {
		return nil, err
	}
	qd := nodes[0].last
	m.Format, m.Cluster, m.Segments = qd.Identity.Format, qd.Identity.Cluster, qd.Identity.Segments
	for i := range qd.Segments {
		nodes = append(nodes, &remote{content: store.ContentID(i)})
	}
	err = nodes[1:].each(ctx, func(ctx context.Context, r *remote) error {
		d := dialer
		d.Address = qd.Segments[r.content]
		return r.open(ctx, d)
	})
	if err != nil {
		return nil, err
	}
	if m.Held, err = nodes.cut(ctx, out); err != nil {
		return nil, err
	}
	m.Taken = time.Now().UTC()
	fmt.Fprintf(out, "Fixed the point of the backup; writes were held up for %.1f ms.\n", m.Held.Seconds()*1000)
	files, err := nodes.fetch(ctx, t, out)
	if err != nil {
		return nil, err
	}
	m.Files = append(m.Files, files...)
	return m, m.write(t)
}

// cluster is the nodes, from the QD on.
type cluster []*remote

// each works on the nodes side by side. It returns when all are done, or one has failed.
func (c cluster) each(ctx context.Context, work func(context.Context, *remote) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, r := range c {
		group.Go(func() error {
			if err := work(ctx, r); err != nil {
				return fmt.Errorf("%s: %w", r.content, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (c cluster) ask(ctx context.Context, s step) error {
	return c.each(ctx, func(ctx context.Context, r *remote) error { return r.ask(ctx, s) })
}

// cut fixes the point, and returns the longest that a node held its writes up.
func (c cluster) cut(ctx context.Context, out io.Writer) (longest time.Duration, err error) {
	for range maxHolds {
		if err = c.ask(ctx, hold); err == nil {
			err = c.ask(ctx, cut)
		}
		if err != nil {
			return 0, err
		}
		for _, r := range c {
			longest = max(longest, r.last.Held)
		}
		if !slices.ContainsFunc(c, func(r *remote) bool { return r.last.Expired }) {
			return longest, nil
		}
		fmt.Fprintf(out, "The nodes did not all answer within %s; trying again.\n", holdLimit)
		time.Sleep(holdPause)
	}
	return 0, errors.New("the nodes never answered quickly enough: take the backup from closer to them, or under less load")
}

func (c cluster) fetch(ctx context.Context, t *target, out io.Writer) ([]File, error) {
	if err := c.ask(ctx, send); err != nil {
		return nil, err
	}
	p := &progress{out: out, verb: "Copied"}
	for _, r := range c {
		for _, f := range r.last.Files {
			p.total += f.Bytes
		}
	}
	files := make([][]File, len(c))
	err := c.each(ctx, func(ctx context.Context, r *remote) error {
		source, i := p.watch(ctx, &chunks{ctx: ctx, from: r}), slices.Index(c, r)
		for _, listed := range r.last.Files {
			f, err := t.write(filepath.Join(r.content.String(), listed.Name), io.LimitReader(source, listed.Bytes))
			if err != nil {
				return err
			}
			files[i] = append(files[i], f)
		}
		return r.hear(ctx)
	})
	return slices.Concat(files...), err
}
