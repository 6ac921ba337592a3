package check

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew"
)

// planChange narrows the check to what the change can reach.
func (c *checker) planChange(ctx context.Context, tree *workspace.Tree, rev workspace.Revision) error {
	if err := os.MkdirAll(tree.Dir(), 0o777); err != nil { // the working directory may be new
		return err
	}
	files, err := c.alignBase(tree)
	if err != nil {
		return err
	}
	c.base, _ = newVersion(ctx, tree, c.Tests) // requireBase asks why, where it matters
	if err := tree.Vouch(ctx, c.named, files); err != nil {
		c.report.Incomplete = "the base is not known: " + err.Error()
		c.unchecked("The change as a whole: %s", c.report.Incomplete)
	}
	c.report.Base, c.report.Change = &rev, &Change{Files: len(files), Functions: []oldnew.Function{}}
	if rev.MergeBase && len(files) == 0 {
		c.unchecked("What %s has gained since HEAD left it. To compare with its tip, give `--base %[1]s^0`.", rev.Name)
	}
	touched, err := c.head.tree.Touched(ctx, files, c.head.Packages, tree, c.base.Packages)
	if err != nil {
		return err
	}
	c.narrowTo(touched)
	c.requireBase(ctx)
	c.noteOutOfScope(touched)
	c.noteRemovedTests(touched)
	return ctx.Err()
}

// narrowTo picks the packages to report on, and those to test.
func (c *checker) narrowTo(t workspace.Touched) {
	c.diff, c.editedTests = newDiff(c.base, c.head, t.GoFiles), t.Tests
	c.onlyFunctions = c.isInFunctions(t)
	c.subjects = subset.Where(c.imported(c.named...), func(p *workspace.Package) bool { return t.Code[p] })
	c.tested = subset.Where(c.head.Packages, func(p *workspace.Package) bool {
		seesNewLibrary := t.Libraries && c.reaches(p, c.named)
		isAffected := c.reaches(p, c.subjects) || seesNewLibrary
		switch {
		case !hasTestFiles(p):
			return false
		case slices.Contains(c.named, p):
			return isAffected || t.AnyTest || t.Tests[p]
		}
		return isAffected && c.Importers
	})
}

func (c *checker) noteOutOfScope(t workspace.Touched) {
	outside := subset.Where(c.head.Packages, func(p *workspace.Package) bool {
		isUnreported := t.Code[p] && !slices.Contains(c.subjects, p)
		isUntested := t.Tests[p] && hasTestFiles(p) && !slices.Contains(c.tested, p)
		return isUnreported || isUntested
	})
	if len(outside) > 0 {
		c.unchecked("%s outside %s: %s. Name them too, as ./... does from the module's root.",
			unit.Plural(len(outside), "changed package"), strings.Join(c.Patterns, " "),
			someOf(workspace.ImportPaths(outside)))
	}
	if len(t.Underlying) > 0 {
		c.gap(fmt.Sprintf("What the change to %s does to functions whose own code is the same.", someOf(t.Underlying)),
			"Only the tests check a new dependency version, go line, embedded file or assembly, so commit that apart.")
	}
	if len(t.Unbuilt) > 0 {
		c.gap(fmt.Sprintf("%s that this build leaves out: %s.", unit.Plural(len(t.Unbuilt), "changed file"), someOf(t.Unbuilt)),
			"Try --tags, or run whet in a nested module.")
	}
}

// removedTests returns the test functions of a package that only the base has.
func (c *checker) removedTests(pkg *workspace.Package) (removed []string) {
	if c.base == nil || c.base.byPath[pkg.ImportPath] == nil {
		return nil
	}
	kept := c.head.tests(pkg)
	for _, test := range c.base.tests(c.base.byPath[pkg.ImportPath]) {
		if !slices.ContainsFunc(kept, func(d source.Declaration) bool { return d.Name == test.Name }) {
			removed = append(removed, test.Name)
		}
	}
	return removed
}

func (c *checker) noteRemovedTests(t workspace.Touched) {
	for _, pkg := range c.head.Packages {
		isInScope := slices.Contains(c.named, pkg) || slices.Contains(c.tested, pkg)
		if !t.Tests[pkg] || !isInScope {
			continue
		}
		if removed := c.removedTests(pkg); len(removed) > 0 {
			f := c.head.findingFor(Test, pkg, "")
			f.Message = fmt.Sprintf("the change removes or renames %s: %s",
				unit.Plural(len(removed), "test"), someOf(removed))
			c.note(f)
		}
	}
}
