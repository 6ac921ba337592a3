package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/workspace"
)

// A Request asks for the working tree to be compared with a revision.
type Request struct {
	Against  string
	Patterns []string
	All      bool          // compare packages whose inputs are unchanged too
	Total    time.Duration // for all the benchmarks, which cuts each one's budget; 0 for no limit
	// Diagnose says where the benchmarks that are worse lost their time or memory.
	Diagnose func(context.Context, []Regression) ([]Shift, error)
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
	base, head  *Suite
	pending     []pairing
	regressions []Regression
}

// A pairing is one of the head's benchmarks, and the base to run it on.
type pairing struct {
	Benchmark
	base *Suite
}

// CompareWith compares the working tree's benchmarks with a revision's. One that
// is gone, or that cannot run on the base, gets a note.
func CompareWith(ctx context.Context, ws *workspace.Workspace, req Request, opts Options) (*Report, error) {
	start := time.Now()
	opts.Status("checking out %s", req.Against)
	tree, rev, err := ws.Checkout(ctx, req.Against)
	if err != nil {
		return nil, err
	}
	c := &comparer{Request: req, Report: &Report{
		Base: rev.Name, Head: "the working tree", Revision: &rev, Gate: opts.Gate,
		Comparisons: []Comparison{}, Runs: map[Benchmark][2]Run{},
	}}
	if err := c.open(ctx, ws.Head, tree, opts); err != nil {
		return nil, err
	}
	defer c.closeAll()
	if err := c.pairUp(ctx); err != nil {
		return nil, err
	}
	c.head.family = len(c.pending)
	for i, p := range c.pending {
		opts.Status("comparing %s (%d of %d)", p.Benchmark, i+1, len(c.pending))
		if req.Total > 0 {
			share := max((req.Total-time.Since(start))/time.Duration(len(c.pending)-i), 1)
			c.head.Budget, c.head.BusyBudget = min(opts.Budget, share), min(opts.BusyBudget, share)
		}
		if i > 0 && p.base != c.pending[i-1].base {
			c.pending[i-1].base.Close()
		}
		if err := c.compare(ctx, p); err != nil {
			return nil, err
		}
	}
	c.closeAll()
	order := map[Benchmark]int{}
	for i, b := range c.head.Benchmarks {
		order[b] = i
	}
	slices.SortStableFunc(c.Comparisons, func(a, b Comparison) int { return order[a.Benchmark] - order[b.Benchmark] })
	c.Notes = append(c.Notes, c.head.Notes()...)
	if c.Shifts, err = req.Diagnose(ctx, c.regressions); err != nil {
		c.note(Benchmark{}, "the regressions could not be profiled: "+brief(err)) // the verdicts stand
	}
	return c.Report, ctx.Err()
}

func (c *comparer) closeAll() {
	c.head.Close()
	for _, p := range c.pending {
		p.base.Close()
	}
}

// open builds and lists the head. It leaves the base with the packages that may
// differ, and builds them meanwhile.
func (c *comparer) open(ctx context.Context, head, base *workspace.Tree, opts Options) (err error) {
	if c.head, err = find(ctx, head, c.Patterns, opts); err != nil {
		return err
	}
	pkgs, err := base.List(ctx, c.Patterns)
	if err != nil && ctx.Err() == nil {
		c.note(Benchmark{}, "the module is new, or does not load on the base: "+err.Error())
	}
	// A package with no benchmark on the base may still run the head's.
	pkgs = slices.DeleteFunc(pkgs, func(p *workspace.Package) bool {
		return p.Name == "" || c.head.Package(p.ImportPath) == nil && len(withBenchmarks([]*workspace.Package{p}, opts.Bench)) == 0
	})
	c.base = newSuite(c.head.setup, base, pkgs)
	sameCode, err := c.sameCode(ctx)
	if err != nil {
		return err
	}
	var building errgroup.Group
	building.Go(func() error {
		changed := slices.DeleteFunc(withBenchmarks(pkgs, opts.Bench), func(p *workspace.Package) bool { return sameCode[p.ImportPath] })
		return c.base.Build(ctx, workspace.ImportPaths(changed)...)
	})
	err = c.head.discover(ctx, c.Patterns)
	_ = building.Wait() // an error comes again, with its package, when that is listed
	for _, pkg := range c.head.Packages {
		if name := pkg.ImportPath; sameCode[name] && head.SameFiles(base, c.head.opened[name]) {
			c.Unchanged = append(c.Unchanged, name)
		}
	}
	return err
}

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
	for pkg, print := range head {
		same[pkg] = base[pkg] == print
	}
	return same, err
}

