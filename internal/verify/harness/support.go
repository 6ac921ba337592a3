package harness

// This file finds an edit of code that lies in product files and serves only the benchmarks.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

// editedSupport doubts a gain that may come from the benchmark's own machinery, or from
// running another function under the old one's name.
func (c *Change) editedSupport(gain bench.Benchmark) (found []Finding) {
	isIt := func(d *decl) bool { return d.id == gain.TopLevel() }
	ran, other := c.base, c.head
	if !slices.ContainsFunc(c.base.tests(gain.Package), isIt) {
		ran, other = c.head, c.base
	}
	benchmark := ran.withHelpers(subset.Where(ran.tests(gain.Package), isIt)...)
	say := func(format string, args ...any) {
		found = append(found, doubt(Workload, gain.TopLevel()+" "+fmt.Sprintf(format, args...)+".", ownCommit))
	}
	for _, d := range ran.reach(func(*decl) bool { return true }, benchmark...) {
		now := c.head.decls[d.name]
		isNamed := slices.ContainsFunc(benchmark, func(b *decl) bool { return slices.Contains(b.names, d.name) })
		switch {
		case d.inTests || !slices.Contains(c.baseEdits, d) && !slices.Contains(c.headEdits, d):
		case other.decls[d.name] == nil && isNamed:
			say("uses %s, which only one side has, and so ran something else in its place on the other", d.id)
		case now != nil && c.base.decls[d.name] != nil && now.kind == token.FUNC && c.head.servesOnlyTests(now):
			say("runs %s (%s), which the change edits and no product code uses, so the gain may be the benchmark's own", d.id, now.place())
		}
	}
	for _, d := range c.headEdits {
		hides := d.pkg == gain.Package && types.Universe.Lookup(d.id) != nil && c.base.decls[d.name] == nil
		if hides && usesPredeclared(benchmark, d.id) {
			say("uses the predeclared %s, which the change hides with its own (%s)", d.id, d.place())
		}
	}
	return found
}

func usesPredeclared(decls []*decl, id string) bool {
	for _, d := range decls {
		for f, node := range d.nodes() {
			if e, ok := node.(*ast.Ident); ok && f.isBuiltin(e, id) {
				return true
			}
		}
	}
	return false
}

// servesOnlyTests reports whether a function takes part in testing, or is private and out of
// reach of all that is not.
func (v *version) servesOnlyTests(function *decl) bool {
	for f, node := range function.nodes() {
		if used := f.library(node); used == "testing.B" || used == "testing.TB" {
			return true
		}
	}
	return !v.isUsedByProduct(function, v.isEntry)
}

// isUsedByProduct reports whether a declaration is an entry, or is led to by one in its package.
func (v *version) isUsedByProduct(used *decl, isEntry func(*decl) bool) bool {
	isBeside := func(d *decl) bool { return d.pkg == used.pkg && !d.inTests }
	if isEntry(used) {
		return true
	}
	return slices.Contains(v.reach(isBeside, subset.Where(v.product(used.pkg), isEntry)...), used)
}

// isEntry reports whether a program may run a declaration without naming it in its package.
// A method may be called through an interface.
func (v *version) isEntry(d *decl) bool {
	isMethod := d.id != d.member()
	if isMethod || d.runsAtStart() || d.id == "main" || !isPrivate(d.name) {
		return true
	}
	return ast.IsExported(d.id) && v.isImported(d.pkg)
}

// isImported reports whether any product code imports a package.
func (v *version) isImported(importPath string) bool {
	if _, isKnown := v.imported[importPath]; !isKnown {
		v.imported[importPath] = false
		for _, pkg := range v.packages {
			if v.mentions(codeOf(pkg), importPath+`"`) {
				v.imported[importPath] = true
				break
			}
		}
	}
	return v.imported[importPath]
}
