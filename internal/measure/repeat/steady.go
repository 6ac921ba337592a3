package repeat

// This file tells from some runs of a test whether each does the same work.

import (
	"fmt"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/base/unit"
)

const (
	// Later runs are served from a cache if they execute this many times fewer statements.
	cachedStatements = 4
	// What is cached may be a library's work, which has no counters. That shows as a first
	// run that takes this many times as long.
	cachedTime = 10
	// Where the user's code runs just the same, the first must take this much more too, as
	// it also pays for page faults and for the tables that libraries fill once.
	coldStart = 2 * time.Millisecond
)

// caching compares a warm batch with two first runs: the test's in the survey, and that in
// a process of its own. What is initialised once for all inputs is no cache, and in the
// survey an earlier test has usually paid for it. So the cheaper of the two counts.
func caching(surveyed *Test, first, warm batch) *Refusal {
	statements := min(float64(surveyed.Ran.Statements()), first.statements())
	took, allowed := min(surveyed.Time, first.Time), cachedTime*warm.each()
	if proc.HasFineCPUClock {
		took = min(took, first.CPU)
	}
	if statements <= warm.statements() {
		allowed += coldStart
	}
	switch {
	case statements > cachedStatements*warm.statements():
		return &Refusal{Caches, change(statements, warm.statements(), "statements")}
	case took > allowed:
		return &Refusal{Caches, changeInTime(took, warm.each())}
	}
	return nil
}

func changeInTime(before, after time.Duration) string {
	return unit.Duration(float64(before)) + ", then " + unit.Duration(float64(after))
}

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
		isTooShortToTell := !proc.HasFineCPUClock && b.Time < 2*coarseStep
		if isBusy || isTooShortToTell {
			return nil
		}
	}
	return &Refusal{Reason: Waits}
}
