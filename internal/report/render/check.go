package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// Check returns a check's report. It lists at most top of each sort of thing that
// cannot fail a check, or with 0 all.
func Check(r *check.Report, top int) doc.Report {
	tone, verdict := checkVerdict(r)
	sections := slices.Concat(faultSections(r, top), coverageSections(r, top), []doc.Section{
		waiverSection(r.Waivers),
		findingSection("What the change holds", doc.Plain, ofKind(r.Notes, check.Holds), top),
		findingSection("Worth knowing", doc.Plain, subset.Where(r.Notes, func(f check.Finding) bool { return f.Kind != check.Holds }), top),
		uncheckedSection(r.Unchecked),
		ranked(onTop, section("", checkFigures(r))),
		// It is a page's title.
		section("", doc.TerminalOnly(doc.Paragraph(tone.Of(verdict+".")))),
	})
	return doc.Report{
		Command: "check", Title: tone.Of(verdict), Sections: sections, Source: annotatedSource(r),
		Rest: "the HTML and JSON reports",
	}
}

func ofKind(findings []check.Finding, kind check.Kind) []check.Finding {
	return subset.Where(findings, func(f check.Finding) bool { return f.Kind == kind })
}

// isFault reports whether a finding fails the check, or is of code that does not compile.
func isFault(f check.Finding) bool { return f.Fails() || f.Kind == check.Build }

func faultSections(r *check.Report, top int) []doc.Section {
	const all = 0
	shared := ofKind(r.Findings, check.Shared)
	return []doc.Section{
		findingSection("Does not compile", doc.Bad, ofKind(r.Findings, check.Build), all),
		findingSection("Data races", doc.Bad, ofKind(r.Findings, check.Race), all),
		findingSection("Behaviour changed", doc.Bad, ofKind(r.Findings, check.Behaviour), all),
		findingSection("Failing tests", doc.Bad, ofKind(r.Findings, check.Test), all),
		findingSection("Memory that grows", doc.Bad, ofKind(r.Findings, check.Growth), all),
		findingSection("Leaked goroutines", doc.Bad, ofKind(r.Findings, check.Leak), all),
		findingSection("Work moved to the background", doc.Bad, ofKind(r.Findings, check.Background), all),
		findingSection("Work moved to start-up", doc.Bad, ofKind(r.Findings, check.StartUp), all),
		findingSection("New shared state with no lock", doc.Bad, subset.Where(shared, check.Finding.Fails), all),
		findingSection("Shared state with no lock", doc.Doubt, slices.DeleteFunc(shared, check.Finding.Fails), top),
	}
}

// coverageSections say what the tests reach, and for a change what old against new did.
func coverageSections(r *check.Report, top int) []doc.Section {
	uncovered := ofKind(r.Findings, check.Uncovered)
	if r.Change != nil {
		top *= 2 // all of a change is its author's to look at
		return []doc.Section{
			findingSection("Changed lines that no test reaches", doc.Doubt, uncovered, top),
			tableSection("Old against new: no difference found", withOutcome(r, oldnew.Same), comparedColumns(), top),
			notComparedSection(withOutcome(r, oldnew.NotCompared)),
		}
	}
	isHot := func(f check.Finding) bool { return f.Hot }
	hot, cold := subset.Where(uncovered, isHot), slices.DeleteFunc(slices.Clone(uncovered), isHot)
	return []doc.Section{
		findingSection("Hot lines that no test reaches", doc.Doubt, hot, top),
		tableSection("Other lines that no test reaches", byFunction(cold), untestedColumns(), top),
		tableSection("Coverage, by the tests of any package", r.Packages, coverageColumns(), 0),
	}
}

// checkSection sets its blocks close together. A page lets it scroll unless it holds
// faults, none of which may be out of sight.
func checkSection(heading string, tone doc.Tone, blocks ...doc.Block) doc.Section {
	return doc.Section{Heading: heading, Scrolls: tone != doc.Bad, Blocks: []doc.Block{doc.Stack(blocks...)}}
}

