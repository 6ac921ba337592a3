package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// An untestedFunction is the stretches of one function that no test reaches.
type untestedFunction []check.Finding

func (stretches untestedFunction) lines() (n int) {
	for _, f := range stretches {
		n += f.EndLine - f.Line + 1
	}
	return n
}

// byFunction puts the functions with the most to test first.
func byFunction(uncovered []check.Finding) (functions []untestedFunction) {
	for _, stretches := range runs(uncovered, func(f check.Finding) string { return f.Path + " " + f.Function }) {
		functions = append(functions, stretches)
	}
	slices.SortStableFunc(functions, func(a, b untestedFunction) int { return b.lines() - a.lines() })
	return functions
}

func untestedColumns() []doc.Column[untestedFunction] {
	const linesWidth = 60 // with the other columns, a row then fits in 120
	return []doc.Column[untestedFunction]{
		{Name: "function", Cell: func(u untestedFunction) doc.Phrase { return doc.Code.Of(u[0].Function) }},
		{Name: "file", Cell: func(u untestedFunction) doc.Phrase {
			return doc.At(doc.Location{Path: u[0].Path, File: u[0].File})
		}},
		{Name: "lines", Layout: doc.Flow, Cell: func(u untestedFunction) doc.Phrase {
			var ranges []string
			for _, f := range u {
				ranges = append(ranges, lineRange(f))
			}
			return doc.Plain.Of(doc.Clip(strings.Join(ranges, ", "), linesWidth))
		}},
	}
}

func lineRange(f check.Finding) string {
	if f.EndLine > f.Line {
		return fmt.Sprintf("%d-%d", f.Line, f.EndLine)
	}
	return fmt.Sprint(f.Line)
}

func coverageColumns() []doc.Column[check.PackageCoverage] {
	return []doc.Column[check.PackageCoverage]{
		{Name: "package", Cell: func(p check.PackageCoverage) doc.Phrase { return doc.Code.Of(p.Package) }},
		{Name: "covered", Layout: doc.Right, Cell: func(p check.PackageCoverage) doc.Phrase {
			return doc.Plain.Of(coveredShare(p.Covered, p.Statements))
		}},
		{Name: "statements", Layout: doc.Right, Cell: func(p check.PackageCoverage) doc.Phrase {
			return doc.Faint.Sprintf("%d of %d", p.Covered, p.Statements)
		}},
		{Cell: func(p check.PackageCoverage) doc.Phrase {
			if p.HasTests {
				return nil
			}
			return doc.Doubt.Of("no tests")
		}},
	}
}

// coveredShare never rounds up to all.
func coveredShare(covered, all int) string {
	if covered < all {
		return fmt.Sprintf("%.1f%%", min(100*float64(covered)/float64(all), 99.9))
	}
	return "100%"
}

// withOutcome returns the changed functions for which old against new had that outcome.
func withOutcome(r *check.Report, outcome oldnew.Outcome) []oldnew.Function {
	if r.Change == nil {
		return nil
	}
	return subset.Where(r.Change.Functions, func(f oldnew.Function) bool { return f.Outcome == outcome })
}

func comparedColumns() []doc.Column[oldnew.Function] {
	return []doc.Column[oldnew.Function]{
		{Name: "function", Cell: func(f oldnew.Function) doc.Phrase { return doc.Code.Of(f.Name) }},
		{Name: "inputs", Layout: doc.Right, Cell: func(f oldnew.Function) doc.Phrase {
			return doc.Plain.Sprintf("%d", f.Inputs)
		}},
		{Layout: doc.Flow, Cell: comparisonCaveats},
	}
}

func comparisonCaveats(f oldnew.Function) doc.Phrase {
	var caveats []string
	if len(f.Through) > 0 {
		caveats = append(caveats, "run through "+strings.Join(f.Through, ", "))
	}
	if len(f.Unreached) > 0 {
		caveats = append(caveats, "no input reached "+linesOf(f.File, f.Unreached))
	}
	if len(f.OneWay) > 0 {
		caveats = append(caveats, "a condition went only one way at "+linesOf(f.File, f.OneWay))
	}
	if removed := f.UnreachedRemoved; len(removed) > 0 {
		caveats = append(caveats, "no input needed the code that was removed from "+linesOf(removed[0].File, f.RemovedLines()))
	}
	if f.UnreachedSize > 0 {
		caveats = append(caveats, fmt.Sprint("inputs of size ", f.UnreachedSize, ", which the new code names, took too long"))
	}
	for _, doubt := range f.Doubts {
		caveats = append(caveats, "it "+doubt.What)
	}
	if f.Reason != "" {
		caveats = append(caveats, f.Reason)
	}
	return doc.Doubt.Of(strings.Join(caveats, "; "))
}

func linesOf(file string, lines []int) string {
	var numbers []string
	for _, line := range lines {
		numbers = append(numbers, strconv.Itoa(line))
	}
	return file + ":" + strings.Join(numbers, ",")
}

func notComparedColumns() []doc.Column[oldnew.Function] {
	return []doc.Column[oldnew.Function]{
		{Name: "function", Cell: func(f oldnew.Function) doc.Phrase { return doc.Code.Of(f.Name) }},
		{Name: "where", Cell: func(f oldnew.Function) doc.Phrase { return doc.Code.Sprintf("%s:%d", f.File, f.Line) }},
		{Name: "why", Layout: doc.Flow, Cell: func(f oldnew.Function) doc.Phrase { return doc.Plain.Of(f.Reason) }},
	}
}
