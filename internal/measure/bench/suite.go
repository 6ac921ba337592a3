package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/impact"
)

// A Suite is the selected benchmarks of one version of the code. It is not safe
// for concurrent use.
type Suite struct {
	Tree       *workspace.Tree
	Packages   []*workspace.Package
	Benchmarks []Benchmark // in the order in which they are cheapest to run

	*shared
	binaries     map[workspace.Build]workspace.Binary
	matches      map[string]match // by package
	calibrations map[Benchmark]calibration
	opened       map[string]map[string]bool   // by package: the files that its benchmarks read
	impacts      map[versionOf]*impact.Impact // against other versions
	source       source
	tests        testPool
	skipped      []Note
	failsAtExit  error      // of the first package whose TestMain fails after its benchmarks
	live         []*process // of one package
	behaviours   behaviours // of a command
	lastCommand  string     // the binary of its latest run
}

// shared is what all the versions in one run have in common.
type shared struct {
	Options
	command    *command // nil unless that is the workload
	overlay    workspace.Overlay
	exact      workspace.Overlay   // made on first use
	familySize int                 // how many benchmarks get a verdict
	alone      map[string]*Failure // of the packages whose binaries cannot run side by side
	orders     map[string]order    // by package
	unpadded   map[string]error    // by package: why its versions could not be given one layout
	withTests  map[string]bool     // the packages whose tests stand in for the benchmarks that they lack
}

// Open builds the benchmarks that the patterns and options select, and runs each
// once to learn its sub-benchmarks. Finding none is an error.
func Open(ctx context.Context, tree *workspace.Tree, patterns []string, opts Options) (*Suite, error) {
	s, err := find(ctx, tree, patterns, opts)
	if err != nil {
		return nil, err
	}
	return s, s.discover(ctx, patterns)
}

func newShared(opts Options, overlay workspace.Overlay) *shared {
	return &shared{
		Options: opts, overlay: overlay, withTests: map[string]bool{},
		alone: map[string]*Failure{}, orders: map[string]order{}, unpadded: map[string]error{},
	}
}

func newSuite(common *shared, tree *workspace.Tree, pkgs []*workspace.Package) *Suite {
	return &Suite{
		Tree: tree, Packages: pkgs, shared: common,
		binaries: map[workspace.Build]workspace.Binary{}, matches: map[string]match{},
		calibrations: map[Benchmark]calibration{}, opened: map[string]map[string]bool{}, behaviours: behaviours{},
	}
}

func newOverlay(tree *workspace.Tree, files func(goroot string) (map[string][]byte, error)) (workspace.Overlay, error) {
	overlay, err := files(tree.Workspace().GOROOT())
	if err != nil {
		return "", err
	}
	return tree.Workspace().NewOverlay(overlay)
}

// Edited returns the same benchmarks in an edit of the suite's tree.
func (s *Suite) Edited(tree *workspace.Tree) *Suite {
	edited := newSuite(s.shared, tree, s.Packages)
	edited.Benchmarks = s.Benchmarks
	return edited
}

// withOwnProcesses returns the same version with processes of its own.
func (s *Suite) withOwnProcesses() *Suite {
	clone := *s
	clone.live = nil
	return &clone
}

// Close ends the suite's processes. They start again if it is used again.
func (s *Suite) Close() { s.closeWhere(func(*process) bool { return true }) }

func (s *Suite) closeWhere(unwanted func(*process) bool) {
	s.live = slices.DeleteFunc(s.live, func(p *process) bool {
		if !unwanted(p) {
			return false
		}
		p.Close()
		return true
	})
}

// Package returns the suite's package of that import path, or nil.
func (s *Suite) Package(importPath string) *workspace.Package {
	i := slices.IndexFunc(s.Packages, func(p *workspace.Package) bool { return p.ImportPath == importPath })
	if i < 0 {
		return nil
	}
	return s.Packages[i]
}

// Build compiles the benchmarks of some of the suite's packages. Other methods
// build what they need; this one does it in parallel, and reports errors early.
func (s *Suite) Build(ctx context.Context, importPaths ...string) error {
	var builds []workspace.Build
	for _, path := range importPaths {
		builds = append(builds, s.buildOf(path, 0))
	}
	return s.link(ctx, builds...)
}

