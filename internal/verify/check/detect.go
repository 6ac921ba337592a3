package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// The detector misses a race now and then, so the base gets several chances to show one.
const baseRaceRuns, baseRaceTime = 4, 10 * time.Second

// findRaces runs the tests and benchmarks under the race detector.
func (c *checker) findRaces(ctx context.Context) error {
	if len(c.firstRun) == 0 {
		if len(c.subjects) > 0 {
			c.unchecked("Races in tests and benchmarks: none ran.")
		}
		return nil
	}
	if works, err := c.hasDetector(ctx); !works {
		return err
	}
	c.report.Detector = &Detector{}
	found := &raceSet{version: c.head}
	if err := c.raceTests(ctx, found); err != nil {
		return err
	}
	if err := c.raceBenchmarks(ctx, found); err != nil {
		return err
	}
	fresh, err := c.notOnBase(ctx, found.races)
	for _, r := range found.races {
		if f := r.finding(); slices.Contains(fresh, r) {
			c.add(f)
		} else {
			f.Message += "; the base has this race too"
			c.note(f)
		}
	}
	return err
}

// hasDetector reports whether the race detector can be used, and says once if it cannot.
func (c *checker) hasDetector(ctx context.Context) (bool, error) {
	if c.detectorWorks == nil {
		c.Status("building for the race detector (the first time, this rebuilds the standard library)")
		why, err := c.head.tree.WhyNoRace(ctx)
		if err != nil {
			return false, err
		}
		c.detectorWorks = new(why == "")
		if why != "" {
			c.gap("Races went unchecked, as the race detector could not be used: "+why+".", "Run whet where `go test -race` works.")
		}
	}
	return *c.detectorWorks, nil
}

func (c *checker) raceTests(ctx context.Context, found *raceSet) error {
	var pkgs []*workspace.Package
	firstRun := subset.Where(c.firstRun, c.mayRaceAnew)
	for _, first := range firstRun {
		pkgs = append(pkgs, first.Package)
	}
	if err := c.head.raced.Build(ctx, pkgs); err != nil {
		return err
	}
	c.Status("running the tests of %s under the race detector", unit.Plural(len(pkgs), "package"))
	runs, err := c.head.raced.Run(ctx, pkgs, gotest.Selection{Skip: c.hung()})
	if err != nil {
		return err
	}
	for i, run := range runs {
		if run.BuildError != nil {
			c.gap("Races in "+run.Package.ImportPath+", whose tests do not build for the race detector: "+run.BuildError.Error(),
				"Make `go test -race` build there.")
			continue
		}
		var ran Tests
		ran.count(run)
		c.report.Detector.Tests += ran.Passed + ran.Failed
		found.read(origin{pkg: run.Package.ImportPath}, run.RaceLog)
		if err := c.judgeRaced(ctx, firstRun[i], run); err != nil {
			return err
		}
	}
	return nil
}

// hung returns the tests that hung in the first run, or deadlocked, which the
// runtime does not notice under the detector.
func (c *checker) hung() (ids []gotest.ID) {
	for _, run := range c.firstRun {
		ids = append(ids, gotest.IDs(run.Package, subset.Where(run.Failures(), func(name string) bool {
			return run.Statuses[name] == gotest.Hung || symbol.ParseCrash(run.Output[name]).Cause == symbol.Deadlock
		}))...)
	}
	return ids
}

// judgeRaced looks into the tests that fail only under the detector, and not for a
// race. Where that cannot fail the check, it spares them a trial.
func (c *checker) judgeRaced(ctx context.Context, first, raced *gotest.Run) error {
	explained := map[string]bool{"": raced.RaceLog != ""}
	for name, output := range raced.Output {
		if first.Statuses[name].IsFailure() || strings.Contains(output, "race detected during") {
			explained[gotest.TopLevel(name)] = true
		}
	}
	suspects := subset.Where(raced.Suspects(), func(name string) bool { return !explained[gotest.TopLevel(name)] })
	isUnsafe := func(name string) bool { return misusesUnsafe(raced, name) }
	isSlow := func(name string) bool { return raced.Statuses[name] == gotest.Hung }
	mayFailCheck := c.base != nil || slices.ContainsFunc(suspects, isUnsafe)
	if mayFailCheck && !slices.ContainsFunc(suspects, isSlow) {
		return c.judge(ctx, raced, suspects, raceBuild)
	}
	for _, name := range gotest.Innermost(suspects) {
		f := c.head.findingFor(Test, raced.Package, gotest.TopLevel(name))
		output, verb := c.digest(raced.Output[name], raced.Statuses[name])
		f.Output = output
		f.Message = testName(raced.Package, name) + " " + verb +
			" only under the race detector, which saw no race in it"
		c.note(f)
	}
	return nil
}

