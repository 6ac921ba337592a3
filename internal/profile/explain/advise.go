package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/advice"
)

// An Advice is a change that no rule can make safely, with the cost that it aims at.
type Advice struct {
	advice.Suggestion
	Place
	// Cost is what its lines spend in the way that it would mend, and so the most
	// that it could save.
	Cost
	// Share is that cost's part of the time, or in a profile without time, of the bytes or the waiting.
	Share float64 `json:"share"`
}

// An evidence is what a profile must show before a kind of advice is given.
type evidence struct {
	works []advice.Work // the activities that count
	share float64       // the least that is worth the change
	// yields says that a rule that fits the same line does the job better.
	yields bool
}

// evidenceFor asks a larger share of the changes that cost more to make or to keep, and the
// largest of one that adds a dependency.
var evidenceFor = map[advice.Kind]evidence{
	advice.Pool:         {[]advice.Work{advice.Allocating, advice.Buffering}, 0.05, true},
	advice.ReadOnce:     {[]advice.Work{advice.Loading}, 0.05, true},
	advice.LookupTable:  {[]advice.Work{advice.Computing, advice.Calculating}, 0.10, false},
	advice.Atomic:       {[]advice.Work{advice.Locking}, 0.10, false},
	advice.WorkerPool:   {[]advice.Work{advice.Spawning}, 0.05, false},
	advice.FasterJSON:   {[]advice.Work{advice.Coding}, 0.25, false},
	advice.Unbox:        {[]advice.Work{advice.Boxing}, 0.05, true},
	advice.LinearSearch: {[]advice.Work{advice.Computing, advice.Comparing}, 0.10, false},
}

const (
	// With fewer CPU samples than this, a share of time may be chance.
	fewestForAdvice = 3
	// A search that takes fewer nanoseconds an operation is over a short list.
	briefSearch = 60
)

// A reading is what the typed syntax of some packages adds to their profiles.
type reading struct {
	openings []advice.Opening
	copies   map[advice.Line]advice.Copy
	syntax   *advice.Reading
}

// read covers those of the packages that [Explainer.Sites] has loaded.
func (e *Explainer) read(tree *workspace.Tree, pkgs []*workspace.Package) (reading, error) {
	r := reading{copies: map[advice.Line]advice.Copy{}, syntax: &advice.Reading{}}
	err := tree.Use(func(disk workspace.OnDisk) error {
		for _, pkg := range pkgs {
			if e.checkers[pkg] == nil {
				continue
			}
			checked, err := disk.TypeCheck(e.checkers[pkg], pkg.ImportPath)
			if err != nil {
				return err
			}
			index, err := facts.Index(checked)
			if err != nil {
				return err
			}
			r.openings = append(r.openings, advice.Find(index)...)
			maps.Copy(r.copies, advice.Copies(index))
			r.syntax.Add(index)
		}
		return nil
	})
	if err != nil {
		return r, fmt.Errorf("read the source for advice: %s", tree.UserText(err.Error()))
	}
	return r, nil
}

// advise adds the advice that a tally bears out, the costliest first. It returns
// that which is about most of each line's cost.
func (d describer) advise(b *Benchmark, t *Tally) map[position]advice.Suggestion {
	byLine := map[position]advice.Suggestion{}
	for _, o := range d.openings {
		costs := d.costsOf(o, t)
		a := Advice{Suggestion: o.Suggestion}
		for _, cost := range costs {
			a.Add(cost, 1)
		}
		if o.ByCall {
			_, share := t.Heat(o.File, []int{o.Number})
			a.Ns = min(a.Ns, share*t.attributed().Ns)
		}
		a.Cost = a.settled()
		a.Share = min(a.mainShare(b.Cost), 1)
		if !a.isWorthGiving(b) {
			continue
		}
		a.Place = d.source.place(position{o.File, o.Number}, o.Function)
		b.Advice = append(b.Advice, a)
		for at, cost := range costs {
			if isMost := 2*cost.Share(b.Cost) > t.lines[at].cost.Share(b.Cost); isMost {
				byLine[at] = o.Suggestion
			}
		}
	}
	slices.SortStableFunc(b.Advice, func(x, y Advice) int { return cmp.Compare(y.Share, x.Share) })
	return byLine
}

// costsOf returns what each of an opening's lines spends on what it would mend.
func (d describer) costsOf(o advice.Opening, t *Tally) map[position]Cost {
	wanted, costs := evidenceFor[o.Kind], map[position]Cost{}
	for _, line := range o.Costly {
		at := position{line.File, line.Number}
		tally := t.lines[at]
		if tally == nil || !t.isCurrent(at) {
			continue
		}
		var sum Cost
		for act, cost := range tally.byActivity {
			act = d.refine(act, at, *cost)
			if !slices.Contains(wanted.works, act.work) {
				continue
			}
			if isForRule := wanted.yields && d.rewriteFor(at, d.symptom(at, act, *cost)) != nil; !isForRule {
				sum.Add(*cost, 1)
			}
		}
		costs[at] = sum
	}
	return costs
}

func (a Advice) isWorthGiving(b *Benchmark) bool {
	share := a.Share
	if b.Ns > 0 && share*float64(b.Samples) < fewestForAdvice {
		share = 0
	}
	savesGarbage := a.Kind == advice.Pool || a.Kind == advice.Unbox
	if savesGarbage && b.Collector != nil && b.Bytes > 0 {
		share = max(share, b.Collector.Share*a.Bytes/b.Bytes) // garbage costs time elsewhere
	}
	switch {
	case a.Kind == advice.LinearSearch && a.Ns < briefSearch:
		return false
	case a.Kind == advice.Pool && a.Allocs > 0 && a.Bytes/a.Allocs < advice.SmallestPooled:
		return false
	case a.Kind == advice.Pool && !b.Profile && b.Bytes < advice.SmallestPooled:
		return false
	}
	return share >= evidenceFor[a.Kind].share
}
