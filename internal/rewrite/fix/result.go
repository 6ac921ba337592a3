package fix

import (
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A Result is a patch and the evidence for it. With no gain the patch is empty.
type Result struct {
	Patch    string    `json:"patch"`
	Kept     []Rewrite `json:"kept"`
	Rejected []Rewrite `json:"rejected"`
	// Assumed is nil unless rewrites that need an assumption would gain more.
	Assumed *Assumed `json:"assumed,omitempty"`
	// Untried are the hot sites that a limit on time or on the patch's size left, hottest first.
	Untried []Rewrite `json:"untried,omitempty"`
	// Unmeasured are the sites that are hot in a production profile and that no
	// benchmark measures, hottest first. They stay out of the patch.
	Unmeasured []Unmeasured `json:"unmeasured,omitempty"`
	// Undecided are the rewrites of sites that are hot only in tests, and that may lose on
	// other inputs than a test's, hottest first. They were not tried.
	Undecided []Undecided `json:"undecided,omitempty"`
	// Likenesses say how much the tests that were picked look like a production profile.
	Likenesses []Likeness `json:"likenesses,omitempty"`
	// Comparisons are of the whole patch against the original, from samples that
	// played no part in the search.
	Comparisons []bench.Comparison `json:"comparisons"`
	Notes       []bench.Note       `json:"notes,omitempty"`
	Tests       Tests              `json:"tests"`
	// Output is "" unless a command was measured with the patch.
	Output Output `json:"output,omitempty"`
	// Behaviour says of each function that the patch changes whether it was run
	// against its earlier self. None differs. Lines are numbered as after the patch.
	Behaviour []oldnew.Function `json:"behaviour"`
	// Uncompared counts the functions that only use what the patch edits, and that are not listed there.
	Uncompared int `json:"uncompared,omitempty"`
	// Remaining gives the time that lines take with the patch applied, by their
	// numbers in the patched files.
	Remaining []explain.Benchmark `json:"remaining"`

	Changes []workspace.Change `json:"-"`
	// Noun is the word for a workload of the search: "benchmark", "test", "command", or
	// where they are mixed, "workload".
	Noun string `json:"-"`
	// TimedOut says that the time limit ended the search, as a note does too.
	TimedOut bool `json:"-"`
}

// A Rewrite is the report's entry for a candidate, or for a hot site that has none.
type Rewrite struct {
	Rule          string `json:"rule"`
	explain.Place        // in the original source
	// EndLine is the last line of the site, in the original source too.
	EndLine int    `json:"end_line"`
	Title   string `json:"title"`
	Reason  string `json:"reason"` // why it was kept, rejected or left
	// Bundled says that a kept rewrite was measured together with others, so its Reason and
	// Evidence are theirs too. Saves is then the memory that it saves by itself, or "".
	Bundled bool   `json:"bundled,omitempty"`
	Saves   string `json:"saves,omitempty"`
	// Assumes is "" for a safe rewrite, and otherwise reads on from "it assumes that".
	Assumes string `json:"assumes,omitempty"`
	// Share is the most that the site had of a benchmark's time, bytes or
	// allocations, or of a production profile's where one was given.
	Share float64 `json:"share"`
	// Evidence compares the code with a kept rewrite and without it, in the
	// benchmark that shows its gain.
	Evidence []bench.Comparison `json:"evidence,omitempty"`
}

// An Assumed is the second tier: rewrites that passed every check, and are left out of the patch
// because each needs an assumption. They are measured on top of it.
type Assumed struct {
	Rewrites []Rewrite `json:"rewrites"`
	// PatchedLines has the line of each once the result's patch is applied.
	PatchedLines []int `json:"patched_lines"`
	// Patch applies after the result's.
	Patch       string             `json:"patch"`
	Comparisons []bench.Comparison `json:"comparisons"`
	Tests       Tests              `json:"tests"`
	Behaviour   []oldnew.Function  `json:"behaviour"`
	Changes     []workspace.Change `json:"-"` // those of Patch
}

// An Unmeasured is a rewrite that awaits a benchmark.
type Unmeasured struct {
	Rewrite
	// Skeleton is a whole test file with a benchmark of the site's function. It compiles
	// beside the site's file. It has either run with a test's arguments or plain ones, or
	// skips itself and says what to fill in.
	Skeleton string `json:"skeleton"`
	// SkeletonFile is a free name for it, relative to the module's root.
	SkeletonFile string `json:"skeleton_file"`
	SkeletonPath string `json:"-"` // as typed from the working directory
}

// An Output says how much of what a command prints, writes and exits with was compared
// with the original's. None of that differs.
type Output string

// A note names the parts in which the original differs from itself.
const (
	SameOutput           Output = "same"
	PartlyComparedOutput Output = "partly compared"
)

// An Undecided is a rewrite for which a test is no evidence.
type Undecided struct {
	Rewrite
	Test bench.Benchmark `json:"test"` // in which its site is hot, and of which to make a benchmark
}

// A Likeness compares a test with production, beneath one function.
type Likeness struct {
	explain.Place                 // of a site in the function
	Test          bench.Benchmark `json:"test"`
	// Share is the part of the function's cost that lies on the same lines in both. Each
	// line counts with what it calls.
	Share float64 `json:"likeness"`
}

// Tests says what the tests that can see the patch made of it.
type Tests struct {
	Packages int `json:"packages"`
	Passed   int `json:"passed"`
	// Failing ones fail without the patch too. Flaky ones both passed and failed
	// on the same code. Neither kind checks anything.
	Failing []string `json:"failing,omitempty"`
	Flaky   []string `json:"flaky,omitempty"`
	// WithoutFlags are the packages whose tests don't define the flags after "--",
	// and so ran with none of them.
	WithoutFlags []string `json:"without_flags,omitempty"`
	// Race is nil unless a kept rewrite makes calls share a variable.
	Race *Race `json:"race,omitempty"`
}

// Race says what the race detector made of a patch.
type Race struct {
	// Skipped says why the detector could not run, if it could not.
	Skipped  string `json:"skipped,omitempty"`
	Packages int    `json:"packages"`
	Passed   int    `json:"passed"`
	// Failing ones fail under the detector without the patch too.
	Failing []string `json:"failing,omitempty"`
}
