package backup

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// Verify checks every file of a backup against its manifest.
func (m *Manifest) Verify(ctx context.Context, src string, out io.Writer) error {
	return eachFile(ctx, src, m.Files, &progress{out: out, verb: "Checked"}, func(path string, from io.Reader) (File, error) {
		return measure(path, io.Discard, from)
	})
}

// Restore copies the nodes' directories from a backup into dir, which must be new or
// empty, and has adopt make a cluster of them. After an error, dir is as it was.
func (m *Manifest) Restore(ctx context.Context, src, dir string, out io.Writer, adopt func() error) (err error) {
	if _, err := checkEmpty(dir); err != nil {
		return err
	}
	if err := m.Verify(ctx, src, out); err != nil {
		return err
	}
	t, err := claim(dir)
	if err != nil {
		return err
	}
	defer t.undoIf(&err)
	files := slices.DeleteFunc(slices.Clone(m.Files), func(f File) bool { return filepath.Dir(f.Path) == includedDir })
	if err := eachFile(ctx, src, files, &progress{out: out, verb: "Copied"}, t.write); err != nil {
		return err
	}
	if err := t.sync(); err != nil {
		return err
	}
	return adopt()
}

// eachFile has read go through each file, and checks what it found.
func eachFile(ctx context.Context, src string, files []File, p *progress, read func(string, io.Reader) (File, error)) error {
	p.total = totalBytes(files)
	for _, want := range files {
		f, err := os.OpenInRoot(src, want.Path)
		if errors.Is(err, os.ErrNotExist) {
			return damaged(src, want.Path, "is missing")
		}
		if err != nil {
			return err
		}
		got, err := read(want.Path, p.watch(ctx, f))
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
		if got != want {
			return damaged(src, want.Path, "does not match its checksum")
		}
	}
	return nil
}
