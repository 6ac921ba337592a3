// Package explain says which of the user's lines cost what, and why.
//
// Profiles are first summed into a [Tally], which charges each sample to the
// innermost line that is the user's. [Explainer.Describe] then puts words to
// the lines, from what ran beneath them, the compiler's notes and the rules.
// A [Ranking] joins the lines of all workloads.
package explain

import (
	"cmp"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/advice"
)

// A Report explains benchmarks, or else profiles.
type Report struct {
	Ranking    Ranking      `json:"ranking"` // set by [Report.SortBy]
	Benchmarks []Benchmark  `json:"benchmarks"`
	Notes      []bench.Note `json:"notes,omitempty"`
}

// SortBy ranks the lines by a unit, the costliest first, in each benchmark and across them.
func (r *Report) SortBy(name string) {
	r.Ranking = rank(r.Benchmarks, name)
	for _, b := range r.Benchmarks {
		slices.SortStableFunc(b.Lines, func(x, y Line) int { return cmp.Compare(y.In(name), x.In(name)) })
	}
}

// A Benchmark is explained by its lines. For a profile, Name is its source.
type Benchmark struct {
	bench.Benchmark
	Cost
	Profile bool `json:"profile,omitempty"` // costs are the profile's totals
	// Unattributed is the part of Cost that no line has: the harness, the
	// runtime's own work, and allocations that the profile hides.
	Unattributed Cost       `json:"unattributed"`
	Samples      int        `json:"samples"`      // that the lines' times rest on
	Collector    *Collector `json:"gc,omitempty"` // nil with too few CPU samples
	Parallel     bool       `json:"parallel,omitempty"`
	// LockWait is the part of Wait that was spent on mutexes.
	LockWait float64  `json:"lock_wait_ns_per_op,omitempty"`
	Lines    []Line   `json:"lines"`            // the costliest first
	Advice   []Advice `json:"advice,omitempty"` // the costliest first
	Notes    []string `json:"notes,omitempty"`
}

// A Collector is the garbage collector's share of CPU time, and what it means.
type Collector struct {
	Share   float64 `json:"share"`
	Meaning string  `json:"meaning"`
	Try     string  `json:"try,omitempty"` // where the share is high, the command that measures a larger GOGC
}

// A Place is a line of the user's source.
type Place struct {
	File     string `json:"file"` // relative to its module's root, with slashes
	Module   string `json:"module,omitempty"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	Path     string `json:"-"` // as typed from the working directory
}

// A Line is a place with its cost, which includes the libraries that it calls.
type Line struct {
	Place
	Cost
	Source string `json:"source"`
	Column int    `json:"column,omitempty"` // at which Source starts, in bytes from 1
	Cause  string `json:"cause"`
	Advice string `json:"advice"`         // "" if there is nothing specific to say
	Rule   string `json:"rule,omitempty"` // one that fix can try here
	// Assumes is what the rule's rewrite takes for granted, if it is of the second tier.
	// Advice says so too.
	Assumes string `json:"assumes,omitempty"`
	// Refusal says why a rule that is about this cost cannot be tried.
	Refusal string `json:"refusal,omitempty"`
	// AdviceKind is that of the benchmark's advice that is about most of this cost.
	AdviceKind advice.Kind `json:"advice_kind,omitempty"`
	// Callers are the lines that this one was inlined into, the costliest first.
	Callers []Caller `json:"callers,omitempty"`
}

// A Caller is a place that pays for part of an inlined line.
type Caller struct {
	Place
	Cost
}
