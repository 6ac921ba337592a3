package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIntervalHoldsHoweverOftenItIsLookedAt(t *testing.T) {
	noises := map[string]func(*rand.Rand) float64{
		"normal":  (*rand.Rand).NormFloat64,
		"uniform": func(r *rand.Rand) float64 { return r.Float64() - 0.5 },
		"heavy":   func(r *rand.Rand) float64 { return r.NormFloat64() / r.NormFloat64() },
		"spiky": func(r *rand.Rand) float64 {
			return r.NormFloat64() * map[bool]float64{false: 1, true: 30}[r.IntN(5) == 0]
		},
	}
	const trials, looks, alpha = 600, 80, 0.05
	for name, noise := range noises {
		r, misses := rand.New(rand.NewPCG(1, 2)), 0
		for range trials {
			var xs []float64
			for range looks {
				xs = append(xs, noise(r))
				if v := Summarize(xs).Interval(alpha); v.Low > 0 || v.High < 0 {
					misses++
					break
				}
			}
		}
		if rate := float64(misses) / trials; rate > alpha {
			t.Errorf("%s noise: the interval missed in %.1f%% of runs, want at most %.0f%%", name, rate*100, alpha*100)
		}
	}
}

func TestLargeEffectShowsInFiveObservations(t *testing.T) {
	xs := []float64{1.9, 2.1, 2.05, 1.95, 2}
	if v := Summarize(xs[:3]).Interval(0.01); v.Bounded() {
		t.Errorf("three observations gave bounds: %v", v)
	}
	if v := Summarize(xs).Interval(0.01); v.Low < 1.5 || v.High > 2.5 {
		t.Errorf("five observations gave %v, want about 2", v)
	}
	if !slices.Equal(xs, []float64{1.9, 2.1, 2.05, 1.95, 2}) {
		t.Errorf("the observations were reordered: %v", xs)
	}
}

func TestEqualValuesAndOneOutlierGiveThatValue(t *testing.T) {
	xs := append(slices.Repeat([]float64{0.1}, 9), 1000)
	if got, want := Summarize(xs).Interval(0.01), (Interval{0.1, 0.1, 0.1}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGroupErrorSeesOffsetsAndNotNoise(t *testing.T) {
	offset := [][]float64{{1, 1, 1}, {-1, -1, -1}, {1, 1, 1}, {-1, -1, -1}}
	if got := Combine(offset).GroupError(); math.Abs(got-0.5) > 1e-9 {
		t.Errorf("four groups a unit apart: got %v, want 0.5", got)
	}
	noisy := [][]float64{{5, -4, 1}, {-5, 4, -1}}
	if got := Combine(noisy).GroupError(); got != 0 {
		t.Errorf("groups that differ by less than their noise: got %v, want 0", got)
	}
}

func TestAnUnusualSpreadGetsStudentsQuantile(t *testing.T) {
	groups := [][]float64{{1, 1, 1}, {-1, -1, -1}, {1, 1, 1}, {-1, -1, -1}}
	if got := Combine(groups[:1]).GroupRadius(0.02, 2, 0.01); got != 0.04 {
		t.Errorf("one group: got %v, want twice the usual spread", got)
	}
	// For a fifth of that alpha and three degrees of freedom the quantile is 5.841.
	if got, want := Combine(groups).GroupRadius(0, 2, 0.05), 5.841/math.Sqrt(3); math.Abs(got-want) > 0.001 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGroupsWeighTheSameWhateverTheirSize(t *testing.T) {
	if got := Combine([][]float64{{1, 1}, slices.Repeat([]float64{3}, 100)}).Mean; got != 2 {
		t.Errorf("got %v, want 2", got)
	}
	xs := []float64{1, 4, 2, 8, 5, 7}
	if one, plain := Combine([][]float64{xs}).Interval(0.01), Summarize(xs).Interval(0.01); math.Abs(one.High-plain.High) > 1e-9 {
		t.Errorf("one group gives %v, and its values alone %v", one, plain)
	}
}
