// Package fix searches for rewrites that make benchmarks measurably better.
//
// The search is greedy. It tries the hottest site, keeps the best candidate if
// that is a gain, and profiles again. Then the whole patch is verified, by the
// tests and by measuring every benchmark afresh. If it fails, the step to blame
// is found by bisection, and the search resumes without it.
package fix

import (
	"context"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/workspace"
)

// A Result is a patch and the evidence for it. With no gain the patch is empty.
type Result struct {
	Patch    string    `json:"patch"`
	Kept     []Rewrite `json:"kept"`
	Rejected []Rewrite `json:"rejected"`
	// Untried are the hot sites that the time limit left, hottest first.
	Untried []Rewrite `json:"untried,omitempty"`
	// Unmeasured are the sites that are hot in a production profile and that no
	// benchmark reaches, hottest first. They stay out of the patch.
	Unmeasured []Unmeasured `json:"unmeasured,omitempty"`
	// Comparisons are of the whole patch against the original, from samples that
	// played no part in the search.
	Comparisons []bench.Comparison `json:"comparisons"`
	Notes       []bench.Note       `json:"notes,omitempty"`
	Tests       Tests              `json:"tests"`
	// Remaining gives the time that lines take with the patch applied, by their
	// numbers in the patched files.
	Remaining []explain.Benchmark `json:"remaining"`

	Changes []workspace.Change `json:"-"`
}

// A Rewrite is a candidate that was tried, or a hot site that has none.
type Rewrite struct {
	Rule          string `json:"rule"`
	explain.Place        // in the original source
	// EndLine is the last line of the site, in the original source too.
	EndLine int    `json:"end_line"`
	Title   string `json:"title"`
	Reason  string `json:"reason"` // why it was kept, rejected or left
	// Share is the most that the site had of a benchmark's time, bytes or
	// allocations, or of a production profile's where one was given.
	Share float64 `json:"share"`
	// Evidence compares the code with a kept rewrite and without it, in the
	// benchmark that shows its gain.
	Evidence []bench.Comparison `json:"evidence,omitempty"`
}

// An Unmeasured is a rewrite that awaits a benchmark.
type Unmeasured struct {
	Rewrite
	// Skeleton is a whole test file with a benchmark of the site's function. It
	// compiles beside the site's file, and lacks only realistic arguments.
	Skeleton string `json:"skeleton"`
	// SkeletonFile is a free name for it, relative to the module's root.
	SkeletonFile string `json:"skeleton_file"`
	SkeletonPath string `json:"-"` // as typed from the working directory
}

// Tests says what the tests that can see the patch made of it.
type Tests struct {
	Packages int `json:"packages"`
	Passed   int `json:"passed"`
	// Failing ones fail without the patch too. Flaky ones both passed and failed
	// on the same code. Neither kind checks anything.
	Failing []string `json:"failing,omitempty"`
	Flaky   []string `json:"flaky,omitempty"`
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

// Run searches the code that the selected benchmarks exercise. It changes
// nothing of the user's.
func Run(ctx context.Context, ws *workspace.Workspace, patterns []string, opts bench.Options) (*Result, error) {
	original, err := bench.Open(ctx, ws.Head, patterns, opts)
	if err != nil {
		return nil, err
	}
	explainer, err := explain.New(ctx, ws.Head, original.Packages)
	if err != nil {
		return nil, err
	}
	s := newSearch(original, explainer)
	defer s.closeAll()
	for {
		if err := s.climb(ctx); err != nil {
			return nil, err
		}
		result := &Result{Kept: []Rewrite{}, Comparisons: []bench.Comparison{}}
		verified, err := s.verify(ctx, result)
		if err != nil {
			return nil, err
		}
		if verified {
			return result, s.report(ctx, result)
		}
	}
}

func (s *search) report(ctx context.Context, result *Result) (err error) {
	s.closeAll()
	for _, step := range s.steps {
		result.Kept = append(result.Kept, step.rewrite)
	}
	result.Rejected, result.Notes = s.rejections(), s.original.Notes()
	tree := s.current().Tree
	if result.Changes, err = tree.Changes(); err != nil {
		return err
	}
	if result.Patch, err = patch(tree.Workspace().PatchRoot(), result.Changes); err != nil {
		return err
	}
	s.original.Status("explaining what remains")
	var tallies []*explain.Tally
	for _, b := range s.original.Benchmarks {
		tallies = append(tallies, s.profiles[b].tally)
	}
	result.Remaining, err = s.explainer.Describe(ctx, tallies)
	return err
}
