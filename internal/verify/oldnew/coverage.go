package oldnew

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// noteLoaded records the sites that initialisers passed.
func (t *fuzzTarget) noteLoaded(loading [2]*probe.Loading) {
	if t.loaded[oldSide] != nil {
		return
	}
	for side, l := range loading {
		t.loaded[side] = map[int]bool{}
		for _, feature := range l.Features {
			t.loaded[side][probe.SiteOf(feature)] = true
		}
	}
}

// sitesIn says of each site of some declarations whether any of some targets, which may be of
// several packages, reached it. withLoading counts what their initialisers reached too.
func sitesIn(keys []code.Key, side int, targets []*fuzzTarget, withLoading bool) map[code.Site]bool {
	ran := map[code.Site]bool{}
	for _, t := range targets {
		for i, site := range t.sites[side] {
			if slices.Contains(keys, site.Function) {
				compared := t.reached[side][i] && !t.system.isCutOff(side, i)
				ran[site] = ran[site] || compared || withLoading && t.loaded[side][i]
			}
		}
	}
	return ran
}

// missedSites returns the changed ones that were not reached, in the order of the source.
func missedSites(ran map[code.Site]bool) (missed []code.Site) {
	for site, reached := range ran {
		if site.Changed && !reached {
			missed = append(missed, site)
		}
	}
	slices.SortFunc(missed, func(a, b code.Site) int {
		return cmp.Or(cmp.Compare(a.Function.Name, b.Function.Name), a.Line-b.Line, int(a.Kind-b.Kind))
	})
	return missed
}

// ownSites is like sitesIn for the function. What runs as the package loads counts only for a
// function that initialisers call, as that is seen through the variables that it sets.
func (c *changedFunc) ownSites(side int, targets ...*fuzzTarget) map[code.Site]bool {
	return sitesIn([]code.Key{c.decl.Key}, side, targets, c.runsAtInit)
}

// coverage reports whether some targets reached the function's change, and which of its changed
// lines they missed. Where it has no changed statement, as when only a constant that it uses was
// edited, to enter it is to reach the change.
func (c *changedFunc) coverage(targets ...*fuzzTarget) (reached bool, missed []int) {
	ran := c.ownSites(newSide, targets...)
	var entered, ranChanged bool
	for site, reached := range ran {
		entered = entered || reached
		ranChanged = ranChanged || reached && site.Changed
	}
	for _, site := range missedSites(ran) {
		if site.Kind == code.Statement {
			missed = append(missed, site.Line)
		}
	}
	if len(missed) > 0 {
		return ranChanged, slices.Compact(missed)
	}
	if hasNoCounters := len(ran) == 0; hasNoCounters {
		return slices.Contains(targets, c.direct) || c.runsAtInit, nil
	}
	return entered, nil
}

// missedRemoval reports whether the edit only removes statements, and a target reached none of them.
func (c *changedFunc) missedRemoval(t *fuzzTarget) bool {
	var removes bool
	for site, reached := range sitesIn([]code.Key{c.decl.Key}, oldSide, []*fuzzTarget{t}, true) {
		if site.Changed && site.Kind == code.Statement {
			if removes = true; reached {
				return false
			}
		}
	}
	for site := range c.ownSites(newSide, t) {
		if site.Changed {
			return false
		}
	}
	return removes
}

// missedChanges returns the changed sites of each version that none of some targets reached. Those
// of the old one include the functions that were deleted along with their calls.
func (c *changedFunc) missedChanges(targets ...*fuzzTarget) [2][]code.Site {
	keys := append(c.pair.GoneWith(c.decl.Key), c.decl.Key)
	return [2][]code.Site{missedSites(sitesIn(keys, oldSide, targets, true)), missedSites(c.ownSites(newSide, targets...))}
}

// noteMissed lists in an entry what no input reached of the change. Any target that found no
// difference can vouch for a line, whichever function it was run for.
func (c *changedFunc) noteMissed(f *Function) {
	missed := c.missedChanges(slices.DeleteFunc(slices.Clone(c.allTargets), func(t *fuzzTarget) bool { return t.whyNoWitness() != "" })...)
	for _, site := range missed[newSide] {
		if site.Kind == code.Statement {
			f.Unreached = append(f.Unreached, site.Line)
		} else if !slices.Contains(f.Unreached, site.Line) {
			f.OneWay = append(f.OneWay, site.Line)
		}
	}
	f.Unreached, f.OneWay = slices.Compact(f.Unreached), slices.Compact(f.OneWay)
	for _, site := range missed[oldSide] {
		path := c.pair.Old.Decl(site.Function).Position().Filename
		file, _ := filepath.Rel(c.listings[oldSide].Module.Dir, path) // both are absolute
		f.UnreachedRemoved = append(f.UnreachedRemoved, OldLine{filepath.ToSlash(file), site.Line, path, site.Kind != code.Statement})
	}
	f.UnreachedRemoved = slices.CompactFunc(f.UnreachedRemoved, func(a, b OldLine) bool { return a.Path == b.Path && a.Line == b.Line })
}

// passesThrough reports whether either run of a divergence entered a function.
func (t *fuzzTarget) passesThrough(d *divergence, key code.Key) bool {
	for side, r := range d.runs {
		for _, feature := range r.Features {
			if t.sites[side][probe.SiteOf(feature)].Function == key {
				return true
			}
		}
	}
	return false
}
