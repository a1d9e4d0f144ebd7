package store

import "github.com/cockroachdb/pebble/v2/vfs"

// zeroingFS keeps a stretch of zeros ahead of the log's end. A sync of a file
// that has grown must also commit the file system's journal, which makes it half
// again as slow. Pebble reads zeros as the end of a log.
type zeroingFS struct{ vfs.FS }

const (
	logCategory vfs.DiskWriteCategory = "pebble-wal"
	zeroedBytes                       = 256 << 10
	// smallWrite tells commits from bulk loads, which seldom sync.
	smallWrite = 16 << 10
)

var zeros [zeroedBytes]byte

func (fs zeroingFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	f, err := fs.FS.Create(name, category)
	if err != nil || category != logCategory {
		return f, err
	}
	return &zeroingFile{File: f}, nil
}

func (fs zeroingFS) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	old, err := fs.Stat(oldName)
	if err != nil {
		return nil, err
	}
	size := old.Size()
	f, err := fs.FS.ReuseForWrite(oldName, name, category)
	return &zeroingFile{File: f, size: size}, err
}

func (fs zeroingFS) Unwrap() vfs.FS { return fs.FS }

type zeroingFile struct {
	vfs.File
	written, size int64
}

func (f *zeroingFile) Write(b []byte) (int, error) {
	n, err := f.File.Write(b)
	if f.written += int64(n); err == nil && f.written >= f.size && n < smallWrite {
		_, err = f.WriteAt(zeros[:], f.written)
		f.size = f.written + zeroedBytes
	}
	return n, err
}
