package render

// This file has explain's first view: one ranking across all workloads.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
)

const (
	// A line or a function is ranked from this weight.
	rankedWeight = 0.005
	// A function's lesser line is quoted for its remedy from this share of a workload.
	remediedShare = 0.01
	// More notes than this would push the ranking off the screen.
	rankingNotes = 3
)

// Explanation returns up to top lines or functions, from all the workloads together.
func Explanation(report *explain.Report, top int) doc.Report {
	groups, rest := report.Ranking.Top(top, rankedWeight)
	notes, moreNotes := limited(report.Notes, rankingNotes)
	return doc.Report{Sections: []doc.Section{
		section("", overview(report.Benchmarks), rankingTable(report, groups, rest)),
		section(adviceHeading, briefAdviceBlocks(report.Benchmarks)...),
		section("", benchmarkNotes(notes, nil)),
		section("", doc.Stack(fixHint(report), detailHint(report, len(moreNotes)))),
	}}
}

func overview(benchmarks []explain.Benchmark) doc.Block {
	if len(benchmarks) == 1 {
		return benchmarkHeading(benchmarks[0].Package, benchmarks[0])
	}
	packages, samples := map[string]bool{}, 0
	var notes []string
	for _, b := range benchmarks {
		packages[b.Package], samples = true, samples+b.Samples
		notes = append(notes, b.Notes...)
	}
	title := unit.Plural(len(benchmarks), "workload") + " in " + unit.Plural(len(packages), "package")
	if benchmarks[0].Profile {
		title = unit.Plural(len(benchmarks), "profile")
	}
	slices.Sort(notes)
	heading := doc.Strong.Of(title).Apart(doc.Plain.Of("mean shares, with each counting equally"))
	return doc.Stack(doc.Paragraph(heading), doc.Indent(2,
		busiestCollector(benchmarks), worstContention(benchmarks),
		roughness(totalOfAll(benchmarks), samples), notesOf(slices.Compact(notes)...)))
}

func totalOfAll(benchmarks []explain.Benchmark) (total explain.Cost) {
	for _, b := range benchmarks {
		total.Add(b.Cost, 1)
	}
	return total
}

func busiestCollector(benchmarks []explain.Benchmark) doc.Block {
	judged := subset.Where(benchmarks, func(b explain.Benchmark) bool { return b.Collector != nil })
	if len(judged) == 0 {
		return nil
	}
	b := slices.MaxFunc(judged, func(x, y explain.Benchmark) int { return cmp.Compare(x.Collector.Share, y.Collector.Share) })
	return collectorBlock(b.Collector, fmt.Sprintf("up to %s of CPU, in %s", unit.Percent(b.Collector.Share), b))
}

func worstContention(benchmarks []explain.Benchmark) doc.Block {
	waiters := func(b explain.Benchmark) float64 { return b.LockWait / max(b.Ns, 1) }
	b := slices.MaxFunc(benchmarks, func(x, y explain.Benchmark) int { return cmp.Compare(waiters(x), waiters(y)) })
	if b.Profile || waiters(b) < listedShare {
		return nil
	}
	return doc.Paragraph(contention(b).And(doc.Faint, "("+b.String()+")"))
}

// rankingTable gives amounts for one workload, and mean shares for several.
func rankingTable(report *explain.Report, groups []explain.Group, rest explain.Group) doc.Table {
	benchmarks := report.Benchmarks
	isOne := len(benchmarks) == 1
	var rows []lineRow
	for _, g := range groups {
		rows = append(rows, groupRow(g, isOne))
	}
	if len(rest.Lines) > 0 {
		where := doc.Faint.Of(unit.Plural(len(rest.Lines), "other line"))
		rows = append(rows, lineRow{Cost: rest.Cost, mean: rest.Mean, where: where})
	}
	columns := shareColumns(totalOfAll(benchmarks))
	if isOne {
		rows, columns = append(rows, unattributedRow(benchmarks[0])...), lineColumns(benchmarks[0].Cost)
	} else if mean := report.Unattributed(); mean.Largest() >= listedShare {
		rows = append(rows, lineRow{mean: mean, where: unattributed(benchmarks...)})
	}
	t := doc.TableOf(rows, columns)
	for i, g := range groups {
		t.Rows[i].Details = groupDetails(g)
	}
	return t
}

