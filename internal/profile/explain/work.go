package explain

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

// IsTimed reports whether a benchmark's timer ran during a CPU sample or a snapshot.
func IsTimed(sample prof.Sample) bool {
	// Goroutines that set-up starts inherit its label, and yet do timed work.
	return sample.Label(driver.UntimedLabel) == "" || !onBenchmarkGoroutine(sample.Stack)
}

// IsWork reports whether a stack from a benchmark is of its operations, and not of
// its set-up, the harness or the profiler. What the runtime and libraries do on
// goroutines of their own is work.
func (e *Explainer) IsWork(tree *workspace.Tree, stack []prof.Frame) bool {
	source := e.sourceOf(tree)
	own, beneath := source.ownFrames(stack), stack
	if len(own) > 0 {
		beneath = stack[:own[0].index]
	}
	isOverhead := func(f prof.Frame) bool {
		isProfiler := len(own) == 0 && strings.HasPrefix(f.Function, "runtime/pprof.")
		return isProfiler || isHarness(f)
	}
	return !slices.ContainsFunc(own, source.isSetup) && !slices.ContainsFunc(beneath, isOverhead)
}
