package judge

import (
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/check"
)

// A Report is a verdict and its evidence.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Reasons has the rejections, then the doubts, and then what speaks for the change or is only stated.
	Reasons     []Reason           `json:"reasons"`
	Comparisons []bench.Comparison `json:"comparisons"`
	Findings    []check.Finding    `json:"findings"`
	Base        workspace.Revision `json:"base"`
	// Notes are those of the measurement.
	Notes []bench.Note `json:"notes,omitempty"`
	// Next is the line that now costs most, or nil if there is no profile to tell.
	Next *explain.Ranked `json:"next_hot_line,omitempty"`
	// Check is nil if the judgement ended before it, as it does for code that does not compile.
	Check *check.Report `json:"check,omitempty"`
}

func newReport(base workspace.Revision) *Report {
	return &Report{Verdict: Accept, Base: base, Reasons: []Reason{}, Comparisons: []bench.Comparison{}, Findings: []check.Finding{}}
}

// ReasonsTo returns the reasons that lead to a verdict.
func (r *Report) ReasonsTo(v Verdict) []Reason {
	return subset.Where(r.Reasons, func(reason Reason) bool { return reason.Verdict == v })
}

func (r *Report) add(reason Reason) {
	if !slices.Contains(r.Reasons, reason) {
		r.Reasons = append(r.Reasons, reason)
	}
	if reason.Verdict.weight() > r.Verdict.weight() {
		r.Verdict = reason.Verdict
	}
}

// A Verdict is the answer on a change.
type Verdict string

// The verdicts.
const (
	Accept Verdict = "accept"
	Unsure Verdict = "unsure"
	Reject Verdict = "reject"
)

// weight is higher for a verdict that overrules another.
func (v Verdict) weight() int { return slices.Index([]Verdict{Accept, Unsure, Reject}, v) }

// A Reason is one thing that bears on the verdict.
type Reason struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Verdict is the one that this reason leads to by itself.
	Verdict Verdict `json:"verdict"`
	// Next says, for a doubt, what would settle it.
	Next string `json:"next,omitempty"`
	// Finding has the place and the counter-example, where a check gave the reason.
	Finding *check.Finding `json:"-"`
}

// A Kind is a sort of reason. The kinds of check's findings are kinds of reason too.
type Kind string

// The kinds that are the judge's own.
const (
	Build     Kind = "build"
	Gain      Kind = "gain"
	NoGain    Kind = "no-gain"
	Slower    Kind = "slower"
	Memory    Kind = "memory"
	Workload  Kind = "workload"
	Unchecked Kind = "unchecked"
	Waiver    Kind = "waiver"
)