func groupRow(g explain.Group, isOneWorkload bool) lineRow {
	first := g.Lines[0]
	row := lineRow{Cost: g.Cost, mean: g.Mean, where: at(first.Place), function: first.Function}
	switch {
	case len(g.Lines) > 1:
		row.aside = unit.Plural(len(g.Lines), "line") + " together"
	case !isOneWorkload:
		row.aside = peak(first)
	}
	return row
}

// peak says where a line matters most.
func peak(line explain.Ranked) string {
	share, of := line.Peak.Time, "time"
	isOfMemory := line.Peak.Time < remediedShare
	switch largest := line.Peak.Largest(); {
	case largest == line.Peak.Wait && largest > share:
		share, of = largest, "waiting"
	case isOfMemory && largest == line.Peak.Bytes:
		share, of = largest, "bytes"
	case isOfMemory && largest == line.Peak.Allocs:
		share, of = largest, "allocations"
	}
	return fmt.Sprintf("%s of the %s in %s", unit.Percent(share), of, line.MostIn)
}

// shareColumns leaves out the units in which no workload has a cost.
func shareColumns(total explain.Cost) []doc.Column[lineRow] {
	share := func(name string, total float64, of func(explain.Shares) float64) doc.Column[lineRow] {
		if total <= 0 {
			return doc.Column[lineRow]{}
		}
		return doc.Column[lineRow]{Name: name, Layout: doc.Right, Cell: func(r lineRow) doc.Phrase {
			return figureOrDash(of(r.mean), unit.Percent)
		}}
	}
	return append([]doc.Column[lineRow]{
		share("time", total.Ns, func(s explain.Shares) float64 { return s.Time }),
		share("bytes", total.Bytes, func(s explain.Shares) float64 { return s.Bytes }),
		share("allocs", total.Allocs, func(s explain.Shares) float64 { return s.Allocs }),
		share("waiting", total.Wait, func(s explain.Shares) float64 { return s.Wait }),
	}, placeColumns()...)
}

// groupDetails describes a group's costliest line. If that has no remedy, it adds the
// costliest that has one.
func groupDetails(g explain.Group) []doc.Block {
	blocks := lineDetails(g.Lines[0].Line)
	i := slices.IndexFunc(g.Lines, func(l explain.Ranked) bool { return l.Advice != "" && l.Peak.Largest() >= remediedShare })
	if i > 0 {
		also := g.Lines[i].Line
		also.Source = fmt.Sprintf("%s  // line %d", doc.Clip(also.Source, quotedWidth-len("  // line 1000")), also.Line)
		blocks = append(blocks, lineDetails(also)...)
	}
	return append(blocks, doc.Gap{})
}

// fixHint counts the lines that a rule fits, since a flat profile hides most of them.
func fixHint(report *explain.Report) doc.Block {
	fixable := subset.Where(report.Ranking, func(l explain.Ranked) bool { return l.Rule != "" })
	if len(fixable) == 0 || report.Benchmarks[0].Profile {
		return nil
	}
	return doc.Paragraph(doc.Plain.Sprintf("`whet fix` has rewrites to try for %s, and keeps what measures better.",
		unit.Plural(len(fixable), "line")))
}

func detailHint(report *explain.Report, moreNotes int) doc.Block {
	text := "--by-workload shows single lines, with the callers that pay for them"
	if len(report.Benchmarks) > 1 {
		text = "--by-workload shows each workload apart"
	}
	if len(groupAdvice(report.Benchmarks)) > 1 {
		text += ", and all the advice"
	}
	if moreNotes > 0 {
		text += ", and " + unit.Plural(moreNotes, "more note")
	}
	return aside(text + ".")
}
