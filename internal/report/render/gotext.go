package render

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/measure/load"
	"github.com/whet/whet/internal/report/doc"
)

// goText gathers lines of Go's benchmark format, so that only the one write can fail.
type goText struct{ strings.Builder }

func (text *goText) line(format string, args ...any) {
	text.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

func (text *goText) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, text.String())
	return err
}

// sampled is one version's samples of a benchmark.
type sampled struct {
	version string // "base" or "head", where there are two
	setting string // that the head has, if any
	bench.Benchmark
	bench.Run
}

// goName returns the name that the format wants, which starts with "Benchmark". Spaces
// end one, and slashes and dashes part it, so a command keeps only its letters and digits.
func goName(b bench.Benchmark) string {
	switch b.Kind() {
	case bench.TestKind:
		return "Benchmark" + b.Name
	case bench.CommandKind:
		words := strings.FieldsFunc(b.Name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) })
		return strings.Join(append([]string{"BenchmarkCommand"}, words...), "_")
	default:
		return b.Name
	}
}

// GoText writes a line for each sample, as go test -bench does. The key
// "version" tells a base from a head, and "setting" one trial from another.
func GoText(w io.Writer, r Results) error {
	var text goText
	text.line("goos: %s\ngoarch: %s", runtime.GOOS, runtime.GOARCH)
	if m := r.machine(); m != nil && m.CPU != "" {
		text.line("cpu: %s", doc.Printable(m.CPU))
	}
	gate, all := r.samples()
	text.directions(gate, all)
	for _, group := range runs(all, func(s sampled) string { return s.setting + " " + s.version + " " + s.Package }) {
		text.line("")
		if setting := group[0].setting; setting != "" {
			text.line("setting: %s", doc.OneLine(setting))
		}
		if version := group[0].version; version != "" {
			text.line("version: %s", version)
		}
		text.line("pkg: %s", group[0].Package)
		for _, s := range group {
			text.samples(s)
		}
	}
	return text.writeTo(w)
}

// directions tells benchstat which way the benchmarks' own units get better.
func (text *goText) directions(gate bench.Gate, all []sampled) {
	var names []string
	for _, s := range all {
		names = append(names, s.OtherUnits()...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if better := gate.Direction(name); better != bench.UnknownDirection {
			text.line("Unit %s better=%s", doc.Printable(name), better)
		}
	}
}

func (text *goText) samples(s sampled) {
	units := append([]string{unit.Time, unit.Bytes, unit.Allocs}, s.OtherUnits()...)
	for i, sample := range s.Samples {
		line := doc.Printable(goName(s.Benchmark))
		if sample.Procs > 1 {
			line += "-" + strconv.Itoa(sample.Procs)
		}
		line += fmt.Sprintf("\t%8d", sample.N)
		one := s.Run
		one.Samples = s.Samples[i : i+1]
		for _, name := range units {
			if len(one.Values(name)) > 0 {
				line += fmt.Sprintf("\t%10s %s", doc.Number(one.Typical(name)), doc.Printable(name))
			}
		}
		text.line("%s", line)
	}
}

func (c compared) machine() *workspace.Machine { return c[0].Machine }
func (m measured) machine() *workspace.Machine { return m.Machine }

func (c compared) samples() (gate bench.Gate, all []sampled) {
	for _, d := range c {
		gate = d.Gate
		for side, version := range []string{"base", "head"} {
			for _, o := range outcomesOf(d.Comparisons) {
				all = append(all, sampled{version: version, Benchmark: o[0].Benchmark, Run: d.Runs[o[0].Benchmark][side]})
			}
		}
	}
	return gate, all
}

func (m measured) samples() (gate bench.Gate, all []sampled) {
	for _, b := range m.Benchmarks {
		all = append(all, sampled{Benchmark: b.Benchmark, Run: b.Run})
	}
	return m.Gate, all
}

// LoadText writes a line for each round, as go test -bench does.
func LoadText(w io.Writer, r *load.Result) error {
	var text goText
	text.loadRounds(r)
	return text.writeTo(w)
}

// loadRounds names the benchmark by its load and not its target, so that two
// servers can be compared, and two loads can't. The target and variant lines let
// compare keep apart the reports in one file.
func (text *goText) loadRounds(r *load.Result) {
	name := fmt.Sprintf("BenchmarkLoad/concurrency=%d", r.Concurrency)
	if r.Rate > 0 {
		name = "BenchmarkLoad/rate=" + doc.Number(r.Rate)
	}
	text.line("target: %s\nvariant: %s\nUnit req/s better=higher", doc.OneLine(r.Target), r.Variant)
	for _, round := range r.Rounds {
		line := fmt.Sprintf("%s\t%8d", name, round.Requests)
		add := func(value *float64, name string) {
			if value != nil {
				line += fmt.Sprintf("\t%s %s", doc.Number(*value), name)
			}
		}
		if l := round.Latency; l != nil {
			add(new(float64(l.Mean)), unit.Time)
			add(new(float64(l.P50)), "p50-ns")
			add(new(float64(l.P99)), "p99-ns")
		}
		add(&round.PerSecond, "req/s")
		add(new(round.FailedShare()), "errors/op")
		if c := round.Cost; c != nil {
			add(c.CPU, "cpu-ns/op")
			add(c.Bytes, unit.Bytes)
			add(c.Allocs, unit.Allocs)
		}
		text.line("%s", line)
	}
}
