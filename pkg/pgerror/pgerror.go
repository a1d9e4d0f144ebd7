// Package pgerror holds the errors and notices that a client sees.
package pgerror

import (
	"errors"
	"fmt"
)

// Severity is how grave a report is. The zero value ends the statement.
type Severity string

// The severities other than a plain error.
const (
	Fatal   Severity = "FATAL" // ends the connection
	Warning Severity = "WARNING"
	Notice  Severity = "NOTICE"
	Info    Severity = "INFO" // asked for, and so always sent
)

// Error is a report with the fields of PostgreSQL's ErrorResponse.
type Error struct {
	Severity   Severity
	Code       Code
	Message    string
	Detail     string
	Hint       string
	Where      string // what was going on, such as the line of a COPY
	Table      string
	Column     string
	Constraint string
	// Routine names a function of PostgreSQL, where drivers know an error by that.
	Routine string
	// Position is one more than a byte offset into the query text, or zero.
	// The session turns it into the character count that clients expect.
	Position int
}

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unsupported refuses a feature, which the format names in the singular.
func Unsupported(format string, args ...any) *Error {
	return New(FeatureNotSupported, format+" is not supported", args...)
}

// From returns a copy of the report in err, which the caller may add to.
// An error without a SQLSTATE is an internal one.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		report := *e
		return &report
	}
	return &Error{Code: InternalError, Message: err.Error()}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

func (e *Error) Error() string { return e.Message }

// At points the error at a byte offset of the query text, unless it points
// somewhere already or the offset is unknown (negative).
func (e *Error) At(offset int) *Error {
	if e.Position == 0 && offset >= 0 {
		e.Position = offset + 1
	}
	return e
}

// WithSeverity sets the severity.
func (e *Error) WithSeverity(severity Severity) *Error {
	e.Severity = severity
	return e
}

// WithDetail sets the detail.
func (e *Error) WithDetail(format string, args ...any) *Error {
	e.Detail = fmt.Sprintf(format, args...)
	return e
}

// WithHint sets the hint.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}
