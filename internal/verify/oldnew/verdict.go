package oldnew

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// verdict returns the function's entry in the report. A new race makes it differ, whatever the
// calls in sequence showed.
func (c *changedFunc) verdict() Function {
	f := c.sequentialVerdict()
	c.noteDoubts(&f)
	if t := c.racingTarget(); t != nil {
		if f.Outcome != Differs {
			f = c.entryFor(c.decl)
			if t != c.direct {
				f.Through = []string{t.decl.Name}
			}
		}
		f.Outcome = Differs
		f.Differences = append(f.Differences, t.raceDifference())
		slices.SortStableFunc(f.Differences, func(a, b *Difference) int { return a.Kind.rank() - b.Kind.rank() })
	}
	if len(f.Differences) > 0 {
		f.Difference = f.Differences[0]
	}
	if c.decl != nil && f.Outcome != Differs {
		f.Doubts = c.pair.Doubts(c.decl)
	}
	c.noteConcurrency(&f)
	return f
}

// sequentialVerdict goes by the calls that were made one after another. The function's own
// target speaks first, and its callers where that leaves the question open.
func (c *changedFunc) sequentialVerdict() Function {
	f := c.entryFor(c.decl)
	if c.decl == nil {
		f.Outcome, f.Reason, f.Unbuilt = NotCompared, c.packageSkipReason, c.unbuilt
		return f
	}
	sameCallers := slices.DeleteFunc(slices.Clone(c.callers), func(t *fuzzTarget) bool { return !c.sameIn(t) })
	caller := c.differingCaller()
	switch own := c.ownDivergences(); {
	case len(own) > 0:
		c.judgeOwn(&f, own, sameCallers, caller != nil)
	case c.sameIn(c.direct) && !c.isOverruledBy(caller) && !c.differsInEntry(caller):
		c.markSame(&f, c.direct)
		if d := c.direct.onRawLiteral; d != nil {
			f.Reason = "values built field by field were left out, as " + c.direct.difference(d).String()
		}
	case caller != nil && !c.isListed(caller):
		f.Outcome = Differs
		f.Through = []string{caller.decl.Name}
		f.Differences = caller.describeAll(caller.differences)
	case caller != nil:
		f.Outcome, f.ListedUnder = NotCompared, caller.decl.Name
		f.Reason = c.whyNotSame(c.direct) + ", and its caller " + caller.decl.Name + " differs"
	case len(sameCallers) > 0:
		c.markSame(&f, sameCallers...)
	default:
		c.markNotCompared(&f)
	}
	return f
}

// ownDivergences returns those of the function's own target, the worst first. It leaves out the
// ones that are listed under another function, unless all are.
func (c *changedFunc) ownDivergences() []*divergence {
	if c.direct.worst == nil && c.direct.unlikely != nil {
		return []*divergence{c.direct.unlikely}
	}
	own := slices.DeleteFunc(slices.Clone(c.direct.differences), func(d *divergence) bool { return c.listedUnder(d) != "" })
	if len(own) > 0 {
		return own
	}
	return c.direct.differences
}

// judgeOwn gives the verdict on a function whose own target diverged.
func (c *changedFunc) judgeOwn(f *Function, own []*divergence, sameCallers []*fuzzTarget, aCallerDiffers bool) {
	worst := own[0]
	// Memory that an unexported function shares does harm only if a caller writes to it.
	isPrivateSharing := worst == c.direct.unlikely && worst.share != nil
	switch {
	case !aCallerDiffers && c.isExcused(worst, sameCallers):
		c.markSame(f, sameCallers...)
		f.Reason = "its callers behave as before, though " + c.direct.difference(worst).String()
	case c.listedUnder(worst) != "":
		f.Outcome, f.ListedUnder = NotCompared, c.listedUnder(worst)
		f.Reason = "it takes part in the difference that is listed under " + f.ListedUnder
	case isPrivateSharing && !aCallerDiffers && len(c.pair.Callers(c.decl)) > 0:
		f.Outcome = NotCompared
		f.Reason = "not all its callers could be run to see whether it matters that " + c.direct.difference(worst).String()
	default:
		f.Outcome = Differs
		f.Differences = c.direct.describeAll(own)
	}
}

