//go:build ignore

// This file joins package testing/internal/testdeps. It follows the benchmark's
// timer, to keep set-up out of CPU time and out of profiles.

package testdeps

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/pprof"
	"sync/atomic"
	"time"
)

// cpuProfileHz is above what many kernels deliver. Only shares of the samples
// are used, so that does no harm.
const cpuProfileHz = 1000

const (
	snapshotInterval = 2 * time.Millisecond
	maxSnapshots     = 5000
)

type timer struct {
	running    atomic.Bool
	cpu        time.Duration
	cpuAtStart time.Duration
	from, to   time.Time // of the last reset and the last stop

	// A profile cannot forget, so it starts at the run's last reset. That is
	// taken to be the one that was last in the run before.
	resets, lastReset int
	kind              Profile
	file              *os.File
	armed             bool
	untimed           context.Context
	stopSnapshots     chan struct{}
}

// flushed keeps an allocation from being optimised away.
var flushed *[32]byte

func (t *timer) begin() {
	t.lastReset, t.resets = t.resets, 0
	t.armed = false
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
	case Snapshots, HeapSnapshots:
		t.stopSnapshots <- struct{}{}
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
	t.cpu, t.cpuAtStart, t.from = 0, processCPU(), time.Now()
}

func (t *timer) TimerStarts() {
	t.running.Store(true)
	t.cpuAtStart = processCPU()
	t.record()
}

func (t *timer) TimerStopped() {
	t.running.Store(false)
	t.to = time.Now()
	t.cpu += processCPU() - t.cpuAtStart
	t.record()
}

func (t *timer) arm() {
	t.armed = true
	switch t.kind {
	case Snapshots, HeapSnapshots:
		t.stopSnapshots = make(chan struct{})
		go t.takeSnapshots()
	case CPUProfile:
		// Setting the rate first is the only way to choose it. The runtime
		// prints a warning, which whet doesn't show.
		runtime.SetCPUProfileRate(cpuProfileHz)
		must(pprof.StartCPUProfile(t.file))
	}
	t.record()
}

// takeSnapshots shows where goroutines wait, which no other profile does for
// sleeps and I/O.
func (t *timer) takeSnapshots() {
	for range maxSnapshots {
		select {
		case <-t.stopSnapshots:
			return
		case <-time.After(snapshotInterval/2 + rand.N(snapshotInterval)): // out of step with the benchmark
		}
		if t.kind == HeapSnapshots {
			runtime.GC()
		}
		if t.running.Load() {
			var snapshot bytes.Buffer
			must(pprof.Lookup(string(t.kind)).WriteTo(&snapshot, 0))
			must(json.NewEncoder(t.file).Encode(snapshot.Bytes()))
		}
	}
	<-t.stopSnapshots
}

// record makes the profile follow the timer.
func (t *timer) record() {
	if !t.armed {
		return
	}
	rate, labels := 1, context.Background()
	if !t.running.Load() {
		rate, labels = 0, t.untimed
	}
	switch t.kind {
	case CPUProfile, Snapshots: // the timer may stop just as a snapshot begins
		pprof.SetGoroutineLabels(labels)
	case BlockProfile:
		runtime.SetBlockProfileRate(rate * 10_000)
	case MutexProfile:
		runtime.SetMutexProfileFraction(rate)
	case AllocProfile, HeapSnapshots:
		runtime.MemProfileRate = rate
		flushed = new([32]byte) // the first allocation after a change of rate is always recorded
	}
}

func must(err error) {
	if err != nil {
		panic("whet: write a profile: " + err.Error())
	}
}
