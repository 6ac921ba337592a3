package render

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// sampled is one version's samples of a benchmark.
type sampled struct {
	version string // "base" or "head", where there are two
	bench.Benchmark
	bench.Run
}

// GoText writes a line for each sample, as go test -bench does. The key
// "version" tells a base from a head.
func GoText(w io.Writer, r Results) error {
	var p page
	p.line("goos: %s\ngoarch: %s", runtime.GOOS, runtime.GOARCH)
	if m := r.machine(); m != nil && m.CPU != "" {
		p.line("cpu: %s", Plain(m.CPU))
	}
	gate, all := r.samples()
	p.directions(gate, all)
	for _, group := range runs(all, func(s sampled) string { return s.version + " " + s.Package }) {
		p.gap()
		if version := group[0].version; version != "" {
			p.line("version: %s", version)
		}
		p.line("pkg: %s", group[0].Package)
		for _, s := range group {
			p.samples(s)
		}
	}
	return p.writeTo(w)
}

// directions tells benchstat which way the benchmarks' own units get better.
func (p *page) directions(gate bench.Gate, all []sampled) {
	var names []string
	for _, s := range all {
		names = append(names, s.OtherUnits()...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if better := gate.Direction(name); better != bench.UnknownDirection {
			p.line("Unit %s better=%s", Plain(name), better)
		}
	}
}

func (p *page) samples(s sampled) {
	units := append([]string{unit.Time, unit.Bytes, unit.Allocs}, s.OtherUnits()...)
	for i, sample := range s.Samples {
		line := Plain(s.Name)
		if sample.Procs > 1 {
			line += "-" + strconv.Itoa(sample.Procs)
		}
		line += fmt.Sprintf("\t%8d", sample.N)
		one := s.Run
		one.Samples = s.Samples[i : i+1]
		for _, name := range units {
			if len(one.Values(name)) > 0 {
				line += fmt.Sprintf("\t%10s %s", number(new(one.Typical(name))), Plain(name))
			}
		}
		p.line("%s", line)
	}
}

func (c compared) machine() *workspace.Machine { return c[0].Machine }
func (m measured) machine() *workspace.Machine { return m.Machine }

func (c compared) samples() (gate bench.Gate, all []sampled) {
	for _, d := range c {
		gate = d.Gate
		for side, version := range []string{"base", "head"} {
			for _, o := range outcomesOf(d.Comparisons) {
				all = append(all, sampled{version, o[0].Benchmark, d.Runs[o[0].Benchmark][side]})
			}
		}
	}
	return gate, all
}

func (m measured) samples() (gate bench.Gate, all []sampled) {
	for _, b := range m.Benchmarks {
		all = append(all, sampled{"", b.Benchmark, b.Run})
	}
	return m.Gate, all
}