func (c *checker) raceBenchmarks(ctx context.Context, found *raceSet) error {
	var runs []*gotest.BriefRun
	for _, first := range c.firstRun {
		runs = append(runs, c.raceRuns(c.head, first.Package)...)
	}
	c.Status("running %s under the race detector", unit.Plural(len(runs), "benchmark"))
	if err := c.runRaced(ctx, found, runs); err != nil {
		return err
	}
	var unfinished []string
	for _, run := range runs {
		if !run.Finished {
			unfinished = append(unfinished, run.Name)
			continue
		}
		c.report.Detector.Benchmarks++
		if run.Failure != "" && run.RaceLog == "" {
			f := c.head.findingFor(Test, run.Package, run.Name)
			output, verb := c.digest(withoutBenchmarkHeader(run.Failure), gotest.Failed)
			f.Output, f.Message = output, run.Name+" "+verb+" under the race detector"
			c.note(f)
		}
	}
	if len(unfinished) > 0 {
		c.unchecked("Races in %s that did not finish in the time that --budget gives: %s.",
			unit.Plural(len(unfinished), "benchmark"), someOf(unfinished))
	}
	return nil
}

func withoutBenchmarkHeader(output string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		key, _, _ := strings.Cut(line, ": ")
		return slices.Contains([]string{"goos", "goarch", "pkg", "cpu"}, key) || strings.HasPrefix(line, "Benchmark")
	}), "\n")
}

func (c *checker) runRaced(ctx context.Context, found *raceSet, runs []*gotest.BriefRun) error {
	opts := c.Benchmarks
	if len(opts.CPUs) == 0 {
		opts.CPUs = []int{raceProcs}
	}
	err := found.raced.RunBriefly(ctx, runs, opts)
	for _, run := range runs {
		found.read(origin{run.Package.ImportPath, run.Name}, run.RaceLog)
	}
	return err
}

// notOnBase returns the races that the base does not show, in what showed them on the head.
func (c *checker) notOnBase(ctx context.Context, races []*race) ([]*race, error) {
	if c.base == nil {
		return races, nil
	}
	old := &raceSet{version: c.base}
	start := time.Now()
	for runs := 0; len(races) > 0 && runs < baseRaceRuns && time.Since(start) < baseRaceTime; runs++ {
		c.Status("looking for the same races on the base")
		done := map[origin]bool{}
		for _, r := range races {
			if from := r.origins[runs%len(r.origins)]; !done[from] {
				done[from] = true
				if err := c.rerun(ctx, old, from); err != nil {
					return nil, err
				}
			}
		}
		races = subset.Where(races, func(r *race) bool {
			return !slices.ContainsFunc(old.races, func(before *race) bool { return c.isSameRace(before, r) })
		})
	}
	return races, nil
}

// rerun runs on the base what showed a race on the head.
func (c *checker) rerun(ctx context.Context, found *raceSet, from origin) error {
	pkg := c.base.byPath[from.pkg]
	switch {
	case pkg == nil || !hasTestFiles(pkg):
		return nil
	case from.benchmark != "":
		isOrigin := func(run *gotest.BriefRun) bool { return run.Name == from.benchmark }
		return c.runRaced(ctx, found, subset.Where(c.raceRuns(c.base, pkg), isOrigin))
	}
	run, err := gotest.RunPackage(ctx, c.base.raced, pkg, gotest.Selection{Skip: c.hung()})
	if err == nil {
		found.read(from, run.RaceLog)
	}
	return err
}
