package store

import (
	"bytes"
	"errors"
	"io"

	"github.com/cockroachdb/pebble/v2"

	"drupe/pkg/pgerror"
)

// Get returns a copy of a key's value, or nil if there is none.
func (s *Store) Get(key []byte) ([]byte, error) {
	value, pin, err := s.Pin(key)
	if pin == nil {
		return nil, err
	}
	value = bytes.Clone(value)
	return value, pin.Close()
}

// Pin is Get without the copy. If there is a value, it is good until the closer
// is closed; otherwise both are nil.
func (s *Store) Pin(key []byte) ([]byte, io.Closer, error) {
	value, pin, err := s.db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		err = nil
	}
	return value, pin, readError(err)
}

// Size estimates the bytes of a range, without those that are only in memory.
func (s *Store) Size(r Range) int {
	size, _ := s.db.EstimateDiskUsage(r.Start, r.End) // whoever reads the range will meet the error
	return int(size)
}

// Each calls visit for each key of a range in order, with bytes that it must not keep.
func (s *Store) Each(r Range, visit func(key, value []byte) error) error {
	c, err := s.NewCursor(r)
	if err != nil {
		return err
	}
	defer c.Close()
	for ok := c.Seek(r.Start); ok; ok = c.Next() {
		value, err := c.Value()
		if err == nil {
			err = visit(c.Key(), value)
		}
		if err != nil {
			return err
		}
	}
	return c.Err()
}

// Cursor reads a range as it was when the cursor was made. The bytes that it
// returns are good until it moves.
type Cursor struct{ it *pebble.Iterator }

// NewCursor returns a cursor that is on no key yet.
func (s *Store) NewCursor(r Range) (*Cursor, error) {
	it, err := s.db.NewIter(r.options())
	return &Cursor{it}, readError(err)
}

// Fork returns a cursor over another range, as it was at the same moment.
func (c *Cursor) Fork(r Range) (*Cursor, error) {
	it, err := c.it.Clone(pebble.CloneOptions{IterOptions: r.options()})
	return &Cursor{it}, readError(err)
}

func (r Range) options() *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: r.Start, UpperBound: r.End}
}

// Seek moves to the first key at or after key, and reports whether there is one.
func (c *Cursor) Seek(key []byte) bool { return c.it.SeekGE(key) }

// Next moves to the next key, and reports whether there is one.
func (c *Cursor) Next() bool { return c.it.Next() }

// SeekBelow moves to the last key before key, and reports whether there is one.
func (c *Cursor) SeekBelow(key []byte) bool { return c.it.SeekLT(key) }

// Prev moves to the key before, and reports whether there is one.
func (c *Cursor) Prev() bool { return c.it.Prev() }

// Valid reports whether the cursor is on a key.
func (c *Cursor) Valid() bool { return c.it.Valid() }

// Key returns the key that the cursor is on.
func (c *Cursor) Key() []byte { return c.it.Key() }

// Value returns the value that the cursor is on.
func (c *Cursor) Value() ([]byte, error) {
	value, err := c.it.ValueAndErr()
	return value, readError(err)
}

// Err tells a failure from the end of the range.
func (c *Cursor) Err() error { return readError(c.it.Error()) }

// Close releases the cursor.
func (c *Cursor) Close() { _ = c.it.Close() } // it only repeats Err

func readError(err error) error {
	switch {
	case err == nil:
		return nil
	case pebble.IsCorruptionError(err):
		return pgerror.New(pgerror.DataCorrupted, "stored data is corrupt: %v", err)
	default:
		return pgerror.New(pgerror.IOError, "could not read the store: %v", err)
	}
}