// buildOf describes a package's binary of an alignment, with any padding that it has.
func (s *Suite) buildOf(importPath string, alignment int) workspace.Build {
	build := workspace.Build{Package: s.Package(importPath), Overlay: s.overlay, Alignment: alignment, Padding: s.matches[importPath].padding[alignment]}
	if s.command != nil {
		build.Overlay, build.Hook = "", &s.command.counting
	}
	return build
}

// linkAlignment builds a package's binary of an alignment, and those that are sure to follow.
func (s *Suite) linkAlignment(ctx context.Context, importPath string, alignment int) error {
	builds := []workspace.Build{s.buildOf(importPath, alignment)}
	// What needs more than a Same does will need the rest, and they link in parallel.
	if alignment >= pairsForSame {
		for next := alignment + 1; next < alignments; next++ {
			builds = append(builds, s.buildOf(importPath, next))
		}
	}
	return s.link(ctx, builds...)
}

func (s *Suite) link(ctx context.Context, builds ...workspace.Build) error {
	var missing []workspace.Build
	for _, build := range builds {
		if s.binaries[build].Path == "" && !slices.Contains(missing, build) {
			missing = append(missing, build)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	binaries, err := s.Tree.BuildTests(ctx, missing...)
	if err != nil {
		return driver.Blame(err)
	}
	for i, build := range missing {
		s.binaries[build] = binaries[i]
	}
	return nil
}

func (s *Suite) list(ctx context.Context, pkg *workspace.Package) (found []Benchmark, err error) {
	if s.command != nil {
		return s.listCommand(ctx, pkg)
	}
	if s.kindOf(pkg.ImportPath) == TestKind {
		return s.listTests(ctx, pkg)
	}
	s.Status("listing the benchmarks of %s", pkg.ImportPath)
	defer s.Close()
	p, err := s.process(ctx, s.buildOf(pkg.ImportPath, 0))
	if err != nil {
		return nil, err
	}
	listing, err := p.List(ctx)
	if errors.Is(err, driver.ErrNoBenchmarks) {
		s.skipped = append(s.skipped, Note{Benchmark: Benchmark{Package: pkg.ImportPath}, Message: "skips itself: its " + err.Error()})
		return nil, nil
	}
	if err == nil {
		s.failsAtExit = cmp.Or(s.failsAtExit, s.blame(pkg.ImportPath, p.Finish()))
		err = s.learnOrder(pkg, listing.Names)
	}
	s.opened[pkg.ImportPath] = listing.Files
	for _, name := range slices.Sorted(maps.Keys(listing.Skipped)) {
		why := strings.Join(strings.Fields(listing.Skipped[name]), " ")
		s.skipped = append(s.skipped, Note{Benchmark: Benchmark{Package: pkg.ImportPath, Name: name}, Message: strings.TrimSuffix("skips itself: "+why, ": ")})
	}
	for _, name := range listing.Names {
		found = append(found, Benchmark{Package: pkg.ImportPath, Name: name}.withEachCPUCount(s.CPUs)...)
	}
	return found, s.blame(pkg.ImportPath, err)
}

// withEachCPUCount takes values of GOMAXPROCS, or none for the default.
func (b Benchmark) withEachCPUCount(counts []int) (all []Benchmark) {
	if len(counts) == 0 {
		return []Benchmark{b}
	}
	for _, b.Procs = range counts {
		all = append(all, b)
	}
	return all
}

// A Failure is a benchmark of one version that failed, crashed or hung.
type Failure struct {
	Suite   *Suite
	Package string
	cause   *driver.Failure
	// What the process had run by then, if it had got as far as a benchmark.
	bench Benchmark
	runs  int
}

// Summary says what happened, without what to do about it.
func (f *Failure) Summary() string { return f.Suite.Tree.UserText(f.cause.Error()) }

func (f *Failure) Error() string {
	if f.Suite.command != nil {
		return f.Summary() // which has the next step
	}
	next := "fix it, or leave it out with --skip-bench (it ran in a copy of the project, so reach files outside that by absolute paths)"
	if f.cause.Benchmark == "" || f.cause.Benchmark == driver.TestMain {
		next = "look at the package's initialisation and TestMain, and at any flags after --"
	}
	return fmt.Sprintf("%s: %s\n%s", f.Package, f.Summary(), next)
}

// blame ends the suite's processes after a failure, and says whose it was.
func (s *Suite) blame(importPath string, err error) error {
	if cause, ok := errors.AsType[*driver.Failure](err); ok {
		s.Close()
		return &Failure{Suite: s, Package: importPath, cause: cause}
	}
	return err
}
