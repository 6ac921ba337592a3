package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

type tool string

const (
	whetTool        tool = "whet"
	interleavedTool tool = "interleaved"
	plainTool       tool = "plain"
	hyperfineTool   tool = "hyperfine"
)

// The units whose verdicts are counted.
const (
	timeUnit = "ns/op"
	cpuUnit  = "cpu-ns/op"
	peakUnit = "peak-B"
)

// A result is one run of one tool, builds included.
type result struct {
	machine, scenario string
	tool              tool
	took              time.Duration
	building          time.Duration // the part of that which hyperfine's builds took
	verdicts          []verdict
}

// A verdict is on one workload in one unit.
type verdict struct {
	Name, Unit, Verdict  string
	Base, Ratio, Seconds float64
}

func (r result) in(unit string) []verdict {
	return slices.DeleteFunc(slices.Clone(r.verdicts), func(v verdict) bool { return v.Unit != unit })
}

func (r result) String() string {
	line := fmt.Sprintf("%s %s %s %.1fs:", r.machine, r.scenario, r.tool, r.took.Seconds())
	for _, v := range r.verdicts {
		switch change := (v.Ratio - 1) * 100; v.Unit {
		case timeUnit:
			line += fmt.Sprintf(" %s(%+.1f%% %.1fs)", v.Verdict, change, v.Seconds)
		case cpuUnit, peakUnit:
			line += fmt.Sprintf("[%s %s %+.1f%%]", v.Unit, v.Verdict, change)
		}
	}
	return line
}

func (l *lab) measure(ctx context.Context, t tool, s scenario, seed uint64) (r result, err error) {
	start := time.Now()
	switch r.tool = t; t {
	case whetTool:
		r.verdicts, err = l.runWhet(ctx, l.whetFlags(s, seed))
	case interleavedTool:
		r.verdicts, err = l.runBenchstat(ctx, 10, "-test.bench="+s.pattern, "-test.benchtime=100ms")
	case plainTool:
		r.verdicts, err = l.runBenchstat(ctx, 1, "-test.bench="+s.pattern, "-test.count=10")
	case hyperfineTool:
		r.verdicts, r.building, err = l.runHyperfine(ctx, s.length)
	}
	r.took = time.Since(start)
	return r, err
}

func (l *lab) runWhet(ctx context.Context, flags []string) ([]verdict, error) {
	out, err := command(ctx, l.head, append([]string{l.whet, "bench", "--json"}, flags...)...)
	if err != nil {
		return nil, err
	}
	var report struct{ Comparisons []verdict }
	err = json.Unmarshal(out, &report)
	return report.Comparisons, err
}

// runBenchstat builds each side once, and runs the two in turn for some rounds.
func (l *lab) runBenchstat(ctx context.Context, rounds int, flags ...string) ([]verdict, error) {
	dirs := []string{l.base, l.head}
	for _, dir := range dirs {
		if _, err := command(ctx, dir, "go", "test", "-c", "-o", dir+".test"); err != nil {
			return nil, err
		}
	}
	texts := map[string][]byte{}
	for turn := range 2 * rounds {
		dir := dirs[(turn+1)/2%2]
		out, err := command(ctx, dir, append([]string{dir + ".test", "-test.run=^$"}, flags...)...)
		if err != nil {
			return nil, err
		}
		texts[dir] = append(texts[dir], out...)
	}
	for dir, text := range texts {
		if err := os.WriteFile(dir+".txt", text, 0o600); err != nil {
			return nil, err
		}
	}
	out, err := command(ctx, l.dir, l.benchstat, "-format=csv", filepath.Base(l.base)+".txt", filepath.Base(l.head)+".txt")
	if err != nil {
		return nil, err
	}
	return readBenchstat(out)
}

// rivalVerdict gives a rival whet's threshold. Its test cannot say "same", so what it
// does not call a change is "none".
func rivalVerdict(ratio float64, isSignificant bool) string {
	switch {
	case isSignificant && ratio > 1.02:
		return "worse"
	case isSignificant && ratio < 1/1.02:
		return "better"
	}
	return "none"
}

func readBenchstat(out []byte) (verdicts []verdict, err error) {
	reader := csv.NewReader(bytes.NewReader(out))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	for _, row := range rows {
		if len(row) < 7 || !strings.HasPrefix(row[6], "p=") {
			continue
		}
		base, _ := strconv.ParseFloat(row[1], 64)
		head, _ := strconv.ParseFloat(row[3], 64)
		name, _, _ := strings.Cut(row[0], "-") // the subject's own names have no dash
		v := verdict{Name: "Benchmark" + name, Unit: timeUnit, Base: base * 1e9, Ratio: head / base}
		v.Verdict = rivalVerdict(v.Ratio, row[5] != "~")
		verdicts = append(verdicts, v)
	}
	return verdicts, err
}
