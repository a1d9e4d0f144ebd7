package expr

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Random is a session's source for random(). Once it has a seed it gives
// PostgreSQL's numbers, from Blackman and Vigna's xoroshiro128**.
type Random struct {
	mu    sync.Mutex
	state [2]uint64 // zero until it has a seed
}

func (r *registry) declareRandom() {
	r.function("random", nil, types.Float8, func(c *call, _ []types.Value) (types.Value, error) {
		if c.env.Session == nil {
			return types.Value{Float: rand.Float64()}, nil
		}
		return types.Value{Float: c.env.Session.Random().next()}, nil
	}).is(Volatile)
	r.function("setseed", signature{types.Float8}, types.Void, func(c *call, a []types.Value) (types.Value, error) {
		if seed := a[0].Float; seed >= -1 && seed <= 1 {
			c.env.Session.Random().seed(uint64(int64(seed * (1<<52 - 1))))
			return types.Value{}, nil
		}
		return types.Null, pgerror.New(pgerror.InvalidParameterValue, "setseed parameter %s is out of allowed range [-1,1]",
			types.Append(nil, types.Float4, a[0], &types.Style{}))
	}).is(Volatile).inSession()
}

// seed spreads a number over the state with SplitMix64.
func (r *Random) seed(n uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.state {
		n += 0x9e3779b97f4a7c15
		z := (n ^ n>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		r.state[i] = z ^ z>>31
	}
}

func (r *Random) next() float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state == [2]uint64{} {
		return rand.Float64()
	}
	a, b := r.state[0], r.state[0]^r.state[1]
	r.state = [2]uint64{bits.RotateLeft64(a, 24) ^ b ^ b<<16, bits.RotateLeft64(b, 37)}
	return float64(bits.RotateLeft64(a*5, 7)*9>>12) / (1 << 52)
}
