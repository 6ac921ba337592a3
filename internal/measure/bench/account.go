package bench

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/gotest"
)

// This file accounts for each benchmark of a changed package. One that has no
// verdict is new or gone, which gets a note, or else went uncompared.

const (
	isGone   = "is gone: only the base has it"
	orSkipIt = "or leave it out with --skip-bench"
)

func (c *comparer) account() error {
	var added []Benchmark
	for _, pkg := range c.newPackages {
		c.note(Benchmark{Package: pkg.ImportPath}, "is new: the base has no such package")
		added = append(added, c.headsBenchmarks(pkg)...)
	}
	for _, change := range c.changes {
		added = append(added, c.accountFor(change)...)
	}
	c.noteGonePackages()
	c.notePassedOver()
	if len(added) == 0 {
		return nil
	}
	homes, err := c.formerHomes()
	for _, b := range added {
		if home := homes[b.TopLevel()]; home != "" {
			c.Miss(b.function(), fmt.Sprintf("seems to have moved from %s, and the base cannot run it where it is now", home),
				"compare the move apart from any other change, by making it the base, "+orSkipIt)
		}
	}
	return err
}

// accountFor returns the benchmarks that are new to the package, and have no verdict.
func (c *comparer) accountFor(change *packageChange) (added []Benchmark) {
	if change.unbuilt != nil {
		c.Miss(Benchmark{Package: change.pkg.ImportPath}, "was not compared; on the base, "+brief(change.unbuilt), c.toMendBase(c.base.Tree))
		return nil
	}
	c.noteWorkload(change)
	for _, b := range c.withoutVerdict(change) {
		cause := change.failures[b]
		switch {
		case slices.Contains(change.declared, b.TopLevel()):
			c.accountForOld(change, b, cause)
		case errors.Is(cause, errNotListed):
			c.note(b, "is new, and needs code that the base lacks")
			added = append(added, b)
		default:
			c.note(b, "is new, and could not run on the base: "+brief(cause))
			added = append(added, b)
		}
	}
	c.noteGone(change)
	return added
}

// withoutVerdict returns the head's benchmarks that have none, and then the base's.
func (c *comparer) withoutVerdict(change *packageChange) (left []Benchmark) {
	for _, b := range slices.Concat(change.benchmarks, change.own) {
		if change.failures[b] != nil && !change.has(b) && !slices.Contains(left, b) {
			left = append(left, b)
		}
	}
	return left
}

// accountForOld deals with a benchmark whose function both versions have.
func (c *comparer) accountForOld(change *packageChange, b Benchmark, cause error) {
	hasSibling := slices.ContainsFunc(change.compared, func(j job) bool { return j.TopLevel() == b.TopLevel() })
	hasEditedWorkload := len(change.workload) > 0
	mayBeAdded := hasEditedWorkload || errors.Is(cause, errNotListed)
	isNewCase := mayBeAdded && hasSibling && !slices.Contains(change.own, b)
	differs := fmt.Sprintf("was not compared: the workloads differ (%s), and neither version runs on both sides", c.head.Tree.Names(change.workload))
	if !errors.Is(cause, errNotListed) {
		differs += ": " + brief(cause)
	}
	switch {
	case isNewCase:
		c.note(b, "is new, and needs code that the base lacks")
	case hasEditedWorkload && !change.codeChanged:
		c.note(b, differs)
	case hasEditedWorkload:
		c.Miss(b, differs, "write the benchmark so that it suits both versions, or make the change of interface the base, "+orSkipIt)
	case errors.Is(cause, errNotListed):
		c.Miss(b, "was not compared: the base's code gives it another name", "give it a name that the change does not alter, "+orSkipIt)
	default:
		c.Miss(b, "was not compared; on the base, "+brief(cause), "choose a base on which it runs, "+orSkipIt)
	}
}

