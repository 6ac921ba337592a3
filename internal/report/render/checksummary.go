package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// checkFigures sums a check up. It has none if there was nothing to check.
func checkFigures(r *check.Report) doc.Figures {
	switch {
	case r.Change == nil:
		return doc.Figures{testsFigure(r), racesFigure(r), coverageFigure(r.Packages)}
	case reachesNothing(r):
		return nil
	}
	return doc.Figures{testsFigure(r), racesFigure(r), changedFigure(r.Change), behaviourFigure(r)}
}

// reachesNothing reports whether a change touches none of the packages that were asked for.
func reachesNothing(r *check.Report) bool {
	return r.Change != nil && r.Tests.Packages == 0 && len(r.Packages) == 0 && len(r.Findings) == 0
}

func testsFigure(r *check.Report) doc.Figure {
	t := r.Tests
	if t.Passed+t.Failed+t.Skipped == 0 {
		return doc.Figure{Name: "Tests", Value: "none ran", Tone: doc.Doubt}
	}
	figure := doc.Figure{
		Name: "Tests", Value: fmt.Sprint(t.Passed, " passed"), Tone: toneFor(r, check.Test),
		Detail: "in " + unit.Plural(t.Packages, "package"),
	}
	if t.Failed > 0 {
		figure.Value += fmt.Sprint(", ", t.Failed, " failed")
	}
	if t.Skipped > 0 {
		figure.Detail += fmt.Sprint("; ", t.Skipped, " skipped")
	}
	return figure
}

func racesFigure(r *check.Report) doc.Figure {
	if r.Detector == nil {
		return doc.Figure{Name: "Races", Value: "unchecked", Tone: doc.Doubt}
	}
	seen := "none seen"
	if n := countKind(r.Findings, check.Race); n > 0 {
		seen = fmt.Sprint(n, " seen")
	} else if countKind(r.Notes, check.Race) > 0 {
		seen = "none new"
	}
	return doc.Figure{Name: "Races", Value: seen, Tone: toneFor(r, check.Race), Detail: "in " + racedThings(r.Detector)}
}

func racedThings(d *check.Detector) string {
	var things []string
	if d.Tests > 0 || d.Functions == 0 {
		things = append(things, unit.Plural(d.Tests, "test"))
	}
	if d.Benchmarks > 0 {
		things = append(things, unit.Plural(d.Benchmarks, "benchmark"))
	}
	if d.Functions > 0 {
		things = append(things, unit.Plural(d.Functions, "changed function"))
	}
	return strings.Replace(strings.Join(things, " and "), " and ", ", ", max(len(things)-2, 0))
}

func coverageFigure(pkgs []check.PackageCoverage) doc.Figure {
	var covered, all int
	for _, p := range pkgs {
		covered, all = covered+p.Covered, all+p.Statements
	}
	if all == 0 {
		return doc.Figure{Name: "Coverage", Value: "not measured", Tone: doc.Doubt}
	}
	detail := "of " + unit.Plural(all, "statement")
	return doc.Figure{Name: "Coverage", Value: coveredShare(covered, all), Detail: detail}
}

func changedFigure(c *check.Change) doc.Figure {
	const name = "Changed lines"
	if c.Lines == 0 {
		return doc.Figure{Name: name, Value: "none measured"}
	}
	tone := doc.Good
	if c.Covered < c.Lines {
		tone = doc.Doubt
	}
	value := fmt.Sprintf("%d of %d", c.Covered, c.Lines)
	return doc.Figure{Name: name, Value: value, Tone: tone, Detail: "reached by tests"}
}

