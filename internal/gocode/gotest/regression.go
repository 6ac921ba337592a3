package gotest

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A Runner runs the tests of one version, as [Tester.Run] does.
type Runner interface {
	Run(ctx context.Context, pkgs []*workspace.Package, selected Selection) ([]*Run, error)
}

// RunPackage runs the selected tests of one package.
func RunPackage(ctx context.Context, r Runner, pkg *workspace.Package, selected Selection) (*Run, error) {
	runs, err := r.Run(ctx, []*workspace.Package{pkg}, selected)
	if err != nil {
		return nil, err
	}
	return runs[0], nil
}

// A Side is one version of a package, and what runs its tests.
type Side struct {
	Runner  Runner
	Package *workspace.Package
	// Removed lists the top-level tests that only the other side has.
	Removed []string
}

// Judge holds a trial of some of the tests that failed in an earlier run of the head. The
// base is the zero Side where there is nothing to compare with.
//
// It returns, by name, the outcome of each suspect. If tests that the head's binary never
// reached have regressed, that is given as the outcome of the package, under "". So is a new
// failure of the package that failing tests masked.
func Judge(ctx context.Context, base, head Side, first *Run, suspects []string) (map[string]Outcome, error) {
	t := &trial{head: &history{Side: head}, base: &history{Side: base}, suspects: union(suspects)}
	t.mustRunWhole = first.CutShort
	for _, name := range suspects {
		if first.Statuses[name] == Hung {
			t.hung = append(t.hung, name)
		}
	}
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	outcomes := map[string]Outcome{}
	for _, name := range suspects {
		outcomes[name] = t.outcome(name)
	}
	for _, name := range t.suspects {
		o := t.outcome(name)
		if o.Unreached && o.Verdict == Regressed && outcomes[""].Verdict != Regressed {
			o.Name = ""
			outcomes[""] = o
		}
	}
	for _, o := range outcomes {
		if o.Verdict == Regressed {
			return outcomes, nil
		}
	}
	alone, err := t.judgePackageAlone(ctx, first.Statuses)
	if alone.Verdict == Regressed {
		outcomes[""] = alone
	}
	return outcomes, err
}

// A Baseline is a version that many edits of it are compared with. It keeps its runs, so
// that each comparison adds only those that it lacks.
type Baseline struct {
	// Sparing lists the packages whose tests have effects elsewhere, and so are run again
	// only to judge a failure.
	Sparing []string

	runner    Runner
	histories map[string]*history // by import path
	hanging   []ID                // have hung both here and in an edit, and are not run again
	// failsAlone holds the packages that fail even without their failing tests, and so
	// are not tried that way again.
	failsAlone map[string]bool
}

// NewBaseline returns one that has run nothing yet.
func NewBaseline(r Runner) *Baseline {
	return &Baseline{runner: r, histories: map[string]*history{}, failsAlone: map[string]bool{}}
}

// SkipHangsOf leaves out the tests that are known to hang in another build of the same version.
func (b *Baseline) SkipHangsOf(other *Baseline) {
	for _, id := range other.hanging {
		if !slices.Contains(b.hanging, id) {
			b.hanging = append(b.hanging, id)
		}
	}
}

// A Comparison says whether an edit broke a test.
type Comparison struct {
	// Regressed is the first test that it was found to break, or nil. It is a whole package
	// only if none of that package's tests is to blame.
	Regressed *ID
	// Outcomes has, unless one regressed, every test that either side ran. They are sorted
	// within each package, and the package's own comes after them.
	Outcomes []Outcome
}

// Compare tests an edit, and the baseline as need be, until it is clear whether the edit
// breaks a test.
func (b *Baseline) Compare(ctx context.Context, edit Runner, pkgs []*workspace.Package) (Comparison, error) {
	heads, err := b.findSuspects(ctx, edit, pkgs)
	if err != nil {
		return Comparison{}, err
	}
	var c Comparison
	for _, head := range heads {
		pkg := head.Package
		if b.histories[pkg.ImportPath] == nil {
			b.histories[pkg.ImportPath] = &history{Side: Side{Runner: b.runner, Package: pkg}}
		}
		t := &trial{head: head, base: b.histories[pkg.ImportPath], isSearch: true, skip: namesIn(pkg, b.hanging)}
		if !head.isClean() {
			if err := t.run(ctx); err != nil {
				return Comparison{}, err
			}
		}
		b.hanging = append(b.hanging, IDs(pkg, t.hungOnBoth())...)
		if regressed := t.firstRegressed(); regressed != nil {
			return Comparison{Regressed: regressed}, nil
		}
		if !b.failsAlone[pkg.ImportPath] {
			alone, err := t.judgePackageAlone(ctx, nil)
			if err != nil {
				return Comparison{}, err
			}
			if alone.Verdict == Regressed {
				return Comparison{Regressed: &alone.ID}, nil
			}
			b.failsAlone[pkg.ImportPath] = alone.Verdict == FailedBefore
		}
		c.Outcomes = append(c.Outcomes, t.allOutcomes()...)
	}
	return c, nil
}

// findSuspects runs every test, and again while that is quick, to catch one that fails
// only now and then.
func (b *Baseline) findSuspects(ctx context.Context, edit Runner, pkgs []*workspace.Package) ([]*history, error) {
	var heads []*history
	for _, pkg := range pkgs {
		heads = append(heads, &history{Side: Side{Runner: edit, Package: pkg}})
	}
	skip := slices.Clone(b.hanging)
	var spent time.Duration
	for n, left := 0, heads; n < quickRuns && spent < quickTime && len(left) > 0; n++ {
		runs, err := edit.Run(ctx, pkgs, Selection{Skip: skip})
		if err != nil {
			return nil, err
		}
		for i, run := range runs {
			left[i].record(run, nil)
			skip = append(skip, IDs(run.Package, left[i].alwaysHung())...)
		}
		spent += wallTime(runs)
		pkgs = subset.Where(pkgs, func(pkg *workspace.Package) bool { return !slices.Contains(b.Sparing, pkg.ImportPath) })
		left = subset.Where(left, func(h *history) bool { return slices.Contains(pkgs, h.Package) })
	}
	return heads, nil
}

// wallTime is about how long some runs took together, side by side as a [Tester] makes them.
func wallTime(runs []*Run) time.Duration {
	var sum, longest time.Duration
	for _, run := range runs {
		sum, longest = sum+run.Took, max(longest, run.Took)
	}
	return max(longest, sum/time.Duration(runtime.GOMAXPROCS(0)))
}

// firstRegressed prefers a suspect whose failures are beyond luck, as the trial may have
// ended before the others had their runs.
func (t *trial) firstRegressed() *ID {
	var first *ID
	for _, name := range packageLast(t.suspects) {
		o := t.outcome(name)
		switch {
		case o.Verdict != Regressed:
		case name == "" && first != nil: // a test explains it
		case o.isBeyondLuck():
			return &o.ID
		case first == nil:
			first = &o.ID
		}
	}
	return first
}

func (t *trial) allOutcomes() (outcomes []Outcome) {
	for _, name := range packageLast(union(t.head.allNames(), t.base.allNames(), t.skip)) {
		o := t.outcome(name)
		switch {
		case slices.Contains(t.skip, name), slices.Contains(t.hungOnBoth(), name):
			o.Verdict = FailedBefore
		case o.Verdict == Regressed:
			o.Verdict = Flaky // it is the package, whose failing tests were cleared
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// packageLast moves "" from the start of some sorted names to their end.
func packageLast(names []string) []string {
	if len(names) > 0 && names[0] == "" {
		return slices.Concat(names[1:], names[:1])
	}
	return names
}
