package check

// This file says what old against new left open in a function that it did not find to differ.

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew"
)

const orWaive = "or say why it is right in a comment on the function: `//" + WaiverDirective + " unchecked: REASON`."

// noteUncompared records a function's gaps, unless they are waived. The report has tables of
// the functions, so they are not among its Unchecked sentences.
func (c *checker) noteUncompared(fn oldnew.Function) {
	at := c.head.place(fn.Path, fn.Line)
	for _, gap := range c.gapsIn(fn) {
		if !c.waives(at, uncheckedKind, gap.Message) {
			gap.Message, gap.Next = fmt.Sprintf("%s:%d: %s.", at.File, at.Line, gap.Message), gap.Next+", "+orWaive
			c.report.Gaps = append(c.report.Gaps, gap)
		}
	}
}

func (c *checker) gapsIn(fn oldnew.Function) (gaps []Gap) {
	add := func(next, format string, args ...any) { gaps = append(gaps, Gap{fmt.Sprintf(format, args...), next}) }
	const addTest = "Add a test whose input gets there, which whet then tries on both versions"
	// A difference that is listed elsewhere fails the check or is waived there.
	if fn.Outcome == oldnew.NotCompared && fn.ListedUnder == "" {
		next := "Add a test that calls it"
		if fn.NeedsUnsafe {
			next = "Read what it can do and give --unsafe"
		} else if fn.Name == "main" {
			next = "Move its work to a function in a commit of its own, and take that as the base"
		}
		add(next, "%s was not compared with its earlier self: %s", fn.Name, c.head.tree.UserText(fn.Reason))
	}
	if lines := c.untested(fn.Path, fn.Unreached); len(lines) > 0 {
		add(addTest, "no input reached the change to %s at %s", fn.Name, lineList(lines))
	}
	if len(fn.OneWay) > 0 {
		add(addTest, "in %s, every input took the new condition at %s the same way", fn.Name, lineList(fn.OneWay))
	}
	if removed := c.unreplaced(fn); len(removed) > 0 {
		add(addTest, "no input needed what was removed from %s, at %s of the base", fn.Name, lineList(removed))
	}
	for _, doubt := range fn.Doubts {
		add(doubt.Next, "%s %s", fn.Name, doubt.What)
	}
	if fn.UnreachedSize > 0 {
		add("Raise --fuzztime", "inputs of size %d, which the new %s names, took too long", fn.UnreachedSize, fn.Name)
	}
	return gaps
}

// untested returns those of some lines that the base's tests do not run. A test that came with
// the change may have been written to suit it.
func (c *checker) untested(file string, lines []int) []int {
	if slices.ContainsFunc(c.tested, func(pkg *workspace.Package) bool { return c.editedTests[pkg] }) {
		return lines
	}
	reach := c.head.source(file).reach(c.blocks(file))
	return subset.Where(lines, func(line int) bool { return reach[line] != Reached })
}

// unreplaced returns the removed lines that no input reached, less those that were rewritten in
// place as lines that tests run.
func (c *checker) unreplaced(fn oldnew.Function) (lines []int) {
	untested := c.untested(fn.Path, fn.Unreached)
	for _, old := range fn.UnreachedRemoved {
		now := c.diff.rewritten[oldLine{old.Path, old.Line}]
		isTested := slices.Contains(fn.Unreached, now) && !slices.Contains(untested, now)
		if old.OneWay || !isTested {
			lines = append(lines, old.Line)
		}
	}
	return lines
}

func lineList(lines []int) string {
	var numbers []string
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if len(numbers) == 1 {
		return "line " + numbers[0]
	}
	return "lines " + someOf(numbers)
}
