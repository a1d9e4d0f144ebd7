package expr

// Each of these serves a unit, an interval or a template that all rows share.

import (
	"time"

	"drupe/pkg/sql/picture"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func sharedUnit(args []*vector.Vector) (types.Unit, bool) {
	name, ok := shared(args[0])
	if !ok {
		return 0, false
	}
	unit, err := types.ParseUnit(args[1].Kind, name.Bytes)
	return unit, err == nil
}

func truncateKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	unit, ok := sharedUnit(args)
	k := c.kind(1)
	zone := c.zone(k)
	return ok && mapInts(out, args[1], func(ts int64) (int64, error) { return types.TruncateTimestamp(k, unit, ts, zone) })
}

// extractKernel is extract or date_part, for the fields that are whole numbers.
func extractKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	unit, ok := sharedUnit(args)
	in, zone := args[1], c.zone(c.kind(1))
	for i := 0; ok && i < len(in.Ints); i++ {
		var field int64
		if !in.IsNull(i) {
			field, ok = types.WholeField(in.Kind, unit, in.Ints[i], zone)
		}
		if out.Form == types.Floats {
			out.Floats[i] = float64(field)
		} else {
			out.Ints[i] = field
		}
	}
	return ok
}

func castTimeKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	convert, zone := c.timeCast()
	return mapInts(out, args[0], func(at int64) (int64, error) { return convert(at, zone) })
}

func shiftKernel(move func(int64, types.Duration, *time.Location) (int64, error)) kernel {
	return func(c *call, out *vector.Vector, args []*vector.Vector) bool {
		interval, ok := shared(args[1])
		if !ok {
			return false
		}
		by, zone := types.DurationOf(interval), c.zone(c.kind(0))
		return mapInts(out, args[0], func(ts int64) (int64, error) { return move(ts, by, zone) })
	}
}

func timestampToCharKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	text, ok := shared(args[1])
	if !ok || len(text.Bytes) == 0 {
		return false
	}
	template, err := remember(c, text.Bytes, picture.ParseDate)
	return err == nil && build(out, args, func(dst []byte, row int) ([]byte, error) {
		ts := args[0].Ints[row]
		if !types.IsFinite(types.Timestamp, types.IntValue(ts)) {
			out.SetNull(row)
			return dst, nil
		}
		return template.Append(dst, c.moment(ts))
	})
}
