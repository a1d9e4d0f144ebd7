package spill

import (
	"errors"
	"strconv"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"

	"drupe/pkg/pgerror"
)

// file is a temporary file. It is never synced, and its failure ends only its query.
type file struct {
	account *Account
	path    string
	handle  vfs.File
	size    int64
}

func (a *Account) newFile() (*file, error) {
	b := a.quota.Budget
	f := &file{account: a, path: b.fs.PathJoin(b.dir, strconv.FormatUint(b.lastFile.Add(1), 10))}
	var err error
	if f.handle, err = b.fs.OpenReadWrite(f.path, vfs.WriteCategoryUnspecified); err != nil {
		return nil, fileError("create", err)
	}
	if a.files == nil {
		a.files = map[*file]struct{}{}
	}
	a.files[f] = struct{}{}
	return f, nil
}

func (f *file) append(data []byte) error {
	b, at, size := f.account.quota.Budget, f.size, int64(len(data))
	if !b.space.take(size, b.spaceLimit) {
		return pgerror.New(pgerror.DiskFull, "temporary file size exceeds gp_workfile_limit_per_segment (%dkB)", b.spaceLimit>>10)
	}
	f.size += size
	f.account.usage.SpilledBytes += size
	if _, err := f.handle.WriteAt(data, at); err != nil {
		return fileError("write to", err)
	}
	return nil
}

func (f *file) read(into []byte, at int64) error {
	if n, err := f.handle.ReadAt(into, at); n < len(into) {
		return fileError("read from", err)
	}
	return nil
}

// remove ignores errors: nobody wants the data, and the next start tries again.
func (f *file) remove() {
	if _, open := f.account.files[f]; !open {
		return
	}
	delete(f.account.files, f)
	b := f.account.quota.Budget
	_ = f.handle.Close()
	_ = b.fs.Remove(f.path)
	b.space.Add(-f.size)
}

func fileError(action string, err error) error {
	code := pgerror.IOError
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		code = pgerror.DiskFull
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		code = pgerror.InsufficientResources
	}
	return pgerror.New(code, "could not %s temporary file: %v", action, err)
}
