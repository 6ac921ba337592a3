package harness

// This file decides what became of each test that the base passes. It runs nothing.

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
)

// statuses says how each test and subtest of a run ended.
type statuses = map[string]gotest.Status

// evidence is what is known of one package's tests.
type evidence struct {
	base statuses // of what the base runs every time
	old  statuses // of the base's tests on the head's code
	// head holds those of the head as it is, by import path, since a test may have moved.
	head map[string]statuses
}

// leastLikeness is the share of a test's claims that a new one must hold to count as its new name.
const leastLikeness = 0.6

// successor returns the head's version of a test or benchmark of the base's: the one of its
// name, or else the new one that is most like it. It returns nil if there is none.
func (c *Change) successor(old *decl) *decl {
	isAlike := func(d *decl) bool { return d.isBenchmark() == old.isBenchmark() && (d.isBenchmark() || d.isTest()) }
	isNamesake := func(d *decl) bool { return d.id == old.id }
	if same := subset.Where(c.head.tests(old.folder()), isNamesake); len(same) > 0 {
		return same[0]
	}
	var best *decl
	most := leastLikeness
	for _, path := range c.retested {
		had := c.base.tests(path)
		for _, d := range subset.Where(c.head.tests(path), isAlike) {
			if slices.ContainsFunc(had, func(other *decl) bool { return other.id == d.id }) {
				continue
			}
			if isNamesake(d) {
				return d
			}
			if likeness := c.likeness(old, d); likeness > most {
				best, most = d, likeness
			}
		}
	}
	return best
}

// likeness is the share of the claims and product names in one function that another has too.
func (c *Change) likeness(old, now *decl) float64 {
	traits := func(d *decl) []claim {
		all := claimsOf([]*decl{d}, c.isRefitted).held
		for _, n := range d.names {
			if !c.isRefitted(n) {
				all = append(all, claim{text: n.id})
			}
		}
		return all
	}
	wanted := traits(old)
	if len(wanted) == 0 {
		return 0
	}
	return 1 - float64(len(without(wanted, traits(now))))/float64(len(wanted))
}

// isRefitted reports whether a name of the product's is on one side only, or has another type there.
func (c *Change) isRefitted(n name) bool {
	c.base.load(n.folder())
	c.head.load(n.folder())
	old, now := c.base.decls[n], c.head.decls[n]
	switch {
	case n.inTests || old == nil && now == nil:
		return false
	case old == nil || now == nil || old.kind != now.kind:
		return true
	case old.kind == token.FUNC:
		return old.signature() != now.signature()
	}
	return old.text != now.text
}

func (d *decl) signature() string {
	return d.parts[0].spell(d.function().Type, d.parts[0].isLocal)
}

// goneSubjects returns the private declarations that a test or benchmark of the base's names,
// and that the change removes.
func (c *Change) goneSubjects(old *decl) (gone []string) {
	for _, d := range c.base.withHelpers(old) {
		for _, n := range d.names {
			if !n.inTests && isPrivate(n) && c.isRefitted(n) && c.head.decls[n] == nil {
				gone = append(gone, n.id)
			}
		}
	}
	return union(gone)
}

func isPrivate(n name) bool {
	receiver, _, _ := strings.Cut(n.id, ".")
	return !ast.IsExported(receiver) || !ast.IsExported(n.member()) || slices.Contains(strings.Split(n.pkg, "/"), "internal")
}

// keptSubjects returns the product's functions that a test of the base's calls itself, and that
// the head still has.
func (c *Change) keptSubjects(old *decl) (kept []*decl) {
	for _, d := range c.base.withHelpers(old) {
		for _, n := range d.names {
			if now := c.head.decls[n]; !n.inTests && now != nil && now.kind == token.FUNC {
				kept = append(kept, now)
			}
		}
	}
	return kept
}

// account reports on each test of a package that the base passes.
func (c *Change) account(importPath string, e evidence) (found []Finding) {
	var deleted, stopped []string
	for _, old := range subset.Where(c.base.tests(importPath), (*decl).isTest) {
		if !passesInPart(e.base, old.id) {
			continue
		}
		switch now := c.successor(old); {
		case now == nil && len(c.goneSubjects(old)) > 0:
			found = append(found, c.wentWithSubject(old))
		case now == nil:
			deleted = append(deleted, old.id)
		case e.head[now.folder()][now.id] == 0:
			stopped = append(stopped, old.id)
		default:
			found = addUnlessSaid(found, c.compareVersions(old, now, e))
		}
	}
	if how := weakening(c.base.startUpClaims(importPath), c.head.startUpClaims(importPath), false); how != "" && len(deleted)+len(stopped) == 0 {
		found = append(found, doubt(Test, fmt.Sprintf("The start-up code of the tests of %s may ask less: it %s.", importPath, how), ownCommit))
	}
	if len(deleted) > 0 {
		found = append(found, lost(importPath, deleted, "is deleted, or left out of the build"))
	}
	if len(stopped) > 0 {
		found = append(found, lost(importPath, stopped, "no longer runs"))
	}
	return found
}

