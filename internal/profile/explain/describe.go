package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/rewrite/rules"
)

// An activity is named as a cause if it has this share of its line's weight.
const causeShare = 0.15

// Describe explains tallies that were all taken of one version of the code.
func (e *Explainer) Describe(ctx context.Context, tallies []*Tally) ([]Benchmark, error) {
	var files []string
	for _, t := range tallies {
		files = append(files, t.Files()...)
	}
	d := describer{source: tallies[0].source}
	if pkgs := e.packagesOf(files); len(pkgs) > 0 {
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
		Samples: int(t.samples + t.waitSamples), Collector: judgeCollector(t.collectorSamples, t.samples), Notes: t.notes, Lines: []Line{},
	}
	b.Wait = max(b.Wait, t.attributed().Wait)
	advised, stale := d.advise(&b, t), 0
	for _, at := range slices.SortedFunc(maps.Keys(t.lines), comparePositions) {
		tally := t.lines[at]
		if tally.cost.settled() == (Cost{}) {
			continue
		}
		current := d.isCurrent(t, at)
		if !current {
			stale++
		}
		b.Lines = append(b.Lines, d.line(t, at, current, advised[at]))
		for act, cost := range tally.byActivity {
			if act.kind == locking {
				b.LockWait += max(cost.Wait, 0)
			}
		}
	}
	if stale > 0 {
		b.Notes = append(b.Notes, fmt.Sprintf("The source has changed since this profile was taken: %s of it now lie in other functions, and the rest may have moved. Check out the revision that was built.", unit.Plural(stale, "line")))
	}
	b.Unattributed = b.Cost
	b.Unattributed.Add(t.attributed(), -1)
	b.Cost, b.Unattributed = b.settled(), b.Unattributed.settled()
	slices.SortStableFunc(b.Lines, func(x, y Line) int { return compareCosts(y.Cost, x.Cost) })
	return b
}

// isCurrent reports whether a tallied line is still in the function that it was in.
func (d describer) isCurrent(t *Tally, at position) bool {
	return !t.profile || d.source.File(at.file).Matches(at.line, t.lines[at].function)
}

func compareCosts(a, b Cost) int {
	return cmp.Or(cmp.Compare(a.Ns, b.Ns), cmp.Compare(a.Bytes, b.Bytes), cmp.Compare(a.Allocs, b.Allocs), cmp.Compare(a.Wait, b.Wait))
}

// line describes a tallied line. Unless it is current, today's source says
// nothing about it.
func (d describer) line(t *Tally, at position, current bool, advised advice.Suggestion) Line {
	tally := t.lines[at]
	line := Line{Place: d.source.place(at, symbol.AsCalled(tally.function)), Cost: tally.cost.settled()}
	for _, caller := range slices.SortedFunc(maps.Keys(tally.byCaller), comparePositions) {
		if cost := tally.byCaller[caller].settled(); cost != (Cost{}) {
			line.Callers = append(line.Callers, Caller{d.source.place(caller, symbol.AsCalled(t.lines[caller].function)), cost})
		}
	}
	slices.SortStableFunc(line.Callers, func(x, y Caller) int { return compareCosts(y.Cost, x.Cost) })

	var causes []string
	for _, act := range mainActivities(tally, t.total) {
		cost := tally.byActivity[act].settled()
		act = whenWaiting(act, cost)
		if current {
			act = d.refine(act, at, cost)
		}
		if cause := strings.ReplaceAll(act.cause, "{n}", howOften(cost.Allocs, t.profile)); !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
		line.Advice = cmp.Or(line.Advice, act.advice)
	}
	line.Cause = strings.Join(causes, "; ")
	line.Advice, line.AdviceKind = cmp.Or(advised.Title, line.Advice), advised.Kind
	if current {
		line.Source = d.source.File(at.file).Text(at.line)
		d.addRule(&line, at)
	}
	return line
}

// whenWaiting rewords what block and mutex profiles show, which have no frame
// beneath the call that waited or was waited for.
func whenWaiting(act activity, cost Cost) activity {
	switch {
	case cost.Wait == 0:
	case act == releasing:
		act.cause = "releases a lock that others waited for, here or by a defer"
	case act.kind == locking:
		return contending
	case act.kind == signalling:
		act.cause, act.advice = "waits on a channel", "nothing, if it is idle; otherwise speed up the other end"
	}
	return act
}

// mainActivities returns the one to three that explain most of a line's cost.
// Each is weighed by its share of the whole, so that a stray CPU sample cannot
// outrank a line's allocations.
func mainActivities(tally *lineTally, whole Cost) []activity {
	whole.Wait = max(whole.Wait, tally.cost.Wait)
	weight := func(act activity) float64 {
		cost := tally.byActivity[act].settled()
		return cost.Share(whole) + Cost{Ns: cost.Ns}.Share(whole)/100 // time breaks ties
	}
	all := slices.SortedFunc(maps.Keys(tally.byActivity), func(a, b activity) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), strings.Compare(a.cause, b.cause))
	})
	main := all[:1:1]
	for _, act := range all[1:min(len(all), 3)] {
		// Every line runs its own instructions, so that is news only when it leads.
		if weight(act) >= causeShare*tally.cost.Share(whole) && (act.kind != computing || tally.byActivity[act].Allocs > 0) {
			main = append(main, act)
		}
	}
	return main
}

