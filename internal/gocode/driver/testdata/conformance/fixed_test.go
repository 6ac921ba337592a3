// Package conformance holds benchmarks whose counts do not depend on timing. A name
// that has Loop or Parallel in it says that the benchmark calls b.Loop or b.RunParallel.
package conformance

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

var sink atomic.Pointer[[1024]byte]

// allocate makes n objects of 1 KiB.
func allocate(n int) {
	for range n {
		sink.Store(new([1024]byte))
	}
}

func BenchmarkCounted(b *testing.B) {
	iterations := 0
	for range b.N {
		iterations++
		allocate(2)
	}
	b.ReportMetric(float64(iterations), "iterations")
}

func BenchmarkLoop(b *testing.B) {
	allocate(5000)
	iterations := 0
	for b.Loop() {
		iterations++
		allocate(3)
	}
	allocate(5000)
	b.ReportMetric(float64(iterations), "iterations")
	b.ReportMetric(float64(b.N), "b.N")
}

// The driver keeps this loop going between samples, as its set-up is slow.
func BenchmarkLoopAfterSlowSetUp(b *testing.B) {
	time.Sleep(10 * time.Millisecond)
	allocate(5000)
	b.SetBytes(1 << 30)
	iterations := 0
	for b.Loop() {
		iterations++
		allocate(1)
	}
	if iterations != b.N {
		b.Fatalf("the loop ran %d times, and b.N is %d", iterations, b.N)
	}
}

func BenchmarkSetBytes(b *testing.B) {
	b.SetBytes(3 << 30)
	for range b.N {
		allocate(1)
	}
}

func BenchmarkReportMetric(b *testing.B) {
	b.ReportMetric(1, "forgotten")
	b.ResetTimer()
	for range b.N {
		allocate(1)
	}
	b.ReportMetric(1, "hits/op")
	b.ReportMetric(0.25, "hits/op")
	b.ReportMetric(7, "allocs/op")
}

func BenchmarkResetTimer(b *testing.B) {
	allocate(5000)
	b.ResetTimer()
	for range b.N {
		allocate(1)
	}
}

func BenchmarkStopTimer(b *testing.B) {
	const stops = 4 // few, as each stops the world
	for i := range b.N {
		if i < stops {
			b.StopTimer()
			b.StopTimer()
			allocate(1000)
			b.StartTimer()
			b.StartTimer()
		}
		allocate(1)
	}
	b.StopTimer()
	allocate(5000)
	b.ReportMetric(float64(b.Elapsed()), "timer-ns")
}

func BenchmarkStopTimerInLoop(b *testing.B) {
	iterations := 0
	for b.Loop() {
		iterations++
		if iterations == 2 {
			b.StopTimer()
			allocate(5000)
			b.StartTimer()
		}
		allocate(1)
	}
	b.ReportMetric(float64(b.Elapsed()), "timer-ns")
}

func BenchmarkParallel(b *testing.B) {
	var iterations, goroutines atomic.Int64
	b.SetParallelism(3)
	b.RunParallel(func(pb *testing.PB) {
		goroutines.Add(1)
		for pb.Next() {
			iterations.Add(1)
			allocate(1)
		}
	})
	b.ReportMetric(float64(iterations.Load()), "iterations")
	b.ReportMetric(float64(goroutines.Load()), "goroutines")
	b.ReportMetric(float64(runtime.GOMAXPROCS(0)), "procs")
}

func BenchmarkSub(b *testing.B) {
	allocate(5000)
	objects := func(n int) func(*testing.B) {
		return func(b *testing.B) {
			for range b.N {
				allocate(n)
			}
		}
	}
	b.Run("two words", objects(1))
	b.Run("twice", objects(2))
	b.Run("twice", objects(3))
	b.Run("skipped", func(b *testing.B) { b.Skip() })
	b.Run("outer", func(b *testing.B) {
		b.Run("n=0", objects(0))
		b.Run("Loop", func(b *testing.B) {
			for b.Loop() {
				allocate(4)
			}
		})
	})
}
