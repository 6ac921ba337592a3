package doc

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// A Field is a column of CSV.
type Field[R any] struct {
	name  string
	value func(R) string
}

// TextField returns a field that a spreadsheet won't take for a formula.
func TextField[R any](name string, text func(R) string) Field[R] {
	return Field[R]{name, func(item R) string {
		value := Printable(text(item))
		if start := strings.TrimSpace(value); start != "" && strings.ContainsAny(start[:1], "=+-@") {
			return "'" + value
		}
		return value
	}}
}

// NumberField returns a field that is blank where the number is nil.
func NumberField[R any](name string, number func(R) *float64) Field[R] {
	return Field[R]{name, func(item R) string {
		if value := number(item); value != nil {
			return Number(*value)
		}
		return ""
	}}
}

// Number writes a value for a program to read.
func Number(value float64) string {
	const digits = 10 // more than any measurement has, and too few to show errors of rounding
	return strconv.FormatFloat(value, 'g', digits, 64)
}

// CSV writes a header, and a record for each item.
func CSV[R any](w io.Writer, items []R, columns []Column[R]) error {
	records := make([][]string, 1+len(items))
	for _, c := range columns {
		for _, field := range c.fields() {
			records[0] = append(records[0], field.name)
			for i, item := range items {
				records[1+i] = append(records[1+i], field.value(item))
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (c Column[R]) fields() []Field[R] {
	if c.Fields != nil || c.NoCSV {
		return c.Fields
	}
	return []Field[R]{TextField(c.Name, func(item R) string { return c.Cell(item).String() })}
}
