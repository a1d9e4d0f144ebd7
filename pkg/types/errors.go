package types

import "drupe/pkg/pgerror"

func badParameter(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InvalidParameterValue, format, args...)
}

func badSyntax(k Kind, text []byte) error {
	return pgerror.New(pgerror.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, k, string(text))
}

func numberOutOfRange(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.NumericValueOutOfRange, format, args...)
}

func timeOutOfRange(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.DatetimeFieldOverflow, format, args...)
}

func timestampOverflow() error { return timeOutOfRange("timestamp out of range") }

func intervalOverflow() error { return timeOutOfRange("interval out of range") }

func divisionByZero() error { return pgerror.New(pgerror.DivisionByZero, "division by zero") }
