package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A Request asks for the working tree to be compared with a revision.
type Request struct {
	Against  string
	Patterns []string
	All      bool          // compare packages whose inputs are unchanged too
	Total    time.Duration // for all the benchmarks, which cuts each one's budget; 0 for no limit
	// BasesWorkload runs each benchmark that the base has in the base's version, whatever
	// the change does to it. Only the new ones run in the head's.
	BasesWorkload bool
	// Diagnose says where the benchmarks that are worse lost their time or memory.
	Diagnose func(context.Context, []Regression) ([]Shift, error)
}

// shareOfTotal divides what is left of Total among the benchmarks that are left.
func (r Request) shareOfTotal(start time.Time, benchmarks int) time.Duration {
	return max((r.Total-time.Since(start))/time.Duration(benchmarks), 1)
}

// A Regression is a benchmark that is worse, and its two versions.
type Regression struct {
	Outcome
	Base, Head *Suite
}

// A comparer holds a comparison with a revision while it is made.
type comparer struct {
	*Report
	Request
	base, head *Suite
	start      time.Time
	// The user's own budgets, before Total has cut them.
	budget, busyBudget time.Duration

	differing   []string // the head's paths, before any benchmark has written a file
	changes     []*packageChange
	newPackages []*workspace.Package
	regressions []Regression
}

// A job is a benchmark, and the two versions to run it on.
type job struct {
	Benchmark
	base, head *Suite
	change     *packageChange
}

// CompareWith compares the working tree's benchmarks with a revision's.
//
// Both sides run one version of the workload: the head's test files and inputs, or
// for a benchmark that the base cannot run so, the base's. What changed and could
// not be compared either way is in [Report.Uncompared]. A benchmark that is gone,
// or new and in need of new code, gets a note.
func CompareWith(ctx context.Context, ws *workspace.Workspace, req Request, opts Options) (*Report, error) {
	opts.Status("checking out %s", req.Against)
	base, rev, err := ws.Checkout(ctx, req.Against)
	if err != nil {
		return nil, err
	}
	return CompareTrees(ctx, base, ws.Head, rev, req, opts)
}

// CompareTrees is [CompareWith] for a base that is at hand, and that rev names.
func CompareTrees(
	ctx context.Context, base, head *workspace.Tree, rev workspace.Revision, req Request, opts Options,
) (_ *Report, err error) {
	c := &comparer{Request: req, start: time.Now(), budget: opts.Budget, busyBudget: opts.BusyBudget}
	c.Report = &Report{
		Base: rev.Name, Head: "the working tree", Revision: &rev, Gate: opts.Gate,
		Comparisons: []Comparison{}, Runs: map[Benchmark][2]Run{},
	}
	compareAll := c.comparePackages
	if opts.Exec != "" {
		compareAll = c.compareCommand
	}
	if err := compareAll(ctx, head, base, opts); err != nil {
		return nil, err
	}
	c.sortComparisons()
	c.Notes = append(c.Notes, c.head.Notes()...)
	if c.Shifts, err = req.Diagnose(ctx, c.regressions); err != nil {
		c.note(Benchmark{}, "the regressions could not be profiled: "+brief(err)) // the verdicts stand
	}
	return c.Report, ctx.Err()
}

func (c *comparer) comparePackages(ctx context.Context, head, base *workspace.Tree, opts Options) error {
	if err := c.open(ctx, head, base, opts); err != nil {
		return err
	}
	first, second := c.jobsOnHeadsWorkload, c.jobsOnBasesWorkload
	if c.BasesWorkload {
		first, second = c.jobsOnContract, c.jobsOnHeadsWorkload
	}
	if err := c.compareJobs(ctx, first); err != nil {
		return err
	}
	if err := c.compareJobs(ctx, second); err != nil {
		return err
	}
	// Whoever reads the folders next should find each side's own files there.
	restore := func(workspace.OnDisk) error { return nil }
	return errors.Join(base.Use(restore), head.Use(restore), c.account())
}

// open builds and lists the head, and finds the packages that may differ. It
// builds the base's meanwhile.
func (c *comparer) open(ctx context.Context, head, base *workspace.Tree, opts Options) (err error) {
	if c.head, err = find(ctx, head, c.Patterns, opts); err != nil {
		return err
	}
	if err := c.takeHeadsNames(base); err != nil {
		return err
	}
	if c.differing, err = head.Differing(base); err != nil {
		return err
	}
	listed, err := base.List(ctx, c.Patterns)
	if err != nil {
		return c.baseDoesNotLoad(ctx, base, err)
	}
	// A package with no benchmark on the base may still run the head's.
	c.base = newSuite(c.head.shared, base, slices.DeleteFunc(listed, func(p *workspace.Package) bool {
		if p.Name == "" {
			return true
		}
		return c.head.Package(p.ImportPath) == nil && len(withBenchmarks([]*workspace.Package{p}, opts.Bench)) == 0
	}))
	sameCode, err := c.sameCode(ctx)
	if err != nil {
		return err
	}
	var building errgroup.Group
	building.Go(func() error {
		needed := slices.DeleteFunc(slices.Clone(c.base.Packages), func(p *workspace.Package) bool {
			return sameCode[p.ImportPath] || c.head.Package(p.ImportPath) == nil || c.testsDiffer(c.head.Package(p.ImportPath))
		})
		return c.base.Build(ctx, workspace.ImportPaths(needed)...)
	})
	err = c.head.discover(ctx, c.Patterns)
	_ = building.Wait() // an error comes again, with its package, when that is listed
	if err != nil {
		return err
	}
	return c.findChanges(ctx, sameCode)
}

