package vector

import (
	"testing"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func mixedBatch() *Batch {
	return NewBatch([]types.Type{types.Int8.Type(), types.Float8.Type(), types.Text.Type(), types.Numeric.Type()})
}

func encodedSample(dictionaries bool) []byte {
	b := mixedBatch()
	for i := range 8 {
		b.AppendRow(types.Value{Int: int64(i * 100), Null: i == 3}, types.Value{Float: 1.5},
			types.TextValue("abcde"[i%3:]), types.Value{Int: 7, Scale: int16(i % 2)})
	}
	return (&Encoder{Dictionaries: dictionaries}).AppendBatch(nil, b)
}

// decodeAndUse fails unless the bytes are refused, or give a batch that can be used.
func decodeAndUse(t *testing.T, encoded []byte) {
	b, copied := mixedBatch(), mixedBatch()
	if err := b.Decode(encoded); err != nil {
		if !pgerror.Is(err, pgerror.DataCorrupted) {
			t.Fatal(err)
		}
		return
	}
	for i, v := range b.Columns {
		if v.Len() != b.Rows {
			t.Fatalf("%x: column %d has %d of %d rows", encoded, i, v.Len(), b.Rows)
		}
		for row := range min(b.Rows, BatchRows) {
			copied.Columns[i].Append(v.Value(row))
		}
	}
}

func TestEveryDamagedByte(t *testing.T) {
	for _, encoded := range [][]byte{encodedSample(false), encodedSample(true)} {
		for i := range encoded {
			for range 256 {
				encoded[i]++
				decodeAndUse(t, encoded)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encodedSample(false))
	f.Add(encodedSample(true))
	f.Fuzz(decodeAndUse)
}
