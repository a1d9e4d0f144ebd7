package types

import (
	"strings"
	"time"
)

// role is what a word means in a date or timestamp.
type role uint8

const (
	noRole role = iota
	noiseWord
	monthWord    // its number
	weekdayWord  // not checked against the date
	meridiemWord // the hours that it adds
	eraWord      // 1 for BC
	timeMark     // the T of ISO 8601
	julianMark
	nowWord
	dayWord // days from today
	midnightWord
	epochWord
	infinityWord // its sign
)

type keyword struct {
	role  role
	value int64
}

var keywords = func() map[string]keyword {
	words := map[string]keyword{
		"at": {noiseWord, 0}, "on": {noiseWord, 0},
		"am": {meridiemWord, 0}, "pm": {meridiemWord, 12},
		"ad": {eraWord, 0}, "bc": {eraWord, 1},
		"t": {timeMark, 0}, "j": {julianMark, 0}, "jd": {julianMark, 0}, "julian": {julianMark, 0},
		"now": {nowWord, 0}, "yesterday": {dayWord, -1}, "today": {dayWord, 0}, "tomorrow": {dayWord, 1},
		"allballs": {midnightWord, 0}, "epoch": {epochWord, 0},
		"infinity": {infinityWord, 1}, "-infinity": {infinityWord, -1},
		"sept": {monthWord, 9},
		"tues": {weekdayWord, 0}, "weds": {weekdayWord, 0}, "thur": {weekdayWord, 0}, "thurs": {weekdayWord, 0},
	}
	define := func(name string, meaning keyword) {
		name = strings.ToLower(name)
		words[name], words[name[:3]] = meaning, meaning
	}
	for m := time.January; m <= time.December; m++ {
		define(m.String(), keyword{monthWord, int64(m)})
	}
	for d := time.Sunday; d <= time.Saturday; d++ {
		define(d.String(), keyword{weekdayWord, 0})
	}
	// These letters label an interval's numbers, as in 1d2h3m4s, and so must
	// not be taken for the start of a zone's name.
	for _, label := range []string{"y", "m", "d", "h", "s", "mm"} {
		words[label] = keyword{}
	}
	return words
}()

func isKeyword(word []byte) bool {
	var buf [16]byte
	_, ok := keywords[string(appendLower(buf[:0], word))]
	return ok
}
