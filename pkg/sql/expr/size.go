package expr

import (
	"regexp"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

var sizeUnits = []string{"bytes", "kB", "MB", "GB", "TB", "PB"}

func (r *registry) declareSizes() {
	r.function("pg_size_pretty", signature{types.Int8}, types.Text, prettySize)
	r.function("pg_size_pretty", signature{types.Numeric}, types.Text, prettySize)
	r.function("pg_size_bytes", signature{types.Text}, types.Int8, sizeInBytes)
}

// prettySize uses the first unit of which there are fewer than 10,240, once rounded.
func prettySize(c *call, a []types.Value) (types.Value, error) {
	size, unit := a[0], 0
	for unit < len(sizeUnits)-1 && types.Compare(types.Numeric, types.AbsNumeric(size), types.IntValue(10<<10)) >= 0 {
		unit++
		// No step can fail: the divisors are positive and the results shrink.
		halves, _ := types.QuotientNumeric(a[0], types.IntValue(1<<(10*unit-1)))
		halves, _ = types.AddNumeric(halves, types.SignNumeric(halves))
		size, _ = types.QuotientNumeric(halves, types.IntValue(2))
	}
	return c.keep(append(append(types.Append(c.buf[:0], types.Numeric, size, nil), ' '), sizeUnits[unit]...))
}

var sizeText = regexp.MustCompile(`(?s)^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*$`)

func sizeInBytes(_ *call, a []types.Value) (types.Value, error) {
	invalid := func() *pgerror.Error {
		return pgerror.New(pgerror.InvalidParameterValue, `invalid size: "%s"`, a[0].Bytes)
	}
	parts := sizeText.FindSubmatch(a[0].Bytes)
	if parts == nil {
		return types.Null, invalid()
	}
	unit := slices.IndexFunc(sizeUnits, func(name string) bool { return len(parts[2]) == 0 || strings.EqualFold(name, string(parts[2])) })
	if unit < 0 {
		return types.Null, invalid().WithDetail(`Invalid size unit: "%s".`, parts[2]).
			WithHint(`Valid units are "bytes", "kB", "MB", "GB", "TB", and "PB".`)
	}
	size, err := types.Parse(types.Numeric.Type(), parts[1], nil, nil)
	if err == nil {
		size, err = types.MulNumeric(size, types.IntValue(1<<(10*unit)))
	}
	if err != nil {
		return types.Null, err
	}
	return intResult(types.NumericToInt(size, types.Int8))
}
