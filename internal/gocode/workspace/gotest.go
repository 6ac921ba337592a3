package workspace

import (
	"cmp"
	"context"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A TestID names a test, or with no Name a package as a whole.
type TestID struct{ Package, Name string }

func (id TestID) String() string {
	if id.Name == "" {
		return "package " + id.Package
	}
	return id.Name + " in " + id.Package
}

// A TestStatus says how a test ended.
type TestStatus int

// A test that never began has the zero status.
const (
	Passed TestStatus = iota + 1
	Skipped
	Failed
	Hung
)

// TestResults hold the status of each test and package.
type TestResults map[TestID]TestStatus

// TestOptions say how to run tests.
type TestOptions struct {
	Race, Short bool
	// Patience is how long a package may go without a test starting or ending.
	Patience time.Duration
	// Cover gives, by the import path of the tests, the packages whose lines they record.
	Cover     map[string][]*Package
	Run, Skip string   // as for go test
	Args      []string // for the test binaries
}

// A TestRun is all that was seen of one package's tests. In its maps, "" stands
// for the package as a whole.
type TestRun struct {
	Package  *Package
	Statuses map[string]TestStatus
	Output   map[string]string // the start of it, for what failed
	// BuildError is the compiler's, where the tests could not run at all.
	BuildError error
	RaceLog    string
	// Coverage is nil unless it was asked for and a binary lived to write it. It
	// lacks the lines of a test that crashed or hung.
	Coverage Coverage
}

// A Selection narrows a run of tests. The zero value takes them all.
type Selection struct{ Only, Skip []TestID }

// A Tester runs the tests of one tree, as often as it is asked, from binaries
// that it builds once.
type Tester struct {
	tree     *Tree
	opts     TestOptions
	binaries sync.Map // import path to testBinary
}

type testBinary struct {
	path string
	err  error
}

// NewTester returns a tester that has built nothing yet.
func (t *Tree) NewTester(opts TestOptions) *Tester {
	opts.Skip = cmp.Or(opts.Skip, t.ws.tool.testFlag("skip"))
	return &Tester{tree: t, opts: opts}
}

// Build compiles the packages' tests. Run does so too, where it has to.
func (t *Tester) Build(ctx context.Context, pkgs []*Package) error {
	return t.each(pkgs, func(disk OnDisk, _ int, pkg *Package) error {
		t.binary(ctx, disk, pkg)
		return ctx.Err()
	})
}

func (t *Tester) each(pkgs []*Package, work func(OnDisk, int, *Package) error) error {
	return t.tree.Use(func(disk OnDisk) error {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, pkg := range pkgs {
			group.Go(func() error { return work(disk, i, pkg) })
		}
		return group.Wait()
	})
}

// Run is like Observe, for a caller that needs only the statuses.
func (t *Tester) Run(ctx context.Context, pkgs []*Package, skip []TestID) (TestResults, error) {
	runs, err := t.Observe(ctx, pkgs, Selection{Skip: skip})
	if err != nil {
		return nil, err
	}
	results := TestResults{}
	for _, run := range runs {
		for name, status := range run.Statuses {
			results[TestID{run.Package.ImportPath, name}] = status
		}
	}
	return results, nil
}

// Observe runs the selected tests of each package. A test that crashes or hangs
// keeps no other from running. A failure is a result, not an error.
func (t *Tester) Observe(ctx context.Context, pkgs []*Package, selected Selection) ([]*TestRun, error) {
	runs := make([]*TestRun, len(pkgs))
	return runs, t.each(pkgs, func(disk OnDisk, i int, pkg *Package) (err error) {
		runs[i], err = t.runPackage(ctx, disk, pkg, namesIn(pkg, selected.Only), namesIn(pkg, selected.Skip))
		return err
	})
}

func namesIn(pkg *Package, ids []TestID) (names []string) {
	for _, id := range ids {
		if id.Package == pkg.ImportPath {
			names = append(names, id.Name)
		}
	}
	return names
}

// maxRestarts bounds the crashes of one package that are got past.
const maxRestarts = 20

func (t *Tester) runPackage(ctx context.Context, disk OnDisk, pkg *Package, only, skip []string) (*TestRun, error) {
	run := &TestRun{Package: pkg, Statuses: map[string]TestStatus{"": Failed}, Output: map[string]string{}, BuildError: t.binary(ctx, disk, pkg).err}
	if run.BuildError != nil {
		return run, ctx.Err()
	}
	done := slices.Clone(skip)
	for restarts := 0; restarts <= maxRestarts; restarts++ {
		log, err := t.runTests(ctx, disk, pkg, only, done)
		if err != nil {
			return nil, err
		}
		run.add(log)
		// A TestMain may lose the exit status.
		if log.succeeded && !log.anyFailed() && restarts == 0 {
			run.Statuses[""] = Passed
		}
		settled := log.settled()
		if log.complete || len(settled) == 0 {
			if restarts == 0 || run.Coverage == nil {
				break
			}
			// A crash took with it the coverage of the tests before it.
			if log, err = t.runTests(ctx, disk, pkg, only, append(skip, run.Failures()...)); err == nil {
				run.Coverage.Add(log.coverage)
			}
			return run, err
		}
		done = append(done, settled...)
	}
	return run, ctx.Err()
}

func (r *TestRun) add(log *testLog) {
	for name, status := range log.ended {
		if status >= Failed && r.Output[name] == "" {
			r.Output[name] = log.outputOf(name)
		}
		r.Statuses[name] = max(r.Statuses[name], status)
	}
	r.Output[""] = log.outputOf("")
	r.RaceLog += log.races
	r.Coverage = log.coverage
}

// Failures returns the tests that failed or hung and have no subtest that did, sorted.
func (r *TestRun) Failures() []string { return innermostFailures(r.Statuses) }

func (t *Tester) runTests(ctx context.Context, disk OnDisk, pkg *Package, only, skip []string) (*testLog, error) {
	skipped := exactly(skip...)
	if t.opts.Skip != "" {
		skipped = strings.TrimPrefix(skipped+"|", "|") + t.opts.Skip
	}
	return t.runBinary(ctx, disk, pkg, "-test.run="+cmp.Or(exactly(only...), t.opts.Run), "-test.skip="+skipped)
}

func (t *Tester) binary(ctx context.Context, disk OnDisk, pkg *Package) testBinary {
	if built, ok := t.binaries.Load(pkg.ImportPath); ok {
		return built.(testBinary)
	}
	var flags []string
	if t.opts.Race {
		flags = append(flags, "-race")
	}
	if covered := t.opts.Cover[pkg.ImportPath]; len(covered) > 0 {
		flags = append(flags, coverFlag(covered))
	}
	var built testBinary
	built.path, built.err = disk.compileTests(ctx, pkg, flags...)
	t.binaries.Store(pkg.ImportPath, built)
	return built
}

// compileTests builds a test binary as go test would.
func (d OnDisk) compileTests(ctx context.Context, pkg *Package, flags ...string) (string, error) {
	cmd, path := d.testCompiler(ctx, pkg, flags...)
	_, err := output(ctx, cmd)
	return path, d.tree.userError(err)
}

// exactly returns the pattern for go test that selects some tests or benchmarks.
func exactly(names ...string) string {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	}
	return strings.Join(patterns, "|")
}

