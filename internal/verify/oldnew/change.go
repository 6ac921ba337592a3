package oldnew

import (
	"cmp"
	"go/constant"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
)

const (
	// maxCallers bounds the public callers that are fuzzed for one function, and likewise the
	// private ones, as each takes a slice of the budget.
	maxCallers = 3
	// maxVisited bounds the callers that are looked at, as each has to be planned.
	maxVisited = 24
)

// A changedFunc is an entry of the report, with the fuzz targets that can speak for it.
type changedFunc struct {
	*testedPackage
	decl    *code.Decl // nil if the entry stands for a whole package that cannot be compared
	direct  *fuzzTarget
	callers []*fuzzTarget

	runsAtInit bool
	allTargets []*fuzzTarget // of every package
}

func (tp *testedPackage) newChangedFunc(d *code.Decl) *changedFunc {
	c := &changedFunc{testedPackage: tp, decl: d, direct: tp.targetOf(d), runsAtInit: tp.pair.RunsAtInit(d)}
	c.direct.wanted = true
	mayNeedCallers := c.direct.skipReason != "" || !isPublic(d) || d.Func().Type.Results == nil
	// The callers of a function that may do harm may do it too.
	if mayNeedCallers && !c.direct.needsUnsafe {
		c.callers = tp.callersOf(d)
	}
	for _, t := range c.callers {
		t.wanted = true
	}
	return c
}

// joinPackages lets the targets of all packages speak for each changed function. One that cannot be
// called gets as callers the changed functions that reach it, however far away, as they run anyway.
func joinPackages(tested []*testedPackage, changes []*changedFunc) {
	var all, changed []*fuzzTarget
	for _, tp := range tested {
		if tp.targets != nil {
			all = append(all, tp.runnable()...)
		}
	}
	for _, c := range changes {
		if c.decl != nil && c.direct.skipReason == "" {
			changed = append(changed, c.direct)
		}
	}
	for _, c := range changes {
		c.allTargets = all
		if c.decl == nil || c.direct.skipReason == "" || c.direct.needsUnsafe {
			continue
		}
		reachesIt := func(t *fuzzTarget) bool { return t.funcReach[newSide].Has(c.decl.Key) }
		c.callers = distinct(append(c.callers, subset.Where(changed, reachesIt)...))
	}
}

// callersOf goes up the call graph breadth first. It returns the targets of the nearest public
// callers, and then of the farthest private ones, which are the closest to real use.
func (tp *testedPackage) callersOf(d *code.Decl) []*fuzzTarget {
	var public, private []*fuzzTarget
	queue := []*code.Decl{d}
	for i := 0; i < min(len(queue), maxVisited) && len(public) < maxCallers; i++ {
		t := tp.targetOf(queue[i])
		if i > 0 && t.skipReason == "" {
			if isPublic(t.decl) {
				public = append(public, t)
				continue
			}
			private = slices.Insert(private, 0, t)
		}
		queue = distinct(append(queue, tp.pair.Callers(queue[i])...))
	}
	// A private caller adds nothing where a public one leads to it.
	private = slices.DeleteFunc(private, func(t *fuzzTarget) bool {
		leadsToIt := func(p *fuzzTarget) bool { return p.funcReach[newSide].Has(t.decl.Key) }
		return !tp.pair.Edited(t.decl.Key) && slices.ContainsFunc(public, leadsToIt)
	})
	return append(public, private[:min(len(private), maxCallers)]...)
}

// dropUnused leaves out the new functions that nothing in the tested packages names, such as an
// addition to the API. They have no earlier self, and change nothing that had one.
func dropUnused(tested []*testedPackage) {
	isNamed := func(d *code.Decl) bool {
		return slices.ContainsFunc(tested, func(tp *testedPackage) bool {
			names := func(other *code.Decl) bool { return other != d && other.Mentions(d.Key) }
			return tp.unbuilt || slices.ContainsFunc(tp.pair.New.Package(tp.path).Decls, names)
		})
	}
	for _, tp := range tested {
		tp.changes = slices.DeleteFunc(tp.changes, func(c *changedFunc) bool {
			isNewFunction := c.decl != nil && c.decl.Func() != nil && c.decl.Func().Recv == nil && tp.pair.Old.Decl(c.decl.Key) == nil
			return isNewFunction && c.decl.Object.Exported() && !isNamed(c.decl)
		})
	}
}

func (c *changedFunc) directTargets() []*fuzzTarget {
	if c.decl == nil {
		return nil
	}
	return []*fuzzTarget{c.direct}
}

// callerTargets returns the callers if the function alone was not shown to be the same,
// and tells them the values that it differed on.
func (c *changedFunc) callerTargets() []*fuzzTarget {
	if c.decl == nil {
		return nil
	}
	missed := c.missedChanges(c.direct)
	if c.sameIn(c.direct) && !c.direct.setDifferenceAside() && len(missed[oldSide])+len(missed[newSide]) == 0 {
		return c.neededEntries()
	}
	if d := cmp.Or(c.direct.worst, c.direct.unlikely, c.direct.onRawLiteral); d != nil {
		for v := range input.Walk(d.program) {
			for _, t := range c.callers {
				t.funcDict.Prefer(constant.MakeString(v.Text), constant.MakeInt64(int64(v.Bits)))
			}
		}
	}
	return c.callers
}
