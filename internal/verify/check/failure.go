package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A build is a way to compile a package's tests for a trial.
type build int

const (
	plainBuild build = iota
	raceBuild
)

// side returns the zero Side where the version is nil, or has no tests in the package.
func (v *version) side(importPath string, b build) gotest.Side {
	if v == nil {
		return gotest.Side{}
	}
	switch pkg := v.byPath[importPath]; {
	case pkg == nil || !hasTestFiles(pkg):
		return gotest.Side{}
	case b == raceBuild:
		return gotest.Side{Runner: v.raced, Package: pkg}
	default:
		return gotest.Side{Runner: v.plain, Package: pkg}
	}
}

// judge holds a trial of some of a run's failures, and reports what they come to.
func (c *checker) judge(ctx context.Context, first *gotest.Run, suspects []string, b build) error {
	if len(suspects) == 0 {
		return nil
	}
	path := first.Package.ImportPath
	c.Status("running the failing tests of %s again", path)
	head := c.head.side(path, b)
	head.Removed = c.removedTests(first.Package)
	outcomes, err := gotest.Judge(ctx, c.base.side(path, b), head, first, suspects)
	if err != nil {
		return err
	}
	c.reportOutcomes(first, outcomes, b)
	return nil
}

// reportOutcomes reports each test function once, by the gravest verdict on it or a subtest.
func (c *checker) reportOutcomes(first *gotest.Run, outcomes map[string]gotest.Outcome, b build) {
	names, crashes := slices.Sorted(maps.Keys(outcomes)), first.Crashes()
	for _, test := range subset.Where(names, func(name string) bool { return name == gotest.TopLevel(name) }) {
		family := subset.Where(names, func(name string) bool { return gotest.TopLevel(name) == test })
		gravest := gotest.NeverFailed
		for _, name := range family {
			gravest = max(gravest, outcomes[name].Verdict)
		}
		guilty := gotest.Innermost(subset.Where(family, func(name string) bool { return outcomes[name].Verdict == gravest }))
		f := c.describeFailure(first, outcomes[guilty[0]], b)
		f.Output = strings.TrimSpace(f.Output + "\n" + c.crashOfParent(first, crashes, guilty[0]))
		if len(guilty) > 1 {
			f.Message += fmt.Sprintf(" (and %s)", unit.Plural(len(guilty)-1, "more subtest"))
		}
		// Limits of time and allocation often fail under the detector, and never passed there.
		isExcused := gravest == gotest.Uncompared && b == raceBuild && !misusesUnsafe(first, guilty[0])
		if gravest >= gotest.Uncompared && !isExcused && !c.mayBeFromSkipping(first, outcomes[guilty[0]]) {
			c.add(f)
		} else {
			c.note(f)
		}
	}
}

// mayBeFromSkipping reports whether a package may have failed only because tests were left
// out. Edited tests can depend on each other in new ways, so then it takes an ordinary run's
// crash to blame the change.
func (c *checker) mayBeFromSkipping(first *gotest.Run, o gotest.Outcome) bool {
	crashedAsItIs := symbol.ParseCrash(first.Output[""]).Cause != symbol.NoCrash
	return o.Unmasked != nil && c.editedTests[first.Package] && !crashedAsItIs
}

// crashOfParent describes how a parent of a subtest went on to crash or hang, if one did.
// It takes the run's crashes.
func (c *checker) crashOfParent(run *gotest.Run, crashes []string, subtest string) string {
	for _, name := range crashes {
		if gotest.IsSubtestOf(subtest, name) {
			text, verb := c.digest(run.Output[name], run.Statuses[name])
			return fmt.Sprintf("%s then %s:\n%s", name, verb, text)
		}
	}
	return ""
}

// misusesUnsafe reports whether the checks of pointers in the detector's build ended a test.
func misusesUnsafe(run *gotest.Run, name string) bool {
	return strings.Contains(outputOf(run, name), "fatal error: checkptr")
}

