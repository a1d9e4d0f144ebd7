package expr

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (r *registry) declareNumerics() {
	const k = types.Numeric
	one, two, withScale := signature{k}, signature{k, k}, signature{k, types.Int4}
	r.operator("+", two, k, dyadic(types.AddNumeric)).with(addKernel(1))
	r.operator("-", two, k, dyadic(types.SubNumeric)).with(addKernel(-1))
	r.operator("*", two, k, dyadic(types.MulNumeric)).with(multiplyKernel)
	r.operator("/", two, k, dyadic(types.DivNumeric)).with(numericDivideKernel)
	r.operator("%", two, k, dyadic(types.ModNumeric))
	r.operator("^", two, k, dyadic(types.PowerNumeric))
	r.operator("+", one, k, identity)
	r.operator("-", one, k, infallible(types.NegNumeric))
	r.operator("@", one, k, infallible(types.AbsNumeric))

	r.function("mod", two, k, dyadic(types.ModNumeric))
	r.function("power", two, k, dyadic(types.PowerNumeric))
	r.function("pow", two, k, dyadic(types.PowerNumeric))
	r.function("abs", one, k, infallible(types.AbsNumeric)).with(numericAbsKernel)
	r.function("sign", one, k, infallible(types.SignNumeric))
	r.function("sqrt", one, k, monadic(types.SqrtNumeric))
	r.function("ceil", one, k, monadic(types.CeilNumeric))
	r.function("ceiling", one, k, monadic(types.CeilNumeric))
	r.function("floor", one, k, monadic(types.FloorNumeric))
	for _, args := range []signature{one, withScale} {
		r.function("round", args, k, toScale(types.RoundNumeric)).with(roundKernel)
		r.function("trunc", args, k, toScale(types.TruncNumeric))
	}
}

func infallible(f func(types.Value) types.Value) body {
	return func(_ *call, a []types.Value) (types.Value, error) { return f(a[0]), nil }
}

func monadic(f func(types.Value) (types.Value, error)) body {
	return func(_ *call, a []types.Value) (types.Value, error) { return f(a[0]) }
}

func dyadic(f func(a, b types.Value) (types.Value, error)) body {
	return func(_ *call, a []types.Value) (types.Value, error) { return f(a[0], a[1]) }
}

func toScale(f func(x types.Value, scale int) (types.Value, error)) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		if len(a) == 1 {
			return f(a[0], 0)
		}
		return f(a[0], int(a[1].Int))
	}
}

// The kernels take scaled vectors, whose NULLs hold any number.

func scaledAt(v *vector.Vector, i int) types.Scaled {
	return types.Scaled{Int: v.Ints[i], Scale: v.Scale}
}

func numericDivideKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	a, b := args[0], args[1]
	ok := a.Form == types.Ints && b.Form == types.Ints
	out.Reset(types.Numeric) // each quotient has a scale of its own
	c.buf = vector.Sized(c.buf, types.WideBytes)
	for i := 0; ok && i < len(a.Ints); i++ {
		if a.IsNull(i) || b.IsNull(i) {
			out.AppendNull()
			continue
		}
		var q types.Value
		q, ok = scaledAt(a, i).Div(scaledAt(b, i), c.buf)
		out.Append(q)
	}
	return ok
}

func roundKernel(_ *call, out *vector.Vector, args []*vector.Vector) bool {
	scale, ok := types.IntValue(0), true
	if len(args) == 2 {
		scale, ok = shared(args[1])
	}
	ok, out.Scale = ok && args[0].Form == types.Ints && 0 <= scale.Int && scale.Int <= maxKernelScale, int16(scale.Int)
	for i := 0; ok && i < len(out.Ints); i++ {
		out.Ints[i], ok = scaledAt(args[0], i).Round(int(scale.Int))
	}
	return ok
}

func numericAbsKernel(_ *call, out *vector.Vector, args []*vector.Vector) bool {
	signs := int64(0)
	out.Scale = args[0].Scale
	for i, x := range args[0].Ints {
		out.Ints[i] = max(x, -x)
		signs |= out.Ints[i]
	}
	return args[0].Form == types.Ints && signs >= 0
}

func numericToFloatKernel(_ *call, out *vector.Vector, args []*vector.Vector) bool {
	ok := args[0].Form == types.Ints
	for i := 0; ok && i < len(out.Floats); i++ {
		out.Floats[i], ok = scaledAt(args[0], i).Float(out.Kind)
	}
	return ok
}

// maxKernelScale is the greatest power of ten that an int64 holds.
const maxKernelScale = 18

// scaleUp appends zeros to x, if it has room.
func scaleUp(x int64, digits int16) (int64, bool) {
	if digits > maxKernelScale {
		return 0, false
	}
	x, overflow := multiply(x, types.Pow10[digits])
	return x, overflow == 0
}

// alignScales returns the factors that bring two vectors of integers to the
// greater of their scales, if no product would overflow.
func alignScales(a, b *vector.Vector) (aFactor, bFactor int64, ok bool) {
	if a.Form != types.Ints || b.Form != types.Ints {
		return 0, 0, false
	}
	scale := max(a.Scale, b.Scale)
	if !hasRoom(a.Ints, scale-a.Scale) || !hasRoom(b.Ints, scale-b.Scale) {
		return 0, 0, false
	}
	return types.Pow10[scale-a.Scale], types.Pow10[scale-b.Scale], true
}

// hasRoom reports whether all xs can surely be scaled up by so many digits.
func hasRoom(xs []int64, digits int16) bool {
	if digits == 0 {
		return true
	}
	_, ok := scaleUp(^magnitude(xs), digits)
	return ok
}
