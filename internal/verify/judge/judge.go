// Package judge gives one answer on an optimisation that someone else made: accept, reject or unsure.
//
// [Compare] takes a list of steps. Each looks at the two versions in one way, and adds reasons:
//
//   - a rejection is evidence against the change, with its counter-example;
//   - a doubt is something that went unchecked, with what would settle it;
//   - a statement is what a reader should know of a change that may yet be accepted.
//
// One rejection makes the verdict Reject, and failing that one doubt makes it Unsure. The step
// that measures objects unless it finds a gain, so Accept is never the result of looking at nothing.
// No step overrules another.
package judge

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/harness"
)

// Options say what is measured, and how the change is checked.
type Options struct {
	// Patterns name the packages whose workloads are measured. Every package that the
	// change can reach is checked, named or not.
	Patterns []string
	Bench    bench.Options // its Status must not be nil
	Check    check.Options // less its Patterns, Base and Status
	// Hasty ends at the first step that rejects, and looks for no hot line.
	Hasty bool
}

// A judging holds a judgement while it is made.
type judging struct {
	Options
	report     *Report
	base, head *workspace.Tree
	rev        workspace.Revision

	change *harness.Change
	edits  []bench.WorkloadEdit

	// outcomes are those of every workload that was compared, and gains the ones that speak for the change.
	outcomes, gains []bench.Outcome
}

// Run judges the working tree's change since a revision.
func Run(ctx context.Context, ws *workspace.Workspace, revision string, opts Options) (*Report, error) {
	opts.Bench.Status("checking out %s", revision)
	base, rev, err := ws.Checkout(ctx, revision)
	if err != nil {
		return nil, err
	}
	return Compare(ctx, base, ws.Head, rev, opts)
}

// Compare is [Run] with a base that is at hand, and that rev names. An error means that
// no judgement could be made; what is wrong with the head is a rejection.
func Compare(ctx context.Context, base, head *workspace.Tree, rev workspace.Revision, opts Options) (*Report, error) {
	j := &judging{Options: opts, report: newReport(rev), base: base, head: head, rev: rev}
	steps := []func(context.Context) error{
		j.readHarness,
		j.measure,
		j.weighWorkloads,
		j.checkSafety,
		j.keepTests,
		j.tryOtherInputs,
		j.findNextHotLine,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
		isUnbuilt := slices.ContainsFunc(j.report.Reasons, func(r Reason) bool { return r.Kind == Build })
		if isUnbuilt || j.Hasty && j.report.Verdict == Reject {
			break
		}
	}
	slices.SortStableFunc(j.report.Reasons, func(a, b Reason) int { return b.Verdict.weight() - a.Verdict.weight() })
	return j.report, ctx.Err()
}

// Messages and next steps are whole sentences.

func (j *judging) reject(kind Kind, message string) {
	j.report.add(Reason{Kind: kind, Verdict: Reject, Message: message})
}

func (j *judging) doubt(kind Kind, message, next string) {
	j.report.add(Reason{Kind: kind, Verdict: Unsure, Message: message, Next: next})
}

func (j *judging) state(kind Kind, message string) {
	j.report.add(Reason{Kind: kind, Verdict: Accept, Message: message})
}
