//go:build ignore

// This file joins package testing. It walks the tests in place of the benchmarks, and
// presents the one that whet seeks as a benchmark whose operation is a run of that test.

package testing

import (
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A WhetTestDriver steers the walk over tests and their subtests.
type WhetTestDriver interface {
	WhetDriver
	// Seeks reports whether a test that was entered is the one to repeat.
	Seeks(name string) bool
	// TestBegins is told of any other, and whether the pattern selects the whole of it.
	// TestEnds is told once its subtests and clean-up have run too.
	TestBegins(name string, isWhole bool) (id string)
	TestEnds(id string, failed, skipped bool)
}

// WhetTests is nil unless tests are the workloads.
var WhetTests WhetTestDriver

// WhetExampleChecks is how many runs of an example have their output checked, which takes
// a pipe and a goroutine. The output of later runs is discarded.
var WhetExampleChecks = 1

// whetDeadline is go test's default, which a test may expect T.Deadline to give.
const whetDeadline = 10 * time.Minute

var whetWalk struct {
	main        *M
	steering    sync.Mutex // as several goroutines may call Run
	holding     atomic.Bool
	usedContext atomic.Bool
}

func whetWalkTests(matchString func(pat, str string) (bool, error)) {
	tests := append([]InternalTest(nil), whetWalk.main.tests...)
	for _, example := range whetWalk.main.examples {
		tests = append(tests, InternalTest{example.Name, whetExample(example)})
	}
	*match = *matchBenchmarks
	if *timeout == 0 {
		*timeout = whetDeadline // which by now sets no alarm
	}
	RunTests(matchString, tests)
}

func whetExample(example InternalExample) func(*T) {
	checks := WhetExampleChecks
	var discard *os.File
	return func(t *T) {
		if checks > 0 {
			checks--
			if !runExample(example) {
				t.Output().Write([]byte("its output is not the one that its comment gives\n"))
				t.Fail()
			}
			return
		}
		if discard == nil {
			discard, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		}
		defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
		os.Stdout = discard
		example.F()
	}
}

// Parallel does nothing under whet. So a subtest has ended when Run returns, and
// whatever the process does belongs to one test.
func (t *T) Parallel() {
	if WhetTests == nil {
		t.whet_Parallel()
	}
}

func (c *common) Context() context.Context {
	whetWalk.usedContext.Store(true)
	return c.whet_Context()
}

func (t *T) Run(name string, f func(*T)) bool {
	if WhetTests == nil || whetWalk.holding.Load() {
		return t.whet_Run(name, f)
	}
	var begun *T
	var id string
	defer func() {
		if begun != nil {
			whetWalk.steering.Lock()
			defer whetWalk.steering.Unlock()
			WhetTests.TestEnds(id, begun.Failed(), begun.Skipped())
		}
	}()
	return t.whet_Run(name, func(t *T) {
		if id = t.whetSteer(f); id != "" {
			begun = t
			f(t)
		}
	})
}

// whetSteer returns the id of a test that is to run once, and otherwise "".
func (t *T) whetSteer(f func(*T)) (id string) {
	whetWalk.steering.Lock()
	defer whetWalk.steering.Unlock()
	switch {
	case !WhetTests.Enter(t.name):
	case WhetTests.Seeks(t.name):
		t.whetHold(f)
	default:
		matchMutex.Lock()
		_, isPartial := t.tstate.match.filter.matches(strings.Split(t.name, "/"), t.tstate.match.matchFunc)
		matchMutex.Unlock()
		return WhetTests.TestBegins(t.name, !isPartial)
	}
	return ""
}

// whetHold serves samples of a test, while its parents wait with their set-up alive.
func (t *T) whetHold(f func(*T)) {
	whetWalk.holding.Store(true)
	defer whetWalk.holding.Store(false)
	b := &B{common: common{name: t.name}}
	b.benchFunc = func(b *B) {
		benchmarkLock.Unlock() // the test may call Benchmark
		defer benchmarkLock.Lock()
		t.whetSample(b, f)
	}
	b.WhetSample(1, false, false)
	WhetTests.Left(b, true)
}

// whetSample runs a test b.N times. All the runs share one T and one goroutine, as a
// benchmark's iterations do, since starting a test costs more than many tests' own work.
func (t *T) whetSample(b *B, f func(*T)) {
	selector := allMatcher()
	selector.skip, selector.matchFunc = t.tstate.match.skip, t.tstate.match.matchFunc
	var log strings.Builder
	// A parent of level 0 leaves the name as it is, and so the test sees its own each time.
	parent := &T{common: common{w: &log}, tstate: newTestState(1, selector)}
	parent.tstate.deadline = time.Now().Add(*timeout)
	var repeated *T
	parent.whet_Run(t.name, func(t *T) {
		repeated = t
		b.ResetTimer()
		for i := 0; i < b.N && !t.failed; i++ {
			f(t)
			t.whetRenew()
		}
		b.StopTimer()
	})
	b.failed, b.skipped = repeated.Failed(), repeated.Skipped()
	// A subtest's closure may report to its parent's T.
	for c := t.parent; c != nil; c = c.parent {
		b.failed = b.failed || c.Failed()
	}
	b.output = append(b.output, log.String()...)
}

// whetRenew ends one run of a test, and readies the T for the next.
func (t *T) whetRenew() {
	if len(t.cleanups) > 0 || whetWalk.usedContext.Load() {
		t.runCleanup(normalPanic)
		whetWalk.usedContext.Store(false)
		t.ctx, t.cancelCtx = context.WithCancel(context.Background())
		t.tempDirSeq = 0
	}
	if len(t.output) > 0 && !t.failed {
		t.mu.Lock()
		t.output = t.output[:0]
		t.mu.Unlock()
	}
	if t.hasSub.Load() {
		t.tstate.match.clearSubNames()
	}
}