// isExcused reports whether an unexported function's divergence cannot be seen from outside. All
// its callers must have been compared. And either the input is of a kind that they may rule out,
// or they were edited with it, and the difference is too common for them to have missed it.
func (c *changedFunc) isExcused(d *divergence, sameCallers []*fuzzTarget) bool {
	callers := c.pair.Callers(c.decl)
	isUncompared := func(caller *code.Decl) bool {
		return !slices.ContainsFunc(sameCallers, func(t *fuzzTarget) bool { return t.leadsTo(caller) })
	}
	if len(sameCallers) == 0 || slices.ContainsFunc(callers, isUncompared) {
		return false
	}
	if d == c.direct.unlikely {
		return true
	}
	editedTogether := !slices.ContainsFunc(callers, func(caller *code.Decl) bool { return !c.pair.Edited(caller.Key) })
	isAboutNil := strings.HasSuffix(d.facts[oldSide].Expr, " == nil")
	return editedTogether && c.direct.differsOften && !isAboutNil
}

// differingCaller returns a caller that differs on an input that may pass through the function,
// or nil. There is no coverage to tell that by if the run did not return, or for initialisers.
func (c *changedFunc) differingCaller() *fuzzTarget {
	for _, t := range c.callers {
		if t.worst == nil {
			continue
		}
		if t.passesThrough(t.worst, c.decl.Key) || t.worst.runs[newSide].end != returned || c.runsAtInit {
			return t
		}
	}
	return nil
}

// isOverruledBy reports whether a differing caller, which may be nil, counts against a function
// whose own target found it the same. It does if that target set a difference aside, and no
// changed function that differs itself is on the caller's path to explain it.
func (c *changedFunc) isOverruledBy(caller *fuzzTarget) bool {
	if caller == nil || !c.direct.setDifferenceAside() {
		return false
	}
	return !slices.ContainsFunc(c.changes, func(other *changedFunc) bool {
		differs := other.direct.worst != nil || other.direct.unlikely != nil
		return differs && caller.passesThrough(caller.worst, other.decl.Key)
	})
}

// setDifferenceAside reports whether a target passed over a difference that a caller may yet
// show on a fair input.
func (t *fuzzTarget) setDifferenceAside() bool {
	return t.onRawLiteral != nil || t.doubtful != nil || t.otherDiffering != ""
}

// listedUnder names the function whose call shows a divergence, if that is another, which
// changed and shows one itself. Either may be at fault, and one finding will do.
func (c *changedFunc) listedUnder(d *divergence) string {
	t := c.targets[c.lastCall(d).Key]
	if t == nil || t == c.direct || !c.isListed(t) {
		return ""
	}
	if !slices.ContainsFunc(t.differences, func(other *divergence) bool { return c.lastCall(other).Key == t.decl.Key }) {
		return ""
	}
	return t.decl.Name
}

// isListed reports whether a target's function is in the report itself.
func (c *changedFunc) isListed(t *fuzzTarget) bool {
	return slices.ContainsFunc(t.changes, func(other *changedFunc) bool { return other.direct == t })
}

// sameIn reports whether a target ran the function's changed code, and saw no difference.
func (c *changedFunc) sameIn(t *fuzzTarget) bool { return c.whyNotSame(t) == "" }

