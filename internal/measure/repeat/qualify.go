package repeat

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	// Three batches tell growth, which shows twice, from a thing that happened once.
	batches = 3
	// A batch is this long, but has so few runs that an effect which begins late is
	// not multiplied much.
	batchLength = 3 * time.Millisecond
	mostInBatch = 500
	// longWait is more than a first run loses to page faults and new threads.
	longWait = 10 * time.Millisecond

	// A test that waits for its siblings hangs when it runs alone. It is given up after
	// this many times what it took in the survey, and a margin for TestMain.
	patienceFactor = 10
	patienceMargin = 10 * time.Second
)

// Qualify reports whether a test of the survey can be repeated, and if not gives it a
// Refusal. It runs the test only the first time that it is asked.
func (s *Survey) Qualify(ctx context.Context, t *Test) (bool, error) {
	if t.Refusal != nil || t.isQualified {
		return t.Refusal == nil, nil
	}
	launch := s.launch
	launch.Patience = min(launch.Patience, patienceMargin+patienceFactor*max(t.toReach, t.Time))
	err := s.tree.Use(func(disk workspace.OnDisk) error {
		process, err := launch.Drive(ctx, disk)
		if err != nil {
			return err
		}
		trial := &trial{test: t, process: process, watcher: s.newWatcher(ctx, disk), blocks: s.blocks}
		trial.run(ctx)
		process.Close()
		t.refuse(trial.watcher.judge(process.Effects(), driver.Observation{})) // of its parents' clean-up
		return ctx.Err()
	})
	t.isQualified = err == nil && t.Refusal == nil
	return t.isQualified, err
}

// A trial repeats one test in a process of its own.
type trial struct {
	test    *Test
	process *driver.Process
	watcher *watcher
	blocks  []Block
}

// A batch is some runs of a test.
type batch struct {
	driver.Sample
	ran    Coverage
	queued time.Duration // that its threads waited for a CPU
}

func (b batch) statements() float64 { return float64(b.ran.Statements()) / float64(b.N) }
func (b batch) allocs() float64     { return float64(b.Allocs) / float64(b.N) }
func (b batch) bytes() float64      { return float64(b.Bytes) / float64(b.N) }
func (b batch) each() time.Duration { return max(b.Time/time.Duration(b.N), 1) }

func (t *trial) run(ctx context.Context) {
	first, ok := t.take(FailsAlone, func() (driver.Sample, error) { return t.process.Seek(ctx, t.test.Name, nil) })
	repeat := func(n int) (batch, bool) {
		return t.take(FailsAgain, func() (driver.Sample, error) { return t.process.Run(ctx, driver.Run{N: n}) })
	}
	if !ok {
		return
	}
	// A suite may have hundreds of tests that sleep, so one long wait settles it if the survey saw that too.
	isSlowAgain := min(first.Time, t.test.Time) > longWait
	if isSlowAgain && t.test.refuse(waiting([]batch{first})) {
		return
	}
	second, ok := repeat(1)
	if !ok {
		return
	}
	n := int(min(max(batchLength/second.each(), 1), mostInBatch))
	var later []batch
	for range batches {
		next, ok := repeat(n)
		if !ok {
			return
		}
		later = append(later, next)
	}
	t.test.Ran, t.test.Time = second.ran, slices.MinFunc(later, func(a, b batch) int { return int(a.Time - b.Time) }).each()
	for _, refusal := range []*Refusal{caching(first, later), growth(later), variation(later), waiting(later)} {
		t.test.refuse(refusal)
	}
}

// take reports whether the trial may go on. If the test fails, that is for the given reason.
func (t *trial) take(ifFails Reason, sample func() (driver.Sample, error)) (b batch, ok bool) {
	queued := t.process.Queued()
	var err error
	b.Sample, err = sample()
	t.test.refuse(t.watcher.judge(t.process.Effects(), b.Observation))
	switch {
	case errors.Is(err, driver.ErrMissing):
		t.test.refuse(&Refusal{ifFails, "it skips itself, or has another name"})
	case err != nil:
		t.test.refuse(&Refusal{ifFails, summary(err)})
	}
	ran := counts{}
	ran.add(b.Observation, t.blocks)
	b.ran, b.queued = ran.coverage(t.blocks), t.process.Queued()-queued
	return b, t.test.Refusal == nil
}

