package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
)

const (
	// A line is listed from this share of a benchmark, in any unit.
	listedShare = 0.02
	// With fewer samples than this, shares of time are rough.
	fewSamples = 50
	// The costliest few callers of an inlined line say who pays for it.
	maxCallers = 3
	// A line of source of this width still fits in 120 columns once it is indented.
	quotedWidth = 110
)

// ByWorkload returns up to top lines of each benchmark, in the report's order.
func ByWorkload(report *explain.Report, top int) doc.Report {
	var blocks []doc.Block
	for _, group := range runs(report.Benchmarks, func(b explain.Benchmark) string { return b.Package }) {
		pkg := group[0].Package
		for _, b := range group {
			blocks = append(blocks, benchmarkHeading(pkg, b), lineTable(b, top))
			pkg = ""
		}
	}
	return doc.Report{Sections: []doc.Section{
		section("", blocks...),
		section(adviceHeading, adviceBlocks(report.Benchmarks)...),
		section("", benchmarkNotes(report.Notes, nil)),
		section("", fixHint(report)),
	}}
}

// benchmarkHeading names the package too, unless that is "".
func benchmarkHeading(pkg string, b explain.Benchmark) doc.Block {
	name := doc.Paragraph(doc.Strong.Of(b.String()).Apart(doc.Plain.Of(totals(b))))
	return doc.Stack(aside(pkg), name, doc.Indent(2,
		collectorLine(b.Collector), doc.Paragraph(contention(b)), roughness(b.Cost, b.Samples), notesOf(b.Notes...)))
}

func totals(b explain.Benchmark) string {
	if b.Profile {
		return inWords(b.Cost) + " in all"
	}
	return fmt.Sprintf("%s/op  %s/op  %s allocs/op", unit.Duration(b.Ns), unit.Size(b.Bytes), unit.Count(b.Allocs))
}

func inWords(c explain.Cost) string {
	var parts []string
	if c.Ns > 0 {
		parts = append(parts, unit.Duration(c.Ns))
	}
	if c.Bytes > 0 {
		parts = append(parts, unit.Size(c.Bytes)+", "+unit.Count(c.Allocs)+" allocs")
	}
	if c.Wait > 0 {
		parts = append(parts, unit.Duration(c.Wait)+" of waiting")
	}
	return strings.Join(parts, ", ")
}

func roughness(whole explain.Cost, samples int) doc.Notes {
	if whole.Ns == 0 || samples >= fewSamples {
		return nil
	}
	return notesOf("only " + unit.Plural(samples, "sample") + ", so times by line are rough; profile for longer.")
}

func collectorLine(gc *explain.Collector) doc.Block {
	if gc == nil {
		return nil
	}
	return collectorBlock(gc, unit.Percent(gc.Share)+" of CPU")
}

func collectorBlock(gc *explain.Collector, amount string) doc.Block {
	share := doc.Paragraph(doc.Plain.Sprintf("Garbage collector: %s; %s.", amount, gc.Meaning))
	if gc.Try == "" {
		return share
	}
	return doc.Stack(share, doc.Paragraph(doc.Plain.Of("To measure what that buys:").And(doc.Code, gc.Try)))
}

func contention(b explain.Benchmark) doc.Phrase {
	switch {
	case b.Profile:
	case b.LockWait >= listedShare*b.Ns:
		return doc.Plain.Sprintf(
			"Lock contention: goroutines wait %s an op for locks, so on average %s of them are waiting.",
			unit.Duration(b.LockWait), unit.Count(b.LockWait/b.Ns))
	case b.Parallel:
		return doc.Plain.Of("Lock contention: goroutines hardly ever block on a lock.")
	}
	return nil
}

// hottest picks by the largest share in any unit, and keeps the given order.
func hottest(b explain.Benchmark, top int) (listed []explain.Line, rest explain.Cost) {
	byShare := make([]int, len(b.Lines))
	for i := range byShare {
		byShare[i] = i
	}
	share := func(i int) float64 { return b.Lines[i].Share(b.Cost) }
	slices.SortStableFunc(byShare, func(i, j int) int { return cmp.Compare(share(j), share(i)) })
	picked := byShare[:min(top, len(byShare))]
	for i, line := range b.Lines {
		if slices.Contains(picked, i) && share(i) >= listedShare {
			listed = append(listed, line)
		} else {
			rest.Add(line.Cost, 1)
		}
	}
	return listed, rest
}

// A lineRow is a line's cost, or that of some lines together.
type lineRow struct {
	explain.Cost
	mean     explain.Shares
	where    doc.Phrase
	function string
	aside    string
}

