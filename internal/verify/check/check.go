// Package check says whether code is safe to optimise, and whether a change to it
// was safe.
//
// [Run] chooses the packages, which with a base are those that the change can reach
// (change.go), and then takes these steps.
//
//  1. Run the tests for coverage. Package gotest judges each failure: with a base, only
//     one that the change caused counts (tests.go).
//  2. Run the tests, and briefly the benchmarks, under the race detector. With a base, a
//     race that it has too is only a note (detect.go).
//  3. With a base, have package oldnew run each changed function against its earlier
//     self (behaviour.go).
//  4. Find writes to shared state with no lock (shared.go).
//  5. Find the hot or changed lines that no test reaches (coverage.go).
//
// [Finding.Fails] says which findings fail the check.
//
// Steps 1 and 2 cannot share a build: with the detector, coverage counters are atomic,
// and so can order the very accesses that race.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/oldnew"
)

// Options say what to check, and how.
type Options struct {
	Patterns []string // none for all the packages of the project
	Base     string   // a revision, or "" to check the code as it is
	// Importers lets the tests of packages that the patterns don't name run too.
	Importers bool
	Tests     gotest.Options

	Bench      string // as for go test
	Benchmarks gotest.BriefOptions
	Profiles   []explain.Profile // say what is hot, in place of the benchmarks
	OldNew     oldnew.Options
	NoWaivers  bool // let no comment lift a finding
	Annotate   bool // fill in [Report.Files]

	// Status is told what is being done now. It must not be nil.
	Status func(format string, args ...any)
}

// A checker holds a check while it is made.
type checker struct {
	Options
	report     *Report
	head, base *version // base is nil without a revision
	diff       *diff    // and so is this

	named []*workspace.Package
	deps  map[string]map[string]bool // as [workspace.Tree.Dependencies], of all the user's packages
	// subjects are the packages whose lines are reported on, and tested those whose tests count.
	subjects, tested []*workspace.Package
	editedTests      map[*workspace.Package]bool // the packages whose tests the change touches

	covering tester
	firstRun []*gotest.Run // of the tested packages that build
	broken   map[*workspace.Package]bool
	coverage gotest.Coverage
	blind    map[*workspace.Package]bool // some test that may reach it left no coverage
	heat     heat
	// unmeasured has the footprints that become gaps, once the waivers have been read.
	unmeasured []Finding
	// detectorWorks is nil until that has been tried.
	detectorWorks *bool

	onlyFunctions bool // as [checker.isInFunctions]
	background    sync.WaitGroup
	compared      func() (*oldnew.Report, error) // waits for old against new; nil if that does not run
}

func newChecker(opts Options) *checker {
	return &checker{
		Options:  opts,
		report:   &Report{Findings: []Finding{}, Notes: []Finding{}, Packages: []PackageCoverage{}},
		coverage: gotest.Coverage{},
		broken:   map[*workspace.Package]bool{},
		blind:    map[*workspace.Package]bool{},
	}
}

// Run checks the working tree.
func Run(ctx context.Context, ws *workspace.Workspace, opts Options) (*Report, error) {
	c := newChecker(opts)
	if err := c.plan(ctx, ws.Head); err != nil {
		return nil, err
	}
	if c.Base == "" {
		c.subjects, c.tested = c.named, subset.Where(c.named, hasTestFiles)
		return c.run(ctx)
	}
	c.Status("checking out %s", c.Base)
	base, rev, err := ws.Checkout(ctx, c.Base)
	if err != nil {
		return nil, err
	}
	return c.runOnChange(ctx, base, rev)
}

// Compare is [Run] with a base that is at hand, and that rev names.
func Compare(ctx context.Context, base, head *workspace.Tree, rev workspace.Revision, opts Options) (*Report, error) {
	opts.Base = rev.Name
	c := newChecker(opts)
	if err := c.plan(ctx, head); err != nil {
		return nil, err
	}
	return c.runOnChange(ctx, base, rev)
}