// noteWorkload says whose test files and inputs ran, where the two sides' differ.
func (c *comparer) noteWorkload(change *packageChange) {
	if len(change.workload) == 0 {
		return
	}
	if c.BasesWorkload {
		c.accountForContract(change)
		return
	}
	onHeads := false
	for _, j := range change.compared {
		onHeads = onHeads || j.head == c.head
		switch {
		case j.head != c.head:
			c.note(j.Benchmark, "ran on both sides with the base's test files and inputs, as the working tree's do not run on the base")
		case !slices.Contains(change.declared, j.TopLevel()):
			c.note(j.Benchmark, "is new, so it ran on the base with the working tree's test files")
		}
	}
	if onHeads {
		for _, name := range slices.Sorted(maps.Keys(change.renames)) {
			c.note(Benchmark{Package: change.pkg.ImportPath}, fmt.Sprintf("has %s in place of the base's %s, and the two were taken for one", name, change.renames[name]))
		}
		c.note(Benchmark{Package: change.pkg.ImportPath}, fmt.Sprintf(
			"ran on both sides with the working tree's version of %s; a change to code under test in there is not measured", c.head.Tree.Names(change.workload)))
	}
}

// noteGone names the base's benchmarks that the head no longer has, and that were not tried on it.
func (c *comparer) noteGone(change *packageChange) {
	wasTried := func(b Benchmark) bool { return change.has(b) || change.failures[b] != nil }
	for _, b := range change.own {
		_, skips := skipOf(c.head, b)
		if slices.Contains(change.kept, b.TopLevel()) && !slices.Contains(change.benchmarks, b) && !wasTried(b) && !skips {
			c.note(b, isGone)
		}
	}
	for _, name := range c.goneFunctions(change) {
		if !slices.ContainsFunc(change.own, func(b Benchmark) bool { return b.TopLevel() == name && wasTried(b) }) {
			c.note(Benchmark{Package: change.pkg.ImportPath, Name: name}, isGone)
		}
	}
}

func (c *comparer) goneFunctions(change *packageChange) []string {
	return slices.DeleteFunc(c.selected(change.declared), func(name string) bool { return slices.Contains(change.kept, name) })
}

func (c *comparer) noteGonePackages() {
	for _, pkg := range c.base.Packages {
		if c.head.Package(pkg.ImportPath) != nil {
			continue
		}
		for _, name := range c.selected(c.declaredIn(pkg)) {
			c.note(Benchmark{Package: pkg.ImportPath, Name: name}, isGone)
		}
	}
}

// notePassedOver names the folders whose code has changed and that have benchmarks, where
// the patterns miss them. Even ./... misses other modules, and files behind build tags.
func (c *comparer) notePassedOver() {
	if c.head.kindOf("") != BenchmarkKind {
		return
	}
	isDone := map[string]bool{}
	for _, pkg := range c.head.Packages {
		isDone[pkg.Dir] = true
	}
	var dirs []string
	for _, file := range c.differing {
		dir, short := filepath.Dir(file), "/"+filepath.ToSlash(c.head.Tree.ShortPath(file))
		isCode := filepath.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go")
		if !isCode || isDone[dir] || strings.Contains(short, "/vendor/") || strings.Contains(short, "/testdata/") {
			continue
		}
		isDone[dir] = true
		if len(c.selected(benchmarksIn(dir))) > 0 {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) > 0 {
		c.note(Benchmark{}, "the code in "+c.head.Tree.Names(dirs)+" has changed too, but its benchmarks did not run; name its packages, give their --tags, or run whet in their module")
	}
}

// selected returns the benchmark functions that --bench selects.
func (c *comparer) selected(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !gotest.Selects(c.head.Bench, name) })
}

// formerHomes returns, for each benchmark function that has left a folder anywhere
// in the project, that folder.
func (c *comparer) formerHomes() (map[string]string, error) {
	base, head := c.base.Tree, c.head.Tree
	old, baseErr := base.TestDeclarations()
	now, headErr := head.TestDeclarations()
	homes := map[string]string{}
	for _, dir := range slices.Sorted(maps.Keys(old)) {
		for name := range old[dir] {
			if c.head.kindOf("").isRunAs(name) && !now[base.Twin(dir, head)][name] {
				homes[name] = "the folder " + base.Names([]string{dir})
			}
		}
	}
	return homes, errors.Join(baseErr, headErr)
}
