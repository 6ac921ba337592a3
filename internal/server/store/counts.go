package store

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/whet/whet/internal/base/varint"
	"github.com/whet/whet/internal/profile/prof"
)

var errDamaged = errors.New("a stored profile is damaged")

// A table holds values for some of a dictionary's samples.
type table struct {
	numbers []int       // rising; one may repeat
	columns [][]float64 // for each sample type, a value for each number
}

// tableOf takes some columns, and the entries that have a value in any.
func tableOf(entries []prof.Entry, columns []int) table {
	t := table{columns: make([][]float64, len(columns))}
	for _, e := range entries {
		if slices.ContainsFunc(columns, func(column int) bool { return e.Values[column] != 0 }) {
			t.numbers = append(t.numbers, e.Number)
			for i, column := range columns {
				t.columns[i] = append(t.columns[i], float64(e.Values[column]))
			}
		}
	}
	return t
}

// sparse takes a row of values for every sample, and keeps those that are used.
func sparse(dense []float64, width int, used []bool) table {
	t := table{columns: make([][]float64, width)}
	for number, isUsed := range used {
		if isUsed {
			t.numbers = append(t.numbers, number)
			for i, value := range dense[number*width:][:width] {
				t.columns[i] = append(t.columns[i], value)
			}
		}
	}
	return t
}

func isZero(row []float64) bool {
	return !slices.ContainsFunc(row, func(value float64) bool { return value != 0 })
}

// encode writes the gaps between numbers, and then each column as multiples of a
// unit, or as "like the one before": cpu is samples times the period.
func (t table) encode() []byte {
	var w, gaps varint.Writer
	previous := 0
	for _, number := range t.numbers {
		gaps.Uint(uint64(number - previous))
		previous = number
	}
	w.Uint(uint64(len(t.numbers)))
	w.Bytes(gaps)
	var before varint.Writer
	for _, column := range t.columns {
		unit := unitOf(column)
		multiples := make(varint.Writer, 0, len(column))
		for _, value := range column {
			multiples.Int(int64(math.Round(value / unit)))
		}
		w.Float(unit)
		if bytes.Equal(multiples, before) {
			w.Bytes(nil)
		} else {
			w.Bytes(multiples)
		}
		before = multiples
	}
	return w
}

// gaugePrecision is a multiple of 1 to 10, the profiles that an instance sends
// in a minute, so that their means are whole multiples of its inverse.
const gaugePrecision = 2520

// unitOf returns the greatest common divisor of the values, if they are whole.
func unitOf(values []float64) float64 {
	var divisor uint64
	var largest float64
	whole := true
	for _, value := range values {
		size := math.Abs(value)
		whole, largest = whole && size == math.Trunc(size), max(largest, size)
		for rest := uint64(min(size, 1<<62)); rest != 0 && divisor != 1; {
			divisor, rest = rest, divisor%rest
		}
	}
	unit := float64(max(divisor, 1))
	if !whole {
		unit = 1.0 / gaugePrecision
	}
	return max(unit, largest/(1<<62))
}

// A tableReader decodes one encoded table after another into the same buffers.
type tableReader struct {
	samples int // in the dictionary

	numbers   []uint64
	columns   []encodedColumn
	multiples []uint64 // zigzag
	decoded   *byte    // the data that multiples is of
}

type encodedColumn struct {
	unit float64
	data []byte
}

func (t *tableReader) open(encoded []byte, types int) error {
	r := varint.NewReader(encoded)
	count, ok := r.Count(), false
	t.numbers, ok = varint.DecodeAll(t.numbers, r.Bytes(), count)
	t.columns, t.decoded = t.columns[:0], nil
	var data []byte
	for range types {
		unit := r.Float()
		if own := r.Bytes(); len(own) > 0 {
			data = own
		}
		t.columns, ok = append(t.columns, encodedColumn{unit, data}), ok && len(data) >= count
	}
	var number uint64
	for i, gap := range t.numbers {
		if gap >= uint64(t.samples)-number {
			return errDamaged
		}
		number += gap
		t.numbers[i] = number
	}
	if !ok || !r.Done() {
		return errDamaged
	}
	return nil
}

// column sets multiples, and returns their unit.
func (t *tableReader) column(column int) (unit float64, err error) {
	c, ok := t.columns[column], true
	if len(t.numbers) > 0 && t.decoded != &c.data[0] {
		t.decoded = &c.data[0]
		t.multiples, ok = varint.DecodeAll(t.multiples, c.data, len(t.numbers))
	}
	if !ok {
		return 0, errDamaged
	}
	return c.unit, nil
}

// addColumn adds weight times a column to sums[number*width].
func (t *tableReader) addColumn(sums []float64, width, column int, weight float64) error {
	unit, err := t.column(column)
	if err != nil {
		return err
	}
	for i, number := range t.numbers {
		sums[int(number)*width] += float64(varint.Signed(t.multiples[i])) * unit * weight
	}
	return nil
}

// mark sets used for each of the table's samples.
func (t *tableReader) mark(used []bool) {
	for _, number := range t.numbers {
		used[number] = true
	}
}

// sumColumn returns the sums of a column for a function.
func (t *tableReader) sumColumn(parts []prof.Part, column int) (cost prof.Cost, err error) {
	unit, err := t.column(column)
	if err != nil {
		return cost, err
	}
	for i, number := range t.numbers {
		if part := parts[number]; part.InTotal {
			value := float64(varint.Signed(t.multiples[i])) * unit
			cost.Total += value
			if part.InSelf {
				cost.Self += value
			}
		}
	}
	return cost, nil
}
