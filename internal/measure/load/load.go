// Package load sends HTTP or gRPC requests to a server, and measures how many it
// answers, how soon, and what each costs it.
//
// [Run] opens a target, which encodes each request once, and never sends one twice
// (http1.go, http2.go, grpc.go). A generator then schedules them in one of two ways
// (generate.go):
//
//   - In a closed loop, each of Concurrency workers sends a request when its last ends.
//   - In an open loop, request i is due at i/Rate seconds, whatever became of those
//     before. Its latency starts then, and not when it is sent. So a stall shows in
//     every request that it delayed, and there is no coordinated omission.
//
// A recorder puts the latencies in HDR histograms, and cuts the run into rounds,
// each of which is a sample for whet compare (record.go). A failure counts as no faster
// than the slowest success, so that failing cannot lower a percentile.
//
// With Pprof, the load runs inside windows, each one CPU profile of the server, and
// pauses between them, so that the cost and the count of requests cover the same
// work (window.go). A window with no load comes first, to show what the server
// spends when idle (cost.go).
package load

import (
	"context"
	"runtime"
	"time"
)

// Options say how much load to send.
type Options struct {
	// Concurrency is the number of requests in flight, or with a Rate the most.
	Concurrency int
	// Rate is in requests a second. At 0, each request follows a reply.
	Rate float64

	// The run ends after Requests, or if that is 0, after Duration.
	Requests int64
	Duration time.Duration
	Rounds   int // that the run is cut into
	Warmup   time.Duration

	Pprof  string         // where the server has net/http/pprof, or ""
	Status func(Progress) // called from another goroutine; may be nil
}

// Progress is how a run stands.
type Progress struct {
	Round int // from 1
	Figures
}

const statusInterval = 250 * time.Millisecond

// Run loads the target. If ctx ends first, it returns what was measured until then.
func Run(ctx context.Context, req Request, opts Options) (*Result, error) {
	t, err := open(ctx, req)
	if err != nil {
		return nil, req.scrubbed(err)
	}
	defer t.close()
	g := newGenerator(t, opts, req.Timeout)
	defer g.callers.close()
	result, err := g.measure(ctx, req)
	if err != nil {
		return nil, req.scrubbed(err)
	}
	result.Target, result.Variant = t.String(), req.variant()
	result.Notes = append(result.Notes, t.notes()...)
	for i, failure := range result.Errors {
		result.Errors[i].Example = req.scrub(failure.Example)
	}
	return result, nil
}

func (g *generator) measure(ctx context.Context, req Request) (*Result, error) {
	var server *profiler
	if g.Pprof != "" {
		var err error
		if server, err = openProfiler(ctx, g.Pprof, req); err != nil {
			return nil, err
		}
		defer server.client.CloseIdleConnections()
	}
	warmup := newRecorder()
	if g.Warmup > 0 {
		if err := g.send(ctx, warmup, stretch{length: g.Warmup}); err != nil {
			return nil, err
		}
	}
	rec := newRecorder()
	defer g.report(rec)()
	result := &Result{Concurrency: g.Concurrency, Rate: g.Rate, WarmupFailed: warmup.progress().Failed}
	cpuBefore := processCPU()
	var err error
	if server != nil {
		result.Cost, err = server.measure(ctx, g, rec)
	} else {
		rec.cutInto(g.Rounds, g.Requests, g.Duration)
		err = g.send(ctx, rec, g.whole())
		rec.endRound(nil)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	rec.fill(result)
	result.dropThinCPU()
	result.Interrupted = ctx.Err() != nil
	if result.Interrupted && result.Requests+result.Unfinished == 0 {
		return nil, ctx.Err()
	}
	result.Generator.Cores = share(float64(processCPU()-cpuBefore), float64(result.Elapsed))
	result.Notes = append(notes(result, g.Options, runtime.GOMAXPROCS(0)), server.notes(result)...)
	return result, nil
}

func (g *generator) whole() stretch {
	if g.Requests > 0 {
		return stretch{requests: g.Requests}
	}
	return stretch{length: g.Duration}
}

// report calls Status until the function that it returns is called.
func (g *generator) report(rec *recorder) (stop func()) {
	if g.Status == nil {
		return func() {}
	}
	stopping := make(chan struct{})
	go func() {
		for tick := time.Tick(statusInterval); ; {
			select {
			case <-stopping:
				return
			case <-tick:
				g.Status(rec.progress())
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
