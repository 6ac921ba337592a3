package explain

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/advice"
)

// Describe explains tallies that were all taken of one version of the code.
func (e *Explainer) Describe(ctx context.Context, tallies []*Tally) ([]Benchmark, error) {
	var files []string
	for _, t := range tallies {
		files = append(files, t.Files()...)
	}
	d := describer{source: tallies[0].source, reading: reading{syntax: &advice.Reading{}}}
	if pkgs := e.PackagesOf(files); len(pkgs) > 0 {
		dir, err := d.source.Tree.CompilerNotes(ctx, pkgs)
		if err == nil {
			d.notes, err = compiler.Read(dir)
		}
		if err == nil {
			d.sites, err = e.Sites(ctx, d.source.Tree, files)
		}
		if err == nil {
			d.reading, err = e.read(d.source.Tree, pkgs)
		}
		if err != nil {
			return nil, err
		}
	}
	described := make([]Benchmark, len(tallies))
	for i, t := range tallies {
		described[i] = d.benchmark(t)
	}
	return described, nil
}

type describer struct {
	source *locator
	notes  *compiler.Notes
	sites  []Site
	reading
}

func (d describer) benchmark(t *Tally) Benchmark {
	b := Benchmark{
		Benchmark: t.name, Cost: t.total, Profile: t.profile, Parallel: t.parallel,
		Samples: int(t.samples + t.waitSamples), Collector: judgeCollector(t.collectorSamples, t.samples),
		Notes: t.notes, Lines: []Line{},
	}
	b.Wait = max(b.Wait, t.attributed().Wait)
	advised, stale := d.advise(&b, t), 0
	for _, at := range slices.SortedFunc(maps.Keys(t.lines), comparePositions) {
		tally := t.lines[at]
		if tally.cost.settled() == (Cost{}) {
			continue
		}
		current := t.isCurrent(at)
		if !current {
			stale++
		}
		b.Lines = append(b.Lines, d.line(t, at, current, advised[at]))
		for act, cost := range tally.byActivity {
			if act.work == advice.Locking {
				b.LockWait += max(cost.Wait, 0)
			}
		}
	}
	if stale > 0 {
		b.Notes = append(b.Notes, fmt.Sprintf("The source has changed since this profile was taken: "+
			"%s of it now lie in other functions, and the rest may have moved. Check out the revision that was built.",
			unit.Plural(stale, "line")))
	}
	b.Unattributed = b.Cost
	b.Unattributed.Add(t.attributed(), -1)
	b.Cost, b.Unattributed = b.settled(), b.Unattributed.settled()
	slices.SortStableFunc(b.Lines, func(x, y Line) int { return compareCosts(y.Cost, x.Cost) })
	return b
}

// line describes a tallied line. Unless it is current, today's source says
// nothing about it.
func (d describer) line(t *Tally, at position, current bool, advised advice.Suggestion) Line {
	tally := t.lines[at]
	line := Line{Place: d.source.place(at, symbol.AsCalled(tally.function)), Cost: tally.cost.settled()}
	for _, caller := range slices.SortedFunc(maps.Keys(tally.byCaller), comparePositions) {
		if cost := tally.byCaller[caller].settled(); cost != (Cost{}) {
			place := d.source.place(caller, symbol.AsCalled(t.lines[caller].function))
			line.Callers = append(line.Callers, Caller{place, cost})
		}
	}
	slices.SortStableFunc(line.Callers, func(x, y Caller) int { return compareCosts(y.Cost, x.Cost) })

	var causes []cause
	for _, act := range mainActivities(tally, t.total) {
		cost := tally.byActivity[act].settled()
		act = whenWaiting(act, cost)
		if current {
			act = d.refine(act, at, cost)
		}
		act.cause = strings.ReplaceAll(act.cause, "{n}", howOften(cost.Allocs, t.profile))
		if act.isPlainCall() && cost.Allocs > 0 {
			act.cause += ", which allocates"
		}
		causes = append(causes, cause{act, cost})
	}
	line.Cause = inOneSentence(causes)
	if current {
		file := d.source.File(at.file)
		if line.Source = file.Text(at.line); line.Source != "" {
			line.Column = strings.Index(file.Lines[at.line-1], line.Source) + 1
		}
		d.addRemedy(&line, at, leadingCauses(causes, t.total), advised)
	}
	return line
}

func inOneSentence(causes []cause) string {
	var texts []string
	for _, c := range causes {
		if !slices.Contains(texts, c.cause) {
			texts = append(texts, c.cause)
		}
	}
	return strings.Join(texts, "; ")
}
