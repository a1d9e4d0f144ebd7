package types

import (
	"math/big"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestWideArithmeticAgreesWithBigIntegers(t *testing.T) {
	decimals := rapid.Custom(func(t *rapid.T) decimal {
		// A multiple of a power of 2 or 10, and a little: so near the edges and the halves.
		n := big.NewInt(rapid.SampledFrom([]int64{1, -1, 5, -5, 7, 12345, -9999}).Draw(t, "factor"))
		if rapid.Bool().Draw(t, "binary") {
			n.Lsh(n, rapid.SampledFrom([]uint{0, 31, 62, 63, 64, 65, 126, 127, 128}).Draw(t, "bits"))
		} else {
			n.Mul(n, bigPow10(rapid.IntRange(0, 39).Draw(t, "digits")))
		}
		return decimal{n.Add(n, big.NewInt(rapid.Int64Range(-1, 1).Draw(t, "little"))), rapid.IntRange(0, 40).Draw(t, "scale")}
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			d, e, scale := decimals.Draw(t, "d"), decimals.Draw(t, "e"), rapid.IntRange(0, 24).Draw(t, "to")
			a, b := d.value(), e.value()
			expect := func(what string, want decimal) func(Value, error) {
				return func(got Value, err error) {
					if err != nil || !reflect.DeepEqual(got, want.value()) {
						t.Fatalf("%s of %v and %v: got %v, %v; want %v", what, d, e, got, err, want)
					}
				}
			}
			x, y, common := aligned(d, e)
			expect("sum", decimal{new(big.Int).Add(x, y), common})(AddNumeric(a, b))
			if sum := d.value(); AddInPlace(&sum, &b) {
				sum.Bytes = append([]byte(nil), sum.Bytes...)
				expect("sum in place", decimal{new(big.Int).Add(x, y), common})(sum, nil)
			}
			expect("product", decimal{new(big.Int).Mul(d.coefficient, e.coefficient), d.scale + e.scale})(MulNumeric(a, b))
			expect("rounding", d.rescale(scale, halfAway))(RoundNumeric(a, scale))
			if y.Sign() != 0 {
				expect("quotient", d.over(e, quotientScale(leadOf(a), leadOf(b))))(DivNumeric(a, b))
			}
			if got := compareNumerics(a, b); got != x.Cmp(y) {
				t.Fatalf("order of %v and %v: got %d", d, e, got)
			}
		}
	})
}
