package types

import (
	"time"

	"drupe/pkg/pgerror"
)

// Value is one SQL value. It does not know its kind; see Kind for which field
// holds what.
type Value struct {
	Int   int64
	Float float64
	Bytes []byte
	// Scale is the number of decimal digits of a numeric's Int that lie after
	// the point, and so also the number that are printed. It is not negative.
	Scale int16
	Null  bool
}

// MaxBytes bounds a value.
const MaxBytes = 64 << 20

// CheckSize refuses a value of that many bytes if it is beyond MaxBytes.
func CheckSize(bytes int) error {
	if bytes > MaxBytes {
		return pgerror.New(pgerror.ProgramLimitExceeded, "requested length too large").
			WithDetail("A value may take at most %d MB.", MaxBytes>>20)
	}
	return nil
}

// Null is SQL's NULL, of any kind.
var Null = Value{Null: true}

// IntValue returns a value of any kind that is held in Int.
func IntValue[T ~int | ~int16 | ~int32 | ~int64 | ~uint32 | ~uint64](n T) Value {
	return Value{Int: int64(n)}
}

// TextValue returns a value of any string kind.
func TextValue(s string) Value { return Value{Bytes: []byte(s)} }

// BoolValue returns a boolean.
func BoolValue(b bool) Value {
	if b {
		return Value{Int: 1}
	}
	return Value{}
}

// TimeValue returns a timestamptz.
func TimeValue(t time.Time) Value { return Value{Int: t.UnixMicro() - unixMicrosAtEpoch} }

const unixMicrosAtEpoch = 946_684_800_000_000

// DateOrder says how to read a date such as 03/04/2024.
type DateOrder uint8

// With NoOrder, a date whose meaning depends on the order is refused.
const (
	NoOrder DateOrder = iota
	MDY
	DMY
	YMD
)

// Style is the part of a session's settings that input and output depend on.
type Style struct {
	Zone             *time.Location
	Order            DateOrder
	ExtraFloatDigits int
	// Now is the start of the transaction, as a timestamptz.
	Now int64
}
