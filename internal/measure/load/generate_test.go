package load

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
)

// sleepInBubble stands in for sleepExactly, whose system call synctest's clock can't move.
func sleepInBubble(ctx context.Context, t time.Time) { interrupt.Sleep(ctx, time.Until(t)) }

// A model is a server on synctest's clock. It says when and how a request ends.
type model func(n int64, since time.Duration) (time.Duration, outcome)

type modelled struct {
	model
	start   time.Time
	callers atomic.Int64
}

func (m *modelled) String() string    { return "model" }
func (m *modelled) notes() noteList   { return nil }
func (m *modelled) newCaller() caller { m.callers.Add(1); return m }
func (m *modelled) hangUp()           {}
func (m *modelled) close()            {}

func (m *modelled) call(ctx context.Context, n int64, deadline time.Time) outcome {
	wait, o := m.model(n, time.Since(m.start))
	if left := time.Until(deadline); wait > left {
		wait, o = left, failed(context.DeadlineExceeded)
	}
	if interrupt.Sleep(ctx, wait); ctx.Err() != nil {
		return failed(ctx.Err())
	}
	return o
}

func succeed() outcome { return outcome{status: "200"} }

func steady(latency time.Duration) model {
	return func(int64, time.Duration) (time.Duration, outcome) { return latency, succeed() }
}

// simulate interrupts the run after the given time.
func simulate(t *testing.T, m model, opts Options, interrupt time.Duration, adjust ...func(*generator)) (result *Result, callers int64) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), interrupt)
		defer cancel()
		opts.Rounds = 10
		server := &modelled{model: m, start: time.Now()}
		g := newGenerator(server, opts, 3*time.Second)
		g.sleepUntil = sleepInBubble
		for _, f := range adjust {
			f(g)
		}
		var err error
		if result, err = g.measure(ctx, Request{}); err != nil {
			t.Fatal(err)
		}
		callers = server.callers.Load()
	})
	return result, callers
}

