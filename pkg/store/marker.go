package store

import (
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// markingFS syncs a directory before a marker appears in it. Pebble creates a manifest
// and the marker that names it with no sync between, so a power loss could keep only
// the marker, and then the store would not open.
type markingFS struct{ vfs.FS }

func (fs markingFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if strings.HasPrefix(fs.PathBase(name), "marker.") {
		if err := SyncDir(fs.FS, fs.PathDir(name)); err != nil {
			return nil, err
		}
	}
	return fs.FS.Create(name, category)
}

func (fs markingFS) Unwrap() vfs.FS { return fs.FS }
