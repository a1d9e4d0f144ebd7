package types

// A timetz is one integer: the time in UTC, not wrapped at midnight, above the
// offset west of UTC. So it sorts as in PostgreSQL, where one instant in two
// zones is two values. This layout is stored on disk.

import (
	"encoding/binary"
	"time"

	"drupe/pkg/pgerror"
)

const (
	offsetBits = 21
	offsetBias = 1 << (offsetBits - 1) // above the 168 hours that a zone can have
)

// ZonedTime returns the timetz of a time at an offset, in seconds east of UTC.
func ZonedTime(micros, offset int64) int64 {
	return (micros-offset*microsPerSecond)<<offsetBits | (offsetBias - offset)
}

// SplitZonedTime is the reverse of ZonedTime.
func SplitZonedTime(timetz int64) (micros, offset int64) {
	offset = offsetBias - timetz&(1<<offsetBits-1)
	return timetz>>offsetBits + offset*microsPerSecond, offset
}

// TimeOfDay returns the timetz that the zone's clocks show at ts, if that is finite.
func TimeOfDay(ts int64, zone *time.Location) (timetz int64, finite bool) {
	if !isFinite(ts) {
		return 0, false
	}
	offset := offsetAt(ts, zone)
	return ZonedTime(wallClockAt(ts, offset).micros, offset), true
}

// TimeToday returns the timetz of a time in the session's zone, as that is today.
func TimeToday(micros int64, style *Style) int64 {
	zone := style.zone()
	return ZonedTime(micros, wallClock{TimestampToDate(style.Now, zone), micros}.offsetIn(zone))
}

// TimeInZone moves a timetz to the offset that the zone has at the instant now.
func TimeInZone(timetz, now int64, zone *time.Location) (int64, error) {
	offset := offsetAt(now, zone)
	if magnitude(offset) >= offsetBias {
		return 0, offsetOutOfRange()
	}
	return ZonedTime(AddToTime(timetz>>offsetBits, offset*microsPerSecond), offset), nil
}

// AddToTime moves a time round the clock.
func AddToTime(micros, by int64) int64 {
	_, micros = floorDiv(micros+by%microsPerDay, microsPerDay)
	return micros
}

// DateAtTime returns the instant of a timetz on a date.
func DateAtTime(date, timetz int64) (int64, error) {
	ts, err := DateToTimestamp(date, time.UTC)
	if err != nil || !isFinite(ts) {
		return ts, err
	}
	return checkedTimestamp(add(ts, timetz>>offsetBits))
}

func offsetOutOfRange() error {
	return pgerror.New(pgerror.InvalidTimeZoneDisplacement, "time zone displacement out of range")
}

// splitTime returns the parts of a time, whose offset is zero, or of a timetz.
func splitTime(k Kind, n int64) (micros, offset int64) {
	if k == Timetz {
		return SplitZonedTime(n)
	}
	return n, 0
}

func joinTime(k Kind, micros, offset int64) Value {
	if k == Timetz {
		return IntValue(ZonedTime(micros, offset))
	}
	return IntValue(micros)
}

func fitTime(t Type, v Value) Value {
	micros, offset := splitTime(t.Kind, v.Int)
	micros, _ = roundMicros(micros, int(t.Typmod()))
	return joinTime(t.Kind, micros, offset)
}

func appendTime(dst []byte, k Kind, n int64) []byte {
	micros, offset := splitTime(k, n)
	if dst = appendClock(dst, uint64(micros)); k == Timetz {
		return appendOffset(dst, offset)
	}
	return dst
}

func appendBinaryTimetz(dst []byte, timetz int64) []byte {
	micros, offset := SplitZonedTime(timetz)
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(dst, uint64(micros)), uint32(-offset))
}

func parseBinaryTime(k Kind, b []byte) (Value, error) {
	micros, offset := binary.BigEndian.Uint64(b), int64(0)
	if k == Timetz {
		offset = -int64(int32(binary.BigEndian.Uint32(b[8:])))
	}
	switch {
	case micros > microsPerDay:
		return Value{}, timeOutOfRange("time out of range")
	case magnitude(offset) >= (maxOffsetHours+1)*3600:
		return Value{}, offsetOutOfRange()
	}
	return joinTime(k, int64(micros), offset), nil
}

func hashTimetz(timetz int64) uint32 {
	micros, offset := SplitZonedTime(timetz)
	return hashInt(micros) ^ hashInt(-offset)
}

func extractFromTime(k Kind, u Unit, n int64) (Value, error) {
	switch micros, offset := splitTime(k, n); {
	case u <= hour:
		return clockField(u, micros), nil
	case u == epoch:
		return microsAsSeconds(micros - offset*microsPerSecond), nil
	case u.isOfZone() && k == Timetz:
		return zoneField(u, offset), nil
	default:
		return Value{}, u.notSupported(k)
	}
}
