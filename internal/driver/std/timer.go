//go:build ignore

// This file joins package testing/internal/testdeps. It follows the benchmark's
// timer, to keep set-up out of CPU time and out of profiles.

package testdeps

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// cpuProfileHz is above what many kernels deliver. Only shares of the samples
// are used, so that does no harm.
const cpuProfileHz = 1000

type timer struct {
	running    bool
	cpu        time.Duration
	cpuAtStart time.Duration

	// A profile cannot forget, so it starts at the run's last reset. That is
	// taken to be the one that was last in the run before.
	resets, lastReset int
	kind              Profile
	file              *os.File
	armed             bool
	untimed           context.Context
}

// flushed keeps an allocation from being optimised away.
var flushed *[32]byte

func (t *timer) begin() {
	t.lastReset, t.resets = t.resets, 0
	t.running, t.armed = false, false
}

// profile calls sample, under the profile that run asks for.
func (t *timer) profile(run *Run, sample func()) {
	t.begin()
	if run.Profile == "" {
		sample()
		return
	}
	var err error
	t.file, err = os.Create(run.File)
	must(err)
	t.kind, t.untimed = run.Profile, pprof.WithLabels(context.Background(), pprof.Labels(UntimedLabel, "true"))
	sample()
	if !t.armed {
		// There were fewer resets this time. Now the count is right.
		t.begin()
		sample()
	}
	switch t.kind {
	case CPUProfile:
		pprof.StopCPUProfile()
	case AllocProfile:
		runtime.GC() // publishes the counts
		fallthrough
	default:
		must(pprof.Lookup(string(t.kind)).WriteTo(t.file, 0))
	}
	must(t.file.Close())
	t.kind = ""
}

func (t *timer) TimerResets() {
	if t.resets++; t.kind != "" && t.resets == t.lastReset {
		t.arm()
	}
	t.cpu, t.cpuAtStart = 0, processCPU()
}

func (t *timer) TimerStarts() {
	t.running, t.cpuAtStart = true, processCPU()
	t.record()
}

func (t *timer) TimerStopped() {
	t.running = false
	t.cpu += processCPU() - t.cpuAtStart
	t.record()
}

func (t *timer) arm() {
	t.armed = true
	if t.kind == CPUProfile {
		// Setting the rate first is the only way to choose it. The runtime
		// prints a warning, which whet doesn't show.
		runtime.SetCPUProfileRate(cpuProfileHz)
		must(pprof.StartCPUProfile(t.file))
	}
	t.record()
}

// record makes the profile follow the timer.
func (t *timer) record() {
	if !t.armed {
		return
	}
	rate, labels := 1, context.Background()
	if !t.running {
		rate, labels = 0, t.untimed
	}
	switch t.kind {
	case CPUProfile:
		pprof.SetGoroutineLabels(labels)
	case BlockProfile:
		runtime.SetBlockProfileRate(rate * 10_000)
	case AllocProfile:
		runtime.MemProfileRate = rate
		flushed = new([32]byte) // the first allocation after a change of rate is always recorded
	}
}

func must(err error) {
	if err != nil {
		panic("whet: write a profile: " + err.Error())
	}
}
