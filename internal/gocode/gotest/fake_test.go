package gotest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
)

// The lengths of a test: one that can be run as often as a trial likes, and one that cannot.
const quick, slow = time.Millisecond, time.Minute

// A fakeTest ends in a way that may depend on chance, and on the tests before it.
type fakeTest func(r *rand.Rand, earlier map[string]Status) Status

func always(s Status) fakeTest { return sometimes(s, 1) }

// sometimes passes otherwise.
func sometimes(s Status, rate float64) fakeTest {
	return func(r *rand.Rand, _ map[string]Status) Status {
		if r.Float64() < rate {
			return s
		}
		return Passed
	}
}

// after ends in one way if another test has run in the process, and otherwise in another.
func after(other string, then, alone Status) fakeTest {
	return func(_ *rand.Rand, earlier map[string]Status) Status {
		if earlier[other] != 0 {
			return then
		}
		return alone
	}
}

// tests are run in the order of their names. A subtest named * has a new name each time.
type tests map[string]fakeTest

// A fakeVersion is a [Runner] of one package, on a clock of its own.
type fakeVersion struct {
	tests       tests
	diesAtStart float64 // the chance of that
	exitsAtOnce bool    // with status 0
	leaks       bool    // TestMain fails after the tests
	unbuildable bool

	rand   *rand.Rand
	length time.Duration  // of each test
	began  map[string]int // how often each test has
	hangs  int
}

var fakePackage = &workspace.Package{ImportPath: "p"}

// seeded returns a version that has not run yet.
func (v fakeVersion) seeded(seed, stream uint64, length time.Duration) *fakeVersion {
	v.rand, v.length, v.began = rand.New(rand.NewPCG(seed, stream)), length, map[string]int{}
	return &v
}

func (v *fakeVersion) Run(ctx context.Context, _ []*workspace.Package, selected Selection) ([]*Run, error) {
	run := &Run{Package: fakePackage, Statuses: map[string]Status{"": Failed}, CutShort: true, Took: quick}
	switch {
	case v.unbuildable:
		run.BuildError, run.Took = errors.New("undefined: x"), 0
	case v.exitsAtOnce:
		run.Statuses[""] = Passed
	case v.rand.Float64() >= v.diesAtStart:
		v.runTests(run, namesIn(fakePackage, selected.Only), namesIn(fakePackage, selected.Skip))
	}
	return []*Run{run}, ctx.Err()
}

func (v *fakeVersion) runTests(run *Run, only, skip []string) {
	run.CutShort = false
	for _, name := range slices.Sorted(maps.Keys(v.tests)) {
		parent := TopLevel(name)
		isSelected := len(only) == 0 || slices.Contains(only, parent)
		if !isSelected || slices.Contains(skip, name) {
			continue
		}
		status := v.tests[name](v.rand, run.Statuses)
		v.began[name]++
		run.Took += v.length
		if status == Hung {
			v.hangs++
			run.Took += slow
		}
		if name != parent {
			run.Statuses[parent] = max(run.Statuses[parent], min(status, Failed))
		}
		if name == parent+"/*" {
			name = fmt.Sprint(parent, "/", v.rand.Uint64())
		}
		run.Statuses[name] = status
	}
	if len(run.Failures()) == 0 && !v.leaks {
		run.Statuses[""] = Passed
	}
}
