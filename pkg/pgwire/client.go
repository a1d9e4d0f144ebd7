package pgwire

// A connection is its session's session.Client.

import (
	"cmp"
	"encoding/binary"
	"math"
	"net"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/jackc/pgproto3/v2"

	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// nullLength is -1, which stands in place of the length of a NULL.
const nullLength = math.MaxUint32

// Columns sends a RowDescription.
func (c *conn) Columns(columns []session.Column) {
	fields := make([]pgproto3.FieldDescription, len(columns))
	for i, column := range columns {
		fields[i] = pgproto3.FieldDescription{
			Name:                 []byte(column.Name),
			TableOID:             uint32(column.Origin.Relation),
			TableAttributeNumber: uint16(column.Origin.Column),
			DataTypeOID:          uint32(column.Type.OID()),
			DataTypeSize:         column.Type.Kind.Size(),
			TypeModifier:         column.Type.Typmod(),
			Format:               int16(column.Format),
		}
	}
	c.put((&pgproto3.RowDescription{Fields: fields}).Encode(c.out))
}

// Rows sends DataRows, writing each value straight into the output buffer.
func (c *conn) Rows(columns []session.Column, rows *vector.Batch, from, to int, style *types.Style) error {
	for row := from; row < to && c.broken == nil; row++ {
		out := binary.BigEndian.AppendUint16(c.begin('D'), uint16(len(columns)))
		for i := range columns {
			v, kind := rows.Columns[i], columns[i].Type.Kind
			if out = binary.BigEndian.AppendUint32(out, nullLength); v.IsNull(row) {
				continue
			}
			start := len(out)
			if columns[i].Format == session.Binary {
				out = types.AppendBinaryAs(out, columns[i].Type, v.Value(row))
			} else {
				out = types.Append(out, kind, v.Value(row), style)
			}
			binary.BigEndian.PutUint32(out[start-4:], uint32(len(out)-start))
			if len(out) > maxRowBytes {
				return pgerror.New(pgerror.ProgramLimitExceeded, "result row is larger than %d MB", maxRowBytes>>20)
			}
		}
		c.finish(out)
	}
	return c.broken
}

// Complete sends a CommandComplete.
func (c *conn) Complete(tag string) {
	c.put((&pgproto3.CommandComplete{CommandTag: []byte(tag)}).Encode(c.out))
}

// Empty sends an EmptyQueryResponse.
func (c *conn) Empty() { c.put((&pgproto3.EmptyQueryResponse{}).Encode(c.out)) }

// ParameterStatus sends the message of that name.
func (c *conn) ParameterStatus(name, value string) {
	c.put((&pgproto3.ParameterStatus{Name: name, Value: value}).Encode(c.out))
}

// Notice sends a NoticeResponse.
func (c *conn) Notice(notice *pgerror.Error) {
	c.put((*pgproto3.NoticeResponse)(response(notice, pgerror.Notice)).Encode(c.out))
}

// Terminate ends the connection from any goroutine.
func (c *conn) Terminate(cause error) { c.cancel(cause) }

// Address returns the client's.
func (c *conn) Address() net.Addr { return c.socket.RemoteAddr() }

func (c *conn) sendError(e *pgerror.Error) {
	if e.Code == pgerror.InternalError || e.Code == pgerror.DataCorrupted {
		c.log.Error("a statement failed", "code", e.Code, "error", hclog.Quote(e.Message))
	}
	c.put(response(e, "ERROR").Encode(c.out))
}

func response(e *pgerror.Error, defaultSeverity pgerror.Severity) *pgproto3.ErrorResponse {
	severity := string(cmp.Or(e.Severity, defaultSeverity))
	return &pgproto3.ErrorResponse{
		Severity:            severity,
		SeverityUnlocalized: severity,
		Code:                string(e.Code),
		Message:             sendable(e.Message),
		Detail:              sendable(e.Detail),
		Hint:                sendable(e.Hint),
		Position:            int32(e.Position),
		Where:               sendable(e.Where),
		TableName:           e.Table,
		ColumnName:          e.Column,
		Routine:             e.Routine,
		ConstraintName:      e.Constraint,
	}
}

// sendable mends text that quotes bad input. A zero byte would end the field.
func sendable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
}
