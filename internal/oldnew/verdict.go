package oldnew

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/code"
)

func (t *fuzzTarget) ran() bool { return t.started && t.skipReason == "" }

// setDifferenceAside reports whether a trial set a difference aside, which a caller may yet show fairly.
func (t *fuzzTarget) setDifferenceAside() bool {
	return t.onRawLiteral != nil || t.otherDiffering != ""
}

// sameIn reports whether a trial ran the function's changed code, and saw no difference.
func (c *changedFunc) sameIn(t *fuzzTarget) bool { return c.whyNotSame(t) == "" }

func (c *changedFunc) whyNotSame(t *fuzzTarget) string {
	switch reached, missed := c.coverage(t); {
	case !t.ran():
		return cmp.Or(t.skipReason, "it was not run")
	case t.worst != nil:
		return "it differs"
	case t.unlikely != nil:
		return "it differs on input that it may never get"
	case t.onRawLiteral != nil && (!reached || len(missed) > 0 || t.inputs == 0):
		return "it differs only on a value built field by field, which real code may never make: " + t.difference(t.onRawLiteral).String()
	case t.nondeterministic:
		return "it disagrees with itself" + causes(t.traits())
	case t.inputs == 0 && t.otherDiffering != "":
		return "its inputs come from " + t.otherDiffering + ", which differs"
	case t.inputs == 0 && t.failed > 0:
		return "every input made it panic, or took too much time or memory"
	case t.inputs == 0:
		return "no arguments for it could be made: their constructors refused every input"
	case !t.sawEffects:
		return "it gave and changed nothing that whet can see"
	case !reached || c.onlyRemoves() && len(c.unreachedOfOld(t)) == len(c.changedSites(oldSide)):
		return "no input reached its changed lines"
	}
	return ""
}

func causes(traits code.Traits) string {
	var words []string
	for i, trait := range []code.Traits{code.Clock, code.Random, code.Concurrent} {
		if traits&trait != 0 {
			words = append(words, []string{"the time", "randomness", "goroutines"}[i])
		}
	}
	return ", perhaps through " + cmp.Or(strings.Join(words, " or "), "the order of a map")
}

