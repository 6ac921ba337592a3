package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
)

// Tried returns the results of [bench.Try].
func Tried(reports []*bench.Report) Results { return tried{digests(reports)} }

// tried is a comparison for each setting. A setting trades one unit for another, so no
// workload is called better or worse as a whole.
type tried struct{ compared }

func (t tried) Reports() (reports []doc.Report) {
	for _, d := range t.compared {
		reports = append(reports, doc.Report{Title: d.tallyByUnit(), Sections: d.settingSections(), Rest: otherResults})
	}
	return reports
}

func (d digest) settingSections() []doc.Section {
	sides := sideNames{"without", "with"}
	heading := doc.Plain.Of("Trying").And(doc.Code, d.Head).And(doc.Plain, "against "+d.Base)
	return []doc.Section{
		section("", doc.Paragraph(heading), d.chartBlock(), tablesByPackage(d.Comparisons, sides),
			doc.PageOnly(verdictTable(outcomesOf(d.Comparisons), d.packages, sides))),
		// In a terminal these are the command's error.
		section("Not compared", doc.PageOnly(benchmarkNotes(d.Uncompared, d.packages))),
		{Heading: "Notes", Quiet: true, Blocks: []doc.Block{benchmarkNotes(d.Notes, d.packages)}},
		section("", doc.TerminalOnly(doc.Paragraph(d.tallyByUnit().Attach(doc.Plain.Of(".")).And(doc.Faint, d.sameMeans())))),
		section("", doc.PageOnly(aside(d.sameMeans()), aside(d.unsureMeans()))),
	}
}

// tallyByUnit reads "With GOGC=400: time better; CPU better; peak memory worse", with counts if there are
// several workloads.
func (d digest) tallyByUnit() doc.Phrase {
	var parts []string
	for _, name := range []string{unit.Time, unit.CPU, unit.Peak} {
		inUnit := subset.Where(d.Comparisons, func(c bench.Comparison) bool { return c.Unit == name })
		if len(inUnit) > 0 {
			parts = append(parts, metricName(name)+" "+verdictCounts(inUnit))
		}
	}
	if n := len(d.Uncompared); n > 0 {
		parts = append(parts, fmt.Sprintf("%d not compared", n))
	}
	return doc.Plain.Of("With").And(doc.Code, d.Head).Attach(doc.Plain.Of(": " + strings.Join(parts, "; ")))
}

func verdictCounts(comparisons []bench.Comparison) string {
	if len(comparisons) == 1 {
		return string(comparisons[0].Verdict)
	}
	var counts []string
	for _, v := range []bench.Verdict{bench.Better, bench.Worse, bench.Same, bench.Unsure} {
		if n := len(subset.Where(comparisons, func(c bench.Comparison) bool { return c.Verdict == v })); n > 0 {
			counts = append(counts, fmt.Sprintf("%s in %d", v, n))
		}
	}
	return strings.Join(counts, ", ")
}

// Object has one shape for any number of settings.
func (t tried) Object() any {
	return struct {
		Machine *workspace.Machine `json:"machine"`
		mergedReports
	}{t.machine(), t.merge(func(d digest) origin { return origin{Setting: d.Head} })}
}

func (t tried) WriteCSV(w io.Writer) error { return t.writeCSV(w, "setting") }

func (t tried) charts() (charts []namedChart) {
	for _, d := range t.compared {
		if changes := d.chart(); len(changes.Rows) > 0 {
			charts = append(charts, namedChart{"changes " + d.Head, changes})
		}
	}
	return charts
}

func (t tried) samples() (gate bench.Gate, all []sampled) {
	for _, d := range t.compared {
		var own []sampled
		gate, own = compared{d}.samples()
		for i := range own {
			own[i].setting = d.Head
		}
		all = slices.Concat(all, own)
	}
	return gate, all
}
