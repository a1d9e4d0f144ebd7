package types

import (
	"bytes"
	"time"
)

func appendInfinity(dst []byte, n int64) []byte {
	if n < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

func appendDate(dst []byte, date int64) []byte {
	if !isFiniteDate(date) {
		return appendInfinity(dst, date)
	}
	c := civilOf(date)
	return appendEra(appendCivil(dst, c), c)
}

// appendTimestamp shows no offset if the zone is nil.
func appendTimestamp(dst []byte, ts int64, zone *time.Location) []byte {
	if !isFinite(ts) {
		return appendInfinity(dst, ts)
	}
	var offset int64
	if zone != nil {
		offset = offsetAt(ts, zone)
	}
	w := wallClockAt(ts, offset)
	c := civilOf(w.date)
	dst = appendClock(append(appendCivil(dst, c), ' '), uint64(w.micros))
	if zone != nil {
		dst = appendOffset(dst, offset)
	}
	return appendEra(dst, c)
}

func appendCivil(dst []byte, c civil) []byte {
	dst = appendPadded(dst, max(c.year, 1-c.year), 4)
	return appendPart(appendPart(dst, '-', uint64(c.month)), '-', uint64(c.day))
}

func appendEra(dst []byte, c civil) []byte {
	if c.year <= 0 {
		return append(dst, " BC"...)
	}
	return dst
}

// appendPart appends a separator and two digits.
func appendPart(dst []byte, separator byte, n uint64) []byte {
	return append(dst, separator, byte('0'+n/10), byte('0'+n%10))
}

func appendClock(dst []byte, micros uint64) []byte {
	dst = appendPadded(dst, int64(micros/microsPerHour), 2)
	dst = appendPart(appendPart(dst, ':', micros/microsPerMinute%60), ':', micros/microsPerSecond%60)
	if fraction := micros % microsPerSecond; fraction != 0 {
		return bytes.TrimRight(appendPadded(append(dst, '.'), int64(fraction), maxTimePrecision), "0")
	}
	return dst
}

// appendOffset shows minutes and seconds only where they are needed.
func appendOffset(dst []byte, offset int64) []byte {
	sign, seconds := byte('+'), magnitude(offset)
	if offset < 0 {
		sign = '-'
	}
	dst = appendPadded(append(dst, sign), int64(seconds/3600), 2)
	if seconds%3600 != 0 {
		dst = appendPart(dst, ':', seconds/60%60)
	}
	if seconds%60 != 0 {
		dst = appendPart(dst, ':', seconds%60)
	}
	return dst
}
