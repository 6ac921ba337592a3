package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/unit"
)

// Measurements writes a table for each package.
func Measurements(w io.Writer, survey *bench.Survey) error {
	var p page
	for _, group := range runs(survey.Benchmarks, func(m bench.Measurement) string { return m.Package }) {
		rows := [][]string{header("", "time/op", "", "bytes/op", "allocs/op")}
		for _, m := range group {
			row := []string{
				Plain(m.String()), unit.Duration(m.NsPerOp), faint("±" + strings.TrimPrefix(unit.Percent(m.High/m.NsPerOp-1), "<")),
				unit.Size(m.BytesPerOp), unit.Count(m.AllocsPerOp),
			}
			for _, name := range slices.Sorted(maps.Keys(m.Metrics)) {
				row = append(row, Plain(unit.Format(m.Metrics[name], name)))
			}
			rows = append(rows, row)
		}
		p.gap()
		p.line("%s", bold(group[0].Package))
		p.table("lrlr", rows)
	}
	return p.writeTo(w)
}

// Comparison writes the verdicts of a head against a base.
func Comparison(w io.Writer, report *bench.Report) error {
	var p page
	base := report.Base
	if rev := report.Revision; rev != nil {
		if base = fmt.Sprintf("%s (%.10s)", base, rev.Commit); rev.MergeBase {
			base = "the merge base with " + base
		}
	}
	p.line("Comparing %s against %s", Plain(report.Head), Plain(base))
	p.comparisons(report.Comparisons, "base", "head")
	p.gap()
	for _, note := range report.Notes {
		p.line("%s %s", doubt("note:"), Plain(note.String()))
	}
	p.gap()
	p.summary(report)
	return p.writeTo(w)
}

// comparisons writes a row for each benchmark's time, and for what else changed.
func (p *page) comparisons(all []bench.Comparison, base, head string) {
	for _, group := range runs(all, func(c bench.Comparison) string { return c.Package }) {
		rows := [][]string{header("", "", base, head, "change", "interval", "verdict")}
		for i, c := range group {
			what := cmp.Or(map[string]string{unit.Time: "time", unit.Bytes: "bytes", unit.Allocs: "allocs"}[c.Unit], c.Unit)
			if i == 0 || c.Benchmark != group[i-1].Benchmark {
				rows = append(rows, comparisonRow(Plain(c.String()), what, c))
			} else if c.Verdict != bench.Same {
				rows = append(rows, comparisonRow("", what, c))
			}
		}
		p.gap()
		p.line("%s", bold(group[0].Package))
		p.table("llrrrll", rows)
	}
}

func comparisonRow(name, what string, c bench.Comparison) []string {
	change, interval := "", ""
	if c.Ratio != nil {
		change, interval = unit.Change(*c.Ratio), unit.Change(*c.Low)+" to "+unit.Change(*c.High)
	}
	return []string{name, faint(what), unit.Format(c.Base, c.Unit), unit.Format(c.Head, c.Unit), change, faint(interval), verdict(c)}
}

func verdict(c bench.Comparison) string {
	text := string(c.Verdict)
	switch c.Verdict {
	case bench.Better:
		if c.Unit == unit.Time && *c.Ratio < 1/1.5 {
			text += ", " + unit.Factor(1 / *c.Ratio) + " as fast"
		}
		return good(text)
	case bench.Worse:
		return bad(text)
	case bench.Unsure:
		return doubt(text)
	}
	return text
}

func (p *page) summary(report *bench.Report) {
	counts := map[bench.Verdict]int{}
	for _, units := range runs(report.Comparisons, func(c bench.Comparison) string { return c.Package + " " + c.String() }) {
		counts[bench.Overall(units)]++
	}
	var parts []string
	for _, v := range []bench.Verdict{bench.Worse, bench.Better, bench.Same, bench.Unsure} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	p.line("%s. %s", strings.Join(parts, ", "), faint(fmt.Sprintf("Same means within %s%%; bytes and allocations that are the same are not listed.", unit.Count(report.Gate.Threshold(unit.Time)*100))))
	if counts[bench.Unsure] > 0 {
		p.line("%s", faint("Unsure means that the samples were too noisy to tell: try a larger --budget, or a quieter machine."))
	}
}