func lineTable(b explain.Benchmark, top int) doc.Table {
	listed, rest := hottest(b, top)
	var rows []lineRow
	for _, line := range listed {
		rows = append(rows, lineRow{Cost: line.Cost, where: at(line.Place), function: line.Function})
	}
	if others := len(b.Lines) - len(listed); others > 0 {
		rows = append(rows, lineRow{Cost: rest, where: doc.Faint.Of(unit.Plural(others, "other line"))})
	}
	t := doc.TableOf(append(rows, unattributedRow(b)...), lineColumns(b.Cost))
	for i, line := range listed {
		t.Rows[i].Details = append(lineDetails(line), inlinedInto(line), doc.Gap{})
	}
	return t
}

// unattributedRow returns none if that cost is slight.
func unattributedRow(b explain.Benchmark) []lineRow {
	if b.Unattributed.Share(b.Cost) < listedShare/2 {
		return nil
	}
	return []lineRow{{Cost: b.Unattributed, where: unattributed(b)}}
}

func unattributed(benchmarks ...explain.Benchmark) doc.Phrase {
	isTest := func(b explain.Benchmark) bool { return !b.Profile && b.Kind() == bench.TestKind }
	if slices.ContainsFunc(benchmarks, isTest) {
		return doc.Faint.Of("unattributed: the test itself, or no line of yours")
	}
	return doc.Faint.Of("unattributed: on no line of yours")
}

// lineColumns leaves out the units in which the whole benchmark has no cost.
func lineColumns(whole explain.Cost) []doc.Column[lineRow] {
	figure := func(name string, format func(float64) string, of func(explain.Cost) float64) doc.Column[lineRow] {
		if of(whole) <= 0 {
			return doc.Column[lineRow]{}
		}
		return doc.Column[lineRow]{Name: name, Layout: doc.Right, Cell: func(r lineRow) doc.Phrase {
			return figureOrDash(of(r.Cost), format)
		}}
	}
	return append([]doc.Column[lineRow]{
		figure("time", unit.Duration, func(c explain.Cost) float64 { return c.Ns }),
		{Layout: doc.Right, Cell: func(r lineRow) doc.Phrase {
			if r.Ns <= 0 || whole.Ns <= 0 {
				return nil
			}
			return doc.Faint.Of(unit.Percent(r.Ns / whole.Ns))
		}},
		figure("bytes", unit.Size, func(c explain.Cost) float64 { return c.Bytes }),
		figure("allocs", unit.Count, func(c explain.Cost) float64 { return c.Allocs }),
		figure("waiting", unit.Duration, func(c explain.Cost) float64 { return c.Wait }),
	}, placeColumns()...)
}

func placeColumns() []doc.Column[lineRow] {
	return []doc.Column[lineRow]{
		{Layout: doc.Flow, Cell: func(r lineRow) doc.Phrase { return r.where }},
		{Layout: doc.Flow, Cell: func(r lineRow) doc.Phrase { return doc.FaintCode.Of(r.function) }},
		{Layout: doc.Aside, Cell: func(r lineRow) doc.Phrase { return doc.Plain.Of(r.aside) }},
	}
}

func lineDetails(line explain.Line) (blocks []doc.Block) {
	if line.Source != "" {
		blocks = append(blocks, doc.Quote{Language: "go", Text: doc.Clip(doc.OneLine(line.Source), quotedWidth)})
	}
	advice := adviceWithRule(line.Advice, line.Rule)
	if line.Rule == "" && line.AdviceKind != "" {
		advice = advice.And(doc.Faint, "(advice below: "+string(line.AdviceKind)+")")
	}
	return append(blocks, whyAndDo(line.Cause, advice), aside(line.Refusal))
}

// whyAndDo leaves out advice that is empty.
func whyAndDo(cause string, advice doc.Phrase) doc.Block {
	said := doc.Labelled{{Label: "why", Text: doc.Plain.Of(cause)}}
	if len(advice) > 0 {
		said = append(said, doc.Entry{Label: "do", Text: advice})
	}
	return said
}

// adviceWithRule names the rule that follows the advice, if there is one.
func adviceWithRule(advice, rule string) doc.Phrase {
	if rule == "" {
		return doc.Plain.Of(advice)
	}
	return doc.Plain.Of(advice).And(doc.Good, "(whet fix: "+rule+")")
}

func inlinedInto(line explain.Line) (list doc.List) {
	// That the benchmark itself pays for all is no news.
	if len(line.Callers) == 1 && strings.HasSuffix(line.Callers[0].File, "_test.go") {
		return list
	}
	callers, _ := limited(line.Callers, maxCallers)
	for _, c := range callers {
		text := fmt.Sprintf("%s:%d %s, which pays %s", c.Path, c.Line, c.Function, inWords(c.Cost))
		list.Items = append(list.Items, doc.Faint.Of("inlined into").And(doc.Plain, text))
	}
	return list
}
