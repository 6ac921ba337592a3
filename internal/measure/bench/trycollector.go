package bench

// This file is about settings that change how the runtime collects garbage.

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

// A sample starts on a freshly collected heap and ends, on average, half way to the next
// collection. With this many it misses a sixteenth of the collector's work.
const trialGCs = 8

// heapFloor is the least heap goal at GOGC=100. It governs while under half of it is live.
const heapFloor = 4 << 20

func (t *trial) pacesCollector() bool { return t.setting.Has("GOGC", "GOMEMLIMIT") }

func (t *trial) mayChangeCollector() bool {
	return t.pacesCollector() || t.setting.Has("GODEBUG", "GOMAXPROCS", "GOEXPERIMENT", "GOTOOLCHAIN", "GOROOT")
}

// spanCollections makes a workload's samples long enough to hold the collector's work on
// both sides, unless the user gave their length. That also rules out the low-noise
// methods, which are blind to it. A command's sample is its whole life.
func (t *trial) spanCollections(ctx context.Context, b Benchmark, given time.Duration) error {
	if !t.mayChangeCollector() || b.Kind() == CommandKind || given > 0 || t.head.Iterations > 0 {
		return nil
	}
	var length time.Duration
	for _, side := range t.sides() {
		side.SampleTime = 0
		needed, err := side.lengthToCollect(ctx, b)
		if err != nil {
			return err
		}
		length = max(length, needed)
		side.Close()
	}
	if length == 0 {
		return nil
	}
	for _, side := range t.sides() {
		side.SampleTime = length
		delete(side.calibrations, b)
	}
	return nil
}

// lengthToCollect returns how long a sample takes to span trialGCs, up to about
// longestSample. It is 0 for a workload that hardly allocates.
func (s *Suite) lengthToCollect(ctx context.Context, b Benchmark) (time.Duration, error) {
	subject, c, err := s.calibrated(ctx, b)
	if err != nil || !c.allocatesHeavily() || c.reportsTime() {
		return 0, err
	}
	least := c.wantedLength(s.Options)
	for c.full.GCs < sampleGCs {
		const growth = 4 // the last run is then most of the cost
		n := min(growth*c.full.N, c.iterationsFor(longestSample))
		if float64(n) < minCountGrowth*float64(c.full.N) {
			return longestSample, nil
		}
		if c.full, err = subject.run(ctx, driver.Run{N: n}); err != nil {
			return 0, err
		}
	}
	return min(max(c.full.Time*trialGCs/time.Duration(c.full.GCs), least), longestSample), nil
}

// watchCollector remembers a workload whose figures say little of the setting in production.
func (t *trial) watchCollector(b Benchmark, runs [2]Run) {
	base, head := runs[baseSide].last(), runs[headSide].last()
	if !t.pacesCollector() || b.Kind() == CommandKind || base.GCs == 0 {
		return
	}
	if base.LiveHeap < heapFloor/2 {
		t.onHeapFloor = append(t.onHeapFloor, b)
	}
	collects := func(s driver.Sample) bool { return s.GCs >= sampleGCs }
	if head.GCs < base.GCs && !slices.ContainsFunc(runs[headSide].Samples, collects) {
		t.seldomCollected = append(t.seldomCollected, b)
	}
}

func (t *trial) noteCollector() {
	t.noteAll(t.onHeapFloor, fmt.Sprintf("had under %d MiB live, so the figures are those of the heap goal's %d MiB floor. "+
		"A program that holds more may gain less, and pays more memory for it: try the setting with --exec, "+
		"or keep as much live as production does", heapFloor>>21, heapFloor>>20))
	t.noteAll(t.seldomCollected, fmt.Sprintf("collected fewer than %d times in a sample with this setting, "+
		"so a longer run may gain less and take more memory; try a longer --benchtime", sampleGCs))
}

// noteAll says the same of several workloads in one note. The message must read on from
// one name or from several.
func (t *trial) noteAll(workloads []Benchmark, message string) {
	switch others := len(workloads) - 1; {
	case others == 0:
		t.note(workloads[0], message)
	case others > 0:
		t.note(workloads[0], fmt.Sprintf("and %s %s", unit.Plural(others, "other"), message))
	}
}
