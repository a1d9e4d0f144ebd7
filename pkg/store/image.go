package store

// A Pebble checkpoint copies logs and syncs files, which takes too long to do while
// writes wait. So an image is made in three steps, of which only the second holds
// them up, and it waits for no sync:
//
//  1. StartImage takes a checkpoint, and keeps every log from then on.
//  2. Hold and Cut put a mark in the log.
//  3. Files lists the checkpoint and the logs, which end at the mark.

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/batchrepr"
	"github.com/cockroachdb/pebble/v2/wal"
)

// imageDir, in the node's directory, holds mostly hard links.
const (
	imageDir  = "backup.tmp"
	logsDir   = "logs"
	besideDir = "beside"
)

// Image is a copy of a running node's directory in the making. A store has at most one.
type Image struct {
	s      *Store
	dir    string
	beside string // the subdirectory of the node's that goes with the store

	release func() (held time.Duration, inTime bool)
	mark    pebble.SeqNum
}

// ImageFile is a file of an image.
type ImageFile struct {
	Name  string // in a node's directory
	Path  string `json:"-"` // where to read it; it may go on past Bytes
	Bytes int64
}

// StartImage begins an image of the store, and of a directory beside it whose files
// never change under their names. The caller must Close it.
func (s *Store) StartImage(beside string) (*Image, error) {
	im := &Image{s: s, dir: s.fs.PathJoin(s.dir, imageDir), beside: beside}
	im.release = func() (time.Duration, bool) { return 0, false }
	err := s.fs.MkdirAll(im.path(logsDir), 0o700)
	if err == nil {
		err = s.keeper.start(s.fs.PathJoin(s.dir, pebbleDir), im.path(logsDir))
	}
	if err == nil {
		err = s.db.Checkpoint(im.path(pebbleDir))
	}
	if err != nil {
		return nil, errors.Join(err, im.Close())
	}
	return im, nil
}

func (im *Image) path(names ...string) string {
	return im.s.fs.PathJoin(append([]string{im.dir}, names...)...)
}

// Hold keeps new writes from starting until Cut, or for limit, whatever becomes of
// the caller. It does not wait for those that have started.
func (im *Image) Hold(limit time.Duration) error {
	im.release()
	if err := errors.Join(im.s.fs.RemoveAll(im.path(besideDir)), im.s.fs.MkdirAll(im.path(besideDir), 0o700)); err != nil {
		return err
	}
	gate, since := make(chan struct{}), time.Now()
	var held time.Duration
	open := func() {
		held = time.Since(since)
		im.s.gate.CompareAndSwap(&gate, nil)
		close(gate)
	}
	im.mark = 0
	im.s.gate.Store(&gate)
	timer := time.AfterFunc(limit, open)
	im.release = func() (time.Duration, bool) {
		inTime := timer.Stop()
		if inTime {
			open()
		}
		<-gate
		return held, inTime
	}
	return nil
}

// ErrHoldExpired says that writes went on before the cut was made. Hold can be tried again.
var ErrHoldExpired = errors.New("the hold on writes ran out")

// Cut ends the image and the hold, and says how long that lasted. The image has every write
// that has ended, perhaps some that were under way at Hold, and none that began after it.
func (im *Image) Cut() (time.Duration, error) {
	// The files go first: one that is missing was removed after a write, which must be in the image.
	err := linkAll(im.s.fs, im.s.fs.PathJoin(im.s.dir, im.beside), im.path(besideDir), func(string) bool { return true })
	b := im.s.NewBatch()
	b.Delete(metaKey("cut")) // there is no such record; the batch only takes a place in the log
	mark := im.s.commit(b, Unforced)
	held, inTime := im.release()
	if err == nil && !inTime {
		err = ErrHoldExpired
	}
	if err == nil {
		im.mark = mark
	}
	return held, err
}

// Files lists the image as of its last Cut. The files stay until Close.
func (im *Image) Files() ([]ImageFile, error) {
	fs := im.s.fs
	im.s.Commit(im.s.NewBatch(), Forced) // gets the mark into its file
	if err := im.s.keeper.stopLinking(); err != nil {
		return nil, err
	}
	files, err := im.list(pebbleDir, pebbleDir)
	if err != nil {
		return nil, err
	}
	copied, err := wal.Scan(wal.Dir{FS: fs, Dirname: im.path(pebbleDir)})
	if err != nil {
		return nil, err
	}
	// The checkpoint copied its last log while that still grew.
	logs, err := im.logsToMark(copied[len(copied)-1].Num)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f ImageFile) bool { return f.Name == logs[0].Name })
	beside, err := im.list(besideDir, im.beside)
	return slices.Concat(files, logs, beside), err
}

func (im *Image) list(dir, as string) ([]ImageFile, error) {
	names, err := im.s.fs.List(im.path(dir))
	slices.Sort(names)
	files := make([]ImageFile, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		files[i], err = im.describe(im.path(dir, names[i]), as)
	}
	return files, err
}

func (im *Image) describe(path, as string) (ImageFile, error) {
	fs := im.s.fs
	info, err := fs.Stat(path)
	if err != nil {
		return ImageFile{}, err
	}
	return ImageFile{Name: fs.PathJoin(as, fs.PathBase(path)), Path: path, Bytes: info.Size()}, nil
}

func (im *Image) logsToMark(first wal.NumWAL) (files []ImageFile, err error) {
	kept, err := wal.Scan(wal.Dir{FS: im.s.fs, Dirname: im.path(logsDir)})
	if err != nil {
		return nil, err
	}
	for _, log := range kept {
		if log.Num < first {
			continue
		}
		_, path := log.SegmentLocation(0) // there are more only with a failover directory
		f, err := im.describe(path, pebbleDir)
		if err != nil {
			return nil, err
		}
		end, found, err := find(log, im.mark)
		if found {
			f.Bytes = end
		}
		if files = append(files, f); found || err != nil {
			return files, err
		}
	}
	return nil, errors.New("the cut is in none of the logs")
}

// find returns the offset in a log of the batch with a sequence number.
func find(log wal.LogicalLog, mark pebble.SeqNum) (offset int64, found bool, err error) {
	reader := log.OpenForRead()
	defer reader.Close()
	for header := make([]byte, batchrepr.HeaderLen); ; {
		batch, at, err := reader.NextRecord()
		if errors.Is(err, io.EOF) {
			return 0, false, nil
		}
		if err == nil {
			_, err = io.ReadFull(batch, header)
		}
		if err != nil || batchrepr.ReadSeqNum(header) == mark {
			return at.Physical, err == nil, err
		}
	}
}

// Close ends any hold, and removes the image.
func (im *Image) Close() error {
	im.release()
	im.s.keeper.stop()
	return im.s.fs.RemoveAll(im.dir)
}
