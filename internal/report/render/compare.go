package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
)

// Compared returns the results of one or more reports that share a base.
func Compared(reports ...*bench.Report) Results { return digests(reports) }

func digests(reports []*bench.Report) (all compared) {
	for _, r := range reports {
		all = append(all, newDigest(r))
	}
	return all
}

type compared []digest

// A digest is a report with its benchmarks sorted by verdict.
type digest struct {
	*bench.Report
	byVerdict map[bench.Verdict][]outcome // the largest change first
	packages  map[string]string           // short names
	noun      string                      // for its workloads
}

func newDigest(r *bench.Report) digest {
	d := digest{Report: r, byVerdict: map[bench.Verdict][]outcome{}}
	var paths []string
	var workloads []bench.Benchmark
	for _, o := range outcomesOf(r.Comparisons) {
		workloads = append(workloads, o[0].Benchmark)
		verdict := bench.Overall(o)
		d.byVerdict[verdict] = append(d.byVerdict[verdict], o)
		paths = append(paths, o[0].Package)
	}
	for verdict, outcomes := range d.byVerdict {
		if verdict != bench.Same {
			slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(b.size(), a.size()) })
		}
	}
	for _, n := range slices.Concat(r.Notes, r.Uncompared) {
		if n.Package != "" {
			paths = append(paths, n.Package)
		}
	}
	d.packages, d.noun = packageNames(paths), bench.NounFor(workloads)
	return d
}

func (c compared) Reports() (reports []doc.Report) {
	for _, d := range c {
		title := d.headline()
		if len(c) > 1 {
			title = title.And(doc.Plain, "in").And(doc.Code, d.Head)
		}
		report := doc.Report{Title: title, Sections: d.sections(), Urgent: d.Regressed(), Rest: otherResults}
		reports = append(reports, report)
	}
	return reports
}

// sections has the tally where a reader looks first: on top of a page, and last in a terminal.
func (d digest) sections() []doc.Section {
	table := func(v bench.Verdict) doc.Block {
		return doc.PageOnly(verdictTable(d.byVerdict[v], d.packages, baseAndHead()))
	}
	count := func(v bench.Verdict) string { return fmt.Sprintf("%d %s", len(d.byVerdict[v]), v) }
	return []doc.Section{
		ranked(onTop, section("",
			doc.TerminalOnly(doc.Paragraph(d.sides())),
			doc.PageOnly(doc.Paragraph(d.sides().And(doc.Plain, "·").Then(d.tally()))))),
		section("", d.chartBlock(), tablesByPackage(d.Comparisons, baseAndHead())),
		section("Worse", table(bench.Worse)),
		section("", d.shifts()...),
		section("Better", table(bench.Better)),
		// In a terminal these are the command's error.
		section("Not compared", doc.PageOnly(benchmarkNotes(d.Uncompared, d.packages))),
		{Heading: "Notes", Quiet: true, Blocks: []doc.Block{benchmarkNotes(d.Notes, d.packages)}},
		ranked(onTop, section("", d.skipped())),
		section("", doc.TerminalOnly(doc.Paragraph(d.tally().And(doc.Faint, d.sameMeans())))),
		{FoldedAs: count(bench.Unsure), Blocks: []doc.Block{aside(d.unsureMeans()), table(bench.Unsure)}},
		{FoldedAs: count(bench.Same), Blocks: []doc.Block{table(bench.Same)}},
		section("", doc.PageOnly(aside(d.sameMeans()))),
	}
}

// headline claims no more than was shown: an unsure benchmark may have changed.
func (d digest) headline() doc.Phrase {
	worse, better := len(d.byVerdict[bench.Worse]), len(d.byVerdict[bench.Better])
	unsure := len(d.byVerdict[bench.Unsure])
	switch {
	case worse > 0:
		return doc.Bad.Of(unit.Plural(worse, d.noun) + " got worse")
	case len(d.Uncompared) > 0:
		return doc.Bad.Of("The change was not fully compared")
	case better > 0:
		return doc.Good.Of(unit.Plural(better, d.noun) + " got better, and no regression was found")
	case unsure > 0:
		return doc.Doubt.Sprintf("No regression was found, but %s gave no clear answer",
			unit.Plural(unsure, d.noun))
	case len(d.Comparisons) == 0:
		return doc.Plain.Of("No benchmark was compared")
	}
	return doc.Plain.Of("No " + d.noun + " changed")
}

// sides says what was compared.
func (d digest) sides() doc.Phrase {
	rev := d.Revision
	if rev == nil {
		return doc.Plain.Of("Comparing").And(doc.Code, d.Head).And(doc.Plain, "against").And(doc.Code, d.Base)
	}
	text := doc.Plain.Of("Comparing " + d.Head + " against")
	if rev.MergeBase {
		text = text.And(doc.Plain, "the merge base with")
	}
	return text.And(doc.Code, d.Base).And(doc.Plain, fmt.Sprintf("(%.10s)", rev.Commit))
}

