package store

import (
	"bytes"
	"errors"
	"math"

	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/varint"
)

var errDamaged = errors.New("a stored profile is damaged")

// A table holds values for some of a dictionary's samples.
type table struct {
	numbers []int       // rising; one may repeat
	columns [][]float64 // for each sample type, a value for each number
}

func tableOf(entries []prof.Entry, types int) table {
	t := table{numbers: make([]int, len(entries)), columns: make([][]float64, types)}
	for column := range t.columns {
		t.columns[column] = make([]float64, len(entries))
		for i, e := range entries {
			t.numbers[i], t.columns[column][i] = e.Number, float64(e.Values[column])
		}
	}
	return t
}

// sparse takes a value for every sample in each column.
func sparse(dense [][]float64) table {
	t := table{columns: make([][]float64, len(dense))}
	for number := range dense[0] {
		used := false
		for _, column := range dense {
			used = used || column[number] != 0
		}
		if used {
			t.numbers = append(t.numbers, number)
			for i, column := range dense {
				t.columns[i] = append(t.columns[i], column[number])
			}
		}
	}
	return t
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
		if w.Float(unit); bytes.Equal(multiples, before) {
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

// addColumn adds weight times one column of an encoded table to sums, which has
// a place for each of the dictionary's samples.
func addColumn(sums []float64, encoded []byte, column int, weight float64) error {
	gaps, multiples, count, unit := openColumn(encoded, column)
	number := 0
	for range count {
		if number += gaps.Below(len(sums) - number); number >= len(sums) {
			return errDamaged
		}
		sums[number] += float64(multiples.Int()) * unit * weight
	}
	return checkDone(gaps, multiples)
}

// sumColumn returns the sums of one column for a function.
func sumColumn(parts []prof.Part, encoded []byte, column int) (cost prof.Cost, err error) {
	gaps, multiples, count, unit := openColumn(encoded, column)
	number := 0
	for range count {
		if number += gaps.Below(len(parts) - number); number >= len(parts) {
			return cost, errDamaged
		}
		if value := float64(multiples.Int()) * unit; parts[number].InTotal {
			if cost.Total += value; parts[number].InSelf {
				cost.Self += value
			}
		}
	}
	return cost, checkDone(gaps, multiples)
}

func openColumn(encoded []byte, column int) (gaps, multiples *varint.Reader, count int, unit float64) {
	r := varint.NewReader(encoded)
	count, gaps = r.Count(), varint.NewReader(r.Bytes())
	var data []byte
	for range column + 1 {
		unit = r.Float()
		if own := r.Bytes(); len(own) > 0 {
			data = own
		}
	}
	if unit == 0 { // as a reader gives for damage
		count = len(encoded) + 1
	}
	return gaps, varint.NewReader(data), count, unit
}

func checkDone(gaps, multiples *varint.Reader) error {
	if !gaps.Done() || !multiples.Done() {
		return errDamaged
	}
	return nil
}
