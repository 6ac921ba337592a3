package propose

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/judge"
	"github.com/whet/whet/internal/verify/oldnew"
)

// result adds the confirmed steps to the rules' result. It takes the judgement that confirmed them, or nil.
func (s *search) result(confirmed *judge.Report) (_ *Result, err error) {
	whole := *s.rules
	result := &Result{Result: &whole, With: &Proposals{Command: s.Command, Tries: append([]*Try{}, s.tries...)}}
	if confirmed != nil {
		whole.Changes = s.current()
		if whole.Patch, err = fix.UnifiedDiff(s.here.Root, whole.Changes); err != nil {
			return nil, err
		}
		for _, step := range s.steps {
			whole.Kept = append(slices.Clip(whole.Kept), step.rewrite())
		}
		whole.Remaining = s.steps[len(s.steps)-1].remaining
		result.takeEvidence(confirmed)
		whole.Assumed = s.assumed()
	}
	if s.isOutOfTime {
		whole.TimedOut = true
		s.note("--total ran out before the command had all its tries, so a longer run may find more")
	}
	whole.Notes = slices.Concat(whole.Notes, s.notes)
	// An empty list is [] in JSON, and not null.
	whole.Remaining = append([]explain.Benchmark{}, whole.Remaining...)
	whole.Behaviour = append([]oldnew.Function{}, whole.Behaviour...)
	return result, nil
}

// takeEvidence replaces what checked the rules' patch with what checked the whole.
func (r *Result) takeEvidence(confirmed *judge.Report) {
	checked := confirmed.Check
	r.With.Statements = subset.Where(confirmed.Reasons, func(reason judge.Reason) bool { return reason.Kind != judge.Gain })
	r.Comparisons, r.Behaviour, r.Uncompared = confirmed.Comparisons, checked.Change.Functions, 0
	r.Tests.Packages, r.Tests.Passed, r.Tests.Race = checked.Tests.Packages, checked.Tests.Passed, nil
	for _, note := range confirmed.Notes {
		if !slices.ContainsFunc(r.Notes, func(known bench.Note) bool { return known.String() == note.String() }) {
			r.Notes = append(slices.Clip(r.Notes), note)
		}
	}
}

// rewrite returns a step's entry among the kept rewrites.
func (s *step) rewrite() fix.Rewrite {
	const mostTitles = 4 // about a line
	titles := titlesOf(splitProposal(s.edits).groups)
	if len(titles) == 0 {
		titles = []string{s.spot.name}
	}
	if len(titles) > mostTitles {
		titles = append(titles[:mostTitles], "and more")
	}
	isGain := func(c bench.Comparison) bool { return c.Verdict == bench.Better }
	return fix.Rewrite{
		Rule: Rule, Place: s.try.Place, EndLine: s.try.Line, Title: "the command's edit of " + strings.Join(titles, ", "),
		Reason: strings.TrimSuffix(s.try.Why, "."), Share: s.spot.costs[0].share(), Evidence: subset.Where(s.accepted.Comparisons, isGain),
	}
}

// assumed returns the second tier, unless a proposal edits one of its packages. Its patch
// might then not apply or compile.
func (s *search) assumed() *fix.Assumed {
	second := s.rules.Assumed
	if second == nil {
		return nil
	}
	for _, step := range s.steps {
		for _, c := range step.edits {
			inSamePackage := func(other workspace.Change) bool { return filepath.Dir(other.File) == filepath.Dir(c.File) }
			if slices.ContainsFunc(second.Changes, inSamePackage) {
				s.notes = append(s.notes, bench.Note{
					Message: "the rewrites that need an assumption are left out, as a proposal edits their package",
					Fix:     "apply the patch, and run whet fix again to measure them on top of it",
				})
				return nil
			}
		}
	}
	return second
}
