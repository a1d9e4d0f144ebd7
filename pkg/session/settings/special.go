package settings

// The settings that have a syntax or a rule of their own.

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

const maxNameBytes = 63

func printableName(_, text string) (string, error) {
	name := []byte(text[:min(len(text), maxNameBytes)])
	for i, c := range name {
		if c < ' ' || c > '~' {
			name[i] = '?'
		}
	}
	return string(name), nil
}

var punctuation = regexp.MustCompile(`[^[:alnum:]]`)

func clientEncoding(name, text string) (string, error) {
	switch strings.ToUpper(punctuation.ReplaceAllString(text, "")) {
	case "UTF8", "UNICODE":
		return "UTF8", nil
	case "SQLASCII":
		return "SQL_ASCII", nil
	}
	return "", pgerror.Unsupported(`%s "%s"`, name, text).WithHint("Use UTF8. COPY reads and writes other encodings with its ENCODING option.")
}

func messageLevel(name, text string) (string, error) {
	if strings.EqualFold(text, "debug") {
		return "debug2", nil
	}
	return choices(messageLevels...).parse(name, text)
}

// searchPath takes any names: those of schemas that do not exist count for nothing.
func searchPath() field {
	return field{
		set: func(v *Values, name, text string) error {
			v.searchPath, v.SearchPath = text, parse.Names(text, ",")
			if v.SearchPath == nil && strings.TrimSpace(text) != "" {
				return invalidValue(name, text).WithDetail("List syntax is invalid.")
			}
			return nil
		},
		show: func(v *Values) string { return v.searchPath },
		copy: func(to, from *Values) { to.searchPath, to.SearchPath = from.searchPath, from.SearchPath },
	}
}

func isolation(at func(*Values) *Isolation) field {
	levels := choices(serializable, RepeatableRead, ReadCommitted, ReadUncommitted)
	return text(at, func(name, text string) (Isolation, error) {
		level, err := levels.parse(name, text)
		if level == serializable {
			err = pgerror.Unsupported("isolation level SERIALIZABLE").WithHint("REPEATABLE READ is the strongest level.")
		}
		return level, err
	})
}

func synchronousCommit() field {
	levels := choices("local", "remote_write", "remote_apply", "on", "off")
	return text(func(v *Values) *string { return &v.synchronousCommit }, func(name, text string) (string, error) {
		if on, err := booleans.parse(name, text); err == nil {
			return booleans.format(on), nil
		}
		return levels.parse(name, text)
	})
}

func timeZone() field {
	return field{
		set: func(v *Values, _, text string) (err error) {
			v.Style.Zone, v.zoneName, err = types.LoadZone(text)
			return err
		},
		show: func(v *Values) string { return v.zoneName },
		copy: func(to, from *Values) { to.Style.Zone, to.zoneName = from.Style.Zone, from.zoneName },
	}
}

// dateStyle shows MDY while no order is chosen, since drivers expect one.
func dateStyle() field {
	shown := [...]string{types.NoOrder: "ISO, MDY", types.MDY: "ISO, MDY", types.DMY: "ISO, DMY", types.YMD: "ISO, YMD"}
	return field{
		set:  setDateStyle,
		show: func(v *Values) string { return shown[v.Style.Order] },
		copy: func(to, from *Values) { to.Style.Order = from.Style.Order },
	}
}

func setDateStyle(v *Values, name, text string) error {
	chosen := types.NoOrder
	for word := range strings.SplitSeq(text, ",") {
		var order types.DateOrder
		switch word = strings.ToLower(strings.Trim(word, ` "`)); {
		case word == "iso":
			continue
		case word == "ymd":
			order = types.YMD
		case word == "dmy" || strings.HasPrefix(word, "euro"):
			order = types.DMY
		case word == "mdy" || word == "us" || strings.HasPrefix(word, "noneuro"):
			order = types.MDY
		case word == "sql" || word == "german" || word == "default" || strings.HasPrefix(word, "postgres"):
			return pgerror.Unsupported(`%s "%s"`, name, word).WithHint("Dates are written in the ISO style.")
		default:
			return invalidValue(name, text).WithDetail(`Unrecognized key word: "%s".`, word)
		}
		if chosen != types.NoOrder && chosen != order {
			return invalidValue(name, text).WithDetail(`Conflicting "datestyle" specifications.`)
		}
		chosen = order
	}
	v.Style.Order = cmp.Or(chosen, v.Style.Order)
	return nil
}

var customName = regexp.MustCompile(`^[a-z_[:^ascii:]][\w$[:^ascii:]]*(\.[a-z_[:^ascii:]][\w$[:^ascii:]]*)+$`)

// custom returns the setting for a dotted name, which holds any text.
func custom(key string) *setting {
	put := func(v *Values, value string) {
		values := map[string]string{}
		maps.Copy(values, v.custom)
		values[key] = value
		v.custom = values
	}
	return &setting{name: key, field: field{
		set: func(v *Values, _, text string) error {
			put(v, text)
			return nil
		},
		show: func(v *Values) string { return v.custom[key] },
		copy: func(to, from *Values) { put(to, from.custom[key]) },
	}}
}
