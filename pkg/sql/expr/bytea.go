package expr

import (
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"math/bits"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func (r *registry) declareBytea() {
	const bytea, integer = types.Bytea, types.Int4
	r.function("sha224", signature{bytea}, bytea, digest(sha256.New224))
	r.function("sha256", signature{bytea}, bytea, digest(sha256.New))
	r.function("sha384", signature{bytea}, bytea, digest(sha512.New384))
	r.function("sha512", signature{bytea}, bytea, digest(sha512.New))
	r.function("get_byte", signature{bytea, integer}, integer, bitField(8))
	r.function("set_byte", signature{bytea, integer, integer}, bytea, bitField(8))
	r.function("get_bit", signature{bytea, types.Int8}, integer, bitField(1))
	r.function("set_bit", signature{bytea, types.Int8, integer}, bytea, bitField(1))
	r.function("bit_count", signature{bytea}, types.Int8, func(_ *call, a []types.Value) (count types.Value, _ error) {
		for _, b := range a[0].Bytes {
			count.Int += int64(bits.OnesCount8(b))
		}
		return count, nil
	})
}

func digest(newHash func() hash.Hash) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		h := state[hash.Hash](c)
		if *h == nil {
			*h = newHash()
		}
		(*h).Reset()
		(*h).Write(a[0].Bytes)
		return c.keep((*h).Sum(c.buf[:0]))
	}
}

// bitField gets one of the fields of so many bits, or with a third argument sets it.
func bitField(size int64) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		s, index := a[0].Bytes, a[1].Int
		if count := int64(len(s)) * 8 / size; index < 0 || index >= count {
			return types.Null, pgerror.New(pgerror.ArraySubscriptError, "index %d out of valid range, 0..%d", index, count-1)
		}
		at, shift, mask := index*size/8, index*size%8, byte(1<<size-1)
		switch {
		case len(a) == 2:
			return types.IntValue(int(s[at] >> shift & mask)), nil
		case size == 1 && a[2].Int&^1 != 0:
			return types.Null, pgerror.New(pgerror.InvalidParameterValue, "new bit must be 0 or 1")
		}
		c.buf = append(c.buf[:0], s...)
		c.buf[at] = c.buf[at]&^(mask<<shift) | byte(a[2].Int)<<shift
		return bytesValue(c.buf)
	}
}
