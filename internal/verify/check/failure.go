package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/check/racelog"
)

const deadlockMessage = "all goroutines are asleep"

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
	verb = "fails"
	said, trace, _ := strings.Cut(output, "\ngoroutine ")
	switch said = "\n" + said; {
	case status == workspace.Hung:
		verb = fmt.Sprintf("hangs (for %s)", c.Tests.Patience)
		said, _, _ = strings.Cut(said, "SIGQUIT: quit")
	case strings.Contains(said, deadlockMessage):
		verb = "deadlocks"
	case trace != "" && (strings.Contains(said, "\npanic: ") || strings.Contains(said, "\nfatal error: ")):
		verb = "panics"
	default:
		said, trace = output, ""
	}
	const mostFrames = 4
	var frames []string
	for _, frame := range racelog.Frames(trace) {
		if file := c.head.ownFile(frame); file != "" {
			at := c.head.place(file, frame.Line)
			if line := fmt.Sprintf("at %s:%d in %s", at.Path, at.Line, at.Function); len(frames) < mostFrames && at.Function != "TestMain" && !slices.Contains(frames, line) {
				frames = append(frames, line)
			}
		}
	}
	said = firstLines(strings.Split(c.head.tree.UserText(said), "\n"))
	return strings.Trim(said+"\n"+strings.Join(frames, "\n"), "\n"), verb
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
