package fix

import (
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

func isTest(b bench.Benchmark) bool { return b.Kind() == bench.TestKind }

func isNoTest(b bench.Benchmark) bool { return !isTest(b) }

// areTests is false for no workloads.
func areTests(workloads []bench.Benchmark) bool {
	return len(workloads) > 0 && !slices.ContainsFunc(workloads, isNoTest)
}

// canShowGain reports whether a gain in some workloads is evidence for a candidate, given
// where that may lose. Tests favour tiny inputs, so they speak only for one that never does.
func canShowGain(workloads []bench.Benchmark, mayLose string) bool {
	return mayLose == "" || !areTests(workloads)
}

// bestWitnesses leaves out the tests, unless there is nothing else. The user chose the
// inputs of the others to be measured.
func bestWitnesses(workloads []bench.Benchmark) []bench.Benchmark {
	if areTests(workloads) {
		return workloads
	}
	return subset.Where(workloads, isNoTest)
}
