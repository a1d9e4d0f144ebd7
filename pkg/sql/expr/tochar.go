package expr

import (
	"time"

	"drupe/pkg/sql/picture"
	"drupe/pkg/types"
)

func (r *registry) declareFormatting() {
	const text = types.Text
	for _, k := range []types.Kind{types.Timestamp, types.Timestamptz} {
		r.function("to_char", signature{k, text}, text, byTemplate(picture.ParseDate, dateToChar)).is(Stable).with(timestampToCharKernel)
	}
	r.function("to_char", signature{types.Interval, text}, text, byTemplate(picture.ParseDate, dateToChar)).is(Stable)
	for _, k := range numberKinds[1:] {
		r.function("to_char", signature{k, text}, text, byTemplate(picture.ParseNumber, numberToChar)).is(Stable)
	}
	r.function("to_date", signature{text, text}, types.Date, byTemplate(picture.ParseDate, toDate)).is(Stable)
	r.function("to_timestamp", signature{text, text}, types.Timestamptz, byTemplate(picture.ParseDate, toTimestamp)).is(Stable)
	r.function("to_number", signature{text, text}, types.Numeric, byTemplate(picture.ParseNumber, toNumber)).is(Stable)
	r.function("timeofday", nil, text, func(c *call, _ []types.Value) (types.Value, error) {
		return c.keep(time.Now().In(c.env.Style.Zone).AppendFormat(c.buf[:0], "Mon Jan 02 15:04:05.000000 2006 MST"))
	}).is(Volatile)
}

// byTemplate adapts a function whose second argument is a template.
func byTemplate[T any](parse func(string) (T, error), f func(*call, []types.Value, T) (types.Value, error)) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		template, err := remember(c, a[1].Bytes, parse)
		if err != nil {
			return types.Null, err
		}
		return f(c, a, template)
	}
}

func dateToChar(c *call, a []types.Value, template *picture.Date) (types.Value, error) {
	k := c.kind(0)
	if len(a[1].Bytes) == 0 || !types.IsFinite(k, a[0]) {
		return types.Null, nil
	}
	if k == types.Interval {
		return c.keepChecked(template.Append(c.buf[:0], picture.Lasting(types.DurationOf(a[0]))))
	}
	return c.keepChecked(template.Append(c.buf[:0], c.moment(a[0].Int)))
}

// moment returns the fields of the first argument, a finite timestamp.
func (c *call) moment(ts int64) picture.Moment {
	return picture.At(types.TimeOf(ts).In(c.zone(c.kind(0))), c.kind(0) == types.Timestamptz)
}

func numberToChar(c *call, a []types.Value, template *picture.Number) (types.Value, error) {
	return c.keepChecked(template.Append(c.buf[:0], c.kind(0), a[0]))
}

func toDate(_ *call, a []types.Value, template *picture.Date) (types.Value, error) {
	return intResult(template.ReadDate(a[0].Bytes))
}

func toTimestamp(c *call, a []types.Value, template *picture.Date) (types.Value, error) {
	return intResult(template.ReadTimestamp(a[0].Bytes, c.env.Style.Zone))
}

func toNumber(_ *call, a []types.Value, template *picture.Number) (types.Value, error) {
	if len(a[1].Bytes) == 0 {
		return types.Null, nil
	}
	return template.Read(a[0].Bytes)
}
