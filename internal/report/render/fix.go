package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/oldnew"
)

const (
	remainingLines = 5

	measuredTitle   = "The whole patch, measured afresh"
	untriedTitle    = "Left untried at the time limit"
	unmeasuredTitle = "Hot in production, but no benchmark measures it"
)

// Fix writes the report that goes with a patch.
func Fix(w io.Writer, result *fix.Result) error {
	var p page
	p.rewrites("Kept", good("+"), result.Kept)
	p.rewrites("Rejected", bad("-"), result.Rejected)
	p.rewrites(untriedTitle, doubt("?"), result.Untried)
	p.unmeasured(result.Unmeasured)
	for _, note := range result.Notes {
		p.line("%s %s", doubt("note:"), Plain(note.String()))
		p.gap()
	}
	if len(result.Kept) > 0 {
		p.line("%s", bold(measuredTitle))
		p.comparisons(result.Comparisons, "before", "after")
		p.gap()
		for _, line := range evidenceLines(result) {
			p.line("%s", line.styled(Plain))
		}
	}
	p.remaining(result)
	p.advice(result.Remaining)
	if len(result.Kept) == 0 {
		p.gap()
		p.line("%s", nothingKept(result))
	}
	return p.writeTo(w)
}

func nothingKept(result *fix.Result) string {
	switch {
	case result.TimedOut:
		return "No patch: the time limit came before any gain was verified."
	case len(result.Unmeasured) > 0:
		return "No patch: what is hot in production needs a benchmark first."
	case len(result.Rejected) > 0:
		return "Nothing to rewrite: no rewrite was both safe and a measured gain."
	}
	return "Nothing to rewrite: no rule fits a hot line. `whet explain` says more about each."
}

func (p *page) rewrites(title, mark string, rewrites []fix.Rewrite) {
	if len(rewrites) == 0 {
		return
	}
	p.line("%s", bold(title))
	for _, r := range rewrites {
		p.rewrite(mark, r)
	}
	p.gap()
}

func (p *page) rewrite(mark string, r fix.Rewrite) {
	p.line("  %s %s  %s %s", mark, place(where(r.Place)), Plain(r.Title), faint("("+r.Rule+")"))
	if r.Reason != "" {
		p.line("    %s", faint(r.Reason))
	}
}

func (p *page) unmeasured(sites []fix.Unmeasured) {
	for i, group := range bySkeleton(sites) {
		if i == 0 {
			p.line("%s", bold(unmeasuredTitle))
		}
		for _, u := range group {
			p.rewrite(doubt("?"), u.Rewrite)
		}
		if u := group[0]; u.Skeleton != "" {
			p.line("    Save this as %s, give it realistic arguments, and run again:", place(u.SkeletonPath))
			p.gap()
			p.diff("      ", u.Skeleton)
		}
		p.gap()
	}
}

// bySkeleton groups the sites that one benchmark would reach, keeping the order.
func bySkeleton(sites []fix.Unmeasured) (groups [][]fix.Unmeasured) {
	index := map[[2]string]int{}
	for _, u := range sites {
		key := [2]string{u.SkeletonPath, u.Skeleton}
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], u)
	}
	return groups
}

// evidenceLines says what checked the patch, and what did not.
func evidenceLines(result *fix.Result) []phrase {
	return append(testLines(result.Tests), behaviourLines(result.Behaviour)...)
}

func behaviourLines(functions []oldnew.Function) (lines []phrase) {
	const title = "Old against new:"
	same, inputs := 0, 0
	var gaps []string
	for _, f := range functions {
		if f.Outcome != oldnew.Same {
			lines = append(lines, doubtTone.of("Not compared:").and(codeTone, f.Name).and(plainTone, "("+f.Reason+")"))
			continue
		}
		if same, inputs = same+1, inputs+f.Inputs; len(f.Unreached) > 0 {
			gaps = append(gaps, fmt.Sprintf("%s in %s", unit.Plural(len(f.Unreached), "line"), f.Name))
		}
	}
	summary := plainTone.of(fmt.Sprintf("%s %d of %s compared, with no difference on %s.", title, same, unit.Plural(len(functions), "changed function"), unit.Plural(inputs, "input")))
	switch {
	case len(functions) == 0:
		return nil
	case same == 0:
		summary = doubtTone.of(title).and(plainTone, "no changed function could be compared.")
	}
	return slices.Concat([]phrase{summary}, testList("Changed, but reached by no input", gaps), lines)
}

func testLines(tests fix.Tests) []phrase {
	lines := []phrase{plainTone.of(fmt.Sprintf("Tests: %d passed in %s, and none that passed now fails.", tests.Passed, unit.Plural(tests.Packages, "package")))}
	if tests.Passed == 0 {
		lines[0] = doubtTone.of("Tests:").and(plainTone, "no passing test can see the patch.")
	}
	lines = append(lines, testList("Tested without the flags after --, which they do not define", tests.WithoutFlags)...)
	lines = append(lines, testList("Failing in the scratch copy without the patch too", tests.Failing)...)
	lines = append(lines, testList("Flaky, as they both passed and failed on the same code", tests.Flaky)...)
	race := tests.Race
	switch {
	case race == nil:
		return lines
	case race.Skipped != "":
		lines = append(lines, doubtTone.of("Race detector:").and(plainTone, "not run, though the patch makes calls share a variable: "+race.Skipped))
	case race.Passed == 0:
		lines = append(lines, doubtTone.of("Race detector:").and(plainTone, "no test passes under it, so it checked nothing."))
	default:
		lines = append(lines, plainTone.of(fmt.Sprintf("Race detector: %d passed in %s.", race.Passed, unit.Plural(race.Packages, "package"))))
	}
	return append(lines, testList("Failing under the detector without the patch too", race.Failing)...)
}

// testList returns one line or none.
func testList(title string, names []string) []phrase {
	const most = 5
	if len(names) == 0 {
		return nil
	}
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return []phrase{doubtTone.of(title+":").and(plainTone, strings.Join(names, ", "))}
}

// hotLines lists each line once, by its largest share of any benchmark's time.
func hotLines(benchmarks []explain.Benchmark) []ranked[explain.Line] {
	var all []ranked[explain.Line]
	for _, b := range benchmarks {
		for _, line := range b.Lines {
			if share := line.Ns / b.Ns; share >= 2*listedShare {
				all = append(all, ranked[explain.Line]{line, share, b})
			}
		}
	}
	all = largestFirst(all, func(line explain.Line) explain.Place { return line.Place })
	return all[:min(len(all), remainingLines)]
}

func hotLinesTitle(result *fix.Result) string {
	if len(result.Kept) > 0 {
		return "Hot lines that remain, as numbered after the patch"
	}
	return "Hot lines"
}

// remedy says what is left to do about a line. Its rule has had its turn.
func remedy(line explain.Line) string {
	if line.AdviceKind != "" {
		return "see the advice (" + string(line.AdviceKind) + ")"
	}
	return line.Advice
}

func (p *page) remaining(result *fix.Result) {
	for i, hot := range hotLines(result.Remaining) {
		if i == 0 {
			p.gap()
			p.line("%s", bold(hotLinesTitle(result)))
		}
		p.line("  %4s  %s  %s %s", unit.Percent(hot.share), place(where(hot.item.Place)), Plain(hot.item.Cause), faint("("+hot.in.String()+")"))
		p.line("        %s", faint(remedy(hot.item)))
	}
}
