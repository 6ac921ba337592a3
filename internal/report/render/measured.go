package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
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
	for _, b := range survey.Benchmarks {
		paths = append(paths, b.Package)
	}
	m.packages = packageNames(paths)
	return m
}

type measured struct {
	*bench.Survey
	sheets   []sheet
	packages map[string]string // short names
}

func (m measured) listing() []block {
	return slices.Concat(m.body(), noteBlocks(m.Notes, m.packages), m.legend(), machineBlocks(m.Machine))
}

// articles has the notes first: they may say that a figure is not to be trusted.
func (m measured) articles() [][]block {
	title := block{Title: plainTone.of(unit.Plural(len(m.Benchmarks), "benchmark") + " measured")}
	return [][]block{slices.Concat([]block{title}, machineBlocks(m.Machine), noteBlocks(m.Notes, m.packages), m.body(), m.legend())}
}

func machineBlocks(m *workspace.Machine) []block {
	if m == nil {
		return nil
	}
	return []block{aside(fmt.Sprintf("Measured with %s on %s/%s, %s: %s.", m.Go, m.OS, m.Arch, unit.Plural(m.CPUs, "CPU"), cmp.Or(m.CPU, "model unknown")))}
}

func (m measured) body() (blocks []block) {
	for _, group := range runs(m.Benchmarks, func(b bench.Measurement) string { return b.Package }) {
		blocks = append(blocks, block{Heading: codeTone.of(group[0].Package)})
		if plain := m.outsideTables(group); len(plain) > 0 {
			blocks = append(blocks, block{Table: plainTable(plain)})
			if len(plain) > 1 {
				blocks = append(blocks, block{Chart: timeBars(plain)})
			}
		}
		for _, s := range m.sheets {
			if s[0].Package == group[0].Package {
				blocks = append(blocks, s.blocks()...)
			}
		}
	}
	return blocks
}

// outsideTables returns the measurements that no table shows beside a rival.
func (m measured) outsideTables(all []bench.Measurement) []bench.Measurement {
	shown := map[bench.Benchmark]bool{}
	for _, s := range m.sheets {
		for _, cell := range cellsOf(s[0]) {
			shown[cell.Benchmark] = s[0].SideBySide()
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(b bench.Measurement) bool { return shown[b.Benchmark] })
}

func plainTable(all []bench.Measurement) *table {
	t := newTable("lrlrrl", "", "time/op", "", "bytes/op", "allocs/op", "")
	for _, m := range all {
		var own []string
		for _, name := range slices.Sorted(maps.Keys(m.Metrics)) {
			own = append(own, unit.Format(m.Metrics[name], name))
		}
		t.add(codeTone.of(m.String()), plainTone.of(unit.Duration(m.NsPerOp)), faintTone.of(spread(m)),
			plainTone.of(unit.Size(m.BytesPerOp)), plainTone.of(unit.Count(m.AllocsPerOp)), plainTone.of(strings.Join(own, ", ")))
	}
	return t
}

func spread(m bench.Measurement) string {
	return "±" + strings.TrimPrefix(unit.Percent(m.High/m.NsPerOp-1), "<")
}

func (m measured) legend() []block {
	if !slices.ContainsFunc(m.sheets, func(s sheet) bool { return s[0].SideBySide() }) {
		return nil
	}
	return []block{aside("A cell has its value, its ratio to the baseline and its rank. Noise makes ranks tie; a larger --budget may part them.")}
}

func (m measured) figures() (figures []figure) {
	for _, group := range runs(m.Benchmarks, func(b bench.Measurement) string { return b.Package }) {
		if plain := m.outsideTables(group); len(plain) > 0 {
			figures = append(figures, figure{m.packages[group[0].Package] + " time", timeBars(plain)})
		}
	}
	for _, s := range m.sheets {
		for _, t := range s {
			for _, f := range append(lineCharts(t), barCharts(t)...) {
				f.name = m.packages[t.Package] + " " + f.name
				figures = append(figures, f)
			}
		}
	}
	return figures
}
