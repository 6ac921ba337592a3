package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// judge holds a trial of a run's failures, and reports each test function once.
func (c *checker) judge(ctx context.Context, first *workspace.TestRun, t *trial) error {
	if len(t.suspects) == 0 {
		return nil
	}
	c.Status("running the failing tests of %s again", first.Package.ImportPath)
	if err := t.run(ctx, first); err != nil {
		return err
	}
	for _, test := range those(t.suspects, func(name string) bool { return name == topLevel(name) }) {
		family := those(t.suspects, func(name string) bool { return topLevel(name) == test })
		worst := t.verdict(slices.MaxFunc(family, func(a, b string) int { return cmp.Compare(t.verdict(a), t.verdict(b)) }))
		guilty := innermost(those(family, func(name string) bool { return t.verdict(name) == worst }))
		// Limits of time and allocation often fail under the detector, and never passed there.
		excused := worst == failing && t.head.tester == c.head.raced && !misusesUnsafe(first, guilty[0])
		if f := c.describeFailure(first, t, guilty); worst >= failing && !excused {
			c.add(f)
		} else {
			c.note(f)
		}
	}
	return nil
}

// misusesUnsafe reports whether the checks of pointers in the detector's build ended a test.
func misusesUnsafe(run *workspace.TestRun, name string) bool {
	return strings.Contains(outputOf(run, name), "fatal error: checkptr")
}

// innermost leaves out the tests that have a subtest among some sorted ones.
func innermost(names []string) []string {
	return those(names, func(name string) bool {
		i, _ := slices.BinarySearch(names, name+"/")
		return i == len(names) || !strings.HasPrefix(names[i], name+"/")
	})
}

// describeFailure takes a test, or subtests of one, that have the same verdict.
func (c *checker) describeFailure(first *workspace.TestRun, t *trial, names []string) Finding {
	name, n := names[0], t.tally(names[0])
	f := c.head.findingFor(Test, first.Package, cmp.Or(topLevel(name), "TestMain"))
	subject := testName(first.Package, name)
	output, verb := c.digest(outputOf(first, name), first.Statuses[name])
	f.Output = output
	if t.head.tester == c.head.raced {
		verb += " under the race detector"
	}
	if n.Fails < n.Runs {
		verb += fmt.Sprintf(" in %d of %d runs", n.Fails, n.Runs)
	}
	switch verdict := t.verdict(name); {
	case verdict == unrepeated:
		f.Message = fmt.Sprintf("%s failed once, and not when it was run again: it is flaky, or sensitive to coverage or the race detector", subject)
	case verdict == flaky:
		f.Message = fmt.Sprintf("%s is flaky: it %s, and on the base in %d of %d", subject, verb, n.BaseFails, n.BaseRuns)
	case verdict == failedBefore:
		f.Message = fmt.Sprintf("%s %s, and does not pass on the base either", subject, verb)
	case verdict == regressed:
		f.Message = fmt.Sprintf("%s passed on the base, and now %s", subject, verb)
	case c.base != nil:
		f.Message = fmt.Sprintf("%s %s; it is new, or does not run on the base", subject, verb)
	default:
		f.Message = subject + " " + verb
	}
	if len(names) > 1 {
		f.Message += fmt.Sprintf(" (and %s)", unit.Plural(len(names)-1, "more subtest"))
	}
	if first.Statuses[name] == workspace.Hung {
		f.Remedy = "if it is only slow, raise --timeout"
	}
	return f
}

// outputOf returns a test's output, or if it has none that of its first subtest that failed.
func outputOf(run *workspace.TestRun, name string) string {
	for _, sub := range run.Failures() {
		if run.Output[name] == "" && strings.HasPrefix(sub, name+"/") {
			return run.Output[sub]
		}
	}
	return run.Output[name]
}

// digest shortens a test's output, and says in what way it failed. Of a trace it
// keeps only the user's frames.
func (c *checker) digest(output string, status workspace.TestStatus) (text, verb string) {
	crash := symbol.ParseCrash(output)
	switch {
	case status == workspace.Hung:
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
		if line = strings.TrimRight(strings.TrimPrefix(line, "    "), " \t\r"); line != "" && !strings.HasPrefix(line, "coverage: ") {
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
