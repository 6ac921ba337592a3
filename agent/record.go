package agent

import (
	"bytes"
	"context"
	"net/url"
	"runtime"
	"runtime/pprof"
	"strconv"
	"time"
)

// A reading is the process's exact counters at one moment.
type reading struct {
	at             time.Time
	work           int64
	bytes, objects uint64 // allocated
}

func (a *Agent) read() reading {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return reading{time.Now(), a.work.Load(), stats.TotalAlloc, stats.Mallocs}
}

// record profiles one window, which is shorter than length if ctx ends or the
// agent has to yield. The readings are innermost, to leave the agent's own costs out.
func (a *Agent) record(ctx context.Context, length time.Duration) {
	a.heap.snapshot()
	before := make([][]byte, len(a.waits))
	for i, w := range a.waits {
		before[i] = snapshot(w.kind)
		defer w.enable()()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := a.cpu.start(cancel); err != nil {
		a.warn("left the CPU profile out of a turn", err)
	}
	from := a.read()
	sleep(ctx, length)
	until := a.read()

	profile := a.cpu.finish()
	// These come before any upload, or they would hold the waits of its connection.
	after := make([][]byte, len(a.waits))
	for i, w := range a.waits {
		after[i] = snapshot(w.kind)
	}

	if profile != nil {
		a.enqueue(upload{params: a.window("cpu", from, until), profile: profile})
	}
	for i, w := range a.waits {
		a.enqueue(upload{params: a.window(w.kind, from, until), profile: after[i], prev: before[i]})
	}
	a.enqueue(upload{params: moment("goroutine", until.at), profile: snapshot("goroutine")})

	a.heap.snapshot()
	params := a.window("heap", from, until)
	params.Set("alloc_space", strconv.FormatUint(until.bytes-from.bytes, 10))
	params.Set("alloc_objects", strconv.FormatUint(until.objects-from.objects, 10))
	a.enqueue(upload{params: params, profile: a.heap.latest, prev: a.heap.earlier})
}

// recordGauges sends what needs no turn, as it takes no time.
func (a *Agent) recordGauges() {
	now := time.Now()
	a.enqueue(upload{params: moment("goroutine", now), profile: snapshot("goroutine")})
	a.heap.snapshot()
	params := moment("heap", now)
	params.Set("gauges", "only")
	a.enqueue(upload{params: params, profile: a.heap.latest})
}

func moment(kind string, at time.Time) url.Values {
	return url.Values{"kind": {kind}, "turns": {"true"}, "from": {unixNanos(at)}, "until": {unixNanos(at)}}
}

func (a *Agent) window(kind string, from, until reading) url.Values {
	params := moment(kind, from.at)
	params.Set("until", unixNanos(from.at.Add(until.at.Sub(from.at)))) // The wall clock may have been set.
	if a.counted.Load() {
		params.Set("work", strconv.FormatInt(until.work-from.work, 10))
	}
	return params
}

func unixNanos(t time.Time) string { return strconv.FormatInt(t.UnixNano(), 10) }

func snapshot(kind string) []byte {
	var data bytes.Buffer
	_ = pprof.Lookup(kind).WriteTo(&data, 0) // Writes to a buffer don't fail.
	return data.Bytes()
}
