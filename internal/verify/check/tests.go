package check

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

// runTests runs the tests for the first time, recording coverage, and looks into
// each failure.
func (c *checker) runTests(ctx context.Context) error {
	opts := c.Tests
	opts.Cover = map[string][]*workspace.Package{}
	for _, pkg := range subset.Where(c.head.Packages, hasTestFiles) {
		opts.Cover[pkg.ImportPath] = c.covered(pkg)
	}
	c.covering = gotest.NewTester(c.head.tree, opts)
	c.Status("running the tests of %s", unit.Plural(len(c.tested), "package"))
	runs, err := c.covering.Run(ctx, c.tested, gotest.Selection{})
	if err != nil {
		return err
	}
	for _, run := range runs {
		// Some code builds only without coverage, and the compiler's errors are clearer so.
		if run.BuildError != nil {
			if run, err = gotest.RunPackage(ctx, c.head.plain, run.Package, gotest.Selection{}); err != nil {
				return err
			}
		}
		c.addCoverage(run)
		if run.BuildError != nil {
			c.reportBuild(ctx, run.Package, run.BuildError)
			continue
		}
		c.firstRun = append(c.firstRun, run)
		c.report.Tests.count(run)
		if run.CutShort && run.AnyBegan() {
			c.gap(fmt.Sprintf("Tests of %s that never began, as too many before them crashed.", run.Package.ImportPath),
				"Mend those, or leave them out with --skip.")
		}
		if err := c.judge(ctx, run, run.Suspects(), plainBuild); err != nil {
			return err
		}
		if err := c.judgeEarlyExit(ctx, run); err != nil {
			return err
		}
	}
	c.report.Runs = c.firstRun
	c.buildUntested(ctx)
	return ctx.Err()
}

func (t *Tests) count(run *gotest.Run) {
	t.Packages++
	for name, status := range run.Statuses {
		switch {
		case name == "":
		case status == gotest.Passed:
			t.Passed++
		case status == gotest.Skipped:
			t.Skipped++
		default:
			t.Failed++
		}
	}
}

// buildUntested compiles the packages that no test binary was built from.
func (c *checker) buildUntested(ctx context.Context) {
	var built []*workspace.Package
	for _, run := range c.firstRun {
		built = append(built, run.Package)
	}
	built = c.imported(built...)
	for _, pkg := range c.imported(c.named...) {
		if slices.Contains(built, pkg) || !c.reaches(pkg, c.subjects) {
			continue
		}
		c.Status("building %s", pkg.ImportPath)
		err := c.head.tree.BuildError(ctx, pkg)
		c.broken[pkg] = err != nil
		if err != nil && !slices.Contains(c.tested, pkg) {
			c.reportBuild(ctx, pkg, err)
		}
	}
}

// reportBuild reports an error of the compiler once, however many packages it stops.
func (c *checker) reportBuild(ctx context.Context, pkg *workspace.Package, cause error) {
	lines := slices.DeleteFunc(strings.Split(cause.Error(), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "FAIL")
	})
	f := c.head.findingFor(Build, pkg, "")
	if m := regexp.MustCompile(`(?m)^(.+\.go):(\d+):`).FindStringSubmatch(cause.Error()); m != nil {
		line, _ := strconv.Atoi(m[2])
		if file := filepath.Join(c.head.tree.Dir(), m[1]); c.head.PackageOf(file) != nil {
			f = c.head.findingAt(Build, file, line)
		}
	}
	f.Output, f.Message = firstLines(lines), f.Package+" does not compile"
	if !isCode(f.File) {
		f.Message = "the tests of " + f.Package + " do not compile"
	}
	c.unchecked("%s, which could not be built with its tests.", pkg.ImportPath)
	switch isSame := func(other Finding) bool { return other.Output == f.Output }; {
	case slices.ContainsFunc(c.report.Findings, isSame), slices.ContainsFunc(c.report.Notes, isSame):
	case c.wasBroken(ctx, pkg):
		f.Message += ", on the base either"
		c.note(f)
	default:
		c.add(f)
		c.report.Incomplete = fmt.Sprintf("%s; mend that, and run again\n%s", f.Message, f.Output)
	}
}

// wasBroken reports whether a package that the change left alone does not build on the base.
func (c *checker) wasBroken(ctx context.Context, pkg *workspace.Package) bool {
	if c.base == nil || c.base.byPath[pkg.ImportPath] == nil || slices.Contains(c.subjects, pkg) {
		return false
	}
	old := c.base.byPath[pkg.ImportPath]
	if !hasTestFiles(old) {
		return c.base.tree.BuildError(ctx, old) != nil
	}
	run, err := gotest.RunPackage(ctx, c.base.plain, old, gotest.Selection{})
	return err == nil && run.BuildError != nil
}
