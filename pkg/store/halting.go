package store

import "github.com/cockroachdb/pebble/v2/vfs"

// haltingFS halts the node at the write that fails, before Pebble hears of it.
// Pebble would panic on some, in goroutines of its own, and report others only
// at a later commit.
type haltingFS struct {
	vfs.FS
	halt func(error)
}

func (fs haltingFS) must(err error) error {
	if err != nil {
		fs.halt(err)
	}
	return err
}

func (fs haltingFS) wrap(f vfs.File, err error) (vfs.File, error) {
	if fs.must(err) != nil {
		return nil, err
	}
	return haltingFile{f, fs}, nil
}

func (fs haltingFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return fs.wrap(fs.FS.Create(name, category))
}

func (fs haltingFS) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return fs.wrap(fs.FS.ReuseForWrite(oldName, name, category))
}

func (fs haltingFS) OpenDir(name string) (vfs.File, error) {
	f, err := fs.FS.OpenDir(name)
	if err != nil {
		return nil, err // no write has failed
	}
	return haltingFile{f, fs}, nil
}

func (fs haltingFS) Rename(oldName, name string) error { return fs.must(fs.FS.Rename(oldName, name)) }

func (fs haltingFS) Unwrap() vfs.FS { return fs.FS }

type haltingFile struct {
	vfs.File
	fs haltingFS
}

func (f haltingFile) Write(b []byte) (int, error) {
	n, err := f.File.Write(b)
	return n, f.fs.must(err)
}

func (f haltingFile) Sync() error     { return f.fs.must(f.File.Sync()) }
func (f haltingFile) SyncData() error { return f.fs.must(f.File.SyncData()) }
