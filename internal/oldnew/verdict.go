package oldnew

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/code"
)

func (t *trial) ran() bool { return t.started && t.obstacle == "" }

// leavesDoubt reports whether a trial set a difference aside, which a caller may yet show fairly.
func (t *trial) leavesDoubt() bool { return t.forged != nil || t.spoiler != "" }

// sameIn reports whether a trial ran the function's changed code, and saw no difference.
func (c *change) sameIn(t *trial) bool { return c.whyNotSame(t) == "" }

func (c *change) whyNotSame(t *trial) string {
	switch reached, missed := c.coverage(t); {
	case !t.ran():
		return cmp.Or(t.obstacle, "it was not run")
	case t.found != nil:
		return "it differs"
	case t.doubtful != nil:
		return "it differs on input that it may never get"
	case t.forged != nil && (!reached || len(missed) > 0 || t.inputs == 0):
		return "it differs only on a value built field by field, which real code may never make: " + t.difference(t.forged).String()
	case t.unsteady:
		return "it disagrees with itself" + causes(t.traits())
	case t.inputs == 0 && t.spoiler != "":
		return "its inputs come from " + t.spoiler + ", which differs"
	case t.inputs == 0 && t.failed > 0:
		return "every input made it panic, or took too much time or memory"
	case t.inputs == 0:
		return "no arguments for it could be made: their constructors refused every input"
	case !t.varied:
		return "it gave and changed nothing that whet can see"
	case !reached || c.onlyRemoves() && len(c.unreachedOfOld(t)) == len(c.changedSites(before)):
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
func (c *change) coverage(trials ...*trial) (reached bool, missed []int) {
	entered, changed, hit := false, false, false
	for i, site := range c.sites[after] {
		if site.Function != c.decl.Key {
			continue
		}
		ran := slices.ContainsFunc(trials, func(t *trial) bool { return t.reached[after][i] })
		entered, changed, hit = entered || ran, changed || site.Changed, hit || ran && site.Changed
		if site.Changed && !ran {
			missed = append(missed, site.Line)
		}
	}
	slices.Sort(missed)
	// What runs only as the package loads is seen through the variables that it sets.
	if len(missed) == 0 && slices.Contains(trials, c.direct) || c.pair.RunsAtStart(c.decl) && !entered && !slices.Contains(trials, c.direct) {
		return true, nil
	}
	return hit || entered && !changed, slices.Compact(missed)
}

// changedSites returns the statements of one version of the function that the other lacks.
func (c *change) changedSites(side int) (indices []int) {
	for i, site := range c.sites[side] {
		if site.Function == c.decl.Key && site.Changed {
			indices = append(indices, i)
		}
	}
	return indices
}

func (c *change) onlyRemoves() bool {
	return len(c.changedSites(after)) == 0 && len(c.changedSites(before)) > 0
}

// unreachedOfOld returns those of the old version's changed sites that some trials missed.
func (c *change) unreachedOfOld(trials ...*trial) []int {
	return slices.DeleteFunc(c.changedSites(before), func(i int) bool {
		return slices.ContainsFunc(trials, func(t *trial) bool { return t.reached[before][i] })
	})
}

func (c *change) verdict() Function {
	f := c.verdictInSequence()
	if t := c.raceWitness(); t != nil {
		if f.Outcome != Differs {
			if f = c.place(); t != c.direct {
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
func (c *change) ownDivergences() []*divergence {
	if c.direct.found == nil && c.direct.doubtful != nil {
		return []*divergence{c.direct.doubtful}
	}
	if own := slices.DeleteFunc(slices.Clone(c.direct.differences), func(d *divergence) bool { return c.listedUnder(d) != "" }); len(own) > 0 {
		return own
	}
	return c.direct.differences
}

// verdictInSequence goes by the calls that were made one after another.
func (c *change) verdictInSequence() Function {
	f := c.place()
	if c.decl == nil {
		f.Outcome, f.Reason, f.Unbuilt = NotCompared, c.obstacle, c.unbuilt
		return f
	}
	clean := slices.DeleteFunc(slices.Clone(c.callers), func(t *trial) bool { return !c.sameIn(t) })
	owns, witness := c.ownDivergences(), c.witness()
	own := cmp.Or(owns...)
	switch {
	case own != nil && witness == nil && c.isExcused(own, clean):
		c.same(&f, clean...)
		f.Reason = "its callers behave as before, though " + c.direct.difference(own).String()
	case own != nil && c.listedUnder(own) != "":
		f.Outcome, f.Reason = NotCompared, "it takes part in the difference that is listed under "+c.listedUnder(own)
	case own != nil && own == c.direct.doubtful && own.share != nil && witness == nil && len(c.pair.Callers(c.decl)) > 0:
		f.Outcome, f.Reason = NotCompared, "not all its callers could be run to see whether it matters that "+c.direct.difference(own).String()
	case own != nil:
		f.Outcome, f.Differences = Differs, c.direct.describeAll(owns)
	case c.sameIn(c.direct) && (witness == nil || !c.direct.leavesDoubt() || c.isExplained(witness)):
		if c.same(&f, c.direct); c.direct.forged != nil {
			f.Reason = "values built field by field were left out, as " + c.direct.difference(c.direct.forged).String()
		}
	case witness != nil && !c.isListed(witness):
		f.Outcome, f.Through, f.Differences = Differs, []string{witness.decl.Name}, witness.describeAll(witness.differences)
	case witness != nil:
		f.Outcome, f.Reason = NotCompared, c.whyNotSame(c.direct)+", and its caller "+witness.decl.Name+" differs"
	case len(clean) > 0:
		c.same(&f, clean...)
	default:
		f.Outcome, f.Reason, f.NeedsUnsafe = NotCompared, c.whyNotSame(c.direct), c.direct.needsTrust
		trials := append([]*trial{c.direct}, c.callers...)
		if i := slices.IndexFunc(trials, func(t *trial) bool { return t.unlinked }); i >= 0 {
			f.Reason, f.Unbuilt = trials[i].obstacle, true
		} else if c.direct.obstacle != "" && !f.NeedsUnsafe && !c.decl.IsMain() {
			f.Reason += ", and no caller could stand in for it"
		}
	}
	return f
}

// witness returns a caller that differs on an input that passes through the function.
func (c *change) witness() *trial {
	for _, t := range c.callers {
		if t.found != nil && (t.hits(t.found, c.decl.Key) || t.found.runs[after].end != returned || c.pair.RunsAtStart(c.decl)) {
			return t
		}
	}
	return nil
}

// listedUnder names the function whose call shows a divergence, if that is another, which
// changed and shows one itself. Either may be at fault, and one finding will do.
func (c *change) listedUnder(d *divergence) string {
	t := c.trials[c.lastCall(d).Key]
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
func (c *change) isExplained(witness *trial) bool {
	return slices.ContainsFunc(c.changes, func(other *change) bool {
		return cmp.Or(other.direct.found, other.direct.doubtful) != nil && witness.hits(witness.found, other.decl.Key)
	})
}

// isListed reports whether a trial's function is in the report itself.
func (c *change) isListed(t *trial) bool {
	return slices.ContainsFunc(c.changes, func(other *change) bool { return other.direct == t })
}

// isExcused reports whether a private function's difference is its own affair. All its callers
// must have been compared. And either the input is of a kind that they may rule out, or they
// were edited with it, and the difference is too common for them to have missed it.
func (c *change) isExcused(d *divergence, clean []*trial) bool {
	callers := c.pair.Callers(c.decl)
	if len(clean) == 0 || slices.ContainsFunc(callers, func(caller *code.Decl) bool {
		return !slices.ContainsFunc(clean, func(t *trial) bool { return t.own[after].Has(caller.Key) })
	}) {
		return false
	}
	together := !slices.ContainsFunc(callers, func(caller *code.Decl) bool { return !c.pair.Edited(caller.Key) })
	return d == c.direct.doubtful || together && c.direct.common && !strings.HasSuffix(d.facts[before].Expr, " == nil")
}

func (c *change) same(f *Function, trials ...*trial) {
	f.Outcome = Same
	_, f.Unreached = c.coverage(trials...)
	if missed := c.unreachedOfOld(trials...); len(missed) > 0 && len(f.Unreached) == 0 && !c.pair.RunsAtStart(c.decl) {
		f.Reason = fmt.Sprint("no input reached the code that was removed from line ", c.sites[before][missed[0]].Line)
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

func (c *change) place() Function {
	pkg := c.listings[after]
	f := Function{Package: c.path, Name: "package " + pkg.Name, Line: 1, Path: pkg.Files()[0]}
	if f.Edited = c.decl == nil || c.pair.Edited(c.decl.Key); c.decl != nil {
		f.Name, _, _ = strings.Cut(c.decl.Name, "#")
		f.Path, f.Line = c.decl.Position().Filename, c.decl.Position().Line
	}
	file, _ := filepath.Rel(pkg.Module.Dir, f.Path) // both are absolute
	f.File = filepath.ToSlash(file)
	return f
}
