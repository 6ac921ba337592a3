package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/suite"
)

const absent = "–"

// writeFigures sets ours against its peers. It only picks from what whet bench has
// worked out.
func (r report) writeFigures(d *document) {
	m := r.measured.Machine
	d.block("Measured with %s on %s/%s, %d CPUs: %s. `-time` was %s.", m.Go, m.GOOS, m.GOARCH, m.CPUs, cmp.Or(m.CPU, "model unknown"), r.time)
	for _, n := range r.measured.Notes {
		d.block("Note: %s", code(n.Name+" "+n.Message))
	}
	means := [][]string{{"suite", "what it is", "fastest peer, geometric mean", adapter.Ours + " is first in"}}
	cases := [][]string{{"case", adapter.Ours + ", ns", "allocs", "fastest peer, ns", "its ratio", adapter.Standard, adapter.Chi, adapter.Harness + ", ns"}}
	for _, s := range r.suites {
		if t := r.measured.times(s); t != nil && t.Mean != nil {
			ours := r.cellsOf(s.Name, adapter.Ours)
			means = append(means, []string{strings.ToLower(s.Name), s.About, ratio(t.Mean), t.firsts(ours)})
			cases = append(cases, mapped(ours, func(c suite.Cell) []string { return r.measured.caseRow(*t, c) })...)
		}
	}
	if len(means) == 1 {
		d.block("%s was not timed beside a peer. The figures are in `tables.md`.", adapter.Ours)
		return
	}
	d.block("### Against the fastest peer")
	d.block("A ratio is a router's time over %s's, so above 1x %[1]s is faster. The fastest peer is chosen afresh in each case, and may be %s.", adapter.Ours, adapter.Standard)
	d.table("llrr", means)
	d.table("lrrlrrrr", cases)
}

func (s *survey) times(of suite.Suite) *timeTable {
	for i, t := range s.Tables {
		if name, _, _ := strings.Cut(t.Name, "/"); name == "Benchmark"+of.Name && t.Unit == "ns/op" {
			return &s.Tables[i]
		}
	}
	return nil
}

// find returns a benchmark's row and its cell, or zero values.
func (t timeTable) find(c suite.Cell) (timeRow, timeCell) {
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			if cell != nil && cell.Name == c.Benchmark() {
				return row, *cell
			}
		}
	}
	return timeRow{}, timeCell{}
}

// firsts counts a case as won only if every peer was shown to be slower.
func (t timeTable) firsts(ours []suite.Cell) string {
	var won, tied int
	for _, c := range ours {
		row, cell := t.find(c)
		keepsUp := func(peer *timeCell) bool {
			return peer != nil && peer.Name != cell.Name && peer.Rank > 0 && peer.Verdict != "worse"
		}
		switch {
		case cell.Rank != 1:
		case slices.ContainsFunc(row.Cells, keepsUp):
			tied++
		default:
			won++
		}
	}
	text := fmt.Sprintf("%d of %d", won, len(ours))
	if tied > 0 {
		text += fmt.Sprintf(", tied in %d", tied)
	}
	return text
}

func (s *survey) caseRow(t timeTable, ours suite.Cell) []string {
	as := func(router string) suite.Cell { return suite.Cell{Suite: ours.Suite, Case: ours.Case, Router: router} }
	ratioOf := func(router string) string {
		_, cell := t.find(as(router))
		return ratio(cell.Ratio)
	}
	allocs, peer, lead := absent, absent, absent
	if m := s.find(ours); m != nil {
		allocs = fmt.Sprint(m.Allocs)
	}
	if row, _ := t.find(ours); row.Best != nil {
		peer, lead = row.Best.Column+", "+s.find(as(row.Best.Column)).time(), ratio(&row.Best.Ratio)
	}
	return []string{caseLabel(ours), s.find(ours).time(), allocs, peer, lead, ratioOf(adapter.Standard), ratioOf(adapter.Chi), s.find(as(adapter.Harness)).time()}
}

func (s *survey) find(c suite.Cell) *measurement {
	if i := slices.IndexFunc(s.Benchmarks, func(m measurement) bool { return m.Name == c.Benchmark() }); i >= 0 {
		return &s.Benchmarks[i]
	}
	return nil
}

func (m *measurement) time() string {
	if m == nil {
		return absent
	}
	if m.Ns < 100 {
		return fmt.Sprintf("%.1f", m.Ns)
	}
	return fmt.Sprintf("%.0f", m.Ns)
}

func ratio(r *float64) string {
	if r == nil {
		return absent
	}
	return fmt.Sprintf("%.2fx", *r)
}
