package judge

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// measuredAs returns a benchmark's comparisons. The base takes 100 ns, 1,000 bytes and 10 allocations.
func measuredAs(name string, verdict bench.Verdict, low, high, bytes, allocs float64) []bench.Comparison {
	b := bench.Benchmark{Package: "p", Name: name}
	amount := func(unit string, base, head float64) bench.Comparison {
		c := bench.Comparison{Benchmark: b, Unit: unit, Base: base, Head: head, Verdict: bench.Same}
		if head < base {
			c.Verdict = bench.Better
		} else if head > base {
			c.Verdict = bench.Worse
		}
		return c
	}
	ratio := (low + high) / 2
	time := bench.Comparison{Benchmark: b, Unit: unit.Time, Base: 100, Head: 100 * ratio, Ratio: &ratio, Low: &low, High: &high, Verdict: verdict}
	return []bench.Comparison{time, amount(unit.Bytes, 1000, bytes), amount(unit.Allocs, 10, allocs)}
}

func TestOnlyAGainWithNothingSlowerIsAccepted(t *testing.T) {
	faster := measuredAs("BenchmarkA", bench.Better, 0.5, 0.6, 1000, 10)
	unaffected := measuredAs("BenchmarkB", bench.Same, 1, 1, 1000, 10)
	unaffected[0].Method = bench.Unaffected
	metric := bench.Comparison{Benchmark: faster[0].Benchmark, Unit: "errors/op", Base: 1, Head: 9, Verdict: bench.Worse}
	type all = [][]bench.Comparison
	for name, test := range map[string]struct {
		measured   all
		uncompared []bench.Note
		want       Verdict
		kind       Kind
		says       string
	}{
		"faster":           {all{faster, unaffected}, nil, Accept, Gain, "-45.0% in BenchmarkA"},
		"less memory":      {all{measuredAs("BenchmarkA", bench.Same, 0.99, 1.01, 500, 5)}, nil, Accept, Gain, "10 → 5 allocs/op"},
		"a fair trade":     {all{measuredAs("BenchmarkA", bench.Better, 0.5, 0.6, 1900, 30)}, nil, Accept, Memory, "costs memory"},
		"a dear trade":     {all{measuredAs("BenchmarkA", bench.Better, 0.5, 0.6, 2100, 1)}, nil, Reject, Memory, "BenchmarkA"},
		"a map for a scan": {all{measuredAs("BenchmarkA", bench.Better, 0.1, 0.2, 90000, 30)}, nil, Accept, Memory, "costs memory"},
		"memory elsewhere": {all{faster, measuredAs("BenchmarkB", bench.Same, 0.99, 1.01, 1500, 10)}, nil, Reject, Memory, "BenchmarkB"},
		"one is slower":    {all{faster, measuredAs("BenchmarkB", bench.Worse, 1.04, 1.06, 1000, 10)}, nil, Reject, Slower, "+5.0% in BenchmarkB"},
		"a worse metric":   {all{faster, {metric}}, nil, Reject, Slower, "errors/op"},
		"one may be":       {all{faster, measuredAs("BenchmarkB", bench.Unsure, 0.9, 1.3, 1000, 10)}, nil, Unsure, Slower, "BenchmarkB"},
		"one hardly is":    {all{faster, measuredAs("BenchmarkB", bench.Unsure, 0.97, 1.04, 1000, 10)}, nil, Accept, Gain, "BenchmarkA"},
		"the same":         {all{measuredAs("BenchmarkA", bench.Same, 0.99, 1.01, 1000, 10)}, nil, Reject, NoGain, "same time"},
		"perhaps faster":   {all{measuredAs("BenchmarkA", bench.Unsure, 0.9, 1.01, 1000, 10)}, nil, Unsure, NoGain, "-10.0%"},
		"none reached":     {all{unaffected}, nil, Unsure, NoGain, "no workload"},
		"none at all":      {nil, nil, Unsure, NoGain, "no workload"},
		"one uncompared":   {all{faster}, []bench.Note{{Message: "BenchmarkC was not compared", Fix: "mend it"}}, Unsure, Unchecked, "BenchmarkC"},
	} {
		t.Run(name, func(t *testing.T) {
			measured := &bench.Report{Uncompared: test.uncompared}
			for _, comparisons := range test.measured {
				measured.Comparisons = append(measured.Comparisons, comparisons...)
			}
			j := &judging{report: newReport(workspace.Revision{})}
			j.weigh(measured)
			reasons := j.report.ReasonsTo(test.want)
			if j.report.Verdict != test.want || reasons[0].Kind != test.kind || !strings.Contains(reasons[0].Message, test.says) {
				t.Fatalf("got %s for %+v, want %s of kind %s with %q", j.report.Verdict, j.report.Reasons, test.want, test.kind, test.says)
			}
			if test.want == Unsure && reasons[0].Next == "" {
				t.Error("the doubt does not say what would settle it")
			}
		})
	}
}