// coverage reports whether some trials reached the changed code, and which lines of it they missed.
func (c *changedFunc) coverage(trials ...*fuzzTarget) (reached bool, missed []int) {
	entered, changed, hit := false, false, false
	for i, site := range c.sites[newSide] {
		if site.Function != c.decl.Key {
			continue
		}
		ran := slices.ContainsFunc(trials, func(t *fuzzTarget) bool { return t.reached[newSide][i] })
		entered, changed, hit = entered || ran, changed || site.Changed, hit || ran && site.Changed
		if site.Changed && !ran {
			missed = append(missed, site.Line)
		}
	}
	slices.Sort(missed)
	// What runs only as the package loads is seen through the variables that it sets.
	if len(missed) == 0 && slices.Contains(trials, c.direct) || c.pair.RunsAtInit(c.decl) && !entered && !slices.Contains(trials, c.direct) {
		return true, nil
	}
	return hit || entered && !changed, slices.Compact(missed)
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

func (c *changedFunc) onlyRemoves() bool {
	return len(c.changedSites(newSide)) == 0 && len(c.changedSites(oldSide)) > 0
}

// unreachedOfOld returns those of the old version's changed sites that some trials missed.
func (c *changedFunc) unreachedOfOld(trials ...*fuzzTarget) []int {
	return slices.DeleteFunc(c.changedSites(oldSide), func(i int) bool {
		return slices.ContainsFunc(trials, func(t *fuzzTarget) bool { return t.reached[oldSide][i] })
	})
}

func (c *changedFunc) verdict() Function {
	f := c.sequentialVerdict()
	if t := c.racingTarget(); t != nil {
		if f.Outcome != Differs {
			if f = c.blankFunction(); t != c.direct {
				f.Through = []string{t.decl.Name}
			}
		}
		f.Outcome, f.Differences = Differs, append(f.Differences, t.raceDifference())
		slices.SortStableFunc(f.Differences, func(a, b *Difference) int { return a.Kind.rank() - b.Kind.rank() })
	}
	if len(f.Differences) > 0 {
		f.Difference = f.Differences[0]
	}
	c.noteConcurrency(&f)
	return f
}

// ownDivergences returns those of the function's own trial, without the ones that are listed
// under another function, unless all are.
func (c *changedFunc) ownDivergences() []*divergence {
	if c.direct.worst == nil && c.direct.unlikely != nil {
		return []*divergence{c.direct.unlikely}
	}
	if own := slices.DeleteFunc(slices.Clone(c.direct.differences), func(d *divergence) bool { return c.listedUnder(d) != "" }); len(own) > 0 {
		return own
	}
	return c.direct.differences
}

// sequentialVerdict goes by the calls that were made one after another.
func (c *changedFunc) sequentialVerdict() Function {
	f := c.blankFunction()
	if c.decl == nil {
		f.Outcome, f.Reason, f.Unbuilt = NotCompared, c.packageSkipReason, c.unbuilt
		return f
	}
	clean := slices.DeleteFunc(slices.Clone(c.callers), func(t *fuzzTarget) bool { return !c.sameIn(t) })
	owns, witness := c.ownDivergences(), c.differingCaller()
	own := cmp.Or(owns...)
	switch {
	case own != nil && witness == nil && c.isExcused(own, clean):
		c.markSame(&f, clean...)
		f.Reason = "its callers behave as before, though " + c.direct.difference(own).String()
	case own != nil && c.listedUnder(own) != "":
		f.Outcome, f.Reason = NotCompared, "it takes part in the difference that is listed under "+c.listedUnder(own)
	case own != nil && own == c.direct.unlikely && own.share != nil && witness == nil && len(c.pair.Callers(c.decl)) > 0:
		f.Outcome, f.Reason = NotCompared, "not all its callers could be run to see whether it matters that "+c.direct.difference(own).String()
	case own != nil:
		f.Outcome, f.Differences = Differs, c.direct.describeAll(owns)
	case c.sameIn(c.direct) && (witness == nil || !c.direct.setDifferenceAside() || c.isExplained(witness)):
		if c.markSame(&f, c.direct); c.direct.onRawLiteral != nil {
			f.Reason = "values built field by field were left out, as " + c.direct.difference(c.direct.onRawLiteral).String()
		}
	case witness != nil && !c.isListed(witness):
		f.Outcome, f.Through, f.Differences = Differs, []string{witness.decl.Name}, witness.describeAll(witness.differences)
	case witness != nil:
		f.Outcome, f.Reason = NotCompared, c.whyNotSame(c.direct)+", and its caller "+witness.decl.Name+" differs"
	case len(clean) > 0:
		c.markSame(&f, clean...)
	default:
		f.Outcome, f.Reason, f.NeedsUnsafe = NotCompared, c.whyNotSame(c.direct), c.direct.needsUnsafe
		trials := append([]*fuzzTarget{c.direct}, c.callers...)
		if i := slices.IndexFunc(trials, func(t *fuzzTarget) bool { return t.unlinked }); i >= 0 {
			f.Reason, f.Unbuilt = trials[i].skipReason, true
		} else if c.direct.skipReason != "" && !f.NeedsUnsafe && !c.decl.IsMain() {
			f.Reason += ", and no caller could stand in for it"
		}
	}
	return f
}

// differingCaller returns a caller that differs on an input that passes through the function.
func (c *changedFunc) differingCaller() *fuzzTarget {
	for _, t := range c.callers {
		if t.worst != nil && (t.passesThrough(t.worst, c.decl.Key) || t.worst.runs[newSide].end != returned || c.pair.RunsAtInit(c.decl)) {
			return t
		}
	}
	return nil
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

// isExplained reports whether a caller's difference passes through a changed function that
// shows one itself, as the caller may.
func (c *changedFunc) isExplained(witness *fuzzTarget) bool {
	return slices.ContainsFunc(c.changes, func(other *changedFunc) bool {
		return cmp.Or(other.direct.worst, other.direct.unlikely) != nil && witness.passesThrough(witness.worst, other.decl.Key)
	})
}

// isListed reports whether a trial's function is in the report itself.
func (c *changedFunc) isListed(t *fuzzTarget) bool {
	return slices.ContainsFunc(c.changes, func(other *changedFunc) bool { return other.direct == t })
}

// isExcused reports whether a private function's difference is its own affair. All its callers
// must have been compared. And either the input is of a kind that they may rule out, or they
// were edited with it, and the difference is too common for them to have missed it.
func (c *changedFunc) isExcused(d *divergence, clean []*fuzzTarget) bool {
	callers := c.pair.Callers(c.decl)
	if len(clean) == 0 || slices.ContainsFunc(callers, func(caller *code.Decl) bool {
		return !slices.ContainsFunc(clean, func(t *fuzzTarget) bool { return t.funcReach[newSide].Has(caller.Key) })
	}) {
		return false
	}
	together := !slices.ContainsFunc(callers, func(caller *code.Decl) bool { return !c.pair.Edited(caller.Key) })
	return d == c.direct.unlikely || together && c.direct.differsOften && !strings.HasSuffix(d.facts[oldSide].Expr, " == nil")
}

func (c *changedFunc) markSame(f *Function, trials ...*fuzzTarget) {
	f.Outcome = Same
	_, f.Unreached = c.coverage(trials...)
	if missed := c.unreachedOfOld(trials...); len(missed) > 0 && len(f.Unreached) == 0 && !c.pair.RunsAtInit(c.decl) {
		f.Reason = fmt.Sprint("no input reached the code that was removed from line ", c.sites[oldSide][missed[0]].Line)
	}
	for _, t := range trials {
		if t.unreachedSize > 0 && f.Reason == "" {
			f.Reason = fmt.Sprint("inputs of size ", t.unreachedSize, ", which the new code names, took too long")
		}
		if f.Inputs += t.inputs; t != c.direct {
			f.Through = append(f.Through, t.decl.Name)
		}
	}
}

func (c *changedFunc) blankFunction() Function {
	pkg := c.listings[newSide]
	f := Function{Package: c.path, Name: "package " + pkg.Name, Line: 1, Path: pkg.Files()[0]}
	if f.Edited = c.decl == nil || c.pair.Edited(c.decl.Key); c.decl != nil {
		f.Name, _, _ = strings.Cut(c.decl.Name, "#")
		f.Path, f.Line = c.decl.Position().Filename, c.decl.Position().Line
	}
	file, _ := filepath.Rel(pkg.Module.Dir, f.Path) // both are absolute
	f.File = filepath.ToSlash(file)
	return f
}
