package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/cover"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

// addCoverage counts in a run, and notes what it may have reached unseen.
func (c *checker) addCoverage(run *gotest.Run) {
	c.coverage.Add(run.Coverage)
	if run.Coverage != nil || len(c.covered(run.Package)) == 0 {
		return
	}
	c.blind[run.Package] = true
	if run.AnyBegan() {
		for _, pkg := range c.covered(run.Package) {
			c.blind[pkg] = true
		}
	}
	if run.BuildError == nil {
		c.unchecked("What the tests of %s reach: they ended without recording it.", run.Package.ImportPath)
	}
}

// covered returns the packages whose lines a package's tests record. Without a
// base, any may turn out to be hot.
func (c *checker) covered(tested *workspace.Package) []*workspace.Package {
	return subset.Where(c.imported(tested), func(p *workspace.Package) bool {
		mayMatter := c.base == nil || slices.Contains(c.subjects, p)
		return mayMatter && len(codeFiles(p)) > 0
	})
}

// findUncovered reports the lines that no test reaches: with a base, the changed ones.
func (c *checker) findUncovered(ctx context.Context) error {
	var err error
	if c.base == nil {
		err = c.widen(ctx)
	}
	var found []Finding
	for _, pkg := range c.subjects {
		if c.broken[pkg] || c.blind[pkg] {
			continue
		}
		c.summarisePackage(pkg)
		for _, file := range codeFiles(pkg) {
			found = append(found, c.uncoveredIn(file)...)
		}
	}
	rank := func(f Finding) float64 {
		if !f.Hot {
			return -1
		}
		return f.Heat
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(rank(b), rank(a)) })
	c.report.Findings = append(c.report.Findings, found...)
	return err
}

// widen adds to the subjects the packages that are hot, and to their coverage
// what the tests of other packages reach.
func (c *checker) widen(ctx context.Context) error {
	needsHeat := c.Annotate || slices.ContainsFunc(c.imported(c.named...), c.hasUncovered)
	if needsHeat && len(c.Profiles) == 0 {
		if err := c.profileBenchmarks(ctx); err != nil {
			return err
		}
	}
	hot := subset.Where(c.heat.files(), isCode)
	c.subjects = subset.Where(c.imported(c.named...), func(p *workspace.Package) bool {
		isInPackage := func(file string) bool { return c.head.PackageOf(file) == p }
		return slices.Contains(c.named, p) || slices.ContainsFunc(hot, isInPackage)
	})
	wanting := subset.Where(c.subjects, c.hasUncovered)
	others := subset.Where(c.head.Packages, func(p *workspace.Package) bool {
		return !slices.Contains(c.tested, p) && c.reaches(p, wanting) && len(c.head.tests(p)) > 0
	})
	if len(others) == 0 {
		return nil
	}
	if !c.Importers {
		c.unchecked("What the tests of %s reach: %s.", unit.Plural(len(others), "other package"),
			someOf(workspace.ImportPaths(others)))
		return nil
	}
	c.Status("running the tests of %s, for what they reach", unit.Plural(len(others), "other package"))
	runs, err := c.covering.Run(ctx, others, gotest.Selection{})
	if err != nil {
		return err
	}
	for _, run := range runs {
		c.coverage.Add(run.Coverage)
	}
	c.unchecked("Races and failures in %s whose tests ran only for coverage: %s. Name them too, as ./... does.",
		unit.Plural(len(others), "other package"), someOf(workspace.ImportPaths(others)))
	return nil
}

func (c *checker) blocks(file string) []cover.ProfileBlock {
	if blocks, ok := c.coverage[file]; ok {
		return blocks
	}
	return c.head.source(file).unrunBlocks()
}

func (c *checker) countStatements(pkg *workspace.Package) (covered, all int) {
	for _, file := range codeFiles(pkg) {
		for _, block := range c.blocks(file) {
			all, covered = all+block.NumStmt, covered+min(block.Count, 1)*block.NumStmt
		}
	}
	return covered, all
}

