package bench

// This file makes workloads of tests.

import (
	"context"
	"errors"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/repeat"
)

// A testPool is the tests of one version that could be workloads.
type testPool struct{}

// SpareTests returns the tests that ran once with nothing against them, and that are not
// among the suite's Benchmarks.
func (s *Suite) SpareTests() []*repeat.Test { return nil }

// TestOf returns what is known of one of the suite's Benchmarks, or nil if it is no test.
func (s *Suite) TestOf(Benchmark) *repeat.Test { return nil }

// Qualify reports whether one of [Suite.SpareTests] can be repeated, which takes some tens
// of milliseconds the first time. If it can, its Time and Ran are now those of a warm
// run. If not, it is no longer spare, and [Suite.Notes] says why.
func (s *Suite) Qualify(context.Context, *repeat.Test) (bool, error) { return false, nil }

// Admit adds a test that has qualified to the suite's Benchmarks.
func (s *Suite) Admit(*repeat.Test) Benchmark { return Benchmark{} }

// LeaveOut removes a test from the suite's Benchmarks after it has failed.
func (s *Suite) LeaveOut(Benchmark, *Failure) {}

func (s *Suite) listTests(context.Context, *workspace.Package) ([]Benchmark, error) {
	return nil, errors.ErrUnsupported
}

func (s *Suite) chooseTests(context.Context) error { return nil }

func (s *Suite) leftOutNotes() []Note { return nil }

// kindOf returns the kind of the workloads that a package has in this run.
func (s *shared) kindOf(string) Kind { return BenchmarkKind }

// launch says how to start a package's test binary, whichever that is.
func (s *shared) launch(pkg *workspace.Package) gotest.Launch {
	return gotest.Launch{
		Package: pkg, Bench: s.Bench, Skip: s.Skip, Benchtime: "1x", Short: s.Short,
		Args: s.Args, Env: s.Env, Patience: s.Timeout,
	}
}
