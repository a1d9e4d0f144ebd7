package settings

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// field ties a setting to its place in Values.
type field struct {
	set  func(v *Values, name, text string) error
	show func(v *Values) string
	copy func(to, from *Values)
	domain
}

// domain is what pg_settings says of the values of a setting. It is zero for any string.
type domain struct {
	kind        string
	choices     []string
	measure     *measure
	least, most int64
}

// syntax is how values of one type are spelled.
type syntax[T any] struct {
	parse  func(name, text string) (T, error)
	format func(T) string
	domain
}

func stored[T any](at func(*Values) *T, s syntax[T]) field {
	return field{
		set: func(v *Values, name, text string) (err error) {
			*at(v), err = s.parse(name, text)
			return err
		},
		show:   func(v *Values) string { return s.format(*at(v)) },
		copy:   func(to, from *Values) { *at(to) = *at(from) },
		domain: s.domain,
	}
}

// only is a setting of which one value is supported, so nothing is stored.
func only[T comparable](supported T, s syntax[T]) field {
	return field{
		set: func(_ *Values, name, text string) error {
			value, err := s.parse(name, text)
			if err == nil && value != supported {
				return pgerror.Unsupported("%s = %s", name, s.format(value))
			}
			return err
		},
		show:   func(*Values) string { return s.format(supported) },
		copy:   func(_, _ *Values) {},
		domain: s.domain,
	}
}

func text[T ~string](at func(*Values) *T, parse func(name, text string) (T, error)) field {
	return stored(at, syntax[T]{parse: parse, format: func(value T) string { return string(value) }})
}

func boolean(at func(*Values) *bool) field { return stored(at, booleans) }

var booleans = syntax[bool]{
	domain: domain{kind: "bool"},
	parse: func(name, text string) (bool, error) {
		v, err := types.Parse(types.Bool.Type(), []byte(text), nil, nil)
		if err != nil {
			return false, pgerror.New(pgerror.InvalidParameterValue, `parameter "%s" requires a Boolean value`, name)
		}
		return v.Int != 0, nil
	},
	format: func(on bool) string {
		if on {
			return "on"
		}
		return "off"
	},
}

func enum[T ~string](at func(*Values) *T, values ...T) field { return stored(at, choices(values...)) }

func choices[T ~string](values ...T) syntax[T] {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return syntax[T]{
		domain: domain{kind: "enum", choices: words},
		parse: func(name, text string) (T, error) {
			if value := T(strings.ToLower(text)); slices.Contains(values, value) {
				return value, nil
			}
			return "", invalidValue(name, text).WithHint("Available values: %s.", strings.Join(words, ", "))
		},
		format: func(value T) string { return string(value) },
	}
}

func invalidValue(name, text string) *pgerror.Error {
	return pgerror.New(pgerror.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, text)
}
