package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A checkSection is one part of a check's report, in any format.
type checkSection struct {
	Title    string
	Tone     tone
	Findings []check.Finding
	Table    *table
	Items    []string
	Footnote string
}

// checkSections lists at most top of whatever cannot fail a check.
func checkSections(r *check.Report, top int) []checkSection {
	of := func(kind check.Kind) []check.Finding {
		return slices.DeleteFunc(slices.Clone(r.Findings), func(f check.Finding) bool { return f.Kind != kind })
	}
	uncovered := of(check.Uncovered)
	hot := slices.DeleteFunc(slices.Clone(uncovered), func(f check.Finding) bool { return !f.Hot })
	sections := []checkSection{
		{Title: "Does not compile", Tone: badTone, Findings: of(check.Build)},
		{Title: "Data races", Tone: badTone, Findings: of(check.Race)},
		{Title: "Behaviour changed", Tone: badTone, Findings: of(check.Behaviour)},
		{Title: "Failing tests", Tone: badTone, Findings: of(check.Test)},
		{Title: "New shared state with no lock", Tone: badTone, Findings: slices.DeleteFunc(of(check.Shared), func(f check.Finding) bool { return !f.Fails() })},
		checkSection{Title: "Shared state with no lock", Tone: doubtTone, Findings: slices.DeleteFunc(of(check.Shared), check.Finding.Fails)}.first(top),
	}
	if r.Change != nil {
		sections = append(sections,
			checkSection{Title: "Changed lines that no test reaches", Tone: doubtTone, Findings: uncovered}.first(2*top),
			comparedSection(r.Change.Functions).first(2*top), notComparedSection(r.Change.Functions))
	} else {
		sections = append(sections,
			checkSection{Title: "Hot lines that no test reaches", Tone: doubtTone, Findings: hot}.first(top),
			coldSection(uncovered[len(hot):]).first(top), coverageSection(r.Packages))
	}
	sections = append(sections,
		checkSection{Title: "Worth knowing", Findings: r.Notes}.first(top),
		checkSection{Title: "Not checked", Items: r.Unchecked})
	return slices.DeleteFunc(sections, func(s checkSection) bool { return s.size() == 0 })
}

func (s checkSection) size() int {
	if s.Table != nil {
		return len(s.Table.Rows)
	}
	return len(s.Findings) + len(s.Items)
}

// first cuts a section short, and says so.
func (s checkSection) first(n int) checkSection {
	if s.size() <= n {
		return s
	}
	if s.Footnote = fmt.Sprintf("and %d more; --top, --json and --html have them", s.size()-n); s.Table != nil {
		s.Table.Rows = s.Table.Rows[:n]
	} else {
		s.Findings = s.Findings[:n]
	}
	return s
}

// coldSection has a row for each function, those with the most to test first.
func coldSection(uncovered []check.Finding) checkSection {
	functions := runs(uncovered, func(f check.Finding) string { return f.Path + " " + f.Function })
	length := func(stretches []check.Finding) (n int) {
		for _, f := range stretches {
			n += f.EndLine - f.Line + 1
		}
		return n
	}
	slices.SortStableFunc(functions, func(a, b []check.Finding) int { return length(b) - length(a) })
	t := newTable("lll", "function", "file", "lines")
	for _, stretches := range functions {
		var lines []string
		for _, f := range stretches {
			lines = append(lines, lineRange(f))
		}
		t.add(codeTone.of(stretches[0].Function), codeTone.of(stretches[0].Path), plainTone.of(clip(strings.Join(lines, ", "), 60)))
	}
	return checkSection{Title: "Other lines that no test reaches", Table: t}
}

func lineRange(f check.Finding) string {
	if f.EndLine > f.Line {
		return fmt.Sprintf("%d-%d", f.Line, f.EndLine)
	}
	return fmt.Sprint(f.Line)
}

func coverageSection(pkgs []check.PackageCoverage) checkSection {
	t := newTable("lrrl", "package", "covered", "statements", "")
	for _, p := range pkgs {
		var remark phrase
		if !p.HasTests {
			remark = doubtTone.of("no tests")
		}
		t.add(codeTone.of(p.Package), plainTone.of(coveredShare(p.Covered, p.Statements)), faintTone.of(fmt.Sprintf("%d of %d", p.Covered, p.Statements)), remark)
	}
	return checkSection{Title: "Coverage, by the tests of any package", Table: t}
}

// coveredShare never rounds up to all.
func coveredShare(covered, all int) string {
	if covered < all {
		return fmt.Sprintf("%.1f%%", min(100*float64(covered)/float64(all), 99.9))
	}
	return "100%"
}

func comparedSection(functions []oldnew.Function) checkSection {
	t := newTable("lrl", "function", "inputs", "")
	for _, f := range functions {
		if f.Outcome != oldnew.Same {
			continue
		}
		var remarks []string
		if len(f.Through) > 0 {
			remarks = append(remarks, "run through "+strings.Join(f.Through, ", "))
		}
		if len(f.Unreached) > 0 {
			remarks = append(remarks, fmt.Sprintf("no input reached %s:%s", f.File, strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Unreached), "[]"), " ", ",")))
		}
		if f.Reason != "" {
			remarks = append(remarks, f.Reason)
		}
		t.add(codeTone.of(f.Name), plainTone.of(fmt.Sprint(f.Inputs)), doubtTone.of(strings.Join(remarks, "; ")))
	}
	return checkSection{Title: "Old against new: no difference found", Table: t}
}

func notComparedSection(functions []oldnew.Function) checkSection {
	s := checkSection{Title: "Old against new: not compared", Tone: doubtTone, Table: newTable("lll", "function", "where", "why")}
	for _, f := range functions {
		if f.Outcome != oldnew.NotCompared {
			continue
		}
		s.Table.add(codeTone.of(f.Name), codeTone.of(fmt.Sprintf("%s:%d", f.File, f.Line)), plainTone.of(f.Reason))
		if f.NeedsUnsafe {
			s.Footnote = "--unsafe REGEXP runs functions that can reach files, the network or other processes, on random inputs"
		}
	}
	return s
}

// accessLabel says what one side of a race does.
func accessLabel(a check.Access) string {
	if a.Inside == "" {
		return a.Function
	}
	return a.Function + ", inside " + a.Inside
}

func findingPlace(f check.Finding) string { return f.Path + ":" + lineRange(f) }

func seenIn(f check.Finding) string {
	const most = 3
	if len(f.SeenIn) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(f.SeenIn[:most], ", "), len(f.SeenIn)-most)
	}
	return strings.Join(f.SeenIn, ", ")
}
