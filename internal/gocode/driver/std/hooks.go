//go:build ignore

// This file joins package testing. It wraps the functions that the overlay has
// renamed, and is all of the driver that touches that package's private state.

package testing

import (
	"reflect"
	"runtime"
	"time"
)

// A WhetDriver steers the walk over benchmarks and their sub-benchmarks.
type WhetDriver interface {
	// Walk is told that a walk may start, and reports whether one should.
	Walk() bool
	// Enter reports whether a benchmark should run once, which reaches its subs.
	Enter(name string) bool
	// Left follows Enter. For a leaf it may hold the walk and call Sample.
	Left(b *B, leaf bool)

	// The timer of the benchmark being sampled is about to start, has stopped,
	// or is about to be reset.
	TimerStarts()
	TimerStopped()
	TimerResets()
}

// Whet is nil unless the process runs under whet.
var Whet WhetDriver

// whetRun is the state of the run in progress.
var whetRun struct {
	skipGC, parallel bool
	gcs, gcsAtStart  uint32
	collected        bool   // since the timer last started
	liveHeap         uint64 // after that collection
	stay, waiting    bool
	looped           int // iterations, over all the samples of one loop
	resume, done     chan struct{}
}

// A WhetResult is the outcome of a benchmark's latest run.
type WhetResult struct {
	BenchmarkResult
	GCs              uint32
	Memory, LiveHeap uint64
	Parallel, Loops  bool // it calls RunParallel, or Loop
	Failed, Skipped  bool
	Log              string
	Function         *runtime.Func
}

// WhetResult describes the latest run.
func (b *B) WhetResult() WhetResult {
	return WhetResult{
		BenchmarkResult{N: b.N, T: b.duration, Bytes: b.bytes, MemAllocs: b.netAllocs, MemBytes: b.netBytes, Extra: b.extra},
		whetRun.gcs, memStats.Sys, whetRun.liveHeap, whetRun.parallel, b.loop.n > 0, b.failed, b.skipped, string(b.output),
		runtime.FuncForPC(reflect.ValueOf(b.benchFunc).Pointer()),
	}
}

// WhetSample runs n iterations as `go test -benchtime=Nx` would, but without
// its trial run. With stay, a b.Loop loop then waits for the next sample in place
// of ending, so that the set-up before it runs only once. n = 0 ends it.
func (b *B) WhetSample(n int, skipGC, stay bool) {
	b.benchTime = durationOrCountFlag{d: time.Second, n: n}
	b.output = b.output[:0]
	whetRun.skipGC, whetRun.stay = skipGC, stay
	if whetRun.waiting {
		whetRun.resume <- struct{}{}
	} else {
		whetRun.resume, whetRun.done, whetRun.looped = make(chan struct{}), make(chan struct{}), 0
		go func() {
			defer func() { whetRun.done <- struct{}{} }() // FailNow ends the goroutine
			b.runN(n)
		}()
	}
	<-whetRun.done
	whetRun.skipGC, whetRun.stay = false, false
}

// WhetWaiting reports whether a b.Loop loop is waiting for the next sample.
func WhetWaiting() bool { return whetRun.waiting }

func (b *B) loopSlowPath() bool {
	if more := b.whet_loopSlowPath(); more || !whetRun.stay || !b.whetSteered() {
		return more
	}
	whetRun.waiting, whetRun.looped = true, whetRun.looped+b.N
	whetRun.done <- struct{}{}
	<-whetRun.resume
	whetRun.waiting = false
	if b.benchTime.n == 0 {
		b.N = whetRun.looped // what follows the loop may count on it
		return false
	}
	whetGC()
	b.loop.n, b.loop.i, b.loop.done = 0, 0, false
	b.StartTimer()
	return b.whet_loopSlowPath()
}

func whetGC() {
	if !whetRun.skipGC {
		runtime.GC()
		whetRun.collected = true
	}
}

// whetSteered is false for what testing.Benchmark runs, which has no name.
func (b *B) whetSteered() bool { return Whet != nil && b.name != "" }

func runBenchmarks(importPath string, matchString func(pat, str string) (bool, error), benchmarks []InternalBenchmark) bool {
	if Whet == nil || importPath == "" {
		return whet_runBenchmarks(importPath, matchString, benchmarks)
	}
	for Whet.Walk() {
		if WhetTests != nil {
			whetWalkTests(matchString)
		} else {
			whet_runBenchmarks(importPath, matchString, benchmarks)
		}
	}
	return true
}

func (b *B) run1() bool {
	if !b.whetSteered() {
		return b.whet_run1()
	}
	if Whet.Enter(b.name) {
		whetRun.parallel = false
		Whet.Left(b, b.whet_run1())
	}
	return false
}

//go:noinline
func (b *B) RunParallel(body func(*PB)) {
	whetRun.parallel = true
	b.whet_RunParallel(body)
}

//go:noinline
func (b *B) StartTimer() {
	starts := !b.timerOn && b.whetSteered()
	if starts {
		Whet.TimerStarts()
	}
	b.whet_StartTimer()
	if starts {
		whetRun.gcsAtStart = memStats.NumGC
	}
	if starts && whetRun.collected {
		whetRun.liveHeap, whetRun.collected = memStats.HeapAlloc, false
	}
}

//go:noinline
func (b *B) StopTimer() {
	stops := b.timerOn && b.whetSteered()
	b.whet_StopTimer()
	if stops {
		whetRun.gcs += memStats.NumGC - whetRun.gcsAtStart
		Whet.TimerStopped()
	}
}

//go:noinline
func (b *B) ResetTimer() {
	if b.whetSteered() {
		Whet.TimerResets()
	}
	b.whet_ResetTimer()
	whetRun.gcs, whetRun.gcsAtStart = 0, memStats.NumGC
}