func findingSection(heading string, tone doc.Tone, findings []check.Finding, limit int) doc.Section {
	shown, rest := limited(findings, limit)
	var blocks []doc.Block
	for i, f := range shown {
		if i > 0 && f.Kind != check.Uncovered {
			blocks = append(blocks, doc.Gap{})
		}
		blocks = append(blocks, findingBox(f, tone))
	}
	return checkSection(heading, tone, append(blocks, leftOut(len(rest)))...)
}

func tableSection[R any](heading string, rows []R, columns []doc.Column[R], limit int) doc.Section {
	shown, rest := limited(rows, limit)
	return checkSection(heading, doc.Plain, doc.TableOf(shown, columns), leftOut(len(rest)))
}

func leftOut(count int) doc.Block {
	if count == 0 {
		return nil
	}
	return doc.Indent(2, aside(fmt.Sprintf("and %d more; --top, --json and --html have them", count)))
}

func notComparedSection(functions []oldnew.Function) doc.Section {
	var hint string
	if slices.ContainsFunc(functions, func(f oldnew.Function) bool { return f.NeedsUnsafe }) {
		hint = "--unsafe REGEXP runs functions that can reach files, the network or other processes, on random inputs"
	}
	table := doc.TableOf(functions, notComparedColumns())
	return checkSection("Old against new: not compared", doc.Doubt, table, doc.Indent(2, aside(hint)))
}

func uncheckedSection(sentences []string) doc.Section {
	list := doc.List{Dashed: true}
	for _, sentence := range sentences {
		list.Items = append(list.Items, doc.Plain.Of(sentence))
	}
	return checkSection("Not checked", doc.Plain, doc.Indent(2, list))
}

// findingBox is all that is said of one finding.
func findingBox(f check.Finding, tone doc.Tone) doc.Block {
	var details []doc.Block
	opening := doc.At(doc.Location{Path: f.Path, File: f.File, Line: f.Line, EndLine: f.EndLine})
	switch f.Kind {
	case check.Uncovered:
		opening = opening.Apart(doc.FaintCode.Of(f.Function)).Apart(doc.Plain.Of(f.Message))
	// Their messages hold inputs, and need a line of their own.
	case check.Behaviour, check.Growth, check.Leak, check.Background, check.StartUp, check.Holds:
		opening = opening.Apart(doc.FaintCode.Of(f.Function))
		details = append(details, doc.Indent(2, doc.Paragraph(doc.Plain.Of(f.Message))))
	default:
		opening = opening.Apart(tone.Of(f.Message))
	}
	if len(f.Accesses) > 0 {
		details = append(details, accesses(f))
	} else {
		details = append(details, quoted("go", f.Source))
	}
	details = append(details, quoted("text", f.Output))
	if len(f.SeenIn) > 0 {
		details = append(details, doc.Labelled{{Label: "seen in", Text: doc.Plain.Of(seenIn(f))}})
	}
	if f.Remedy != "" {
		details = append(details, doc.Labelled{{Label: "do", Text: doc.Plain.Of(f.Remedy)}})
	}
	if d := f.Difference; d != nil && d.Test != "" {
		invitation := doc.Faint.Of("A test to paste into a _test.go file, which the old code passes:")
		details = append(details, goFile("A test that the old code passes", invitation, d.Test))
	}
	return doc.Box{Tone: tone, Blocks: []doc.Block{doc.Indent(2, doc.Paragraph(opening)), doc.Indent(4, details...)}}
}

func accesses(race check.Finding) (sides doc.SideBySide) {
	for _, a := range race.Accesses {
		opening := doc.Plain.Of(a.Operation + " at").Then(at(a.Place)).Apart(doc.Faint.Of(accessLabel(a)))
		sides = append(sides, doc.Stack(doc.Paragraph(opening), quoted("go", a.Source)))
	}
	return sides
}

func quoted(language, text string) doc.Block {
	if text == "" {
		return nil
	}
	return doc.Indent(2, doc.Quote{Language: language, Text: text})
}

// accessLabel says what one side of a race does.
func accessLabel(a check.Access) string {
	if a.Inside == "" {
		return a.Function
	}
	return a.Function + ", inside " + a.Inside
}

func seenIn(f check.Finding) string {
	const most = 3 // any one is enough to see the race again
	if len(f.SeenIn) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(f.SeenIn[:most], ", "), len(f.SeenIn)-most)
	}
	return strings.Join(f.SeenIn, ", ")
}