func (c *checker) runOnChange(ctx context.Context, base *workspace.Tree, rev workspace.Revision) (*Report, error) {
	if err := c.planChange(ctx, base, rev); err != nil {
		return nil, err
	}
	return c.run(ctx)
}

func (c *checker) run(ctx context.Context) (*Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer c.background.Wait()
	defer cancel()
	steps := []func(context.Context) error{
		c.readProfiles, c.runTests, c.startComparing, c.findRaces, c.compareOldAndNew, c.findSharedState, c.findUncovered,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	c.applyWaivers()
	if c.Annotate {
		c.annotate()
	}
	c.noteLimits()
	for _, list := range [][]Finding{c.report.Findings, c.report.Notes} {
		slices.SortStableFunc(list, func(a, b Finding) int {
			return slices.Index(Kinds(), a.Kind) - slices.Index(Kinds(), b.Kind)
		})
	}
	return c.report, ctx.Err()
}

// plan lists the head's packages.
func (c *checker) plan(ctx context.Context, head *workspace.Tree) (err error) {
	c.Status("listing the packages")
	if c.head, err = newVersion(ctx, head, c.Tests); err != nil {
		return err
	}
	if c.named = c.head.Packages; len(c.Patterns) > 0 {
		if c.named, err = c.head.named(ctx, c.Patterns); err != nil {
			return err
		}
	}
	c.deps, err = head.Dependencies(ctx, c.head.Packages)
	return err
}

// imported returns the user's packages that any of some, or their tests, are built from.
func (c *checker) imported(by ...*workspace.Package) []*workspace.Package {
	return subset.Where(c.head.Packages, func(p *workspace.Package) bool {
		return slices.ContainsFunc(by, func(importer *workspace.Package) bool {
			return c.deps[importer.ImportPath][p.ImportPath]
		})
	})
}

// reaches reports whether a package or its tests are built from any of the targets.
func (c *checker) reaches(p *workspace.Package, targets []*workspace.Package) bool {
	return slices.ContainsFunc(targets, func(target *workspace.Package) bool {
		return c.deps[p.ImportPath][target.ImportPath]
	})
}

func (c *checker) add(f Finding)  { c.report.Findings = append(c.report.Findings, f) }
func (c *checker) note(f Finding) { c.report.Notes = append(c.report.Notes, f) }

func (c *checker) unchecked(format string, args ...any) {
	c.report.Unchecked = append(c.report.Unchecked, fmt.Sprintf(format, args...))
}

// gap records a part of this change that went unchecked, and what would settle it.
// Each is a sentence.
func (c *checker) gap(message, next string) {
	c.report.Gaps = append(c.report.Gaps, Gap{Message: message, Next: next})
	c.unchecked("%s %s", message, next)
}

// noteLimits says what holds for any check that is made in this way.
func (c *checker) noteLimits() {
	if c.Tests.Run != "" || c.Tests.Skip != "" || c.Tests.Short {
		c.unchecked("Tests that --run, --skip or --short left out.")
	}
	if d := c.report.Detector; d != nil && d.Functions > 0 {
		c.unchecked("Races in code that no test, benchmark or generated input ran concurrently.")
	} else if d != nil {
		c.unchecked("Races in code that no test or benchmark ran concurrently.")
	}
	if c.base == nil {
		c.unchecked("Whether an edit kept the behaviour: run `whet check --base REV` after making one.")
	} else {
		c.unchecked("Inputs that neither the tests nor whet tried, and builds for other platforms or tags.")
	}
}

func hasTestFiles(p *workspace.Package) bool { return len(p.TestFiles()) > 0 }

// someOf lists the first few of some names.
func someOf(names []string) string {
	const most = 4
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// shareOf divides a budget among n runs, within limits.
func shareOf(budget time.Duration, n int, least, most time.Duration) time.Duration {
	return min(max(budget/time.Duration(cmp.Or(n, 1)), least), most)
}
