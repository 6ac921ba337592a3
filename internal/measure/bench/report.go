package bench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A Report compares a head with a base: the working tree with a revision, or one
// saved run with another.
type Report struct {
	Base string `json:"-"` // names for a reader: "main", "old.txt"
	Head string `json:"-"`
	// Revision is the base, if that came from git.
	Revision *workspace.Revision `json:"base,omitempty"`
	// Machine is nil for saved runs.
	Machine *workspace.Machine `json:"machine,omitempty"`
	// Unpaired says that the two sides were not sampled in turn.
	Unpaired bool `json:"unpaired,omitempty"`
	Gate     Gate `json:"-"`

	Comparisons []Comparison `json:"comparisons"`         // a benchmark's together, time first
	Unchanged   []string     `json:"unchanged,omitempty"` // packages that were skipped, as their inputs are the same
	// Uncompared is what changed, or may have, and has no verdict to rely on. Each
	// note's Fix is the next step. A report that has any does not pass.
	Uncompared []Note  `json:"uncompared,omitempty"`
	Notes      []Note  `json:"notes,omitempty"`
	Shifts     []Shift `json:"shifts,omitempty"` // a benchmark's together, largest first

	// Edits has, with [Request.BasesWorkload], each package whose workload the change edits.
	Edits []WorkloadEdit `json:"-"`

	// Runs holds the base's and the head's steady samples, where whet took them.
	Runs map[Benchmark][2]Run `json:"-"`
}

// Outcomes groups the comparisons of a report that whet measured, by benchmark.
func (r *Report) Outcomes() (outcomes []Outcome) {
	for _, c := range r.Comparisons {
		if c.Unit == unit.Time {
			outcomes = append(outcomes, Outcome{Runs: r.Runs[c.Benchmark]})
		}
		switch o := &outcomes[len(outcomes)-1]; c.Unit {
		case unit.Time:
			o.Time = c
		case unit.Bytes:
			o.Bytes = c
		case unit.Allocs:
			o.Allocs = c
		default:
			o.Metrics = append(o.Metrics, c)
		}
	}
	return outcomes
}

// Regressed reports whether any benchmark is worse in any unit.
func (r *Report) Regressed() bool { return Overall(r.Comparisons) == Worse }

func (r *Report) note(b Benchmark, message string) {
	r.Notes = append(r.Notes, Note{Benchmark: b, Message: message})
}

// Miss records, once, that something was not compared, and what to do about it.
func (r *Report) Miss(b Benchmark, message, next string) {
	isSame := func(n Note) bool { return n.Benchmark == b && n.Message == message && n.Fix == next }
	if !slices.ContainsFunc(r.Uncompared, isSame) {
		r.Uncompared = append(r.Uncompared, Note{Benchmark: b, Message: message, Fix: next})
	}
}

// Overall returns the verdict that matters most among some comparisons.
func Overall(comparisons []Comparison) Verdict {
	for _, v := range []Verdict{Worse, Better, Unsure} {
		if slices.ContainsFunc(comparisons, func(c Comparison) bool { return c.Verdict == v }) {
			return v
		}
	}
	return Same
}

// A Note is what a report must say beside its figures. With no Name it is about
// a package, and with no Package either, about the whole report.
type Note struct {
	Benchmark
	Message string `json:"message"` // reads on from the name: "is new: …"
	// Fix is what to do about a fault in the benchmark, or about what went uncompared.
	Fix string `json:"fix,omitempty"`
	// IsIdle marks the fault of a benchmark whose loop seems to do nothing.
	IsIdle bool `json:"-"`
	// LeftOut has every test that the message counts or names.
	LeftOut []LeftOut `json:"left_out,omitempty"`
}

// String returns the message, after the name of what it is about.
func (n Note) String() string {
	if subject := cmp.Or(n.Benchmark.String(), n.Package); subject != "" {
		return subject + " " + n.Message
	}
	return n.Message
}

// WithFix is like String, and adds the Fix if there is one.
func (n Note) WithFix() string { return strings.TrimSuffix(n.String()+"; "+n.Fix, "; ") }

// A Shift is a function or a line whose cost changed in a benchmark that is worse.
type Shift struct {
	Benchmark
	Function string  `json:"function"`
	File     string  `json:"file,omitempty"`   // from the module's root; "" for a whole function
	Line     int     `json:"line,omitempty"`   // in the head
	Source   string  `json:"source,omitempty"` // of the line
	Unit     string  `json:"unit"`
	Base     float64 `json:"base"`
	Head     float64 `json:"head"`
}
