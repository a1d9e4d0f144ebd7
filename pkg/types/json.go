package types

import (
	"cmp"

	"drupe/pkg/json"
	"drupe/pkg/pgerror"
)

// jsonbVersion starts a jsonb in the protocol's binary format. Its text follows.
const jsonbVersion = 1

func parseJSON(text []byte, _ *Style, _ *[]byte) (Value, error) {
	return Value{Bytes: text}, json.Validate(text)
}

func parseJSONB(text []byte, _ *Style, scratch *[]byte) (_ Value, err error) {
	if scratch == nil {
		scratch = new([]byte)
	}
	*scratch, err = json.Parse(*scratch, text)
	return Value{Bytes: *scratch}, err
}

func parseBinaryJSON(k Kind, b []byte) (Value, error) {
	switch {
	case k == JSON:
		return Value{Bytes: b}, cmp.Or(ValidateText(b), json.Validate(b))
	case len(b) == 0:
		return Value{}, checkSize(b, 1)
	case b[0] != jsonbVersion:
		return Value{}, pgerror.New(pgerror.InvalidBinaryRepresentation, "unsupported jsonb version number %d", b[0])
	}
	if err := ValidateText(b[1:]); err != nil {
		return Value{}, err
	}
	return parseJSONB(b[1:], nil, nil)
}
