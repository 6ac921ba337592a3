package bench

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/gotest"
)

// A Kind is a kind of workload. Its value is the word for one in a message.
type Kind string

// A subtest and an example count as a test.
const (
	BenchmarkKind Kind = "benchmark"
	TestKind      Kind = "test"
	CommandKind   Kind = "command"
)

// Kind goes by the name. That of a command starts with its package, as "./cmd/app -v" does.
func (b Benchmark) Kind() Kind {
	switch {
	case strings.HasPrefix(b.Name, "Benchmark"):
		return BenchmarkKind
	case strings.HasPrefix(b.Name, "Test"), strings.HasPrefix(b.Name, "Example"):
		return TestKind
	}
	return CommandKind
}

// isRunAs reports whether go test takes a function of a test file for one of the kind.
func (k Kind) isRunAs(function string) bool {
	if k == TestKind {
		return gotest.IsRunAs(function, "Test") || gotest.IsRunAs(function, "Example")
	}
	return k == BenchmarkKind && gotest.IsRunAs(function, "Benchmark")
}

// NounFor returns the word for one of some workloads: that of their kind, if they have one.
func NounFor(workloads []Benchmark) string {
	if len(workloads) == 0 {
		return string(BenchmarkKind)
	}
	kind := workloads[0].Kind()
	if slices.ContainsFunc(workloads, func(b Benchmark) bool { return b.Kind() != kind }) {
		return "workload"
	}
	return string(kind)
}
