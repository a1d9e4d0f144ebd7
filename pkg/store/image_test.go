package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
)

const beside = "beside"

func onDisk(dir string) store.Config {
	return store.Config{FS: vfs.Default, Dir: dir, Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newOnDisk(t *testing.T) (s *store.Store, dir string) {
	dir = t.TempDir()
	s, err := store.Create(onDisk(dir), store.Identity{})
	check(t, errors.Join(err, os.Mkdir(filepath.Join(dir, beside), 0o700)))
	t.Cleanup(func() { check(t, s.Close()) })
	return s, dir
}

func openCopy(t *testing.T, files []store.ImageFile) (s *store.Store, dir string) {
	dir = t.TempDir()
	for _, f := range files {
		data, err := os.ReadFile(f.Path)
		check(t, err)
		path := filepath.Join(dir, f.Name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data[:f.Bytes], 0o600)))
	}
	s, err := store.Open(onDisk(dir))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s, dir
}

func TestImageEndsAtTheCut(t *testing.T) {
	// Six megabytes fill three logs. The other sizes put the cut at the edges of a log's blocks.
	for _, between := range []int{0, 1, 32<<10 - 60, 32<<10 - 50, 32<<10 - 40, 6 << 20} {
		s, dir := newOnDisk(t)
		written := 0
		write := func(bytes int) {
			for ; bytes > 0; bytes -= 64 << 10 {
				written++
				storetest.Write(s, store.Unforced, func(b store.Batch) {
					b.Set(store.Storage.Key(uint64(written)), make([]byte, min(bytes, 64<<10)))
				})
			}
			s.Commit(s.NewBatch(), store.Forced)
		}
		write(6 << 20)
		image, err := s.StartImage(beside)
		check(t, err)
		s.Flush()
		write(between)
		check(t, os.WriteFile(filepath.Join(dir, beside, "before"), nil, 0o600))
		check(t, image.Hold(time.Hour))
		_, err = image.Cut()
		check(t, err)
		want, position := written, s.Position()

		check(t, os.Rename(filepath.Join(dir, beside, "before"), filepath.Join(dir, beside, "after")))
		write(1)
		files, err := image.Files()
		check(t, err)
		for range 3 { // Pebble would reuse the image's logs.
			write(1 << 20)
			s.Flush()
		}
		restored, restoredDir := openCopy(t, files)
		if got := storetest.Count(restored, store.Storage); got != want || restored.Position() < position {
			t.Errorf("after %d bytes: the image has %d writes and position %d, want %d and %d", between, got, restored.Position(), want, position)
		}
		if names, _ := vfs.Default.List(filepath.Join(restoredDir, beside)); len(names) != 1 || names[0] != "before" {
			t.Errorf("beside the store are %q", names)
		}
		check(t, image.Close())
		if names, _ := vfs.Default.List(dir); len(names) != 2 {
			t.Errorf("the image leaves %q", names)
		}
	}
}

func TestHoldKeepsWritesOut(t *testing.T) {
	s, _ := newOnDisk(t)
	image, err := s.StartImage(beside)
	check(t, err)
	defer image.Close()
	check(t, image.Hold(time.Hour))
	done := make(chan struct{})
	go func() {
		put(s, 1, store.Unforced)
		close(done)
	}()
	select {
	case <-done:
		t.Fatal("a write got through the hold")
	case <-time.After(20 * time.Millisecond):
	}
	_, err = image.Cut()
	check(t, err)
	<-done
	files, err := image.Files()
	check(t, err)
	if restored, _ := openCopy(t, files); storetest.Count(restored, store.Storage) != 0 {
		t.Error("the image has a write that began during the hold")
	}
}

func TestHoldEndsByItself(t *testing.T) {
	s, _ := newOnDisk(t)
	image, err := s.StartImage(beside)
	check(t, err)
	defer image.Close()
	check(t, image.Hold(time.Millisecond))
	put(s, 1, store.Forced)
	if _, err := image.Cut(); !errors.Is(err, store.ErrHoldExpired) {
		t.Fatalf("a late cut gives %v", err)
	}
	check(t, image.Hold(time.Hour))
	_, err = image.Cut()
	check(t, err)
	files, err := image.Files()
	check(t, err)
	if restored, _ := openCopy(t, files); storetest.Count(restored, store.Storage) != 1 {
		t.Error("the image ends at the cut that failed")
	}
}
