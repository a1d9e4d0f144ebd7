package regex

import "drupe/pkg/pgerror"

// Options are what the letters of a flags argument, or of a leading (?...), set.
type Options struct {
	IgnoreCase bool

	stopAtNewline bool // . and [^x] do not match it
	anchorLines   bool // ^ and $ match next to it
	literal       bool
	expanded      bool // white space and comments are skipped
	posix         bool // a basic or an extended expression, not an advanced one
}

// ParseFlags reads a flags argument. Its g is for the caller to obey.
func ParseFlags(flags []byte) (o Options, global bool, err error) {
	for _, letter := range string(flags) {
		if letter == 'g' {
			global = true
		} else if !o.set(letter) {
			return o, false, pgerror.New(pgerror.InvalidParameterValue, `invalid regular expression option: "%c"`, letter)
		}
	}
	return o, global, nil
}

func (o *Options) set(letter rune) bool {
	switch letter {
	case 'b', 'e':
		o.posix, o.literal = true, false
	case 'c', 'i':
		o.IgnoreCase = letter == 'i'
	case 'm', 'n', 'p', 's', 'w':
		o.stopAtNewline = letter != 's' && letter != 'w'
		o.anchorLines = letter != 's' && letter != 'p'
	case 'q':
		o.posix, o.literal = false, true
	case 't', 'x':
		o.expanded = letter == 'x'
	default:
		return false
	}
	return true
}
