package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// An outcome is one benchmark's comparisons.
type outcome []bench.Comparison

func outcomesOf(all []bench.Comparison) []outcome {
	var outcomes []outcome
	for _, units := range runs(all, func(c bench.Comparison) string { return c.Package + " " + c.String() }) {
		outcomes = append(outcomes, units)
	}
	return outcomes
}

// listed returns the first unit, and whichever others are not the same.
func (o outcome) listed() []bench.Comparison {
	return append(o[:1:1], slices.DeleteFunc(slices.Clone(o[1:]), func(c bench.Comparison) bool { return c.Verdict == bench.Same })...)
}

// size returns the largest of the changes that give the benchmark its verdict.
func (o outcome) size() (size float64) {
	verdict := bench.Overall(o)
	for _, c := range o {
		switch {
		case c.Verdict != verdict:
		case c.Ratio == nil || *c.Ratio <= 0:
			return math.Inf(1)
		default:
			size = max(size, math.Abs(math.Log(*c.Ratio)))
		}
	}
	return size
}

// comparisons writes a table for each package.
func (p *page) comparisons(all []bench.Comparison, base, head string) {
	p.blocks(packageTables(all, base, head))
}

func packageTables(all []bench.Comparison, base, head string) (blocks []block) {
	for _, group := range runs(all, func(c bench.Comparison) string { return c.Package }) {
		if pkg := group[0].Package; pkg != "" {
			blocks = append(blocks, block{Heading: codeTone.of(pkg)})
		}
		blocks = append(blocks, block{Table: verdictTable(outcomesOf(group), nil, "", "", base, head)})
	}
	return blocks
}

// verdictTable takes the names of its first four columns.
func verdictTable(outcomes []outcome, packages map[string]string, names ...string) *table {
	t := newTable("llrrrll", append(names, "change", "interval", "verdict")...)
	for _, o := range outcomes {
		name := codeTone.of(o[0].String()).and(faintTone, inPackage(packages[o[0].Package]))
		for _, c := range o.listed() {
			t.add(name, faintTone.of(metricName(c.Unit)), plainTone.of(unit.Format(c.Base, c.Unit)), plainTone.of(unit.Format(c.Head, c.Unit)),
				plainTone.of(changeText(c)), faintTone.of(intervalText(c)), verdictTone(c.Verdict).of(verdictText(c)))
			name = nil
		}
	}
	return t
}

func metricName(name string) string {
	return cmp.Or(map[string]string{unit.Time: "time", unit.Bytes: "bytes", unit.Allocs: "allocs"}[name], name)
}

func changeText(c bench.Comparison) string {
	if c.Ratio == nil || c.Method == bench.Unaffected {
		return ""
	}
	return unit.Change(*c.Ratio)
}

func intervalText(c bench.Comparison) string {
	const vast = 1e4 // times the ratio: only too few samples give such a bound
	switch {
	case c.Method == bench.Unaffected:
		return "runs no changed code"
	case c.Ratio == nil || c.Low == nil || c.High == nil:
		return ""
	case *c.High-*c.Low > vast*max(*c.Ratio, 1):
		return "unbounded"
	}
	return unit.Change(*c.Low) + " to " + unit.Change(*c.High)
}

func verdictText(c bench.Comparison) string {
	if c.Verdict == bench.Better && c.Unit == unit.Time && c.Ratio != nil && *c.Ratio > 0 && *c.Ratio < 1/1.5 {
		return "better, " + unit.Factor(1 / *c.Ratio) + " as fast"
	}
	return string(c.Verdict)
}

func verdictTone(v bench.Verdict) tone {
	return map[bench.Verdict]tone{bench.Better: goodTone, bench.Worse: badTone, bench.Unsure: doubtTone}[v]
}