func near[T ~int64 | float64](t *testing.T, what string, got, want T) {
	t.Helper()
	if float64(got) < 0.98*float64(want) || float64(got) > 1.02*float64(want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func noted(r *Result, text string) bool { return strings.Contains(strings.Join(r.Notes, "\n"), text) }

func TestAStallDelaysEveryRequestThatWasDue(t *testing.T) {
	stalls := func(_ int64, since time.Duration) (time.Duration, outcome) {
		if since >= 4*time.Second && since < 6*time.Second {
			return 6*time.Second - since, succeed()
		}
		return time.Microsecond, succeed()
	}
	for _, inFlight := range []int{1, 1000} {
		r, _ := simulate(t, stalls, Options{Rate: 100, Concurrency: inFlight, Duration: 10 * time.Second}, time.Hour)
		near(t, "requests", r.Requests, 1000)
		near(t, "p90", r.Latency.P90, time.Second)
		near(t, "max", r.Latency.Max, 2*time.Second)
		if r.Generator.Late != 0 || noted(r, "queued") != (inFlight == 1) {
			t.Errorf("with %d in flight: %+v, %q", inFlight, r.Generator, r.Notes)
		}
	}
}

func TestAHungServerFailsEveryRequestInBoundedSpace(t *testing.T) {
	before, most := runtime.NumGoroutine(), atomic.Int64{}
	hung := func(int64, time.Duration) (time.Duration, outcome) {
		most.Store(max(most.Load(), int64(runtime.NumGoroutine()-before)))
		return time.Hour, succeed()
	}
	r, callers := simulate(t, hung, Options{Rate: 1000, Concurrency: 8, Duration: 10 * time.Second}, time.Hour)
	if r.Failed != 10_000 || r.PerSecond != 0 || r.Latency.P50 < 2990*time.Millisecond || r.Elapsed > 16*time.Second {
		t.Errorf("got %+v, %+v", r.Figures, r.Latency)
	}
	if callers > 8 || most.Load() > 30 {
		t.Errorf("%d connections and %d goroutines", callers, most.Load())
	}
}

func TestAnInterruptCountsTheRequestsStillWaiting(t *testing.T) {
	r, _ := simulate(t, steady(time.Hour), Options{Rate: 100, Concurrency: 4, Duration: time.Minute}, 2*time.Second)
	if !r.Interrupted || r.Unfinished != 200 || r.Failed != 0 {
		t.Errorf("got %+v", r.Figures)
	}
	near(t, "p50", r.Latency.P50, time.Second)
}

func TestALateGeneratorOwnsUp(t *testing.T) {
	oversleep := func(g *generator) {
		g.sleepUntil = func(ctx context.Context, due time.Time) { sleepInBubble(ctx, due.Add(5*time.Millisecond)) }
	}
	r, callers := simulate(t, steady(time.Millisecond), Options{Rate: 100, Concurrency: 256, Requests: 100}, time.Hour, oversleep)
	near(t, "p50", r.Latency.P50, 6*time.Millisecond)
	if !noted(r, "could not keep up") || callers != 1 {
		t.Errorf("%d connections, notes %q", callers, r.Notes)
	}
}

func TestFailingFastMakesNothingLookFaster(t *testing.T) {
	sheds := func(n int64, _ time.Duration) (time.Duration, outcome) {
		if n%4 != 0 {
			return time.Microsecond, outcome{status: "503", failure: "503"}
		}
		return 10 * time.Millisecond, succeed()
	}
	r, _ := simulate(t, sheds, Options{Concurrency: 1, Requests: 400}, time.Hour)
	near(t, "requests a second", r.PerSecond, 100)
	near(t, "p50", r.Latency.P50, 10*time.Millisecond)
	near(t, "mean", r.Latency.Mean, 10*time.Millisecond)
	near(t, "failures", r.Errors[0].Count, 300)
}

func TestRoundsShareOutTheRun(t *testing.T) {
	for _, opts := range []Options{
		{Concurrency: 1, Requests: 1003},
		{Concurrency: 4, Duration: 10 * time.Second, Warmup: time.Second},
		{Concurrency: 4, Rate: 100, Duration: 10 * time.Second},
	} {
		r, _ := simulate(t, steady(time.Duration(opts.Concurrency)*10*time.Millisecond-time.Microsecond), opts, time.Hour)
		near(t, "requests a second", r.PerSecond, 100)
		near(t, "a round's requests a second", r.Rounds[5].PerSecond, 100)
		var requests int64
		for _, round := range r.Rounds {
			requests += round.Requests
		}
		if len(r.Rounds) != 10 || requests != r.Requests || opts.Requests > 0 && requests != opts.Requests {
			t.Errorf("%+v: %d rounds hold %d of %d requests", opts, len(r.Rounds), requests, r.Requests)
		}
	}
}

func TestTheWrongProtocolEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		babble := errors.New("babble")
		server := &modelled{model: func(int64, time.Duration) (time.Duration, outcome) { return 0, failed(babble) }}
		_, err := newGenerator(server, Options{Concurrency: 1, Rounds: 1, Duration: time.Hour}, time.Second).measure(t.Context(), Request{})
		if !errors.Is(err, babble) {
			t.Errorf("got %v", err)
		}
	})
}

func TestFailuresInTheWarmupAreToldApart(t *testing.T) {
	cold := func(n int64, _ time.Duration) (time.Duration, outcome) {
		if n < 3 {
			return time.Millisecond, outcome{status: "503", failure: "503"}
		}
		return time.Millisecond, succeed()
	}
	r, _ := simulate(t, cold, Options{Concurrency: 1, Requests: 10, Warmup: time.Second}, time.Hour)
	if r.Failed != 0 || r.WarmupFailed != 3 || !noted(r, "3 requests failed in the warm-up") {
		t.Errorf("got %+v and notes %q", r.Figures, r.Notes)
	}
}