const (
	// A first run also fills tables that any program fills once. So later ones count as
	// served from a cache only if they execute this many times fewer statements.
	cachedStatements = 4
	// What is cached may be a library's work, which has no counters. That shows as fewer
	// statements, and a first run that is dearer by this factor and by this much.
	cachedCost   = 20
	cachedCPU    = 2 * time.Millisecond
	cachedAllocs = 2000
)

func caching(first batch, later []batch) *Refusal {
	last := later[len(later)-1]
	cpu := last.CPU / time.Duration(last.N)
	switch {
	case first.statements() > cachedStatements*last.statements():
		return &Refusal{Caches, change(first.statements(), last.statements(), "statements")}
	case first.statements() <= last.statements():
	case first.allocs() > cachedAllocs+cachedCost*last.allocs():
		return &Refusal{Caches, change(first.allocs(), last.allocs(), "allocations")}
	case first.CPU > cachedCPU+cachedCost*cpu && hasFineCPUClock():
		return &Refusal{Caches, fmt.Sprintf("%s, then %s", unit.Duration(float64(first.CPU)), unit.Duration(float64(cpu)))}
	}
	return nil
}

func hasFineCPUClock() bool { return runtime.GOOS != "windows" } // which counts in steps of 16 ms

func change(before, after float64, what string) string {
	return fmt.Sprintf("%s %s, then %s", unit.Count(before), what, unit.Count(after))
}

const (
	// steadyFactor is how much two batches may differ. Maps and pools account for less.
	steadyFactor = 1.25
	// The runtime, and pools that a collection has emptied, may add this much to a batch.
	strayAllocs = 64
	strayBytes  = 32 << 10
	// A test leaks if it keeps this many bytes for each second that it runs. At that rate a
	// comparison would end with a heap of some hundreds of megabytes.
	leakRate = 20 << 20
)

// growth looks for what rises from each batch to the next.
func growth(later []batch) *Refusal {
	first, last := later[0], later[len(later)-1]
	rises := func(isMore func(before, after batch) bool) bool {
		for i, before := range later[:len(later)-1] {
			if !isMore(before, later[i+1]) {
				return false
			}
		}
		return true
	}
	switch {
	case rises(func(a, b batch) bool { return b.statements() > steadyFactor*a.statements() }):
		return &Refusal{Grows, change(first.statements(), last.statements(), "statements")}
	case rises(func(a, b batch) bool { return float64(b.Bytes) > steadyFactor*float64(a.Bytes)+strayBytes }):
		return &Refusal{Grows, change(first.bytes(), last.bytes(), "bytes")}
	case rises(func(a, b batch) bool { return b.Goroutines-a.Goroutines >= b.N }):
		return &Refusal{Grows, "it leaves goroutines running"}
	case rises(keepsMemory):
		return &Refusal{Grows, "it keeps " + unit.Size(float64(last.LiveHeap-first.LiveHeap)/float64(first.N*(len(later)-1))) + " a run"}
	}
	return nil
}

// keepsMemory goes by the live heap, which is read before a batch.
func keepsMemory(a, b batch) bool {
	kept := float64(b.LiveHeap) - float64(a.LiveHeap)
	return kept > max(strayBytes, leakRate*min(a.Time, a.CPU).Seconds())
}

func variation(later []batch) *Refusal {
	spread := func(of func(batch) float64, slack float64, what string) *Refusal {
		values := make([]float64, len(later))
		for i, b := range later {
			values[i] = of(b)
		}
		if fewest, most := slices.Min(values), slices.Max(values); most > steadyFactor*fewest+slack {
			return &Refusal{Varies, fmt.Sprintf("%s to %s %s", unit.Count(fewest), unit.Count(most), what)}
		}
		return nil
	}
	if refusal := spread(batch.statements, 1, "statements"); refusal != nil {
		return refusal
	}
	return spread(batch.allocs, strayAllocs/float64(later[0].N), "allocations")
}

// waiting refuses a test that was idle for over half of every batch.
func waiting(later []batch) *Refusal {
	const coarseStep = 16 * time.Millisecond
	for _, b := range later {
		isBusy := b.CPU+b.queued >= b.Time/2
		isTooShortToTell := !hasFineCPUClock() && b.Time < 2*coarseStep
		if isBusy || isTooShortToTell {
			return nil
		}
	}
	return &Refusal{Reason: Waits}
}
