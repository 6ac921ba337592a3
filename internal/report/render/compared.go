package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/chart"
)

// Compared returns the results of one or more reports that share a base.
func Compared(reports ...*bench.Report) Results {
	var all compared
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
}

func verdictsByUrgency() []bench.Verdict {
	return []bench.Verdict{bench.Worse, bench.Better, bench.Unsure, bench.Same}
}

func newDigest(r *bench.Report) digest {
	d := digest{Report: r, byVerdict: map[bench.Verdict][]outcome{}}
	var paths []string
	for _, o := range outcomesOf(r.Comparisons) {
		verdict := bench.Overall(o)
		d.byVerdict[verdict], paths = append(d.byVerdict[verdict], o), append(paths, o[0].Package)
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
	d.packages = packageNames(paths)
	return d
}

func (c compared) listing() (blocks []block) {
	for _, d := range c {
		blocks = slices.Concat(blocks,
			[]block{{Paragraph: d.sides(plainTone)}}, packageTables(d.Comparisons, "base", "head"), d.shifts(),
			noteBlocks(d.Notes, d.packages), d.caveats(), []block{{Paragraph: d.tally().and(faintTone, d.sameMeans())}}, d.unsureMeans())
	}
	return blocks
}

// articles puts the reports that hold a regression first.
func (c compared) articles() [][]block {
	var regressed, others [][]block
	for _, d := range c {
		if article := d.article(len(c) > 1); d.Regressed() {
			regressed = append(regressed, article)
		} else {
			others = append(others, article)
		}
	}
	return append(regressed, others...)
}

func (d digest) article(named bool) []block {
	title := d.headline()
	if named {
		title = title.and(plainTone, "in").and(codeTone, d.Head)
	}
	blocks := slices.Concat([]block{{Title: title}, {Paragraph: slices.Concat(d.sides(codeTone), plainTone.of("·"), d.tally())}}, d.caveats())
	if changes := d.chart(); len(changes.Rows) > 0 {
		blocks = append(blocks, block{Chart: changes})
	}
	blocks = slices.Concat(blocks, d.section("Worse", bench.Worse), d.shifts(), d.section("Better", bench.Better))
	if len(d.Uncompared) > 0 {
		blocks = slices.Concat(blocks, []block{{Heading: plainTone.of("Not compared")}}, noteBlocks(d.Uncompared, d.packages))
	}
	if len(d.Notes) > 0 {
		blocks = slices.Concat(blocks, []block{{Heading: plainTone.of("Notes")}}, noteBlocks(d.Notes, d.packages))
	}
	blocks = slices.Concat(blocks, d.folded(bench.Unsure, d.unsureMeans()), d.folded(bench.Same, nil))
	if len(d.Comparisons) > 0 {
		blocks = append(blocks, aside(d.sameMeans()))
	}
	return blocks
}

// headline claims no more than was shown: an unsure benchmark may have changed.
func (d digest) headline() phrase {
	worse, better, unsure := len(d.byVerdict[bench.Worse]), len(d.byVerdict[bench.Better]), len(d.byVerdict[bench.Unsure])
	switch {
	case worse > 0:
		return badTone.of(unit.Plural(worse, "benchmark") + " got worse")
	case len(d.Uncompared) > 0:
		return badTone.of("The change was not fully compared")
	case better > 0:
		return goodTone.of(unit.Plural(better, "benchmark") + " got better, and no regression was found")
	case unsure > 0:
		return doubtTone.of("No regression was found, but " + unit.Plural(unsure, "benchmark") + " gave no clear answer")
	case len(d.Comparisons) == 0:
		return plainTone.of("No benchmark was compared")
	}
	return plainTone.of("No benchmark changed")
}

// sides says what was compared, with the user's names in the given tone.
func (d digest) sides(names tone) phrase {
	rev := d.Revision
	if rev == nil {
		return plainTone.of("Comparing").and(names, d.Head).and(plainTone, "against").and(names, d.Base)
	}
	text := plainTone.of("Comparing " + d.Head + " against")
	if rev.MergeBase {
		text = text.and(plainTone, "the merge base with")
	}
	return text.and(names, d.Base).and(plainTone, fmt.Sprintf("(%.10s)", rev.Commit))
}

func (d digest) tally() phrase {
	var parts []string
	for _, v := range []bench.Verdict{bench.Worse, bench.Better, bench.Same, bench.Unsure} {
		if n := len(d.byVerdict[v]); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, v))
		}
	}
	if n := len(d.Uncompared); n > 0 {
		parts = append(parts, fmt.Sprintf("%d not compared", n))
	}
	return plainTone.of(cmp.Or(strings.Join(parts, ", "), "Nothing to compare") + ".")
}

func (d digest) sameMeans() string {
	if len(d.Comparisons) == 0 {
		return ""
	}
	percent := func(name string) string { return unit.Count(d.Gate.Threshold(name)*100) + "%" }
	within := percent("")
	for _, name := range slices.Sorted(maps.Keys(d.Gate.Thresholds)) {
		if name != "" {
			within += fmt.Sprintf(", or %s for %s", percent(name), metricName(name))
		}
	}
	return "Same means within " + within + "; bytes and allocations that are the same are not listed."
}

