package propose

import (
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/judge"
)

// Rule stands for the rule of a kept rewrite that the command proposed.
const Rule = "proposed"

// A Result is that of fix, with the confirmed proposals in its patch, its kept rewrites and its evidence.
type Result struct {
	*fix.Result
	// With is nil if there was no command.
	With *Proposals `json:"with,omitempty"`
}

// Proposals is what came of a command.
type Proposals struct {
	Command string `json:"command"`
	Tries   []*Try `json:"tries"`
	// Statements are what the judge says of the whole patch besides its gain, such as what a
	// cache holds. Any doubt among them is about the rules' rewrites.
	Statements []judge.Reason `json:"statements,omitempty"`
}

// A Try is one run of the command.
type Try struct {
	Number        int     `json:"number"` // from 1, across all spots
	explain.Place         // of the spot, in the original source
	Outcome       Outcome `json:"outcome"`
	// Why is a sentence or two about the outcome. Where the judge decided, Reasons has all that it said.
	Why     string         `json:"why"`
	Reasons []judge.Reason `json:"reasons,omitempty"`
	// Diff is the whole proposal, against the patch as it then was.
	Diff string `json:"diff,omitempty"`
	// Dropped names the declarations whose hunks earned nothing.
	Dropped []string `json:"dropped,omitempty"`
	// LeftOut has the files and new folders that the command changed and that are not source.
	LeftOut []string `json:"left_out,omitempty"`
	// Output is the end of what the command printed.
	Output  string  `json:"output,omitempty"`
	Seconds float64 `json:"seconds"` // that the command ran
}

// An Outcome says how a try ended.
type Outcome string

// The outcomes. Only a kept try is in the patch.
const (
	Kept        Outcome = "kept"
	Rejected    Outcome = "rejected"
	Unsure      Outcome = "unsure"
	Unconfirmed Outcome = "unconfirmed" // accepted at first, but not afresh
	Unjudged    Outcome = "unjudged"    // for lack of time, or for an error
	Refused     Outcome = "refused"     // it edits what a proposal may not
	Repeated    Outcome = "repeated"
	Unchanged   Outcome = "unchanged"
	Failed      Outcome = "failed"
	TimedOut    Outcome = "timed-out"
)

func (t *Try) end(outcome Outcome, why string) { t.Outcome, t.Why = outcome, why }

// objections returns the reasons against a change: the rejections, or with none the doubts.
func objections(r *judge.Report) []judge.Reason { return r.ReasonsTo(r.Verdict) }
