package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/whet/whet/internal/profile/prof"
)

func decodeTable(encoded []byte, samples, width int) ([]float64, error) {
	r, sums := tableReader{samples: samples}, make([]float64, (samples+1)*width)
	err := r.open(encoded, width)
	for column := 0; column < width && err == nil; column++ {
		err = r.addColumn(sums[column:], width, column, 1)
	}
	return sums[:samples*width], err
}

func TestTablesComeBackWholeOrAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for samples := range 200 {
		dense := make([]float64, 0, 3*samples)
		for range samples {
			n := float64(random.IntN(3) * (random.IntN(1<<20) - 1000))
			dense = append(dense, n, n*1e7, float64(random.IntN(2)*random.IntN(1<<50)))
		}
		encoded := sparse(dense, 3, slices.Repeat([]bool{true}, samples)).encode()
		if got, err := decodeTable(encoded, samples, 3); err != nil || !slices.Equal(got, dense) {
			t.Fatalf("%v came back as %v, %v", dense, got, err)
		}
		if _, err := decodeTable(encoded[:random.IntN(len(encoded))], samples, 3); err == nil {
			t.Fatalf("a cut table of %d samples was taken", samples)
		}
	}
}

// FuzzDecode holds that damage is an error, and no panic.
func FuzzDecode(f *testing.F) {
	f.Add(sparse([]float64{1, 10, 0, 0, 2.5, -7}, 2, []bool{true, false, true}).encode())
	f.Add((&tally{profiles: 2, minutes: []minutes{{5, 6}}, totals: []float64{1, 2}}).encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if sums, err := decodeTable(data, 3, 2); err == nil && len(sums) != 6 {
			t.Errorf("sums = %v", sums)
		}
		var first, again tally
		of := &stream{shape: &shape{traits: traits{Types: make([]prof.SampleType, 2)}}}
		if first.decode(data, of) == nil && (again.decode(first.encode(), of) != nil || !slices.Equal(first.minutes, again.minutes)) {
			t.Errorf("%+v came back as %+v", first, again)
		}
	})
}
