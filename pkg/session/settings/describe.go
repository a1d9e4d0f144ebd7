package settings

import (
	"cmp"
	"strconv"
)

// Description is a row of pg_settings, in which amounts are numbers of Unit.
type Description struct {
	Name, Setting, ShortDesc, Context, VarType, Source, BootVal, ResetVal string
	Unit, MinVal, MaxVal                                                  *string
	EnumVals                                                              []string
}

var contexts = [...]string{anyTime: "user", inTransaction: "user", atConnect: "backend", atNodeStart: "postmaster", never: "internal"}

// Describe lists the settings as All does.
func (s *Settings) Describe() []Description {
	rows := make([]Description, len(table))
	for i, t := range table {
		d := Description{
			Name: t.name, Setting: t.inUnits(t.show(s.current)), ResetVal: t.inUnits(t.show(s.initial)), ShortDesc: t.description,
			Context: t.context(), VarType: cmp.Or(t.kind, "string"), EnumVals: t.choices, Source: "default",
		}
		d.BootVal = t.inUnits(cmp.Or(t.initial, d.ResetVal))
		if d.Setting != d.ResetVal {
			d.Source = "session"
		} else if d.Setting != d.BootVal {
			d.Source = "override"
		}
		if t.measure != nil {
			d.MinVal, d.MaxVal = new(strconv.FormatInt(t.least, 10)), new(strconv.FormatInt(t.most, 10))
			if t.measure.base.name != "" {
				d.Unit = &t.measure.base.name
			}
		}
		rows[i] = d
	}
	return rows
}

func (d domain) inUnits(shown string) string {
	if d.measure != nil {
		if n, err := d.measure.parse("", shown); err == nil {
			return strconv.FormatInt(n, 10)
		}
	}
	return shown
}

func (s *setting) context() string {
	if s.privileged {
		return "superuser"
	}
	return contexts[s.scope]
}
