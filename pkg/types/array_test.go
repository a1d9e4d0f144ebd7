package types_test

import (
	"bytes"
	"encoding/hex"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func TestArraysInOrder(t *testing.T) {
	k := types.Int4.Array()
	var last types.Value
	for i, c := range []struct{ in, out, binary string }{
		{" { } ", "{}", "000000000000000000000017"},
		{"{-2147483648}", "{-2147483648}", "00000001000000000000001700000001000000010000000480000000"},
		{`{"1"}`, "{1}", "00000001000000000000001700000001000000010000000400000001"},
		{`{ \1 , nUll}`, "{1,NULL}", "00000001000000010000001700000002000000010000000400000001ffffffff"},
		{"{NULL}", "{NULL}", "0000000100000001000000170000000100000001ffffffff"},
	} {
		v, err := types.Parse(k.Type(), []byte(c.in), nil, nil)
		text, binary := types.Append(nil, k, v, nil), types.AppendBinary(nil, k, v)
		if err != nil || string(text) != c.out || hex.EncodeToString(binary) != c.binary {
			t.Errorf("%s gives %s, %x, %v", c.in, text, binary, err)
		}
		if back, err := types.ParseBinary(k.Type(), binary); err != nil || !bytes.Equal(back.Bytes, v.Bytes) {
			t.Errorf("%s comes back as %v, %v", c.in, back, err)
		}
		for size := range binary {
			if _, err := types.ParseBinary(k.Type(), binary[:size]); !pgerror.Is(err, pgerror.ProtocolViolation) && !pgerror.Is(err, pgerror.InvalidBinaryRepresentation) {
				t.Errorf("%d bytes of %s give %v", size, c.in, err)
			}
		}
		if i > 0 && types.Compare(k, last, v) >= 0 {
			t.Errorf("%s is out of order", c.in)
		}
		last = v
	}
}

func TestBadArrays(t *testing.T) {
	for code, texts := range map[pgerror.Code][]string{
		pgerror.InvalidTextRepresentation: {"", "1", "{", "{1", "{1,", "{1,}", "{,1}", "{1}}", "{1} 2", "{1 2}", `{"null"}`, `{"1}`, `{1\`, "{1{"},
		pgerror.NumericValueOutOfRange:    {"{2147483648}"},
		pgerror.ProgramLimitExceeded:      {"{{{{{{{1}}}}}}}", "[2147483647:2147483647]={1}"},
	} {
		for _, text := range texts {
			if _, err := types.Parse(types.Int4.Array().Type(), []byte(text), nil, nil); !pgerror.Is(err, code) {
				t.Errorf("%s gives %v, not %s", text, err, code)
			}
		}
	}
}