func (d digest) unsureMeans() []block {
	switch {
	case len(d.byVerdict[bench.Unsure]) == 0:
		return nil
	case d.Unpaired:
		return []block{aside("Unsure means that the samples were too few or too noisy to tell: try a larger -count or more rounds, or a quieter machine.")}
	}
	return []block{aside("Unsure means that the samples were too noisy to tell: try a larger --budget, or a quieter machine.")}
}

// caveats say what the verdicts don't cover.
func (d digest) caveats() (blocks []block) {
	if n := len(d.Unchanged); n > 0 {
		const most = 5
		text := plainTone.of("Skipped "+unit.Plural(n, "package")+" whose inputs are unchanged:").and(codeTone, strings.Join(d.Unchanged[:min(n, most)], ", "))
		if n > most {
			text = text.and(plainTone, fmt.Sprintf("and %d more", n-most))
		}
		blocks = append(blocks, block{Paragraph: text})
	}
	return blocks
}

func (d digest) table(v bench.Verdict) block {
	return block{Table: verdictTable(d.byVerdict[v], d.packages, "benchmark", "metric", "base", "head")}
}

func (d digest) section(heading string, v bench.Verdict) []block {
	if len(d.byVerdict[v]) == 0 {
		return nil
	}
	return []block{{Heading: plainTone.of(heading)}, d.table(v)}
}

func (d digest) folded(v bench.Verdict, more []block) []block {
	if len(d.byVerdict[v]) == 0 {
		return nil
	}
	return []block{{Fold: &fold{fmt.Sprintf("%d %s", len(d.byVerdict[v]), v), append(more, d.table(v))}}}
}

func (d digest) shifts() (blocks []block) {
	for _, shifts := range runs(d.Shifts, func(s bench.Shift) string { return s.Package + " " + s.String() }) {
		t := newTable("rrrll", "change", "base", "head", "where", "")
		for _, s := range shifts {
			where, source := codeTone.of(s.Function), phrase(nil)
			if s.File != "" {
				where, source = codeTone.of(fmt.Sprintf("%s:%d", s.File, s.Line)), codeTone.of(clip(cmp.Or(strings.TrimSpace(s.Source), s.Function), 60))
			}
			change := goodTone.of(shiftAmount(s.Head-s.Base, s.Unit))
			if s.Head >= s.Base {
				change = badTone.of("+" + shiftAmount(s.Head-s.Base, s.Unit))
			}
			t.add(change, plainTone.of(unit.Format(s.Base, s.Unit)), plainTone.of(unit.Format(s.Head, s.Unit)), where, source)
		}
		b := shifts[0].Benchmark
		heading := plainTone.of("Where the cost changed in").and(codeTone, b.String()).and(faintTone, inPackage(d.packages[b.Package]))
		blocks = append(blocks, block{Subheading: heading}, block{Table: t})
	}
	return blocks
}

// shiftAmount names allocations, which unit.Format leaves as a bare number.
func shiftAmount(value float64, name string) string {
	if name == unit.Allocs {
		return unit.Count(value) + " allocs"
	}
	return unit.Format(value, name)
}

func (c compared) figures() (figures []figure) {
	for _, d := range c {
		name := "changes"
		if len(c) > 1 {
			name += " " + d.Head
		}
		if changes := d.chart(); len(changes.Rows) > 0 {
			figures = append(figures, figure{name, changes})
		}
	}
	return figures
}

func (d digest) chart() chart.Changes {
	const most = 30
	changes := chart.Changes{Title: "Change of " + d.Head + " against " + d.Base, Subtitle: "Lines are intervals, and the band is the threshold."}
	for _, v := range verdictsByUrgency() {
		for _, o := range d.byVerdict[v] {
			for _, c := range o.listed() {
				if c.Ratio != nil && c.Low != nil && c.High != nil {
					changes.Rows = append(changes.Rows, d.change(c))
				}
			}
		}
	}
	if n := len(changes.Rows); n > most {
		changes.Rows, changes.Subtitle = changes.Rows[:most], fmt.Sprintf("The first %d of %d. %s", most, n, changes.Subtitle)
	}
	return changes
}

func (d digest) change(c bench.Comparison) chart.Change {
	label := strings.TrimSpace(d.packages[c.Package] + " " + strings.TrimPrefix(c.String(), "Benchmark"))
	if c.Unit != unit.Time {
		label += " (" + metricName(c.Unit) + ")"
	}
	return chart.Change{
		Label: label, Ratio: *c.Ratio, Low: *c.Low, High: *c.High, Tolerance: d.Gate.Threshold(c.Unit),
		Tone: cmp.Or(map[bench.Verdict]chart.Tone{bench.Better: chart.Good, bench.Worse: chart.Bad}[c.Verdict], chart.Neutral),
		Text: changeText(c) + " " + string(c.Verdict),
	}
}
