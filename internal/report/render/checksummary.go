package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A checkFigure is a line of a check's summary.
type checkFigure struct {
	Name, Value string
	Tone        tone
	Detail      string
}

func checkFigures(r *check.Report) []checkFigure {
	if r.Change != nil && r.Tests.Packages == 0 && len(r.Packages) == 0 && len(r.Findings) == 0 {
		return nil
	}
	tests := checkFigure{"Tests", "none ran", doubtTone, ""}
	if t := r.Tests; t.Passed+t.Failed+t.Skipped > 0 {
		tests = checkFigure{"Tests", fmt.Sprint(t.Passed, " passed"), toneFor(r, check.Test), "in " + unit.Plural(t.Packages, "package")}
		if t.Failed > 0 {
			tests.Value += fmt.Sprint(", ", t.Failed, " failed")
		}
		if t.Skipped > 0 {
			tests.Detail += fmt.Sprint("; ", t.Skipped, " skipped")
		}
	}
	races := checkFigure{"Races", "unchecked", doubtTone, ""}
	if d := r.Detector; d != nil {
		races = checkFigure{"Races", "none seen", toneFor(r, check.Race), "in " + racedThings(d)}
		if n := countKind(r.Findings, check.Race); n > 0 {
			races.Value = fmt.Sprint(n, " seen")
		} else if countKind(r.Notes, check.Race) > 0 {
			races.Value = "none new"
		}
	}
	if r.Change == nil {
		return []checkFigure{tests, races, coverageFigure(r.Packages)}
	}
	return []checkFigure{tests, races, changedFigure(r.Change), behaviourFigure(r)}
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

func coverageFigure(pkgs []check.PackageCoverage) checkFigure {
	var covered, all int
	for _, p := range pkgs {
		covered, all = covered+p.Covered, all+p.Statements
	}
	if all == 0 {
		return checkFigure{"Coverage", "not measured", doubtTone, ""}
	}
	return checkFigure{"Coverage", coveredShare(covered, all), plainTone, "of " + unit.Plural(all, "statement")}
}

func changedFigure(c *check.Change) checkFigure {
	figure := checkFigure{"Changed lines", fmt.Sprintf("%d of %d", c.Covered, c.Lines), goodTone, "reached by tests"}
	if c.Lines == 0 {
		return checkFigure{figure.Name, "none measured", plainTone, ""}
	}
	if c.Covered < c.Lines {
		figure.Tone = doubtTone
	}
	return figure
}

// behaviourFigure counts the edited functions apart from those that only use something edited,
// so that comparing the latter cannot pass for a check of the edit.
func behaviourFigure(r *check.Report) checkFigure {
	var edited, others struct{ compared, all int }
	for _, f := range r.Change.Functions {
		count := &others
		if f.Edited {
			count = &edited
		}
		if count.all++; f.Outcome != oldnew.NotCompared {
			count.compared++
		}
	}
	var counts []string
	if edited.all > 0 {
		counts = append(counts, fmt.Sprintf("%d of %s compared", edited.compared, unit.Plural(edited.all, "changed function")))
	}
	if others.all > 0 {
		counts = append(counts, fmt.Sprintf("%d of %s that the change reaches compared", others.compared, unit.Plural(others.all, "unedited function")))
	}
	figure := checkFigure{"Old against new", "no difference", toneFor(r, check.Behaviour), "(" + strings.Join(counts, "; ") + ")"}
	switch n := countKind(r.Findings, check.Behaviour); {
	case n > 0:
		figure.Value = unit.Plural(n, "difference")
	case (&oldnew.Report{Functions: r.Change.Functions}).Count(oldnew.Differs) > 0:
		figure.Value, figure.Tone = "differs when called concurrently", badTone
	case len(counts) == 0:
		return checkFigure{figure.Name, "nothing to compare", doubtTone, ""}
	case edited.compared == 0 && (edited.all > 0 || others.compared == 0):
		figure.Value, figure.Tone = "unchecked", doubtTone
	}
	return figure
}

func countKind(findings []check.Finding, kind check.Kind) (n int) {
	for _, f := range findings {
		if f.Kind == kind {
			n++
		}
	}
	return n
}

func toneFor(r *check.Report, kind check.Kind) tone {
	switch {
	case countKind(r.Findings, kind) > 0:
		return badTone
	case countKind(r.Notes, kind) > 0:
		return doubtTone
	}
	return goodTone
}

// checkVerdict says in a sentence why the exit status is what it is.
func checkVerdict(r *check.Report) span {
	against, fresh := "", ""
	if base := r.Base; base != nil && base.MergeBase {
		against, fresh = fmt.Sprintf(" against %.7s, the merge base with %s", base.Commit, base.Name), "new "
	} else if base != nil {
		against, fresh = fmt.Sprintf(" against %s (%.7s)", base.Name, base.Commit), "new "
	}
	failing := slices.DeleteFunc(slices.Clone(r.Findings), func(f check.Finding) bool { return !f.Fails() })
	var faults []string
	for _, kind := range check.Kinds() {
		if n := countKind(failing, kind); n > 0 {
			noun := map[check.Kind]string{check.Race: fresh + "data race", check.Behaviour: "behaviour change", check.Shared: "new unlocked write"}[kind]
			faults = append(faults, unit.Plural(n, cmp.Or(noun, "failing test")))
		}
	}
	switch {
	case len(faults) > 0:
		return span{badTone, "Failed" + against + ": " + strings.Join(faults, ", ")}
	case r.Incomplete != "":
		return span{badTone, "Incomplete" + against + ": a part of the check could not run"}
	case r.Change != nil && r.Change.Files == 0:
		return span{doubtTone, "Nothing to check" + against + ": no file differs"}
	case checkFigures(r) == nil:
		return span{doubtTone, "Nothing to check" + against + ": the change does not reach these packages"}
	case r.Tests.Passed == 0 && (r.Change == nil || behaviourFigure(r).Tone == doubtTone):
		return span{doubtTone, "Little was checked" + against + ": no test passed"}
	case r.Change != nil:
		return span{goodTone, "No " + fresh + "failure seen" + against}
	}
	return span{goodTone, "No failure seen"}
}