// pairUp finds a base for each of the head's benchmarks, or notes why it has none.
func (c *comparer) pairUp(ctx context.Context) (err error) {
	added := map[string][]Benchmark{}
	for _, pkg := range c.base.Packages {
		if slices.Contains(c.Unchanged, pkg.ImportPath) {
			continue
		}
		if added[pkg.ImportPath], err = c.pairPackage(ctx, pkg); err != nil {
			return err
		}
	}
	for _, pkg := range c.head.Packages {
		if c.base.Package(pkg.ImportPath) == nil {
			c.note(Benchmark{Package: pkg.ImportPath}, "is new: the base has no such package")
		} else if err := c.pairAdded(ctx, pkg, added[pkg.ImportPath]); err != nil {
			return err
		}
	}
	return nil
}

// pairPackage pairs the benchmarks that the base has, and returns the others.
func (c *comparer) pairPackage(ctx context.Context, pkg *workspace.Package) (missing []Benchmark, err error) {
	var listed []Benchmark
	if len(withBenchmarks([]*workspace.Package{pkg}, c.base.Bench)) > 0 {
		listed, err = c.base.list(ctx, pkg)
	}
	failure, failed := errors.AsType[*Failure](err)
	// The list stopped at a broken benchmark, and those after it may work.
	partial := failed && failure.cause.Benchmark != ""
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil && !partial {
		c.note(Benchmark{Package: pkg.ImportPath}, "was not compared; on the base, "+brief(err))
		return nil, nil
	}
	for _, b := range c.head.Benchmarks {
		switch {
		case b.Package != pkg.ImportPath:
		case partial || slices.Contains(listed, b):
			c.pending = append(c.pending, pairing{b, c.base})
		default:
			missing = append(missing, b)
		}
	}
	for _, b := range listed {
		if !slices.Contains(c.head.Benchmarks, b) {
			c.note(b, "is gone: only the base has it")
		}
	}
	return missing, nil
}

func (c *comparer) compare(ctx context.Context, p pairing) error {
	start := time.Now()
	outcome, err := c.head.Compare(ctx, p.base, p.Benchmark, nil)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Suite == p.base {
		c.note(p.Benchmark, "was not compared; on the base, "+failure.Summary())
		return nil
	}
	if err != nil {
		return err
	}
	if p.base != c.base {
		c.note(p.Benchmark, "is new, so it ran on the base with the working tree's test files")
	}
	for _, m := range outcome.Metrics {
		if m.Verdict == Unsure && c.Gate.Direction(m.Unit) == UnknownDirection {
			c.note(p.Benchmark, fmt.Sprintf("has %s, which could be better either way; say --better %[1]s=higher or lower", m.Unit))
		}
	}
	c.Notes = append(c.Notes, outcome.Faults...)
	outcome.Time.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	c.Runs[p.Benchmark] = outcome.Runs
	c.Comparisons = append(c.Comparisons, outcome.Comparisons()...)
	if outcome.Any(Worse) {
		c.regressions = append(c.regressions, Regression{outcome, p.base, c.head})
	}
	return nil
}

func (r *Report) note(b Benchmark, message string) {
	r.Notes = append(r.Notes, Note{Benchmark: b, Message: message})
}

// brief leaves out the advice that a failure has, which is for the head.
func brief(err error) string {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Summary()
	}
	return err.Error()
}
