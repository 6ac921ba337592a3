package saved

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// account says how the results were paired, and tells a benchmark that is simply new
// or gone from one that should have had a verdict.
func (c *comparer) account(m matching) {
	for _, pkg := range slices.Sorted(maps.Keys(m.renamed)) {
		c.note(bench.Benchmark{Package: pkg}, "is %s in %s", m.renamed[pkg], c.report.Base)
	}
	for _, key := range m.pooled {
		c.note(bench.Benchmark{}, "results under different values of %q are pooled; "+
			"if those are different measurements, give each %d samples or more in both files",
			key+":", steadySamples)
	}
	compared, onlyInHead := map[bench.Benchmark]bool{}, map[string][]*pair{}
	for _, p := range m.pairs {
		compared[withoutProcs(p.Benchmark)] = compared[withoutProcs(p.Benchmark)] || p.complete()
		if p.procs[base] == 0 {
			onlyInHead[p.Name] = append(onlyInHead[p.Name], p)
		}
	}
	for _, p := range m.pairs {
		c.noteSteps(p)
		switch namesakes := onlyInHead[p.Name]; {
		case p.complete() && !p.sharesUnit():
			c.report.Miss(p.Benchmark, "was not compared: the files give it no unit in common",
				"run the same benchmarks for both files")
		case p.procs[head] == 0 && len(namesakes) > 0 && !compared[withoutProcs(p.Benchmark)]:
			c.missUnpaired(p, namesakes[0])
		}
	}
	for side := range c.files {
		c.missBroken(side, m.pairs)
		c.missCutOff(side, m.pairs)
	}
}

// missCutOff finds the benchmarks that a file stops short of, as when a job is killed.
// If the other file has no closing lines either, both may only have been filtered.
func (c *comparer) missCutOff(side int, pairs []*pair) {
	f, other := c.files[side], c.files[1-side]
	if !f.endsInRun || !other.closesRuns {
		return
	}
	for _, p := range pairs {
		if p.procs[side] == 0 {
			c.report.Miss(p.Benchmark,
				fmt.Sprintf("was not compared: %s stops in the middle of a run, with no PASS or ok line", f.Name),
				"let go test finish, and save all of its output")
		}
	}
}

// stepFactor parts two measurements under one name from most drift within one.
const stepFactor = 1.5

// noteSteps points out times that jump halfway through a file's samples, as when a
// package and its external tests each have a benchmark of one name.
func (c *comparer) noteSteps(p *pair) {
	for side, f := range c.files {
		times := p.samples[side][unit.Time]
		if len(times) < 2*steadySamples {
			continue
		}
		first, second := times[:len(times)/2], times[len(times)/2:]
		if slices.Min(first) > stepFactor*slices.Max(second) || slices.Min(second) > stepFactor*slices.Max(first) {
			c.note(p.Benchmark, "has times in %s whose halves lie far apart, and they are pooled; "+
				"if two benchmarks share the name, rename one", f.Name)
		}
	}
}

// missBroken finds the benchmarks that a fault in one file left with no verdict.
func (c *comparer) missBroken(side int, pairs []*pair) {
	f := c.files[side]
	cause := "was not compared: " + f.Name + " has a failure, or a result that cannot be read, in place of its time"
	miss := func(b bench.Benchmark) {
		c.report.Miss(b, cause,
			"mend what the notes name, and save the run again; "+
				"if the benchmarks print, save the output of go test -json")
	}
	byName := func(a, b bench.Benchmark) int { return cmp.Compare(a.Package+a.Name, b.Package+b.Name) }
	for _, broken := range slices.SortedFunc(maps.Keys(f.broken), byName) {
		isKnown := false
		for _, p := range pairs {
			if !covers(broken, p.Benchmark) {
				continue
			}
			isKnown = true
			if p.lacksTime(side) {
				miss(p.Benchmark)
			}
		}
		if !isKnown && broken.Name != "" { // neither file has a result for it
			miss(broken)
		}
	}
}

// covers reports whether a fault in a benchmark, in a package or, with neither, in a
// whole file, bears on b.
func covers(broken, b bench.Benchmark) bool {
	stem, _ := cutProcs(broken.Name)
	inPackage := broken.Package == "" || b.Package == "" || broken.Package == b.Package
	isBelow := func(name string) bool { return strings.HasPrefix(b.Name+"/", name+"/") }
	inBenchmark := broken.Name == "" || isBelow(broken.Name) || isBelow(stem)
	return inPackage && inBenchmark
}

func (c *comparer) missUnpaired(old, namesake *pair) {
	if old.Package == namesake.Package {
		c.report.Miss(withoutProcs(old.Benchmark), "was not compared: the files have it at different GOMAXPROCS",
			"give go test the same -cpu for both files")
		return
	}
	c.report.Miss(withoutProcs(old.Benchmark),
		fmt.Sprintf("was not compared: %s has it only in another package, %q", c.report.Head, namesake.Package),
		"if it has moved, give both files the same pkg line for it; otherwise remove it from "+c.report.Base)
}

// lacksTime reports whether one side has no result, or no time where the other has.
func (p *pair) lacksTime(side int) bool {
	onlyOtherHasTime := p.samples[side][unit.Time] == nil && p.samples[1-side][unit.Time] != nil
	return p.procs[side] == 0 || onlyOtherHasTime
}

func (p *pair) sharesUnit() bool {
	return slices.ContainsFunc(p.units, func(name string) bool {
		return p.samples[base][name] != nil && p.samples[head][name] != nil
	})
}
