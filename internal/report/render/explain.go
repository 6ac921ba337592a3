package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/explain"
)

const (
	// A line is listed from this share of a benchmark, in any unit.
	listedShare = 0.02
	// With fewer samples than this, shares of time are rough.
	fewSamples = 50
	maxCallers = 3
)

// Explanation writes up to top lines of each benchmark, in the report's order.
func Explanation(w io.Writer, report *explain.Report, top int) error {
	var p page
	for _, group := range runs(report.Benchmarks, func(b explain.Benchmark) string { return b.Package }) {
		if pkg := group[0].Package; pkg != "" {
			p.gap()
			p.line("%s", faint(pkg))
		}
		for _, b := range group {
			p.explained(b, top)
			p.gap()
		}
	}
	p.advice(report.Benchmarks)
	p.gap()
	if slices.ContainsFunc(report.Benchmarks, func(b explain.Benchmark) bool {
		return !b.Profile && slices.ContainsFunc(b.Lines, func(l explain.Line) bool { return l.Rule != "" && l.Share(b.Cost) >= listedShare })
	}) {
		p.line("`whet fix` tries the rules named above, and keeps what measures better.")
	}
	return p.writeTo(w)
}

func (p *page) explained(b explain.Benchmark, top int) {
	p.line("%s  %s", bold(b.String()), totals(b))
	p.remarks(b)
	listed, rest := hottest(b, top)
	rows := [][]string{costHeader(b)}
	for _, line := range listed {
		rows = append(rows, costCells(line.Cost, b))
	}
	rows = append(rows, costCells(rest, b), costCells(b.Unattributed, b))
	costs := layOut("r", rows)
	p.gap()
	p.line("  %s", costs[0])
	for i, line := range listed {
		p.line("  %s  %s  %s", costs[i+1], place(where(line.Place)), faint(line.Function))
		if line.AdviceKind != "" && line.Rule == "" && slices.ContainsFunc(listed[:i], func(l explain.Line) bool { return l.Advice == line.Advice }) {
			line.Advice = "as above"
		}
		p.lineDetail(line, "      ")
	}
	if others := len(b.Lines) - len(listed); others > 0 {
		p.line("  %s  %s", costs[len(listed)+1], faint(unit.Plural(others, "other line")))
	}
	if b.Unattributed.Share(b.Cost) >= listedShare/2 {
		p.line("  %s  %s", costs[len(listed)+2], faint("unattributed: on no line of yours"))
	}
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

func (p *page) remarks(b explain.Benchmark) {
	if gc := b.Collector; gc != nil {
		p.line("  Garbage collector: %s of CPU; %s.", unit.Percent(gc.Share), gc.Meaning)
	}
	switch {
	case b.Profile:
	case b.LockWait >= listedShare*b.Ns:
		p.line("  Lock contention: goroutines wait %s an op for locks, so on average %s of them are waiting.", unit.Duration(b.LockWait), unit.Count(b.LockWait/b.Ns))
	case b.Parallel:
		p.line("  Lock contention: goroutines hardly ever block on a lock.")
	}
	if b.Ns > 0 && b.Samples < fewSamples {
		p.line("  %s only %s, so times by line are rough; profile for longer.", doubt("note:"), unit.Plural(b.Samples, "sample"))
	}
	for _, note := range b.Notes {
		p.line("  %s %s", doubt("note:"), note)
	}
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

func costHeader(b explain.Benchmark) []string {
	return header(columns(b, "time", "", "bytes", "allocs", "waiting")...)
}

func costCells(c explain.Cost, b explain.Benchmark) []string {
	show := func(value float64, format func(float64) string) string {
		if value == 0 {
			return faint("-")
		}
		return format(value)
	}
	share := ""
	if c.Ns > 0 {
		share = faint(unit.Percent(c.Ns / b.Ns))
	}
	return columns(b, show(c.Ns, unit.Duration), share, show(c.Bytes, unit.Size), show(c.Allocs, unit.Count), show(c.Wait, unit.Duration))
}

// columns leaves out the units in which the benchmark has no cost.
func columns(b explain.Benchmark, cells ...string) (kept []string) {
	for i, total := range []float64{b.Ns, b.Ns, b.Bytes, b.Allocs, b.Wait} {
		if total > 0 {
			kept = append(kept, cells[i])
		}
	}
	return kept
}

func (p *page) lineDetail(line explain.Line, indent string) {
	if line.Source != "" {
		p.line("%s%s %s", indent, faint("│"), Plain(clip(line.Source, 110)))
	}
	p.line("%s%s %s", indent, faint("why:"), Plain(line.Cause))
	more := ""
	if line.Rule != "" {
		more = good("(whet fix: " + line.Rule + ")")
	} else if line.AdviceKind != "" {
		more = faint("(advice below: " + string(line.AdviceKind) + ")")
	}
	p.line("%s%s  %s %s", indent, faint("do:"), Plain(line.Advice), more)
	// That the benchmark itself pays for all is no news.
	if len(line.Callers) > 1 || len(line.Callers) == 1 && !strings.HasSuffix(line.Callers[0].File, "_test.go") {
		for _, caller := range line.Callers[:min(len(line.Callers), maxCallers)] {
			p.line("%s%s %s:%d %s, which pays %s", indent, faint("inlined into"), Plain(caller.Path), caller.Line, Plain(caller.Function), inWords(caller.Cost))
		}
	}
	p.gap()
}

func where(p explain.Place) string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
