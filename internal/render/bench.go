package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/unit"
)

// Measurements writes a table for each package.
func Measurements(w io.Writer, all []bench.Measurement) error {
	var p page
	for _, group := range runs(all, func(m bench.Measurement) string { return m.Package }) {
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

// Comparison writes the verdicts of the working tree against a revision.
func Comparison(w io.Writer, report *bench.Report, threshold float64) error {
	var p page
	base := report.Base.Name
	if report.Base.MergeBase {
		base = "the merge base with " + base
	}
	p.line("The working tree against %s (%.10s)", Plain(base), report.Base.Commit)
	p.outcomes(report.Outcomes, "base", "head")
	p.gap()
	for _, note := range report.Notes {
		p.line("%s %s", doubt("note:"), Plain(note.String()))
	}
	p.gap()
	p.summary(report.Outcomes, threshold)
	return p.writeTo(w)
}

// outcomes writes a row for each benchmark's time, and for memory that changed.
func (p *page) outcomes(outcomes []bench.Outcome, base, head string) {
	for _, group := range runs(outcomes, func(o bench.Outcome) string { return o.Time.Package }) {
		rows := [][]string{header("", "", base, head, "change", "interval", "verdict")}
		for _, o := range group {
			rows = append(rows, comparisonRow(Plain(o.Time.String()), "time", o.Time))
			if o.Bytes.Verdict != bench.Same {
				rows = append(rows, comparisonRow("", "bytes", o.Bytes))
			}
			if o.Allocs.Verdict != bench.Same {
				rows = append(rows, comparisonRow("", "allocs", o.Allocs))
			}
		}
		p.gap()
		p.line("%s", bold(group[0].Time.Package))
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

func (p *page) summary(outcomes []bench.Outcome, threshold float64) {
	counts := map[bench.Verdict]int{}
	for _, o := range outcomes {
		counts[o.Overall()]++
	}
	var parts []string
	for _, v := range []bench.Verdict{bench.Worse, bench.Better, bench.Same, bench.Unsure} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	p.line("%s. %s", strings.Join(parts, ", "), faint(fmt.Sprintf("Same means within %s%%; bytes and allocations that are the same are not listed.", unit.Count(threshold*100))))
	if counts[bench.Unsure] > 0 {
		p.line("%s", faint("Unsure means that the samples were too noisy to tell: try a larger --budget, or a quieter machine."))
	}
}
