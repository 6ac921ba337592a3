package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
)

// A Result is what a run measured. It holds no credentials.
type Result struct {
	Target      string  `json:"target"`
	Variant     string  `json:"variant"` // a digest of the query, bodies and protocol, which Target leaves out
	Concurrency int     `json:"concurrency"`
	Rate        float64 `json:"rate,omitempty"`
	Interrupted bool    `json:"interrupted,omitempty"`
	Figures
	WarmupFailed int64            `json:"warmup_failed,omitempty"` // which Figures leave out
	Statuses     map[string]int64 `json:"statuses"`                // of the successes
	Errors       []Failure        `json:"errors"`                  // most frequent first
	Cost         *Cost            `json:"cost,omitempty"`
	Generator    Strain           `json:"generator"`
	Rounds       []Round          `json:"rounds"`
	Notes        []string         `json:"notes,omitempty"`
}

// Figures describe some requests.
type Figures struct {
	Requests int64 `json:"requests"` // failures included
	Failed   int64 `json:"failed"`
	// Unfinished requests were waiting at an interrupt. They count only in Latency.
	Unfinished int64         `json:"unfinished,omitempty"`
	Elapsed    time.Duration `json:"elapsed_ns"`
	PerSecond  float64       `json:"requests_per_second"` // successes only
	Latency    *Latency      `json:"latency_ns"`          // nil if every request failed outright
}

// FailedShare returns the share of requests that failed.
func (f Figures) FailedShare() float64 { return share(float64(f.Failed), float64(f.Requests)) }

// Latency runs from when a request was due to the end of its reply. A request
// that did not succeed counts as no faster than the slowest that did.
type Latency struct {
	Mean time.Duration `json:"mean"`
	P50  time.Duration `json:"p50"`
	P90  time.Duration `json:"p90"`
	P99  time.Duration `json:"p99"`
	P999 time.Duration `json:"p99.9"`
	Max  time.Duration `json:"max"`
}

// A Round is a consecutive part of a run.
type Round struct {
	Figures
	Cost *PerRequest `json:"cost,omitempty"`
}

// A Failure counts the requests that failed in one way.
type Failure struct {
	Kind    string `json:"kind"`
	Count   int64  `json:"count"`
	Example string `json:"example,omitempty"`
}

// Strain says how well whet itself kept up.
type Strain struct {
	Cores float64 `json:"cores,omitempty"` // that whet kept busy; known only on Linux
	// Late requests left over lateAfter behind time, through no fault of the server.
	Late int64 `json:"late"`
	// Queued requests waited for one of those in flight to end.
	Queued int64 `json:"queued"`
}

// PerRequest is what the server's process spent, over the requests that
// succeeded. What could not be measured is nil.
type PerRequest struct {
	CPU    *float64 `json:"cpu_ns_per_request"`
	Bytes  *float64 `json:"bytes_per_request"`
	Allocs *float64 `json:"allocs_per_request"`
}

// Cost is what a run cost the server, and where.
type Cost struct {
	PerRequest
	CPUSamples int64 `json:"cpu_samples"`
	Idle       Idle  `json:"idle"`

	// The hottest functions by their own cost a request, which is sampled.
	HotCPU    []prof.Row `json:"cpu_functions"`
	HotBytes  []prof.Row `json:"bytes_functions"`
	HotAllocs []prof.Row `json:"allocs_functions"`

	// The profiles lack the profiler's own work. Either may be nil.
	CPUProfile, HeapProfile *prof.Profile `json:"-"`
}

// Idle is what the server spent a second with no load.
type Idle struct {
	CPU    float64 `json:"cpu_ns_per_second"`
	Bytes  float64 `json:"bytes_per_second"`
	Allocs float64 `json:"allocs_per_second"`
}

const (
	// comparableRounds is the fewest from which whet compare gives a verdict.
	comparableRounds = 5
	lateShare        = 0.01 // enough to move the 99th percentile
	busyShare        = 0.85
)

type noteList []string

func (l *noteList) add(holds bool, format string, args ...any) {
	if holds {
		*l = append(*l, fmt.Sprintf(format, args...))
	}
}

// notes returns the reasons to doubt a result.
func notes(r *Result, opts Options, cores int) (notes noteList) {
	of := func(n int64) float64 { return share(float64(n), float64(r.Requests+r.Unfinished)) }
	notes.add(r.Interrupted, "interrupted, with %s still waiting", unit.Plural(int(r.Unfinished), "request"))
	notes.add(r.Failed > 0 && r.Failed < r.Requests, "a failed request counts as no faster than the slowest success, and not in requests a second")
	notes.add(r.WarmupFailed > 0, "%s failed in the warm-up, which the figures leave out", unit.Plural(int(r.WarmupFailed), "request"))
	notes.add(slices.ContainsFunc(r.Errors, func(f Failure) bool { return f.Kind == refused }),
		"the server did not start on a refused stream, as when it retires a connection; most clients would send it again, and whet does not")
	notes.add(of(r.Generator.Late) > lateShare, "whet could not keep up: it sent %s of the requests over %v late, and their latency includes that; lower --rate, or use an idler machine",
		unit.Percent(of(r.Generator.Late)), lateAfter)
	notes.add(r.Generator.Queued > 0, "the server or whet could not keep up: %s of the requests queued behind the %d in flight, and their latency includes that; lower --rate, or raise --concurrency",
		unit.Percent(of(r.Generator.Queued)), r.Concurrency)
	notes.add(r.Generator.Cores > busyShare*float64(cores), "whet kept its %s busy, so the server may be faster than this", unit.Plural(cores, "core"))
	notes.add(slices.ContainsFunc(slices.Collect(maps.Keys(r.Statuses)), isRedirect), "redirects are not followed; to load what they lead to, give its URL")
	notes.add(!r.Interrupted && len(r.Rounds) < comparableRounds && opts.Rounds >= comparableRounds,
		"the replies fill only %s, and whet compare needs %d; run for longer", unit.Plural(len(r.Rounds), "round"), comparableRounds)
	return notes
}

func isRedirect(status string) bool {
	return strings.HasPrefix(status, "3") && !strings.HasPrefix(status, "304")
}
