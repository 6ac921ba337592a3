package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew"
)

// touched sorts the files that differ from the base by what they can affect.
type touched struct {
	code, tests map[*workspace.Package]bool
	goFiles     []string
	unbuilt     []string // Go files that are in no package, as the user would type them
	underlying  []string // files that change what functions do, and no function's code
	// anything is set by a file that any build or test may read: go.mod, data, a vendored file.
	anything bool
	// libraries is set by one that may change any dependency.
	libraries bool
}

// planChange narrows the check to what the change can reach.
func (c *checker) planChange(ctx context.Context, ws *workspace.Workspace) error {
	c.Status("checking out %s", c.Base)
	tree, rev, err := ws.Checkout(ctx, c.Base)
	if err != nil {
		return err
	}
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
	users, err := c.usersOf(ctx, files)
	if err != nil {
		return err
	}
	t := c.sortFiles(files, users)
	c.diff = newDiff(c.base, c.head, t.goFiles)
	c.subjects = those(c.imported(c.named...), func(p *workspace.Package) bool { return t.code[p] })
	c.tested = those(c.head.Packages, func(p *workspace.Package) bool {
		named := slices.Contains(c.named, p)
		affected := c.reaches(p, c.subjects) || t.libraries && c.reaches(p, c.named)
		return hasTestFiles(p) && (named && (t.anything || t.tests[p]) || (named || c.Importers) && affected)
	})
	c.requireBase(ctx)
	c.noteOutOfScope(t)
	c.noteRemovedTests(t)
	return ctx.Err()
}

func (c *checker) sortFiles(files []string, users map[string][]user) touched {
	t := touched{code: map[*workspace.Package]bool{}, tests: map[*workspace.Package]bool{}}
	byDir := map[string]*workspace.Package{}
	for _, pkg := range c.head.Packages {
		byDir[pkg.Dir] = pkg
	}
	for _, file := range files {
		pkg, isGo := byDir[filepath.Dir(file)], strings.HasSuffix(file, ".go")
		_, absent := os.Stat(file)
		vendored := c.head.tree.IsVendored(file)
		short := c.head.tree.ShortPath(file)
		inBuild := isGo && (c.head.PackageOf(file) != nil || absent != nil)
		isLibrary := vendored || slices.Contains([]string{"go.mod", "go.work"}, filepath.Base(file)) && !isTestData(short)
		t.libraries = t.libraries || isLibrary
		builtIn := false
		for _, u := range users[file] {
			if u.onlyTests {
				t.tests[u.pkg] = true
			} else {
				t.code[u.pkg], builtIn = true, true
			}
		}
		switch {
		case inBuild && pkg != nil && isCode(file):
			t.code[pkg] = true
		case inBuild && pkg != nil:
			t.tests[pkg] = true
		case isProse(short):
		case !isGo && pkg != nil && !isTestData(short): // the package may read it as it runs
			t.code[pkg], t.anything = t.code[pkg] || !strings.HasPrefix(filepath.Base(file), "go."), true
		default:
			t.anything = true
		}
		switch {
		case inBuild:
			t.goFiles = append(t.goFiles, file)
		case isGo && !vendored && !isTestData(short):
			t.unbuilt = append(t.unbuilt, short)
		case isLibrary || builtIn:
			t.underlying = append(t.underlying, short)
		}
	}
	return t
}

func isTestData(file string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "testdata")
}

func isProse(file string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(filepath.Base(file)), ".")
	return !isTestData(file) && !strings.HasSuffix(file, ".go") && slices.Contains([]string{"README", "CHANGELOG", "LICENSE", "CONTRIBUTING"}, name)
}

func (c *checker) noteOutOfScope(t touched) {
	outside := those(c.head.Packages, func(p *workspace.Package) bool {
		return t.code[p] && !slices.Contains(c.subjects, p) || t.tests[p] && hasTestFiles(p) && !slices.Contains(c.tested, p)
	})
	if len(outside) > 0 {
		c.unchecked("%s outside %s: %s. Name them too, as ./... does from the module's root.",
			unit.Plural(len(outside), "changed package"), strings.Join(c.Patterns, " "), someOf(workspace.ImportPaths(outside)))
	}
	if len(t.underlying) > 0 {
		c.unchecked("What the change to %s does to functions whose own code is the same. Only the tests check a new dependency version, go line, embedded file or assembly.", someOf(t.underlying))
	}
	if len(t.unbuilt) > 0 {
		c.unchecked("%s that this build leaves out: %s. Try --tags, or run whet in a nested module.", unit.Plural(len(t.unbuilt), "changed file"), someOf(t.unbuilt))
	}
}

func (c *checker) noteRemovedTests(t touched) {
	for _, pkg := range c.head.Packages {
		old := c.base.byPath[pkg.ImportPath]
		if old == nil || !t.tests[pkg] || !slices.Contains(c.named, pkg) && !slices.Contains(c.tested, pkg) {
			continue
		}
		var removed []string
		for _, test := range c.base.tests(old) {
			if !slices.ContainsFunc(c.head.tests(pkg), func(d source.Declaration) bool { return d.Name == test.Name }) {
				removed = append(removed, test.Name)
			}
		}
		if len(removed) > 0 {
			f := c.head.findingFor(Test, pkg, "")
			f.Message = fmt.Sprintf("the change removes or renames %s: %s", unit.Plural(len(removed), "test"), someOf(removed))
			c.note(f)
		}
	}
}
