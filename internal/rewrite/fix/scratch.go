package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/measure/repeat"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/rules"
	"github.com/whet/whet/internal/verify/oldnew"
)

const (
	// The benchmarks divide allProfiles among them, within these bounds. Many benchmarks
	// mostly share their lines, and so each needs fewer samples. A flat profile has no upper
	// bound, since a site of 1% gets only a sample or two in longestProfile.
	shortestProfile = 300 * time.Millisecond
	longestProfile  = 600 * time.Millisecond
	allProfiles     = 2400 * time.Millisecond

	// behaviourBudget is short, because differential testing is the third line of
	// defence, after each rule's precondition and the user's tests.
	behaviourBudget = time.Second
)

// A scratchProject is a [project] in a scratch copy of the user's code. Its other
// methods are in lines.go, trace.go, repeated.go and tests.go.
type scratchProject struct {
	baseline
	opts      bench.Options
	explainer *explain.Explainer

	running          []*version // whose benchmark processes may be alive
	functionLines    map[functionIn][]int
	originalLines    map[siteID][]int
	surveyed         map[*test]*repeat.Test
	plain, underRace *testComparer
}

// openProject builds and lists the benchmarks, and reads the production profiles.
func openProject(ctx context.Context, ws *workspace.Workspace, req Request, opts bench.Options) (*scratchProject, error) {
	var notes []bench.Note
	suite, err := bench.Open(ctx, ws.Head, req.Patterns, opts)
	if canDoWithout(err, req, opts) {
		suite, notes = nil, []bench.Note{{Message: err.Error()}}
	} else if err != nil {
		return nil, err
	}
	p := &scratchProject{
		baseline:      baseline{original: &version{snapshot: snapshot{ws.Head, suite}}, notes: notes},
		opts:          opts,
		functionLines: map[functionIn][]int{},
		originalLines: map[siteID][]int{},
		surveyed:      map[*test]*repeat.Test{},
		plain:         newTestComparer(ws.Head, opts, false),
		underRace:     newTestComparer(ws.Head, opts, true),
	}
	var benchmarked []*workspace.Package
	if suite != nil {
		p.plain.original.Sparing, p.underRace.original.Sparing = suite.PackagesWithEffects(), suite.PackagesWithEffects()
		p.benchmarks, benchmarked = slices.Clone(suite.Benchmarks), suite.Packages
		p.readTests(suite)
	}
	if p.explainer, err = explain.New(ctx, ws.Head, benchmarked); err != nil {
		return nil, err
	}
	tallies, err := p.explainer.TallyProfiles(ws.Head, req.Profiles)
	if err != nil {
		return nil, err
	}
	for _, tally := range tallies {
		p.production = append(p.production, &profile{version: p.original, files: tally.Files(), tally: tally})
	}
	return p, nil
}

// canDoWithout reports whether an error only says that there is no workload, where the user
// selected none and gave a production profile. The hot sites can still be listed then.
func canDoWithout(err error, req Request, opts bench.Options) bool {
	isUnselected := opts.TestsUnasked && opts.Tests == ""
	return errors.Is(err, bench.ErrNoWorkload) && isUnselected && len(req.Profiles) > 0
}

func (p *scratchProject) timeThreshold() float64 { return p.opts.Gate.Threshold(unit.Time) }

func (p *scratchProject) now() time.Time { return time.Now() }

func (p *scratchProject) status(format string, args ...any) { p.opts.Status(format, args...) }

func (p *scratchProject) sites(ctx context.Context, v *version, files []string) ([]explain.Site, error) {
	return p.explainer.Sites(ctx, v.tree, files)
}

func (p *scratchProject) sitesIn(ctx context.Context, v *version, f function) ([]explain.Site, error) {
	return p.explainer.SitesIn(ctx, v.tree, rules.Declaration{File: f.file, Name: f.name})
}

func (p *scratchProject) rewrite(ctx context.Context, v *version, f function, c rules.Candidate) (snapshot, error) {
	edited, err := c.Apply()
	if err != nil {
		return snapshot{}, err
	}
	tree := v.tree
	for path, content := range edited {
		if !tree.Editable(path) {
			return snapshot{}, fmt.Errorf("%s is not the project's to edit", tree.ShortPath(path))
		}
		tree = tree.Edit(path, content)
	}
	// Looking for sites checks the types, and the search will want them next anyway.
	if _, err := p.explainer.SitesIn(ctx, tree, rules.Declaration{File: f.file, Name: f.name}); err != nil {
		return snapshot{}, err
	}
	return snapshot{tree, v.suite.Edited(tree)}, nil
}

func (p *scratchProject) build(ctx context.Context, v *version, importPaths []string) error {
	return v.suite.Build(ctx, importPaths...)
}

func (p *scratchProject) profile(ctx context.Context, v *version, b bench.Benchmark, isFlat bool) (*profile, error) {
	length := max(shortestProfile, allProfiles/time.Duration(len(p.benchmarks)))
	if !isFlat {
		length = min(length, longestProfile)
	}
	var tally *explain.Tally
	err := p.runFairly(ctx, b, []*version{v}, func() (err error) {
		tally, err = p.explainer.Profile(ctx, v.suite, b, length)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &profile{version: v, files: tally.Files(), tally: tally}, nil
}

func (p *scratchProject) cost(in *profile, file string, lines []int) (explain.Cost, float64) {
	return in.tally.Heat(file, lines)
}

func (p *scratchProject) ownCost(in *profile, file string, lines []int) (explain.Cost, float64) {
	return in.tally.OwnHeat(file, lines)
}

func (p *scratchProject) compare(ctx context.Context, before, after *version, b bench.Benchmark, enough stopRule) (bench.Outcome, error) {
	var outcome bench.Outcome
	err := p.runFairly(ctx, b, []*version{after, before}, func() (err error) {
		outcome, err = after.suite.Compare(ctx, before.suite, b, enough)
		return err
	})
	return outcome, err
}

// attribute makes an error a [*benchmarkFailure], if one of the versions failed.
func attribute(err error, b bench.Benchmark, versions ...*version) error {
	failure, ok := errors.AsType[*bench.Failure](err)
	if !ok {
		return err
	}
	for _, v := range versions {
		if failure.Suite == v.suite {
			firstLine, _, _ := strings.Cut(failure.Summary(), "\n")
			return &benchmarkFailure{version: v, benchmark: b, summary: firstLine, cause: err}
		}
	}
	return err
}

// stopAllBut ends the benchmark processes of every other version.
func (p *scratchProject) stopAllBut(needed ...*version) {
	for _, v := range p.running {
		if !slices.Contains(needed, v) {
			v.suite.Close()
		}
	}
	p.running = needed
}

func (p *scratchProject) stopAll() { p.stopAllBut() }

func (p *scratchProject) compareBehaviour(ctx context.Context, base, v *version) (oldnew.Report, error) {
	edited := p.packagesOf(v.since(base))
	report, err := oldnew.Compare(ctx, base.tree, v.tree, edited, oldnew.Options{Budget: behaviourBudget, Brief: true})
	if err != nil {
		return oldnew.Report{}, err
	}
	return *report, nil
}

// packagesOf returns the package of each edit.
func (p *scratchProject) packagesOf(edits []edit) (pkgs []*workspace.Package) {
	for _, e := range edits {
		pkgs = append(pkgs, p.explainer.PackageOf(e.site.file))
	}
	return pkgs
}