func howOften(allocs float64, wholeProfile bool) string {
	switch {
	case allocs == 0 || wholeProfile:
		return "as it fills"
	case allocs == 1:
		return "once an op"
	}
	return unit.Count(allocs) + " times an op"
}

// refine adds what the compiler and the source say to what the profile does.
func (d describer) refine(act activity, at position, cost Cost) activity {
	file := d.compilerName(at.file)
	notes := d.notes.At(file, at.line)
	// A heap profile from elsewhere shows no frame of the runtime.
	hidden := act.kind == computing && cost.Bytes > 0
	text := d.source.File(at.file).Text(at.line)
	large, copies := d.copies[advice.Line{File: at.file, Number: at.line}]
	switch {
	case copies && !hidden && (act.kind == computing || act.kind == copying):
		act.cause, act.advice = large.Cause, large.Remedy
	case (act.kind == growing || hidden) && strings.Contains(text, "append([]"):
		return activity{other, "copies into a new slice", "share or reuse a slice; to add at the front, append and reverse once at the end"}
	case act.kind == allocating && strings.HasPrefix(text, "go "):
		return starting
	case act.kind == allocating, act.kind == boxing, hidden:
		if refined, ok := escapes(notes, act.kind); ok {
			return refined
		}
		if hidden && strings.Contains(text, "append(") {
			return classifyCall("runtime.growslice")
		}
		if hidden {
			return classifyCall("runtime.newobject")
		}
	case act.kind == computing:
		checks := len(slices.DeleteFunc(slices.Clone(notes), func(n compiler.Note) bool { return n.Kind != compiler.BoundsCheck }))
		if checks > 0 {
			act.cause += ", with " + unit.Plural(checks, "bounds check")
			act.advice += "; ranging over the slice, or slicing it to length first, removes bounds checks"
		}
		// The line of a declaration is charged for entering the function.
		if reason, ok := d.notes.NotInlined(file, at.line); ok {
			act.cause, act.advice = "pays for a call that is not inlined: "+reason, "call it less often; if it has rare paths, moving them out may let the rest inline"
		}
	}
	return act
}

// escapes words the compiler's reasons for a line's allocations.
func escapes(notes []compiler.Note, seen kind) (activity, bool) {
	found := classifyCall("runtime.newobject")
	var causes []string
	for _, note := range notes {
		cause := note.Subject + " escapes to the heap"
		switch {
		case note.Kind == compiler.BoundsCheck, seen == boxing && !note.Boxed:
			continue
		case seen == allocating && note.Boxed && slices.ContainsFunc(notes, isPlainEscape):
			continue // boxing has frames of its own
		case note.Boxed:
			cause, found = note.Subject+" is boxed into an interface", classifyCall("runtime.convT")
		case note.Reason != "":
			cause = note.Subject + " escapes because " + note.Reason
		}
		if len(causes) < 3 && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	found.cause = strings.Join(causes, "; ")
	return found, len(causes) > 0
}

func isPlainEscape(n compiler.Note) bool { return n.Kind != compiler.BoundsCheck && !n.Boxed }

func (d describer) compilerName(file string) string {
	if d.source.Tree.Workspace().TrimsPaths() {
		return path.Join(d.source.PackageOf(file).ImportPath, filepath.Base(file))
	}
	return filepath.ToSlash(file)
}

// addRule prefers a rule that can be tried to advice, and says why one can't.
func (d describer) addRule(line *Line, at position) {
	if site := d.siteAt(at, true); site != nil {
		line.Rule, line.Advice = site.Rule.Name, site.Rule.Summary
	} else if refused := d.siteAt(at, false); refused != nil {
		line.Advice += fmt.Sprintf(" (%s cannot do it safely: %s)", refused.Rule.Name, refused.Refusal)
	}
}

// siteAt returns the first site over a line that has candidates, or that has none.
func (d describer) siteAt(at position, fixable bool) *rules.Site {
	for i, site := range d.sites {
		if site.File == at.file && slices.Contains(site.Lines, at.line) && len(site.Candidates) > 0 == fixable {
			return &d.sites[i].Site
		}
	}
	return nil
}

func (e *Explainer) packagesOf(files []string) (pkgs []*workspace.Package) {
	for _, file := range files {
		if pkg := e.PackageOf(file); !slices.Contains(pkgs, pkg) {
			pkgs = append(pkgs, pkg)
		}
	}
	return pkgs
}