func (c *checker) describeFailure(first *gotest.Run, o gotest.Outcome, b build) Finding {
	first = cmp.Or(o.Unmasked, first)
	f := c.head.findingFor(Test, first.Package, cmp.Or(gotest.TopLevel(o.Name), "TestMain"))
	subject := testName(first.Package, o.Name)
	output, verb := c.digest(outputOf(first, o.Name), first.Statuses[o.Name])
	f.Output = output
	if b == raceBuild {
		verb += " under the race detector"
	}
	if o.Fails < o.Runs {
		verb += fmt.Sprintf(" in %d of %d runs", o.Fails, o.Runs)
	}
	switch {
	case o.Verdict == gotest.NeverFailed:
		f.Message = subject + " failed once, and not when it was run again: " +
			"it is flaky, or sensitive to coverage or the race detector"
	case o.Verdict == gotest.Flaky:
		f.Message = fmt.Sprintf("%s is flaky: it %s, and on the base in %d of %d",
			subject, verb, o.BaseFails, o.BaseRuns)
	case o.Verdict == gotest.FailedBefore:
		f.Message = fmt.Sprintf("%s %s, and does not pass on the base either", subject, verb)
	case o.Verdict == gotest.Regressed && o.Unreached:
		f.Message = fmt.Sprintf("%s now %s, before it comes to tests that passed on the base", subject, verb)
	case o.Verdict == gotest.Regressed && o.Crashed:
		f.Message = fmt.Sprintf("%s now %s, where on the base only its subtests fail", subject, verb)
	case o.Unmasked != nil:
		f.Message = fmt.Sprintf("%s now %s when its failing tests are left out, and on the base does not", subject, verb)
	case o.Verdict == gotest.Regressed && o.BaseFails > 0:
		f.Message = fmt.Sprintf("%s now %s, and on the base only in %d of %d runs", subject, verb, o.BaseFails, o.BaseRuns)
	case o.Verdict == gotest.Regressed && !o.BasePassed:
		f.Message = fmt.Sprintf("%s was skipped on the base, and now %s", subject, verb)
	case o.Verdict == gotest.Regressed:
		f.Message = fmt.Sprintf("%s passed on the base, and now %s", subject, verb)
	case c.base != nil:
		f.Message = fmt.Sprintf("%s %s; it is new, or does not run on the base", subject, verb)
	default:
		f.Message = subject + " " + verb
	}
	if first.Statuses[o.Name] == gotest.Hung {
		f.Remedy = "if it is only slow, raise --timeout"
	}
	return f
}

// outputOf returns a test's output, or if it has none that of its first subtest that failed.
func outputOf(run *gotest.Run, name string) string {
	for _, sub := range run.Failures() {
		if run.Output[name] == "" && gotest.IsSubtestOf(sub, name) {
			return run.Output[sub]
		}
	}
	return run.Output[name]
}

// digest shortens a test's output, and says in what way it failed. Of a trace it
// keeps only the user's frames.
func (c *checker) digest(output string, status gotest.Status) (text, verb string) {
	crash := symbol.ParseCrash(output)
	switch {
	case status == gotest.Hung, crash.Cause == symbol.Quit:
		verb = fmt.Sprintf("hangs (for %s)", c.Tests.Patience)
	case crash.Cause == symbol.Deadlock:
		verb = "deadlocks"
	case crash.Cause == symbol.Panic && len(crash.Goroutines) > 0:
		verb = "panics"
	default:
		verb, crash = "fails", symbol.Crash{Before: output}
	}
	said := crash.Before
	if crash.Cause != symbol.Quit { // that signal is whet's own
		said += crash.Message
	}
	said = firstLines(strings.Split(c.head.tree.UserText(said), "\n"))
	return strings.Trim(said+"\n"+strings.Join(c.head.ownFrames(crash), "\n"), "\n"), verb
}

// ownFrames describes the first few frames of a crash that are in the user's code.
func (v *version) ownFrames(crash symbol.Crash) (lines []string) {
	const most = 4 // enough to lead from the fault to the test
	for _, goroutine := range crash.Goroutines {
		for _, frame := range goroutine.Stack {
			file := v.FileOf(frame)
			if file == "" || len(lines) == most {
				continue
			}
			at := v.place(file, frame.Line)
			line := fmt.Sprintf("at %s:%d in %s", at.Path, at.Line, at.Function)
			if at.Function != "TestMain" && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// firstLines keeps a screenful of some lines, without blank ones or the indentation of testing.
func firstLines(lines []string) string {
	const most = 12
	var kept []string
	for _, line := range lines {
		line = strings.TrimRight(strings.TrimPrefix(line, "    "), " \t\r")
		if line != "" && !strings.HasPrefix(line, "coverage: ") {
			kept = append(kept, strings.TrimSuffix(line, " [recovered, repanicked]"))
		}
	}
	if len(kept) > most {
		kept = append(kept[:most], "…")
	}
	return strings.Join(kept, "\n")
}

func testName(pkg *workspace.Package, name string) string {
	return cmp.Or(name, "the test binary of "+pkg.ImportPath)
}
