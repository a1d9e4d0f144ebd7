package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"

	"drupe/pkg/store"
)

// target is a directory that was empty, and that a backup or a restore fills. Its
// files hold rows and password verifiers, so only their owner may read them.
type target struct {
	dir   string
	isNew bool
}

func checkEmpty(dir string) (isNew bool, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return true, nil
	}
	if len(entries) > 0 {
		return false, fmt.Errorf("%s is not empty", dir)
	}
	return false, err
}

func claim(dir string) (*target, error) {
	isNew, err := checkEmpty(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		err = os.Chmod(dir, 0o700)
	}
	if err == nil { // Of two programs that found it empty, one fails here.
		err = os.Mkdir(filepath.Join(dir, store.Coordinator.String()), 0o700)
	}
	return &target{filepath.Clean(dir), isNew}, err
}

// write makes a new file. Its name is durable after sync.
func (t *target) write(path string, from io.Reader) (File, error) {
	if !filepath.IsLocal(path) {
		return File{}, fmt.Errorf("%q is outside the backup", path)
	}
	full := filepath.Join(t.dir, path)
	if err := os.MkdirAll(filepath.Dir(full), 0o700); err != nil {
		return File{}, err
	}
	f, err := os.OpenFile(full, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return File{}, err
	}
	written, err := measure(path, f, from)
	return written, errors.Join(err, f.Sync(), f.Close())
}

func (t *target) sync() error {
	err := fs.WalkDir(os.DirFS(t.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return store.SyncDir(vfs.Default, filepath.Join(t.dir, path))
	})
	if err == nil && t.isNew {
		err = store.SyncDir(vfs.Default, filepath.Dir(t.dir))
	}
	return err
}

// undoIf removes what has been written, if there is an error.
func (t *target) undoIf(err *error) {
	if *err == nil {
		return
	}
	entries, listErr := os.ReadDir(t.dir)
	*err = errors.Join(*err, listErr)
	for _, e := range entries {
		*err = errors.Join(*err, os.RemoveAll(filepath.Join(t.dir, e.Name())))
	}
	if t.isNew {
		*err = errors.Join(*err, os.Remove(t.dir))
	}
}
