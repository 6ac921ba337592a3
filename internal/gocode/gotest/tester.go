package gotest

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/gocode/workspace"
)

// Options say how to run tests.
type Options struct {
	Race, Short bool
	// Patience is how long a package may go without a test starting or ending.
	Patience time.Duration
	// Cover gives, by the import path of the tests, the packages whose lines they record.
	Cover     map[string][]*workspace.Package
	Run, Skip string   // as for go test
	Args      []string // for the test binaries
}

// A Selection narrows a run of tests. The zero value takes them all.
type Selection struct{ Only, Skip []ID }

// A Tester runs the tests of one tree, as often as it is asked, from binaries
// that it builds once.
type Tester struct {
	tree     *workspace.Tree
	opts     Options
	binaries sync.Map // import path to binary
}

type binary struct {
	path string
	err  error
}

// NewTester returns a tester that has built nothing yet.
func NewTester(tree *workspace.Tree, opts Options) *Tester {
	opts.Skip = cmp.Or(opts.Skip, tree.Workspace().TestFlag("skip"))
	return &Tester{tree: tree, opts: opts}
}

// Build compiles the packages' tests. Run does so too, where it has to, and reports
// what does not compile.
func (t *Tester) Build(ctx context.Context, pkgs []*workspace.Package) error {
	return t.inParallel(pkgs, func(disk workspace.OnDisk, i int) error {
		t.binary(ctx, disk, pkgs[i])
		return ctx.Err()
	})
}

// Run runs the selected tests of each package, and returns the runs in that order. A
// test that crashes or hangs keeps no other from running. A failure is a result, not
// an error.
func (t *Tester) Run(ctx context.Context, pkgs []*workspace.Package, selected Selection) ([]*Run, error) {
	runs := make([]*Run, len(pkgs))
	return runs, t.inParallel(pkgs, func(disk workspace.OnDisk, i int) (err error) {
		pkg := pkgs[i]
		runs[i], err = t.runPackage(ctx, disk, pkg, namesIn(pkg, selected.Only), namesIn(pkg, selected.Skip))
		return err
	})
}

// inParallel calls work with the index of each package.
func (t *Tester) inParallel(pkgs []*workspace.Package, work func(workspace.OnDisk, int) error) error {
	return t.tree.Use(func(disk workspace.OnDisk) error {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range pkgs {
			group.Go(func() error { return work(disk, i) })
		}
		return group.Wait()
	})
}

// maxRestarts bounds the crashes of one package that are got past. Each costs the
// package's start-up, and with so many the rest would add little.
const maxRestarts = 20

// After maxSubtestRestarts, a test that crashes loses its later subtests, so that one
// table of crashes cannot use up the restarts that the tests after it need.
const maxSubtestRestarts = 15

// runPackage starts the binary again after each crash or hang, without the tests that
// are settled.
func (t *Tester) runPackage(
	ctx context.Context, disk workspace.OnDisk, pkg *workspace.Package, only, skip []string,
) (*Run, error) {
	run := &Run{Package: pkg, Statuses: map[string]Status{"": Failed}, Output: map[string]string{}, CutShort: true}
	run.BuildError = t.binary(ctx, disk, pkg).err
	if run.BuildError != nil {
		return run, ctx.Err()
	}
	start := time.Now()
	defer func() { run.Took = time.Since(start) }()
	var finished, culprits []string
	lostSubtests := false
	for restarts := range maxRestarts + 1 {
		e, err := t.runTests(ctx, disk, pkg, only, union(skip, finished, culprits))
		if err != nil {
			return nil, err
		}
		run.add(e)
		// A TestMain may lose the exit status.
		if e.succeeded && !e.anyFailed() && restarts == 0 {
			run.Statuses[""] = Passed
		}
		var ended, blamed []string
		if !e.complete {
			ended, blamed = e.settled()
		}
		if len(ended)+len(blamed) > 0 {
			if restarts >= maxSubtestRestarts {
				whole := topLevels(blamed)
				blamed, lostSubtests = whole, lostSubtests || !slices.Equal(whole, blamed)
			}
			finished, culprits = append(finished, ended...), append(culprits, blamed...)
			continue
		}
		run.CutShort = run.CutShort || lostSubtests
		// A crash took with it the coverage of the tests before it.
		if restarts > 0 && run.Coverage != nil {
			again, err := t.runTests(ctx, disk, pkg, only, union(skip, culprits))
			if err != nil {
				return nil, err
			}
			run.Coverage.Add(again.coverage)
		}
		break
	}
	return run, ctx.Err()
}

func (t *Tester) runTests(
	ctx context.Context, disk workspace.OnDisk, pkg *workspace.Package, only, skip []string,
) (*execution, error) {
	l := Launch{Package: pkg, Run: cmp.Or(Exactly(only...), t.opts.Run), Skip: Exactly(skip...)}
	if t.opts.Skip != "" {
		l.Skip = strings.TrimPrefix(l.Skip+"|", "|") + t.opts.Skip
	}
	return t.execute(ctx, disk, l, false)
}

func (t *Tester) binary(ctx context.Context, disk workspace.OnDisk, pkg *workspace.Package) binary {
	if built, ok := t.binaries.Load(pkg.ImportPath); ok {
		return built.(binary)
	}
	var flags []string
	if t.opts.Race {
		flags = append(flags, "-race")
	}
	if covered := t.opts.Cover[pkg.ImportPath]; len(covered) > 0 {
		flags = append(flags, "-coverpkg="+strings.Join(workspace.ImportPaths(covered), ","))
	}
	var built binary
	built.path, built.err = disk.CompileTests(ctx, pkg, flags...)
	t.binaries.Store(pkg.ImportPath, built)
	return built
}