// WhyNoRace says why the race detector cannot be used here, or "" if it can.
func (t *Tree) WhyNoRace(ctx context.Context) (why string, _ error) {
	err := t.Use(func(disk OnDisk) error {
		_, err := disk.runGo(ctx, "build", "-race", "runtime/race")
		switch {
		case err == nil:
		case strings.Contains(err.Error(), "requires cgo"), strings.Contains(err.Error(), "C compiler"):
			why = "it needs cgo and a C compiler; install one, and leave CGO_ENABLED unset"
		default:
			why = err.Error()[strings.LastIndexByte(err.Error(), '\n')+1:]
		}
		return ctx.Err()
	})
	return why, err
}

// BuildError returns what the compiler says of a package, without its tests, or
// nil if it compiles.
func (t *Tree) BuildError(ctx context.Context, pkg *Package) error {
	return t.Use(func(disk OnDisk) error {
		_, err := disk.runGo(ctx, "list", "-export", "-f={{.Name}}", pkg.ImportPath)
		return err
	})
}

// TestsReaching returns those of the packages whose test binaries are built
// from any of the targets. Targets are import paths.
func (t *Tree) TestsReaching(ctx context.Context, pkgs []*Package, targets []string) ([]*Package, error) {
	deps, err := t.Dependencies(ctx, pkgs)
	return slices.DeleteFunc(slices.Clone(pkgs), func(p *Package) bool {
		return len(p.TestFiles()) == 0 || !slices.ContainsFunc(targets, func(target string) bool { return deps[p.ImportPath][target] })
	}), err
}

// Dependencies returns, by import path, the set of packages that each package and
// its tests are built from, itself included.
func (t *Tree) Dependencies(ctx context.Context, pkgs []*Package) (map[string]map[string]bool, error) {
	type importer struct {
		ImportPath string
		Deps       []string
	}
	deps := map[string]map[string]bool{}
	for _, pkg := range pkgs {
		deps[pkg.ImportPath] = map[string]bool{pkg.ImportPath: true}
	}
	listed, err := goList[importer](ctx, t, append([]string{"-test", "-json=ImportPath,Deps"}, ImportPaths(pkgs)...)...)
	for _, p := range listed {
		if set := deps[strings.TrimSuffix(p.ImportPath, ".test")]; set != nil {
			for _, dep := range p.Deps {
				dep, _, _ = strings.Cut(dep, " ") // "p [q.test]" is p, compiled for q's tests
				set[dep] = true
			}
		}
	}
	return deps, err
}
