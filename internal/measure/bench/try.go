package bench

// This file compares the working tree with itself under settings.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A trial is one setting while it is tried.
type trial struct {
	*Report
	setting     workspace.Setting
	baseSetting workspace.Setting // empty, unless a profile must be taken out of the base's build
	base, head  *Suite
	// These are the workloads that the notes on the collector are about.
	onHeapFloor, seldomCollected []Benchmark
}

// Try compares the working tree's workloads with themselves under each setting, and returns
// a report for each, whose Head is the setting. Of the request it reads only Patterns and Total.
//
// A setting that changes nothing or does not build is an error, before any is measured. A
// workload that fails under one is in [Report.Uncompared].
func Try(ctx context.Context, ws *workspace.Workspace, req Request, settings []workspace.Setting, opts Options) ([]*Report, error) {
	s, err := find(ctx, ws.Head, req.Patterns, opts)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	trials := make([]*trial, len(settings))
	// The steps that are quick come first for all, so that a slip in the last costs no wait.
	for i, setting := range settings {
		if trials[i], err = s.newTrial(ctx, setting); err != nil {
			return nil, blameSetting(setting, err)
		}
	}
	if err := s.discover(ctx, req.Patterns); err != nil {
		return nil, err
	}
	for _, t := range trials {
		if err := t.open(ctx, s); err != nil {
			return nil, blameSetting(t.setting, err)
		}
	}
	return s.runTrials(ctx, req, trials)
}

func blameSetting(setting workspace.Setting, err error) error {
	return fmt.Errorf("--try %s: %w", unit.ShellWord(setting.Text), err)
}

// newTrial checks what can be checked of a setting with nothing built.
func (s *Suite) newTrial(ctx context.Context, setting workspace.Setting) (*trial, error) {
	t := &trial{setting: setting, Report: &Report{
		Base: "the working tree", Head: setting.Text, Machine: s.Tree.Workspace().Machine(),
		Comparisons: []Comparison{}, Runs: map[Benchmark][2]Run{},
	}}
	neverCollects := setting.AtRun("GOGC") == "off" && setting.AtRun("GOMEMLIMIT") == "off"
	switch {
	case setting.Has("GOMAXPROCS") && len(s.CPUs) > 0:
		return nil, errors.New("--cpu would override it; leave --cpu out")
	case setting.Has("GOGC", "GOMEMLIMIT") && neverCollects && s.Exec == "":
		return nil, errors.New("with no collector, a workload that is repeated takes memory without end; " +
			"add a limit, as in 'GOGC=off GOMEMLIMIT=512MiB'")
	}
	if err := t.findProfile(ctx, s); err != nil {
		return nil, err
	}
	s.Status("checking %s", setting.Text)
	variant, err := s.Tree.Under(ctx, t.setting)
	if err != nil || asksWhetherPGOHelps(setting) {
		return t, err
	}
	return t, s.Tree.CheckEffect(ctx, variant, setting, s.Packages)
}

// open builds both sides of the trial, from the working tree's suite.
func (t *trial) open(ctx context.Context, s *Suite) (err error) {
	if asksWhetherPGOHelps(t.setting) {
		if err := t.takeProfile(ctx, s); err != nil {
			return err
		}
	}
	if t.base, err = s.under(ctx, t.baseSetting); err != nil {
		return err
	}
	if t.head, err = s.under(ctx, t.setting); err != nil {
		return err
	}
	if t.setting.Recompiles() {
		s.Status("building with %s (this may compile the standard library again)", t.setting.Text)
	}
	for _, side := range t.sides() {
		if err := side.Build(ctx, side.packagesInUse()...); err != nil {
			return err
		}
	}
	if err := t.qualifyTests(ctx); err != nil {
		return err
	}
	t.chooseOptions()
	return t.noteSetting()
}

// chooseOptions sets how the two sides are sampled and judged.
func (t *trial) chooseOptions() {
	// What is learnt of a package under one setting need not hold under another.
	alone, unpadded := maps.Clone(t.base.alone), map[string]error{}
	for _, side := range t.sides() {
		side.alone, side.unpadded = alone, unpadded
		side.Resources = true
		isMethodFree := side.Method == Auto || side.Method == ""
		if t.setting.Has("GOMAXPROCS") && isMethodFree && side.Exec == "" {
			side.Method = Steady // the low-noise methods set GOMAXPROCS themselves
		}
	}
	if t.setting.Recompiles() {
		t.head.Gate = t.head.Gate.allowingForLayout()
	}
	t.Gate = t.head.Gate
	if !t.setting.Rebuilds() {
		t.matchAsTheyAre()
	}
}

// qualifyTests watches the tests again under a setting that may make them do other
// things, such as connect to a server, and keeps those that do from being repeated.
func (t *trial) qualifyTests(ctx context.Context) error {
	if t.head.Tests == "" || !t.setting.MaySteerProgram() {
		return nil
	}
	watched := t.head.Edited(t.head.Tree)
	for _, b := range t.head.Benchmarks {
		if err := watched.survey(ctx, watched.Package(b.Package)); err != nil {
			return err
		}
		test := watched.TestOf(b)
		if test == nil {
			t.miss(b, "does not run", "it was not among the tests")
			continue
		}
		ok, err := watched.Qualify(ctx, test)
		if err != nil {
			return err
		}
		if !ok {
			t.miss(b, "cannot be repeated", fmt.Sprintf("it %s", test.Refusal))
		}
	}
	return nil
}