// whyNotSame says why a target does not show the function to be the same, or is empty if it does.
func (c *changedFunc) whyNotSame(t *fuzzTarget) string {
	reached, missed := c.coverage(t)
	fullyCovered := reached && len(missed) == 0 && t.inputs > 0
	if t.onRawLiteral != nil && !fullyCovered && t.worst == nil && t.unlikely == nil {
		return "it differs only on a value built field by field, which real code may never make: " +
			t.difference(t.onRawLiteral).String()
	}
	if why := t.whyNoWitness(); why != "" {
		return why
	}
	switch {
	case reached && !c.missedRemoval(t):
		return ""
	case t.system.refusal != "":
		return t.system.whatIsRefused()
	}
	return "no input reached its changed lines"
}

// whyNoWitness says why a target vouches for none of the code that it ran, or is empty if it does.
func (t *fuzzTarget) whyNoWitness() string {
	switch {
	case t.skipReason != "":
		return t.skipReason
	case !t.started:
		return "it was not run"
	case t.worst != nil:
		return "it differs"
	case t.unlikely != nil:
		return "it differs on input that it may never get"
	case t.whyNotServed() != "":
		return t.whyNotServed()
	case t.nondeterministic:
		return "it disagrees with itself, perhaps through " + sourcesOfNondeterminism(t.traits())
	case t.inputs == 0 && t.otherDiffering != "":
		return "its inputs come from " + t.otherDiffering + ", which differs"
	case t.inputs == 0 && t.failed > 0:
		return "every input made it panic, or took too much time or memory"
	case t.inputs == 0:
		return "no arguments for it could be made: their constructors refused every input"
	case !t.sawEffects:
		return "it gave and changed nothing that whet can see"
	}
	return ""
}

func sourcesOfNondeterminism(traits code.Traits) string {
	var words []string
	if traits&code.Clock != 0 {
		words = append(words, "the time")
	}
	if traits&code.Random != 0 {
		words = append(words, "randomness")
	}
	if traits&code.Concurrent != 0 {
		words = append(words, "goroutines")
	}
	return cmp.Or(strings.Join(words, " or "), "the order of a map")
}

// markSame records that some targets found the function the same, and what they did not reach.
func (c *changedFunc) markSame(f *Function, targets ...*fuzzTarget) {
	f.Outcome = Same
	c.noteMissed(f)
	for _, t := range targets {
		f.UnreachedSize = cmp.Or(f.UnreachedSize, t.unreachedSize)
		f.Inputs += t.inputs
		if t != c.direct && len(f.Through) < 2*maxCallers {
			f.Through = append(f.Through, t.decl.Name)
		}
	}
}

// markNotCompared records why neither the function's own target nor a caller could speak for it.
func (c *changedFunc) markNotCompared(f *Function) {
	f.Outcome = NotCompared
	f.Reason = c.whyNotSame(c.direct)
	f.NeedsUnsafe = c.direct.needsUnsafe || c.direct.system.refusal != ""
	targets := append([]*fuzzTarget{c.direct}, c.callers...)
	if i := slices.IndexFunc(targets, func(t *fuzzTarget) bool { return t.unlinked }); i >= 0 {
		f.Reason, f.Unbuilt = targets[i].skipReason, true
	} else if c.direct.skipReason != "" && !f.NeedsUnsafe && !c.decl.IsMain() {
		f.Reason += ", and no caller could stand in for it"
	}
}

// entryFor returns one with a declaration's name and place, and no outcome yet. Without a
// declaration it is for the package.
func (tp *testedPackage) entryFor(d *code.Decl) Function {
	pkg := tp.listings[newSide]
	f := Function{Package: tp.path, Name: "package " + pkg.Name, Path: pkg.Files()[0], Line: 1, Edited: true}
	if d != nil {
		f.Name, _, _ = strings.Cut(d.Name, "#") // the key of an init function goes on after that
		f.Path, f.Line = d.Position().Filename, d.Position().Line
		f.Edited = tp.pair.Edited(d.Key)
	}
	file, _ := filepath.Rel(pkg.Module.Dir, f.Path) // both are absolute
	f.File = filepath.ToSlash(file)
	return f
}
