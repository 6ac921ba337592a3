package fix

import (
	"testing"

	"github.com/whet/whet/internal/bench"
)

func TestAnUntracedBenchmarkIsNotSaidToMissASite(t *testing.T) {
	b := bench.Benchmark{Name: "BenchmarkA"}
	for want, s := range map[string]*search{
		"no benchmark reaches it":                                   {},
		"no benchmark spends 2% here":                               {benchmarks: []bench.Benchmark{b}, profiles: map[bench.Benchmark]profile{b: {}}},
		"time ran out before a benchmark was found that reaches it": {benchmarks: []bench.Benchmark{b}},
	} {
		if got := s.whyUnmeasured(hotSite{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