// miss records that a workload has no verdict, because of the setting.
func (t *trial) miss(b Benchmark, what, why string) {
	t.Miss(b, fmt.Sprintf("%s with %s: %s", what, t.setting.Text, why), "try another setting, or leave that workload out")
}

func (t *trial) sides() [2]*Suite { return [2]*Suite{t.base, t.head} }

// under returns the same workloads under a setting, with options of their own.
func (s *Suite) under(ctx context.Context, setting workspace.Setting) (*Suite, error) {
	tree, err := s.Tree.Under(ctx, setting)
	if err != nil {
		return nil, err
	}
	variant := s.Edited(tree)
	variant.shared = new(*s.shared)
	variant.Env = slices.Concat(s.Env, setting.RunEnv())
	if !setting.Rebuilds() {
		maps.Copy(variant.binaries, s.binaries)
	}
	hasOtherToolchain := tree.Workspace().GOROOT() != s.Tree.Workspace().GOROOT()
	if hasOtherToolchain && s.Exec == "" {
		variant.overlay, err = newOverlay(tree, driver.Overlay)
	}
	return variant, err
}

// matchAsTheyAre spares [matchLayouts] its work, for sides that are one program.
func (t *trial) matchAsTheyAre() {
	for _, pkg := range t.base.Packages {
		t.base.matches[pkg.ImportPath], t.head.matches[pkg.ImportPath] = match{with: t.head}, match{with: t.base}
	}
}

// packagesInUse returns the import paths of the packages that have workloads.
func (s *Suite) packagesInUse() (paths []string) {
	for _, b := range s.Benchmarks {
		if !slices.Contains(paths, b.Package) {
			paths = append(paths, b.Package)
		}
	}
	return paths
}

// recompiledFactor widens the threshold of times where all the code may differ. Padding
// puts functions at the same addresses, but cannot do that for the loops inside them,
// and each alignment then has the same luck.
const recompiledFactor = 2

// allowingForLayout returns the gate for a setting that recompiles. A threshold that the
// user gave for time or for CPU time stays.
func (g Gate) allowingForLayout() Gate {
	thresholds := map[string]float64{}
	for _, name := range []string{unit.Time, unit.CPU} {
		if least := recompiledFactor * DefaultThreshold; g.Threshold(name) < least {
			thresholds[name] = least
		}
	}
	maps.Copy(thresholds, g.Thresholds)
	g.Thresholds = thresholds
	return g
}

func (s *Suite) runTrials(ctx context.Context, req Request, trials []*trial) (reports []*Report, _ error) {
	start, all, done := time.Now(), len(trials)*len(s.Benchmarks), 0
	for _, t := range trials {
		t.head.familySize = all
		for _, b := range s.Benchmarks {
			s.Status("trying %s on %s (%d of %d)", t.setting.Text, b, done+1, all)
			if req.Total > 0 {
				share := req.shareOfTotal(start, all-done)
				t.head.Budget, t.head.BusyBudget = min(s.Budget, share), min(s.BusyBudget, share)
			}
			if err := t.compare(ctx, s, b); err != nil {
				return nil, err
			}
			done++
		}
		t.noteMeasuring()
		if s.command != nil {
			s.command.differing = nil // which was this setting's doing
		}
		reports = append(reports, t.Report)
	}
	trials[len(trials)-1].addNotes(s.Notes()) // once is enough for what holds of all
	return reports, s.WhyEmpty(req.Patterns)
}

// compare adds a workload's outcome to the report. It takes the working tree's suite.
func (t *trial) compare(ctx context.Context, s *Suite, b Benchmark) error {
	if slices.ContainsFunc(t.Uncompared, func(n Note) bool { return n.Benchmark == b }) {
		return nil
	}
	// Each workload has processes of its own, so that no other's memory counts for it.
	defer t.close()
	start := time.Now()
	var outcome Outcome
	err := t.spanCollections(ctx, b, s.SampleTime)
	if err == nil {
		outcome, err = t.head.Compare(ctx, t.base, b, nil)
	}
	failure, failed := errors.AsType[*Failure](err)
	switch {
	case failed && failure.Suite == t.head:
		t.miss(b, "does not run", failure.Summary())
		return nil
	case s.LeavesOut(b, err):
		return nil
	case err != nil:
		return err
	}
	outcome.Time.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	t.Runs[b] = outcome.Runs
	t.Comparisons = append(t.Comparisons, outcome.Comparisons()...)
	t.addNotes(outcome.Faults)
	t.watchCollector(b, outcome.Runs)
	return nil
}

func (t *trial) close() {
	t.base.Close()
	t.head.Close()
}

// addNotes adds those that the report lacks.
func (t *trial) addNotes(notes []Note) {
	for _, note := range notes {
		if !slices.ContainsFunc(t.Notes, func(n Note) bool { return n.Benchmark == note.Benchmark && n.Message == note.Message }) {
			t.Notes = append(t.Notes, note)
		}
	}
}
