package fix

import (
	"testing"

	"github.com/whet/whet/internal/measure/bench"
)

func TestAnUntracedBenchmarkIsNotSaidToMissASite(t *testing.T) {
	b := bench.Benchmark{Name: "BenchmarkA"}
	one := baseline{benchmarks: []bench.Benchmark{b}}
	for want, p := range map[string]*profiler{
		"no benchmark reaches it":                                   {},
		"no benchmark spends 2% here":                               {baseline: one, latest: map[bench.Benchmark]*profile{b: {}}},
		"time ran out before a benchmark was found that reaches it": {baseline: one},
	} {
		if got := p.whyUnmeasured(function{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
