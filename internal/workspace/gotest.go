package workspace

import (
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
}

// A Tester runs the tests of one tree, as often as it is asked, from binaries
// that it builds once.
type Tester struct {
	tree     *Tree
	opts     TestOptions
	binaries sync.Map // import path to file, or to "" where the tests don't compile
}

// NewTester returns a tester that has built nothing yet.
func (t *Tree) NewTester(opts TestOptions) *Tester { return &Tester{tree: t, opts: opts} }

// Build compiles the packages' tests. Run does so too, where it has to.
func (t *Tester) Build(ctx context.Context, pkgs []*Package) error {
	return t.each(pkgs, func(_ int, pkg *Package) error {
		t.binary(ctx, pkg)
		return ctx.Err()
	})
}

func (t *Tester) each(pkgs []*Package, work func(int, *Package) error) error {
	return t.tree.Use(func() error {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, pkg := range pkgs {
			group.Go(func() error { return work(i, pkg) })
		}
		return group.Wait()
	})
}

// Run runs the packages' tests, but for those to skip. A test that crashes or
// hangs keeps no other from running. A failure is a result, not an error.
func (t *Tester) Run(ctx context.Context, pkgs []*Package, skip []TestID) (TestResults, error) {
	each := make([]map[string]TestStatus, len(pkgs))
	err := t.each(pkgs, func(i int, pkg *Package) (err error) {
		each[i], err = t.runPackage(ctx, pkg, namesIn(pkg, skip))
		return err
	})
	results := TestResults{}
	for i, statuses := range each {
		for name, status := range statuses {
			results[TestID{pkgs[i].ImportPath, name}] = status
		}
	}
	return results, err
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

func (t *Tester) runPackage(ctx context.Context, pkg *Package, skip []string) (map[string]TestStatus, error) {
	statuses := map[string]TestStatus{"": Failed}
	binary := t.binary(ctx, pkg)
	for restarts := 0; binary != "" && restarts <= maxRestarts; restarts++ {
		log, err := t.runBinary(ctx, pkg, binary, skip)
		if err != nil {
			return nil, err
		}
		for name, status := range log.ended {
			statuses[name] = max(statuses[name], status)
		}
		// A TestMain may lose the exit status.
		if log.succeeded && !log.anyFailed() && restarts == 0 {
			statuses[""] = Passed
		}
		settled := log.settled()
		if log.complete || len(settled) == 0 {
			break
		}
		skip = append(skip, settled...)
	}
	return statuses, ctx.Err()
}

func (t *Tester) binary(ctx context.Context, pkg *Package) string {
	if path, ok := t.binaries.Load(pkg.ImportPath); ok {
		return path.(string)
	}
	var flags []string
	if t.opts.Race {
		flags = append(flags, "-race")
	}
	path, err := t.tree.compileTests(ctx, pkg, flags...)
	if err != nil {
		path = ""
	}
	t.binaries.Store(pkg.ImportPath, path)
	return path
}

// compileTests builds a test binary as go test would. Call it within Use.
func (t *Tree) compileTests(ctx context.Context, pkg *Package, flags ...string) (string, error) {
	cmd, path := t.testCompiler(ctx, pkg, flags...)
	_, err := output(ctx, cmd)
	return path, t.userError(err)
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
	err := t.Use(func() error {
		_, err := t.runGo(ctx, "build", "-race", "runtime/race")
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

// TestsReaching returns those of the packages whose test binaries are built
// from any of the targets. Targets are import paths.
func (t *Tree) TestsReaching(ctx context.Context, pkgs []*Package, targets []string) (reaching []*Package, _ error) {
	type testBinary struct {
		ImportPath string
		Deps       []string
	}
	listed, err := goList[testBinary](ctx, t, append([]string{"-test", "-json=ImportPath,Deps"}, ImportPaths(pkgs)...)...)
	for _, binary := range listed {
		i := slices.IndexFunc(pkgs, func(p *Package) bool { return p.ImportPath+".test" == binary.ImportPath })
		if i >= 0 && slices.ContainsFunc(binary.Deps, func(dep string) bool {
			dep, _, _ = strings.Cut(dep, " ") // "p [q.test]" is p, compiled for q's tests
			return slices.Contains(targets, dep)
		}) {
			reaching = append(reaching, pkgs[i])
		}
	}
	return reaching, err
}
