package subject

import (
	"bytes"
	"slices"
	"testing"
)

func TestComputingScan(t *testing.T) {
	text := bytes.Repeat([]byte("a line of text "), 200)
	first := Scan(text)
	for range 200 {
		if got := Scan(text); got != first || got == 0 {
			t.Fatalf("got %d spaces, after %d", got, first)
		}
	}
}

func TestComputingMultiply(t *testing.T) {
	vector := slices.Repeat([]float64{1}, 64)
	matrix := slices.Repeat([][]float64{vector}, 64)
	if got, want := Multiply(matrix, vector), float64(64*64*computing); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAllocatingParse(t *testing.T) {
	if got := Parse("id,name,city,country"); got["CITY"] != 2 {
		t.Errorf("got %v, want CITY at 2", got)
	}
}
