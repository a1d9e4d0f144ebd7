package types

// carry moves whole units from a small part of an interval to a large one, and
// then makes their signs agree.
func carry(large, small, unit int64) (_, _ int64) {
	large, small = large+small/unit, small%unit
	switch {
	case large > 0 && small < 0:
		return large - 1, small + unit
	case large < 0 && small > 0:
		return large + 1, small - unit
	}
	return large, small
}

// JustifyHours counts each 24 hours as a day.
func (d Duration) JustifyHours() (Duration, error) {
	days, micros := carry(int64(d.Days), d.Micros, microsPerDay)
	return makeDuration(int64(d.Months), days, micros, true)
}

// JustifyDays counts each 30 days as a month.
func (d Duration) JustifyDays() (Duration, error) {
	months, days := carry(int64(d.Months), int64(d.Days), daysPerMonth)
	return makeDuration(months, days, d.Micros, true)
}

// Justify does both, and gives all parts one sign.
func (d Duration) Justify() (Duration, error) {
	days, micros := d.span()
	days, micros = carry(days, micros, microsPerDay)
	return makeDuration(days/daysPerMonth, days%daysPerMonth, micros, true)
}
