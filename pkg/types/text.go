package types

import (
	"bytes"
	"fmt"
	"math/bits"
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

const maxNameBytes = 63

// ValidateText refuses what a string cannot hold: bad UTF-8, and NUL.
func ValidateText(b []byte) error {
	if utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRune(b)
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		b = b[size:]
	}
	// Show as many bytes as the first one promises.
	promised := bits.LeadingZeros8(^b[0])
	if promised < 2 || promised > utf8.UTFMax {
		promised = 1
	}
	shown := make([]string, min(promised, len(b)))
	for i := range shown {
		shown[i] = fmt.Sprintf("0x%02x", b[i])
	}
	return pgerror.New(pgerror.CharacterNotInRepertoire,
		`invalid byte sequence for encoding "UTF8": %s`, strings.Join(shown, " "))
}

func trimBlanks(b []byte) []byte {
	for len(b) > 0 && b[len(b)-1] == ' ' {
		b = b[:len(b)-1]
	}
	return b
}

func clipName(b []byte) []byte {
	if len(b) <= maxNameBytes {
		return b
	}
	end := maxNameBytes
	for end > 0 && !utf8.RuneStart(b[end]) {
		end--
	}
	return b[:end]
}

// fitString cuts or pads b to the length of a varchar(n) or char(n). Only an
// explicit cast may cut off more than blanks.
func fitString(t Type, b []byte, explicit bool, scratch *[]byte) (Value, error) {
	missing := t.length()
	if t.Kind == Varchar && len(b) <= missing {
		return Value{Bytes: b}, nil
	}
	for i, c := range b {
		if !utf8.RuneStart(c) {
			continue
		}
		if missing == 0 {
			if !explicit && len(trimBlanks(b)) > i {
				return Value{}, pgerror.New(pgerror.StringDataRightTruncation, "value too long for type %s", t)
			}
			return Value{Bytes: b[:i]}, nil
		}
		missing--
	}
	if t.Kind == Varchar || missing == 0 {
		return Value{Bytes: b}, nil
	}
	return Value{Bytes: appendRepeated(append(reuse(scratch, len(b)+missing), b...), ' ', missing)}, nil
}

// reuse returns an empty slice with room for size bytes, in *scratch if there is one.
func reuse(scratch *[]byte, size int) []byte {
	if scratch == nil {
		return make([]byte, 0, size)
	}
	if cap(*scratch) < size {
		*scratch = make([]byte, 0, max(size, 2*cap(*scratch)))
	}
	return (*scratch)[:0]
}
