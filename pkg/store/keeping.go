package store

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/wal"
)

// keepingFS keeps the logs for an Image, by hard links, after Pebble is done with them.
type keepingFS struct {
	vfs.FS
	// A file of an image is made on plain, since a failure to write it is no reason to halt.
	plain  vfs.FS
	images string

	mu      sync.Mutex
	keeping bool   // no log may be overwritten
	into    string // where new logs are linked, if anywhere
	err     error  // of the first link that failed
}

func (fs *keepingFS) start(from, into string) error {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.keeping, fs.into, fs.err = true, into, nil
	return linkAll(fs.plain, from, into, func(name string) bool {
		_, _, isLog := wal.ParseLogFilename(name)
		return isLog
	})
}

func (fs *keepingFS) stopLinking() error {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.into = ""
	return fs.err
}

func (fs *keepingFS) stop() {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.keeping, fs.into = false, ""
}

func (fs *keepingFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	switch {
	case strings.HasPrefix(name, fs.images):
		return fs.plain.Create(name, category)
	case category != logCategory:
		return fs.FS.Create(name, category)
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return fs.createLog(name)
}

func (fs *keepingFS) createLog(name string) (vfs.File, error) {
	f, err := fs.FS.Create(name, logCategory)
	if err == nil && fs.into != "" {
		fs.err = cmp.Or(fs.err, fs.plain.Link(name, fs.PathJoin(fs.into, fs.PathBase(name))))
	}
	return f, err
}

// ReuseForWrite is only for logs, and may make a new file if it removes the old.
func (fs *keepingFS) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if !fs.keeping {
		return fs.FS.ReuseForWrite(oldName, name, category)
	}
	if err := fs.Remove(oldName); err != nil {
		return nil, err
	}
	return fs.createLog(name)
}

func (fs *keepingFS) Unwrap() vfs.FS { return fs.FS }

// linkAll passes over a file that is removed meanwhile.
func linkAll(fs vfs.FS, from, into string, match func(name string) bool) error {
	names, err := fs.List(from)
	for _, name := range names {
		if !match(name) {
			continue
		}
		if err := fs.Link(fs.PathJoin(from, name), fs.PathJoin(into, name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return err
}
