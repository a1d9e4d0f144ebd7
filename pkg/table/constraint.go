package table

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// CheckNotNull finds the first row with a NULL in a NOT NULL column.
func (d *Descriptor) CheckNotNull(rows *vector.Batch, style *types.Style) (row int, err error) {
	row, column := rows.Rows, ""
	for i, c := range d.Columns {
		if !c.NotNull {
			continue
		}
		if first := slices.Index(rows.Columns[i].Nulls, true); first >= 0 && first < row {
			row, column = first, c.Name
		}
	}
	if row == rows.Rows {
		return 0, nil
	}
	e := pgerror.New(pgerror.NotNullViolation,
		`null value in column "%s" of relation "%s" violates not-null constraint`, column, d.Name)
	e.Table, e.Column = d.Name, column
	return row, e.WithDetail("Failing row contains (%s).", describeRow(rows, row, style))
}

// CheckViolation returns the error for a row that breaks a CHECK constraint.
func (d *Descriptor) CheckViolation(name string, rows *vector.Batch, row int, style *types.Style) error {
	e := pgerror.New(pgerror.CheckViolation, `new row for relation "%s" violates check constraint "%s"`, d.Name, name)
	e.Table, e.Constraint = d.Name, name
	return e.WithDetail("Failing row contains (%s).", describeRow(rows, row, style))
}

func describeRow(rows *vector.Batch, row int, style *types.Style) string {
	const maxShownBytes = 64
	fields := make([]string, len(rows.Columns))
	for i, v := range rows.Columns {
		fields[i] = "null"
		if !v.IsNull(row) {
			fields[i] = string(types.Append(nil, v.Kind, v.Value(row), style))
		}
		if len(fields[i]) > maxShownBytes {
			fields[i] = strings.ToValidUTF8(fields[i][:maxShownBytes], "") + "..."
		}
	}
	return strings.Join(fields, ", ")
}
