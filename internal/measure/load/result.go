package load

import (
	"time"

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
