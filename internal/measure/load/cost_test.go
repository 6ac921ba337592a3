package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/pprof/profile"
)

// A ledger is a server with net/http/pprof whose costs are known. A request takes
// 1 ms of CPU and 1000 bytes in 10 objects, and profiling costs far more.
type ledger struct {
	mu                  sync.Mutex
	requests, overheads int64
	idleBytes           int64 // a second
	busy                bool
	start               time.Time
}

func (l *ledger) add(requests, overheads int64) (int64, int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests, l.overheads = l.requests+requests, l.overheads+overheads
	return l.requests, l.overheads
}

func (l *ledger) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	requests, overheads := l.add(0, 1)
	var err error
	switch seconds, _ := strconv.Atoi(r.FormValue("seconds")); {
	case seconds > 0 && l.busy:
		http.Error(w, "cpu profiling already in use", http.StatusInternalServerError)
	case seconds > 0:
		time.Sleep(time.Duration(seconds) * time.Second)
		after, _ := l.add(0, 1)
		err = twoFunctions("samples", "cpu", "nanoseconds", (after-requests)/10, (after-requests)*1e6, 1).Write(w)
	case r.FormValue("debug") != "":
		idle := l.idleBytes * time.Since(l.start).Milliseconds() / 1000
		fmt.Fprintf(w, "# TotalAlloc = %d\n# Mallocs = %d\n", requests*1000+overheads*1e6+idle, requests*10+overheads*1e4)
	default:
		err = twoFunctions("alloc_objects", "alloc_space", "bytes", requests*10, requests*1000, overheads).Write(w)
	}
	return w.Result(), err
}

func twoFunctions(countType, sizeType, unit string, count, size, overheads int64) *profile.Profile {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: countType, Unit: "count"}, {Type: sizeType, Unit: unit}}}
	for name, values := range map[string][]int64{"main.handle": {count, size}, "net/http/pprof.Index": {overheads * 1e4, overheads * 1e9}} {
		f := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name}
		at := &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f}}}
		p.Function, p.Location = append(p.Function, f), append(p.Location, at)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{at}, Value: values})
	}
	return p
}

func (l *ledger) measure(t *testing.T, latency time.Duration, opts Options) *Result {
	r := &Result{}
	synctest.Test(t, func(t *testing.T) {
		l.start, l.requests = time.Now(), 12345 // from before the run
		serve := func(int64, time.Duration) (time.Duration, outcome) {
			l.add(1, 0)
			return latency, succeed()
		}
		g, rec := newGenerator(&modelled{model: serve}, opts, time.Minute), newRecorder()
		g.sleepUntil = sleepInBubble
		p := &profiler{endpoint: endpoint{&url.URL{Scheme: "http", Host: "ledger"}, &http.Client{Transport: l}}}
		var err error
		if r.Cost, err = p.measure(t.Context(), g, rec); err != nil {
			t.Fatal(err)
		}
		rec.fill(r)
		r.dropThinCPU()
		r.Notes = p.notes(r)
	})
	return r
}

func TestCostIsThatOfTheRequestsCounted(t *testing.T) {
	for latency, opts := range map[time.Duration]Options{
		time.Millisecond:        {Concurrency: 1, Duration: 3 * time.Second, Rounds: 3},
		2 * time.Millisecond:    {Concurrency: 1, Requests: 3000, Rounds: 3},
		3 * time.Millisecond:    {Concurrency: 9, Rate: 500, Duration: 6 * time.Second, Rounds: 3},
		1500 * time.Millisecond: {Concurrency: 200, Duration: 3 * time.Second, Rounds: 3},
	} {
		r := new(ledger).measure(t, latency, opts)
		for _, cost := range []*PerRequest{&r.Cost.PerRequest, r.Rounds[2].Cost} {
			near(t, "CPU", *cost.CPU, 1e6)
			near(t, "bytes", *cost.Bytes, 1000)
			near(t, "allocations", *cost.Allocs, 10)
		}
		near(t, "the function's CPU", r.Cost.HotCPU[0].Self, 1e6)
		near(t, "the function's bytes", r.Cost.HotBytes[0].Self, 1000)
		if len(r.Cost.HotCPU) != 1 || opts.Requests > 0 && r.Requests != opts.Requests || noted(r, "too late") != (latency > time.Second) {
			t.Errorf("%+v: %d requests, %v, %q", opts, r.Requests, r.Cost.HotCPU, r.Notes)
		}
	}
}

func TestABusyProfilerAndBackgroundWorkAreNoted(t *testing.T) {
	r := (&ledger{busy: true, idleBytes: 1e6}).measure(t, time.Millisecond, Options{Concurrency: 1, Duration: time.Second, Rounds: 1})
	near(t, "allocations", *r.Cost.Allocs, 10)
	if r.Cost.CPU != nil || !noted(r, "already in use") || !noted(r, "about 50% of the bytes") {
		t.Errorf("got CPU %v and notes %q", r.Cost.CPU, r.Notes)
	}
}

func TestTooFewSamplesGiveTheRoundsNoCPU(t *testing.T) {
	r := new(ledger).measure(t, time.Millisecond, Options{Concurrency: 1, Requests: 40, Rounds: 2})
	if r.Rounds[0].Cost.CPU != nil || r.Rounds[0].Cost.Bytes == nil || !noted(r, "only 4 samples") {
		t.Errorf("got %+v and notes %q", r.Rounds[0].Cost, r.Notes)
	}
}