func (d digest) tally() doc.Phrase {
	var parts []string
	for _, v := range []bench.Verdict{bench.Worse, bench.Better, bench.Same, bench.Unsure} {
		if n := len(d.byVerdict[v]); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, v))
		}
	}
	if n := len(d.Uncompared); n > 0 {
		parts = append(parts, fmt.Sprintf("%d not compared", n))
	}
	return doc.Plain.Of(cmp.Or(strings.Join(parts, ", "), "Nothing to compare") + ".")
}

func (d digest) sameMeans() string {
	if len(d.Comparisons) == 0 {
		return ""
	}
	percent := func(name string) string { return unit.Count(d.Gate.Threshold(name)*100) + "%" }
	within := percent("")
	named := subset.Where(slices.Sorted(maps.Keys(d.Gate.Thresholds)), func(name string) bool { return name != "" })
	for _, alike := range runs(named, percent) {
		var metrics []string
		for _, name := range alike {
			metrics = append(metrics, metricName(name))
		}
		within += fmt.Sprintf(", or %s for %s", percent(alike[0]), strings.Join(metrics, " and "))
	}
	if slices.ContainsFunc(d.Comparisons, func(c bench.Comparison) bool { return c.Unit == unit.Peak }) {
		within += ", or " + unit.Size(bench.PeakNoise) + " of peak memory"
	}
	return "Same means within " + within + "; bytes and allocations that are the same are not listed."
}

func (d digest) unsureMeans() string {
	switch {
	case len(d.byVerdict[bench.Unsure]) == 0:
		return ""
	case d.Unpaired:
		return "Unsure means that the samples were too few or too noisy to tell: " +
			"try a larger -count or more rounds, or a quieter machine."
	}
	return "Unsure means that the samples were too noisy to tell: try a larger --budget, or a quieter machine."
}

// skipped names the packages that the verdicts don't cover.
func (d digest) skipped() doc.Block {
	const most = 5 // about a line of import paths
	if len(d.Unchanged) == 0 {
		return nil
	}
	named, rest := limited(d.Unchanged, most)
	text := doc.Plain.Sprintf("Skipped %s whose inputs are unchanged:", unit.Plural(len(d.Unchanged), "package"))
	text = text.And(doc.Code, strings.Join(named, ", "))
	if len(rest) > 0 {
		text = text.Then(doc.Plain.Sprintf("and %d more", len(rest)))
	}
	return doc.Paragraph(text)
}

// shifts says where the cost changed in each benchmark that is worse.
func (d digest) shifts() (blocks []doc.Block) {
	for _, shifts := range runs(d.Shifts, func(s bench.Shift) string { return s.Package + " " + s.String() }) {
		heading := doc.Plain.Of("Where the cost changed in").Then(benchmarkName(shifts[0].Benchmark, d.packages))
		blocks = append(blocks, doc.Subheading(heading), doc.TableOf(shifts, shiftColumns()))
	}
	return blocks
}

func shiftColumns() []doc.Column[bench.Shift] {
	const sourceWidth = 60 // with the other columns, a row then fits in 120
	return []doc.Column[bench.Shift]{
		{Name: "change", Layout: doc.Right, Cell: func(s bench.Shift) doc.Phrase {
			if s.Head >= s.Base {
				return doc.Bad.Of("+" + shiftAmount(s.Head-s.Base, s.Unit))
			}
			return doc.Good.Of(shiftAmount(s.Head-s.Base, s.Unit))
		}},
		{Name: "base", Layout: doc.Right, Cell: func(s bench.Shift) doc.Phrase {
			return doc.Plain.Of(unit.Format(s.Base, s.Unit))
		}},
		{Name: "head", Layout: doc.Right, Cell: func(s bench.Shift) doc.Phrase {
			return doc.Plain.Of(unit.Format(s.Head, s.Unit))
		}},
		{Name: "where", Cell: func(s bench.Shift) doc.Phrase {
			if s.File == "" {
				return doc.Code.Of(s.Function)
			}
			return doc.Code.Sprintf("%s:%d", s.File, s.Line)
		}},
		{Cell: func(s bench.Shift) doc.Phrase {
			if s.File == "" {
				return nil
			}
			return doc.Code.Of(doc.Clip(cmp.Or(strings.TrimSpace(s.Source), s.Function), sourceWidth))
		}},
	}
}

// shiftAmount names allocations, which unit.Format leaves as a bare number.
func shiftAmount(value float64, name string) string {
	if name == unit.Allocs {
		return unit.Count(value) + " allocs"
	}
	return unit.Format(value, name)
}
