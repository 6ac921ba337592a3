//go:build unix

package agent

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// BenchmarkOverhead reports what the agent adds to the CPU time of a busy
// process, at the default of one 10 s turn a minute.
//
// The cost is far below a shared machine's noise, so each part is magnified: the
// fixed cost of a turn by taking turns of no length, and sampling by comparing
// the same work with the profiler on and off in alternation. The fixed cost
// includes the test server's, and is a share of one busy core.
func BenchmarkOverhead(b *testing.B) {
	const turn, period = 10 * time.Second, time.Minute
	live := make([]*[8]*int, 250_000) // nearly the most that the agent collects by force
	for i := range live {
		live[i] = new([8]*int)
	}
	a := start(b, Config{Server: newFakeServer(b, 0, time.Hour).URL, Mutex: true, Block: true})
	handler := a.Middleware(http.HandlerFunc(echoJSON))
	time.Sleep(2 * startDelay)

	var fixed, sampling []float64
	for i := 0; i < b.N; i++ {
		runtime.GC()
		fixed = append(fixed, cpuTime(func() {
			a.record(context.Background(), 0)
			time.Sleep(20 * time.Millisecond) // for the uploads
		})/period.Seconds())
		var times [2]float64
		for _, on := range []int{i % 2, 1 - i%2} {
			times[on] = timeRequests(b, a, handler, on == 1)
		}
		sampling = append(sampling, (times[1]/times[0]-1)*turn.Seconds()/period.Seconds())
	}
	runtime.KeepAlive(live)

	fixedMean, fixedError := meanAndError(fixed)
	samplingMean, samplingError := meanAndError(sampling)
	b.ReportMetric(100*fixedMean, "%fixed")
	b.ReportMetric(100*samplingMean, "%sampling")
	b.ReportMetric(100*(fixedMean+samplingMean+2*math.Hypot(fixedError, samplingError)), "%at-most")
	b.ReportMetric(0, "ns/op")
}

func timeRequests(b *testing.B, a *Agent, handler http.Handler, profiled bool) float64 {
	runtime.GC()
	if profiled {
		for _, w := range a.waits {
			defer w.enable()()
		}
		if err := a.cpu.start(func() {}); err != nil {
			b.Fatal(err)
		}
		defer a.cpu.finish()
	}
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	return cpuTime(func() {
		for i := 0; i < 10_000; i++ {
			handler.ServeHTTP(httptest.NewRecorder(), request)
		}
	})
}

func echoJSON(w http.ResponseWriter, _ *http.Request) {
	var order any
	_ = json.Unmarshal([]byte(`{"id": 7, "items": [{"name": "tea", "count": 2}, {"name": "cup", "count": 6}]}`), &order)
	_ = json.NewEncoder(w).Encode(order)
}

// cpuTime returns the seconds of CPU that the whole process uses while f runs.
func cpuTime(f func()) float64 {
	var before, after syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &before)
	f()
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &after)
	return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()).Seconds()
}

func meanAndError(values []float64) (mean, standardError float64) {
	n := float64(len(values))
	for _, v := range values {
		mean += v / n
	}
	var squares float64
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	return mean, math.Sqrt(squares / max(n-1, 1) / n)
}

func BenchmarkMiddleware(b *testing.B) {
	handler := new(Agent).Middleware(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	request := httptest.NewRequest(http.MethodGet, "/users/7", nil)
	b.ReportAllocs()
	for i := 0; i < b.N; i++ {
		handler.ServeHTTP(nil, request)
	}
}