// sameCode says of each package whether all that its test binary is built from is unchanged.
func (c *comparer) sameCode(ctx context.Context) (map[string]bool, error) {
	if c.All {
		return nil, nil
	}
	var head, base map[string]string
	var group errgroup.Group
	group.Go(func() (err error) {
		base, _ = c.base.Tree.Fingerprints(ctx, c.base.Packages) // what can't be listed is not the same
		return nil
	})
	group.Go(func() (err error) {
		head, err = c.head.Tree.Fingerprints(ctx, c.head.Packages)
		return err
	})
	err := group.Wait()
	same := map[string]bool{}
	for pkg, fingerprint := range head {
		same[pkg] = base[pkg] == fingerprint
	}
	return same, err
}

func (c *comparer) baseDoesNotLoad(ctx context.Context, base *workspace.Tree, err error) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("the base, %s, does not load: %w\n%s", c.Base, err, c.toMendBase(base)))
}

func (c *comparer) takeHeadsNames(base *workspace.Tree) error {
	renames, err := base.TakeHeadsNames()
	if err != nil {
		return fmt.Errorf("%s cannot be set out as the working tree is: %s; choose another base", c.Base, base.UserText(err.Error()))
	}
	c.noteRenames(renames)
	return nil
}

func (c *comparer) noteRenames(renames []workspace.Rename) {
	renames = slices.DeleteFunc(renames, func(r workspace.Rename) bool { return c.head.Package(r.To) == nil })
	for _, r := range renames {
		c.note(Benchmark{Package: r.To}, "is "+r.From+" on the base")
	}
}

// toMendBase says what to do about a base that does not build.
func (c *comparer) toMendBase(base *workspace.Tree) string {
	var steps []string
	for _, doubt := range base.Lacks() {
		steps = append(steps, doubt.Cause+"; "+doubt.Next)
	}
	return cmp.Or(strings.Join(steps, "\n"), "if the base needs generated or downloaded files, make them with --setup CMD; otherwise choose a base that builds")
}

// compareJobs does the jobs that findJobs finds in each changed package.
func (c *comparer) compareJobs(ctx context.Context, findJobs func(context.Context, *packageChange) []job) error {
	var pending []job
	for _, change := range c.changes {
		pending = append(pending, findJobs(ctx, change)...)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	c.head.familySize = len(c.Runs) + len(pending)
	for i, j := range pending {
		c.head.Status("comparing %s (%d of %d)", j.Benchmark, i+1, len(pending))
		if c.Total > 0 {
			share := c.shareOfTotal(c.start, len(pending)-i)
			c.head.Budget, c.head.BusyBudget = min(c.budget, share), min(c.busyBudget, share)
		}
		err := c.compare(ctx, j)
		// Versions that share a folder must not run at once: each needs its own files there.
		isPackageDone := i+1 == len(pending) || pending[i+1].change != j.change
		if err != nil || isPackageDone {
			j.base.Close()
			j.head.Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compare does a job, and adds its outcome to the report.
func (c *comparer) compare(ctx context.Context, j job) error {
	start := time.Now()
	outcome, err := j.head.compareByImpact(ctx, j.base, j.Benchmark, c.All || j.change.dataChanged)
	// Only a failure of the working tree as it is ends the run.
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Suite != c.head {
		j.change.failures[j.Benchmark] = cmp.Or[error](j.change.failures[j.Benchmark], failure)
		return nil
	}
	if err != nil {
		return err
	}
	j.change.compared = append(j.change.compared, j)
	for _, m := range outcome.Metrics {
		if m.Verdict == Unsure && c.Gate.Direction(m.Unit) == UnknownDirection {
			c.note(j.Benchmark, fmt.Sprintf("has %s, which could be better either way; say --better %[1]s=higher or lower", m.Unit))
		}
	}
	c.Notes = append(c.Notes, outcome.Faults...)
	outcome.Time.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	c.Runs[j.Benchmark] = outcome.Runs
	c.Comparisons = append(c.Comparisons, outcome.Comparisons()...)
	if outcome.Any(Worse) {
		c.regressions = append(c.regressions, Regression{outcome, j.base, j.head})
	}
	return nil
}

// sortComparisons puts them in the head's order. A sub-benchmark that only the base's
// workload has goes with its function.
func (c *comparer) sortComparisons() {
	order := map[Benchmark]int{}
	for i, b := range c.head.Benchmarks {
		order[b], order[b.function()] = i, i
	}
	place := func(b Benchmark) int {
		if i, ok := order[b]; ok {
			return i
		}
		return order[b.function()]
	}
	slices.SortStableFunc(c.Comparisons, func(a, b Comparison) int { return place(a.Benchmark) - place(b.Benchmark) })
}

// function returns the top-level benchmark that b is, or is part of.
func (b Benchmark) function() Benchmark { return Benchmark{Package: b.Package, Name: b.TopLevel()} }

// brief leaves out the advice that a failure has, which is for the head.
func brief(err error) string {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Summary()
	}
	return err.Error()
}
