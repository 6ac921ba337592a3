package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
)

// Measured returns the results of a survey, and the tables that were made of it.
func Measured(survey *bench.Survey, tables []grid.Table) Results {
	m := measured{Survey: survey}
	for _, t := range tables {
		if last := len(m.sheets) - 1; last < 0 || m.sheets[last][0].Grid != t.Grid {
			m.sheets = append(m.sheets, nil)
		}
		m.sheets[len(m.sheets)-1] = append(m.sheets[len(m.sheets)-1], t)
	}
	var paths []string
	var workloads []bench.Benchmark
	for _, b := range survey.Benchmarks {
		paths, workloads = append(paths, b.Package), append(workloads, b.Benchmark)
	}
	m.packages, m.noun = packageNames(paths), bench.NounFor(workloads)
	return m
}

type measured struct {
	*bench.Survey
	sheets   []sheet
	packages map[string]string // short names
	noun     string            // for its workloads
}

// Reports has the notes on top of a page: they may say that a figure is not to be trusted.
func (m measured) Reports() []doc.Report {
	return []doc.Report{{
		Title: doc.Plain.Of(unit.Plural(len(m.Benchmarks), m.noun) + " measured"),
		Rest:  otherResults,
		Sections: []doc.Section{
			section("", m.body()...),
			ranked(onTop, section("", benchmarkNotes(m.Notes, m.packages))),
			section("", m.legend()),
			ranked(onTop-1, section("", machineLine(m.Machine))),
		},
	}}
}

func machineLine(m *workspace.Machine) doc.Block {
	if m == nil {
		return nil
	}
	return aside(fmt.Sprintf("Measured with %s on %s/%s, %s: %s.",
		m.Go, m.OS, m.Arch, unit.Plural(m.CPUs, "CPU"), cmp.Or(m.CPU, "model unknown")))
}

func (m measured) body() (blocks []doc.Block) {
	for _, group := range m.byPackage() {
		alone := m.outsideTables(group)
		blocks = append(blocks, doc.Heading(doc.Code.Of(group[0].Package)), doc.TableOf(alone, measurementColumns(alone)))
		if len(alone) > 1 {
			blocks = append(blocks, doc.Chart{Chart: timeBars(alone)})
		}
		for _, s := range m.sheets {
			if s[0].Package == group[0].Package {
				blocks = append(blocks, s.blocks()...)
			}
		}
	}
	return blocks
}

func (m measured) byPackage() [][]bench.Measurement {
	return runs(m.Benchmarks, func(b bench.Measurement) string { return b.Package })
}

// outsideTables returns the measurements that no table shows beside a rival.
func (m measured) outsideTables(all []bench.Measurement) []bench.Measurement {
	shown := map[bench.Benchmark]bool{}
	for _, s := range m.sheets {
		for _, cell := range cellsOf(s[0]) {
			shown[cell.Benchmark] = s[0].SideBySide()
		}
	}
	return subset.Where(all, func(b bench.Measurement) bool { return !shown[b.Benchmark] })
}

// measurementColumns has those of CPU time and peak memory if any of the rows has them.
func measurementColumns(rows []bench.Measurement) []doc.Column[bench.Measurement] {
	columns := []doc.Column[bench.Measurement]{
		{Cell: func(m bench.Measurement) doc.Phrase { return doc.Code.Of(m.String()) }},
		{Name: "time/op", Layout: doc.Right, Cell: func(m bench.Measurement) doc.Phrase {
			return doc.Plain.Of(unit.Duration(m.NsPerOp))
		}},
		{Cell: func(m bench.Measurement) doc.Phrase { return doc.Faint.Of(spread(m)) }},
		{Name: "bytes/op", Layout: doc.Right, Cell: func(m bench.Measurement) doc.Phrase {
			return doc.Plain.Of(unit.Size(m.BytesPerOp))
		}},
		{Name: "allocs/op", Layout: doc.Right, Cell: func(m bench.Measurement) doc.Phrase {
			return doc.Plain.Of(unit.Count(m.AllocsPerOp))
		}},
	}
	for _, name := range []string{unit.CPU, unit.Peak} {
		if slices.ContainsFunc(rows, func(m bench.Measurement) bool { return m.Metrics[name] > 0 }) {
			columns = append(columns, resourceColumn(name))
		}
	}
	return append(columns, doc.Column[bench.Measurement]{Cell: ownMetrics})
}

func resourceColumn(name string) doc.Column[bench.Measurement] {
	title := metricName(name)
	if name == unit.CPU {
		title += "/op"
	}
	return doc.Column[bench.Measurement]{Name: title, Layout: doc.Right, Cell: func(m bench.Measurement) doc.Phrase {
		if value, ok := m.Metrics[name]; ok {
			return doc.Plain.Of(unit.Format(value, name))
		}
		return nil
	}}
}

func ownMetrics(m bench.Measurement) doc.Phrase {
	var figures []string
	for _, name := range slices.Sorted(maps.Keys(m.Metrics)) {
		if !unit.IsResource(name) {
			figures = append(figures, unit.Format(m.Metrics[name], name))
		}
	}
	return doc.Plain.Of(strings.Join(figures, ", "))
}

func spread(m bench.Measurement) string {
	return "±" + strings.TrimPrefix(unit.Percent(m.High/m.NsPerOp-1), "<")
}

func (m measured) legend() doc.Block {
	if !slices.ContainsFunc(m.sheets, func(s sheet) bool { return s[0].SideBySide() }) {
		return nil
	}
	return aside("A cell has its value, its ratio to the baseline and its rank. " +
		"Noise makes ranks tie; a larger --budget may part them.")
}