// behaviourFigure counts the edited functions apart from those that only use something edited,
// so that comparing the latter cannot pass for a check of the edit.
func behaviourFigure(r *check.Report) doc.Figure {
	var edited, others struct{ compared, all int }
	for _, f := range r.Change.Functions {
		count := &others
		if f.Edited {
			count = &edited
		}
		count.all++
		if f.Outcome != oldnew.NotCompared {
			count.compared++
		}
	}
	var counts []string
	if edited.all > 0 {
		counts = append(counts, fmt.Sprintf("%d of %s compared",
			edited.compared, unit.Plural(edited.all, "changed function")))
	}
	if others.all > 0 {
		counts = append(counts, fmt.Sprintf("%d of %s that the change reaches compared",
			others.compared, unit.Plural(others.all, "unedited function")))
	}
	figure := doc.Figure{
		Name: "Old against new", Value: "no difference", Tone: toneFor(r, check.Behaviour),
		Detail: "(" + strings.Join(counts, "; ") + ")",
	}
	missedEveryEdit := edited.all > 0 && edited.compared == 0
	switch n := countKind(r.Findings, check.Behaviour); {
	case n > 0:
		figure.Value = unit.Plural(n, "difference")
	case len(withOutcome(r, oldnew.Differs)) > 0 && len(r.Waivers) > 0 && countKind(r.Findings, check.Race) == 0:
		figure.Value, figure.Tone = "differs only as waived", doc.Plain
	case len(withOutcome(r, oldnew.Differs)) > 0:
		figure.Value, figure.Tone = "differs when called concurrently", doc.Bad
	case len(counts) == 0:
		return doc.Figure{Name: figure.Name, Value: "nothing to compare", Tone: doc.Doubt}
	case missedEveryEdit || edited.compared+others.compared == 0:
		figure.Value, figure.Tone = "unchecked", doc.Doubt
	}
	return figure
}

func countKind(findings []check.Finding, kind check.Kind) int { return len(ofKind(findings, kind)) }

func toneFor(r *check.Report, kind check.Kind) doc.Tone {
	switch {
	case countKind(r.Findings, kind) > 0:
		return doc.Bad
	case countKind(r.Notes, kind) > 0:
		return doc.Doubt
	}
	return doc.Good
}

// checkVerdict says in a sentence why the exit status is what it is.
func checkVerdict(r *check.Report) (_ doc.Tone, sentence string) {
	against, fresh := "", ""
	if base := r.Base; base != nil && base.MergeBase {
		against, fresh = fmt.Sprintf(" against %.7s, the merge base with %s", base.Commit, base.Name), "new "
	} else if base != nil {
		against, fresh = fmt.Sprintf(" against %s (%.7s)", base.Name, base.Commit), "new "
	}
	failing := subset.Where(r.Findings, check.Finding.Fails)
	nouns := map[check.Kind]string{
		check.Race: fresh + "data race", check.Behaviour: "behaviour change", check.Shared: "new unlocked write",
		check.Growth: "growing store", check.Leak: "goroutine leak", check.Background: "unfinished call", check.StartUp: "costly start",
	}
	var faults []string
	for _, kind := range check.Kinds() {
		if n := countKind(failing, kind); n > 0 {
			faults = append(faults, unit.Plural(n, cmp.Or(nouns[kind], "failing test")))
		}
	}
	comparedLittle := r.Change == nil || behaviourFigure(r).Tone == doc.Doubt
	switch {
	case len(faults) > 0:
		return doc.Bad, "Failed" + against + ": " + strings.Join(faults, ", ")
	case r.Incomplete != "":
		return doc.Bad, "Incomplete" + against + ": a part of the check could not run"
	case r.Change != nil && r.Change.Files == 0:
		return doc.Doubt, "Nothing to check" + against + ": no file differs"
	case reachesNothing(r):
		return doc.Doubt, "Nothing to check" + against + ": the change does not reach these packages"
	case r.Tests.Passed == 0 && comparedLittle:
		return doc.Doubt, "Little was checked" + against + ": no test passed"
	case r.Change != nil:
		return doc.Good, "No " + fresh + "failure seen" + against
	}
	return doc.Good, "No failure seen"
}
