package oldnew

import (
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// coverage reports whether some targets reached the function's change, and which of its changed
// lines they missed. Where it has no changed statement, as when only a constant that it uses was
// edited, to enter it is to reach the change.
func (c *changedFunc) coverage(targets ...*fuzzTarget) (reached bool, missed []int) {
	var entered, hasChanged, ranChanged bool
	for i, site := range c.sites[newSide] {
		if site.Function != c.decl.Key {
			continue
		}
		ran := anyReached(targets, newSide, i)
		entered = entered || ran
		if !site.Changed {
			continue
		}
		hasChanged = true
		if ran {
			ranChanged = true
		} else {
			missed = append(missed, site.Line)
		}
	}
	slices.Sort(missed)
	calledDirectly := slices.Contains(targets, c.direct)
	if calledDirectly && len(missed) == 0 {
		return true, nil
	}
	// What runs only as the package loads is seen through the variables that it sets.
	if c.pair.RunsAtInit(c.decl) && !entered && !calledDirectly {
		return true, nil
	}
	if hasChanged {
		return ranChanged, slices.Compact(missed)
	}
	return entered, nil
}

func anyReached(targets []*fuzzTarget, side, site int) bool {
	return slices.ContainsFunc(targets, func(t *fuzzTarget) bool { return t.reached[side][site] })
}

// changedSites returns the statements of one version of the function that the other lacks.
func (c *changedFunc) changedSites(side int) (indices []int) {
	for i, site := range c.sites[side] {
		if site.Function == c.decl.Key && site.Changed {
			indices = append(indices, i)
		}
	}
	return indices
}

// unreachedOfOld returns those of the old version's changed sites that some targets missed.
func (c *changedFunc) unreachedOfOld(targets ...*fuzzTarget) []int {
	return slices.DeleteFunc(c.changedSites(oldSide), func(i int) bool { return anyReached(targets, oldSide, i) })
}

// missedRemoval reports whether the edit only removes statements, and a target reached none of them.
func (c *changedFunc) missedRemoval(t *fuzzTarget) bool {
	removed := c.changedSites(oldSide)
	onlyRemoves := len(removed) > 0 && len(c.changedSites(newSide)) == 0
	return onlyRemoves && len(c.unreachedOfOld(t)) == len(removed)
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
