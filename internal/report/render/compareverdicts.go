package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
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

// listed returns the first unit, any CPU time and peak memory, and whichever others are not the same.
func (o outcome) listed() []bench.Comparison {
	return slices.Concat(o[:1],
		subset.Where(o[1:], func(c bench.Comparison) bool { return unit.IsResource(c.Unit) }),
		subset.Where(o[1:], func(c bench.Comparison) bool { return !unit.IsResource(c.Unit) && c.Verdict != bench.Same }))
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

// A verdictRow is a benchmark's comparison in one unit.
type verdictRow struct {
	bench.Comparison
	label doc.Phrase // names the benchmark, in the first of its rows
	head  string     // names the report that it is from
}

// sideNames head the columns of the two versions that were compared.
type sideNames struct{ base, head string }

func baseAndHead() sideNames { return sideNames{"base", "head"} }

// verdictColumns are those of every table of comparisons, and of their CSV.
func verdictColumns(noun string, sides sideNames) []doc.Column[verdictRow] {
	type csv = []doc.Field[verdictRow]
	return []doc.Column[verdictRow]{
		{
			Name: noun, Quiet: true,
			Cell: func(r verdictRow) doc.Phrase { return r.label },
			Fields: csv{
				doc.TextField("package", func(r verdictRow) string { return r.Package }),
				doc.TextField("name", func(r verdictRow) string { return r.String() }),
			},
		},
		{
			Name: "metric", Quiet: true,
			Cell:   func(r verdictRow) doc.Phrase { return doc.Faint.Of(metricName(r.Unit)) },
			Fields: csv{doc.TextField("unit", func(r verdictRow) string { return r.Unit })},
		},
		{
			Name: sides.base, Layout: doc.Right,
			Cell:   func(r verdictRow) doc.Phrase { return doc.Plain.Of(unit.Format(r.Base, r.Unit)) },
			Fields: csv{doc.NumberField("base", func(r verdictRow) *float64 { return &r.Base })},
		},
		{
			Name: sides.head, Layout: doc.Right,
			Cell:   func(r verdictRow) doc.Phrase { return doc.Plain.Of(unit.Format(r.Head, r.Unit)) },
			Fields: csv{doc.NumberField("head", func(r verdictRow) *float64 { return &r.Head })},
		},
		{
			Name: "change", Layout: doc.Right,
			Cell:   func(r verdictRow) doc.Phrase { return doc.Plain.Of(changeText(r.Comparison)) },
			Fields: csv{doc.NumberField("ratio", func(r verdictRow) *float64 { return r.Ratio })},
		},
		{
			Name: "interval",
			Cell: func(r verdictRow) doc.Phrase { return doc.Faint.Of(intervalText(r.Comparison)) },
			Fields: csv{
				doc.NumberField("low", func(r verdictRow) *float64 { return r.Low }),
				doc.NumberField("high", func(r verdictRow) *float64 { return r.High }),
			},
		},
		{
			Name:   "verdict",
			Cell:   func(r verdictRow) doc.Phrase { return verdictTone(r.Verdict).Of(verdictText(r.Comparison)) },
			Fields: csv{doc.TextField("verdict", func(r verdictRow) string { return string(r.Verdict) })},
		},
	}
}

// verdictTable takes the short names of packages, or nil where a heading has the package.
func verdictTable(outcomes []outcome, packages map[string]string, sides sideNames) doc.Table {
	var rows []verdictRow
	var workloads []bench.Benchmark
	for _, o := range outcomes {
		workloads = append(workloads, o[0].Benchmark)
		label := benchmarkName(o[0].Benchmark, packages)
		for _, c := range o.listed() {
			rows = append(rows, verdictRow{Comparison: c, label: label})
			label = nil
		}
	}
	return doc.TableOf(rows, verdictColumns(bench.NounFor(workloads), sides))
}

// tablesByPackage is how a terminal groups comparisons. A page groups them by verdict.
func tablesByPackage(all []bench.Comparison, sides sideNames) doc.Block {
	var blocks []doc.Block
	for _, group := range runs(all, func(c bench.Comparison) string { return c.Package }) {
		if pkg := group[0].Package; pkg != "" {
			blocks = append(blocks, doc.Heading(doc.Code.Of(pkg)))
		}
		blocks = append(blocks, verdictTable(outcomesOf(group), nil, sides))
	}
	return doc.TerminalOnly(blocks...)
}

func metricName(name string) string {
	names := map[string]string{
		unit.Time: "time", unit.Bytes: "bytes", unit.Allocs: "allocs", unit.CPU: "CPU", unit.Peak: "peak memory",
	}
	return cmp.Or(names[name], name)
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
	const striking = 1.5 // from here on a factor is easier to read than a percentage
	isFaster := c.Verdict == bench.Better && c.Unit == unit.Time
	hasFactor := c.Ratio != nil && *c.Ratio > 0
	if isFaster && hasFactor && *c.Ratio < 1/striking {
		return "better, " + unit.Factor(1 / *c.Ratio) + " as fast"
	}
	return string(c.Verdict)
}

func verdictTone(v bench.Verdict) doc.Tone {
	return map[bench.Verdict]doc.Tone{bench.Better: doc.Good, bench.Worse: doc.Bad, bench.Unsure: doc.Doubt}[v]
}
