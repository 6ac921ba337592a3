package oldnew

import (
	"cmp"
	"go/constant"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
)

// These bound the callers that are run for one function, and those that are looked at.
const maxCallers, maxVisited = 3, 24

// A change is a changed function, and the trials that can speak for it.
type change struct {
	*subject
	decl    *code.Decl // nil where the package could not be read
	direct  *trial
	callers []*trial
}

func (s *subject) newChange(d *code.Decl) *change {
	c := &change{subject: s, decl: d, direct: s.trialOf(d)}
	c.direct.wanted = true
	// The callers of a function that may do harm may do it too.
	if s.obstacle == "" && !c.direct.needsTrust && (c.direct.obstacle != "" || !isPublic(d)) {
		c.callers = s.callersOf(d)
	}
	for _, t := range c.callers {
		t.wanted = true
	}
	return c
}

// callersOf returns the trials of the nearest public callers, or else of the farthest private ones.
func (s *subject) callersOf(d *code.Decl) []*trial {
	var public, private []*trial
	queue := []*code.Decl{d}
	for i := 0; i < min(len(queue), maxVisited) && len(public) < maxCallers; i++ {
		if t := s.trialOf(queue[i]); i > 0 && t.obstacle == "" {
			if isPublic(t.decl) {
				public = append(public, t)
				continue
			}
			private = slices.Insert(private, 0, t)
		}
		queue = distinct(append(queue, s.pair.Callers(queue[i])...))
	}
	// A private caller adds nothing where a public one leads to it.
	private = slices.DeleteFunc(private, func(t *trial) bool {
		return !s.pair.Edited(t.decl.Key) && slices.ContainsFunc(public, func(p *trial) bool { return p.own[after].Has(t.decl.Key) })
	})
	return append(public, private[:min(len(private), maxCallers)]...)
}

func (c *change) firstTrials() []*trial {
	if c.decl == nil {
		return nil
	}
	return []*trial{c.direct}
}

// secondTrials returns the callers if the function alone was not shown to be the same,
// and tells them the values that it differed on.
func (c *change) secondTrials() []*trial {
	if c.decl == nil || c.sameIn(c.direct) {
		return nil
	}
	if d := cmp.Or(c.direct.found, c.direct.doubtful); d != nil {
		for v := range input.Walk(d.program) {
			for _, t := range c.callers {
				t.near.Add(constant.MakeString(v.Text), constant.MakeInt64(int64(v.Bits)))
			}
		}
	}
	return c.callers
}

func (t *trial) ran() bool { return t.started && t.obstacle == "" }

// sameIn reports whether a trial ran the function's changed code, and saw no difference.
func (c *change) sameIn(t *trial) bool { return c.whyNotSame(t) == "" }

func (c *change) whyNotSame(t *trial) string {
	switch {
	case !t.ran():
		return cmp.Or(t.obstacle, "it was not run")
	case t.found != nil:
		return "it differs"
	case t.doubtful != nil && !t.isForged(t.doubtful):
		return "it differs on input that it may never get"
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
	}
	if reached, _ := c.coverage(t); !reached && t.doubtful != nil {
		return "it differs only on values built field by field, which real code may never make"
	} else if !reached {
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
	return ", perhaps through " + strings.Join(append(words, "the order of a map"), " or ")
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

func (c *change) verdict() Function {
	f := c.place()
	if c.decl == nil {
		f.Outcome, f.Reason = NotCompared, c.obstacle
		return f
	}
	clean := slices.DeleteFunc(slices.Clone(c.callers), func(t *trial) bool { return !c.sameIn(t) })
	own := c.direct.found
	if d := c.direct.doubtful; own == nil && d != nil && !c.direct.isForged(d) {
		own = d
	}
	witness := c.witness()
	switch {
	case own != nil && witness == nil && c.isExcused(own, clean):
		d := c.direct.difference(own)
		c.same(&f, clean...)
		f.Reason = "its callers behave as before, though for " + d.Input + " the old code gives " + d.Old + " and the new gives " + d.New
	case own != nil:
		f.Outcome, f.Difference = Differs, c.direct.difference(own)
	case c.sameIn(c.direct):
		c.same(&f, c.direct)
	case witness != nil && !c.isListed(witness):
		f.Outcome, f.Through, f.Difference = Differs, []string{witness.decl.Name}, witness.difference(witness.found)
	case witness != nil:
		f.Outcome, f.Reason = NotCompared, c.whyNotSame(c.direct)+", and its caller "+witness.decl.Name+" differs"
	case len(clean) > 0:
		c.same(&f, clean...)
	default:
		f.Outcome, f.Reason, f.NeedsUnsafe = NotCompared, c.whyNotSame(c.direct), c.direct.needsTrust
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
	for _, t := range trials {
		if f.Inputs += t.inputs; t != c.direct {
			f.Through = append(f.Through, t.decl.Name)
		}
	}
}

func (c *change) place() Function {
	pkg := c.listings[after]
	f := Function{Package: c.path, Name: "package " + pkg.Name, Line: 1, Path: pkg.Files()[0]}
	if c.decl != nil {
		f.Name, _, _ = strings.Cut(c.decl.Name, "#")
		f.Path, f.Line = c.decl.Position().Filename, c.decl.Position().Line
	}
	file, _ := filepath.Rel(pkg.Module.Dir, f.Path) // both are absolute
	f.File = filepath.ToSlash(file)
	return f
}