func (c *checker) hasUncovered(pkg *workspace.Package) bool {
	covered, all := c.countStatements(pkg)
	return covered < all
}

func (c *checker) summarisePackage(pkg *workspace.Package) {
	summary := PackageCoverage{Package: pkg.ImportPath, HasTests: len(c.head.tests(pkg)) > 0}
	summary.Covered, summary.Statements = c.countStatements(pkg)
	if summary.Statements == 0 {
		return
	}
	c.report.Packages = append(c.report.Packages, summary)
	if !summary.HasTests && c.base == nil {
		f := c.head.findingFor(Untested, pkg, "")
		f.Message = pkg.ImportPath + " has no tests"
		if summary.Covered > 0 {
			f.Message += fmt.Sprintf("; those of other packages reach %d of its %s",
				summary.Covered, unit.Plural(summary.Statements, "statement"))
		}
		c.add(f)
	}
}

// uncoveredIn returns a finding for each stretch of a function that no test
// reaches, and that benchmarks run either all of or none of.
func (c *checker) uncoveredIn(file string) (found []Finding) {
	s := c.head.source(file)
	if s.Generated {
		return nil
	}
	reach, benchmarked := s.reach(c.blocks(file)), s.reach(c.heat.benchmarked[file])
	isBenchmarked := func(line int) bool {
		runsMoreThanTests := benchmarked[line] == Partly && reach[line] == Unreached
		return benchmarked[line] == Reached || runsMoreThanTests
	}
	areAlike := func(a, b int) bool {
		return s.DeclarationAt(a) == s.DeclarationAt(b) && isBenchmarked(a) == isBenchmarked(b) && reach[a] == reach[b]
	}
	var stretch []int
	end := func() {
		if len(stretch) > 0 {
			found = append(found, c.describeUncovered(file, stretch, reach[stretch[0]], isBenchmarked(stretch[0])))
		}
		stretch = nil
	}
	for _, line := range slices.Sorted(maps.Keys(reach)) {
		if !c.countLine(file, line, reach[line]) {
			end()
			continue
		}
		if len(stretch) > 0 && !areAlike(line, stretch[0]) {
			end()
		}
		stretch = append(stretch, line)
	}
	end()
	return found
}

// countLine counts a changed line, and reports whether a line is to be reported.
func (c *checker) countLine(file string, line int, reach Reach) bool {
	if c.base == nil {
		return reach != Reached
	}
	if !c.diff.lines[file][line] {
		return false
	}
	c.report.Change.Lines++
	if reach == Reached {
		c.report.Change.Covered++
	}
	return reach != Reached
}

func (c *checker) describeUncovered(file string, lines []int, reach Reach, benchmarked bool) Finding {
	f := c.head.findingAt(Uncovered, file, lines[0])
	f.EndLine, f.Source = lines[len(lines)-1], c.head.File(file).Text(lines[0])
	mayBeHot := benchmarked || len(c.Profiles) > 0
	if reach == Unreached && mayBeHot {
		f.Heat = c.heat.share(file, lines...)
		hottest := slices.MaxFunc(lines, func(a, b int) int {
			return cmp.Compare(c.heat.share(file, a), c.heat.share(file, b))
		})
		f.Source = c.head.File(file).Text(hottest)
	}
	f.Hot = benchmarked || f.Heat > 0
	noun := "line"
	if c.base != nil {
		noun = "changed line"
	}
	what := unit.Plural(len(lines), noun)
	if reach == Partly {
		what = "a part of " + what
	}
	f.Message = "no test reaches " + what
	switch {
	case f.Heat > 0 && len(c.Profiles) > 0:
		f.Message += ", with " + unit.Percent(f.Heat) + " of the profile"
	case f.Heat > 0:
		f.Message += ", with about " + unit.Percent(f.Heat) + " of the benchmarks' time"
	case benchmarked:
		f.Message += " that benchmarks run"
	}
	return f
}