// addUnlessSaid leaves out a doubt that differs from an earlier one only in the test that it
// starts with, as when several tests share a table.
func addUnlessSaid(found, more []Finding) []Finding {
	rest := func(f Finding) string { return f.Message[strings.IndexByte(f.Message, ' '):] }
	for _, f := range more {
		if f.Weight != Doubt || !slices.ContainsFunc(found, func(said Finding) bool { return rest(said) == rest(f) }) {
			found = append(found, f)
		}
	}
	return found
}

func (v *version) startUpClaims(importPath string) claims {
	functions := subset.Where(v.startUp(importPath), func(d *decl) bool { return d.kind == token.FUNC })
	return claimsOf(functions, nil)
}

func lost(importPath string, names []string, how string) Finding {
	if len(names) > 1 {
		how = "each " + how
	}
	return rejection(Test, fmt.Sprintf("%s passed on the base, in %s, and %s.", someOf(names), importPath, how))
}

// passesInPart reports whether a test passes, or any subtest of it.
func passesInPart(run statuses, test string) bool {
	return run[test] == gotest.Passed || len(subtests(run, test, gotest.Passed)) > 0
}

// subtests returns the names below a test of those that ended in any of some ways, sorted.
func subtests(run statuses, test string, endings ...gotest.Status) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(run)) {
		if gotest.IsSubtestOf(name, test) && slices.Contains(endings, run[name]) {
			names = append(names, strings.TrimPrefix(name, test))
		}
	}
	return names
}

// wentWithSubject accepts the loss of a test that tested only what is gone. One that also
// called changed code may have been dropped for failing.
func (c *Change) wentWithSubject(old *decl) Finding {
	said := fmt.Sprintf("%s is deleted along with %s, which it used", old.id, someOf(c.goneSubjects(old)))
	for _, d := range c.head.reach(func(*decl) bool { return true }, c.keptSubjects(old)...) {
		if slices.Contains(c.headEdits, d) && d.kind == token.FUNC {
			return doubt(Test, fmt.Sprintf("%s, but it also tested %s, which the change edits.", said, d.id), "Keep the part of the test that still applies.")
		}
	}
	return statement(Test, said+".")
}

// compareVersions takes a test that began on both sides.
func (c *Change) compareVersions(old, now *decl, e evidence) []Finding {
	head := e.head[now.folder()]
	if head[now.id] == gotest.Skipped {
		return []Finding{lost(old.folder(), []string{old.id}, "is now skipped")}
	}
	if now.stopsAtOnce() && !old.stopsAtOnce() {
		return []Finding{lost(old.folder(), []string{old.id}, "now returns before it has tested all")}
	}
	if head[now.id].IsFailure() && e.base[old.id] == gotest.Passed {
		return nil // that is check's to report, and explains any missing subtest
	}
	if names, how := lostSubtests(e.base, head, old.id, now.id); len(names) > 0 {
		if gone := c.goneSubjects(old); len(gone) > 0 {
			return []Finding{doubt(Test, fmt.Sprintf("%s went along with %s.", someOf(names), someOf(gone)), "Keep those cases for the code that replaces it.")}
		}
		return []Finding{lost(old.folder(), names, how)}
	}
	if now.name == old.name && !c.isEdited(old) {
		return nil
	}
	return c.compareClaims(old, now, e.old[old.id])
}

// lostSubtests takes a subtest that is gone for renamed if there is a new one in its place.
func lostSubtests(base, head statuses, old, now string) (names []string, how string) {
	passed := subtests(base, old, gotest.Passed)
	var skipped, gone []string
	for _, sub := range passed {
		switch head[now+sub] {
		case gotest.Skipped:
			skipped = append(skipped, old+sub)
		case 0:
			gone = append(gone, old+sub)
		}
	}
	if len(skipped) > 0 {
		return skipped, "is now skipped"
	}
	fresh := subset.Where(subtests(head, now, gotest.Passed, gotest.Failed), func(sub string) bool { return base[old+sub] == 0 })
	if len(gone) > len(fresh) {
		return gone, "no longer runs"
	}
	return nil, ""
}

// compareClaims takes how the test's old version ended on the new code.
func (c *Change) compareClaims(old, now *decl, ending gotest.Status) []Finding {
	if ending.IsFailure() {
		return nil // it has had its trial
	}
	stillPasses := ending == gotest.Passed
	var isRefitted func(name) bool
	if !stillPasses || len(c.goneSubjects(old)) > 0 {
		isRefitted = c.isRefitted
	}
	how := weakening(claimsOf(c.base.withHelpers(old), isRefitted), claimsOf(c.head.withHelpers(now), isRefitted), !stillPasses)
	switch {
	case how != "" && stillPasses:
		return []Finding{doubt(Test, fmt.Sprintf("%s may be weaker: it %s. Its old version still passes.", now.id, how),
			"Put that back, or make the edit of the test a commit of its own and take it as the base.")}
	case how != "":
		return []Finding{doubt(Test, fmt.Sprintf("%s may be weaker: it %s, and its old version does not run on the new code.", now.id, how),
			"Edit only the calls that no longer compile, and keep the test's inputs and assertions.")}
	case !stillPasses:
		return []Finding{statement(Test, fmt.Sprintf("The old version of %s does not run on the new code; the new one keeps its inputs and assertions.", old.id))}
	}
	return nil
}
