package fix

import (
	"testing"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

func TestOnlyHarmlessGainsAreKept(t *testing.T) {
	time := func(v bench.Verdict, ratio, high float64) bench.Comparison {
		return bench.Comparison{Verdict: v, Ratio: &ratio, Low: &ratio, High: &high}
	}
	memory := func(v bench.Verdict, base, head float64) bench.Comparison {
		return bench.Comparison{Verdict: v, Base: base, Head: head}
	}
	faster, same := time(bench.Better, 0.5, 0.6), time(bench.Same, 1, 1.01)
	fewer := memory(bench.Better, 10, 5)
	fasterWith := func(name string, base, head float64) bench.Outcome {
		worse := memory(bench.Worse, base, head)
		worse.Unit = name
		return bench.Outcome{Time: faster, Metrics: []bench.Comparison{worse}}
	}
	for name, c := range map[string]struct {
		outcome bench.Outcome
		want    bool
	}{
		"faster":                          {bench.Outcome{Time: faster}, true},
		"faster, with more CPU time":      {fasterWith(unit.CPU, 1e6, 1.05e6), false},
		"faster, with a 5% higher peak":   {fasterWith(unit.Peak, 100e6, 105e6), true},
		"faster, with a 20% higher peak":  {fasterWith(unit.Peak, 100e6, 120e6), false},
		"no change":                       {bench.Outcome{Time: same}, false},
		"perhaps faster":                  {bench.Outcome{Time: time(bench.Unsure, 0.9, 1.05)}, false},
		"fewer allocations":               {bench.Outcome{Time: same, Allocs: fewer}, true},
		"fewer allocations, but slower":   {bench.Outcome{Time: time(bench.Worse, 1.2, 1.3), Allocs: fewer}, false},
		"fewer allocations, maybe slower": {bench.Outcome{Time: time(bench.Unsure, 0.99, 1.3), Allocs: fewer}, false},
		"fewer allocations, more bytes":   {bench.Outcome{Time: same, Allocs: fewer, Bytes: memory(bench.Worse, 1000, 1050)}, false},
		"faster, 5% more bytes":           {bench.Outcome{Time: faster, Bytes: memory(bench.Worse, 10000, 10500)}, true},
		"faster, 20% more bytes":          {bench.Outcome{Time: faster, Bytes: memory(bench.Worse, 10000, 12000)}, false},
		"faster, one allocation more":     {bench.Outcome{Time: faster, Allocs: memory(bench.Worse, 1, 2)}, true},
		"faster, two allocations more":    {bench.Outcome{Time: faster, Allocs: memory(bench.Worse, 0, 2)}, false},
	} {
		if got := c.outcome.IsGain(); got != c.want {
			t.Errorf("%s: kept is %v, want %v", name, got, c.want)
		}
	}
}

func TestASmallGainIsGivenUpOnlyBelowTheUsersThreshold(t *testing.T) {
	ratio, low, high := 0.99, 0.985, 1.001
	perhapsOnePercent := bench.Outcome{Time: bench.Comparison{Verdict: bench.Unsure, Ratio: &ratio, Low: &low, High: &high}}
	for threshold, want := range map[float64]bool{0.02: true, 0.005: false} {
		if got := onceGainIsDecided(threshold)(perhapsOnePercent); got != want {
			t.Errorf("with a threshold of %v, given up is %v", threshold, got)
		}
	}
}
