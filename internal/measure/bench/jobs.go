package bench

// This file finds the packages that changed, and for each of their benchmarks two
// versions that run it on the same workload.

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A packageChange is a package with benchmarks whose inputs may differ on the base,
// and what has become of those benchmarks so far.
type packageChange struct {
	pkg            *workspace.Package // the head's
	benchmarks     []Benchmark        // the head's
	workload       []string           // the test files and inputs that differ, by the head's paths
	codeChanged    bool               // whether anything else does
	dataChanged    bool               // whether that may include a data file
	renames        map[string]string  // the base's name for each of the code's that the head has altered
	declared, kept []string           // the benchmark functions in the base's own test files, and in the head's

	roles *fileRoles
	// contract is what runs with the base's workload because the request asks for that.
	contract []Benchmark

	unbuilt  error // why the base does not build, whatever the workload
	compared []job
	failures map[Benchmark]error // the first that each met with, on either workload
	// own is what the base runs with its own workload. It is known where that is the
	// head's too, or had to be tried.
	own []Benchmark
}

// errNotListed says that a version ran, and did not come to the benchmark.
var errNotListed = errors.New("it does not compile there, or has another name")

// findChanges sorts the head's packages into the unchanged, the new and the changed.
func (c *comparer) findChanges(ctx context.Context, sameCode map[string]bool) error {
	head, base := c.head.Tree, c.base.Tree
	sources, err := head.Sources(ctx, c.head.Packages)
	if err != nil {
		return err
	}
	baseSources, _ := base.Sources(ctx, c.base.Packages) // a base that can't be listed won't build either
	productStrings := sync.OnceValue(func() mentions { return newMentions(stringsIn(head.ProductFiles())) })
	c.noteOutside(sources, baseSources)
	for _, pkg := range c.head.Packages {
		name := pkg.ImportPath
		files := newFileRoles(pkg, c.head.Args, c.head.opened[name], sources[name], sourcesIn(head, base, baseSources[name]), productStrings)
		isKnown := c.weighDoubts(pkg, files)
		switch {
		case c.base.Package(name) == nil && c.BasesWorkload && len(pkg.GoFiles)+len(pkg.CgoFiles) == 0:
			c.changes = append(c.changes, c.newChange(pkg, files)) // it is all workload, which the base can be given
		case c.base.Package(name) == nil:
			c.addNewPackage(ctx, pkg, isKnown)
		case sameCode[name] && c.hasSameData(pkg, files):
			if isKnown {
				c.Unchanged = append(c.Unchanged, name)
			}
		default:
			c.changes = append(c.changes, c.newChange(pkg, files))
		}
	}
	return ctx.Err()
}

// hasSameData reports whether the files that a package's benchmarks read, or may, are unchanged.
func (c *comparer) hasSameData(pkg *workspace.Package, files *fileRoles) bool {
	return c.head.Tree.SameFiles(c.base.Tree, c.head.opened[pkg.ImportPath]) && !slices.ContainsFunc(c.differing, files.mayBeRead)
}

// noteOutside names the folders outside the repository that both versions are built from.
func (c *comparer) noteOutside(head, base map[string]workspace.Sources) {
	shared := map[string]bool{}
	for name, sources := range head {
		for _, dir := range sources.Outside {
			if slices.Contains(base[name].Outside, dir) {
				shared[dir] = true
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(shared)) {
		c.note(Benchmark{}, dir+" is outside the repository, so both sides are built from it as it is now, and a change there is not compared")
	}
}

// sourcesIn returns one tree's sources under another's paths.
func sourcesIn(to, from *workspace.Tree, s workspace.Sources) workspace.Sources {
	return workspace.Sources{Code: twinsIn(to, from, s.Code), Tests: twinsIn(to, from, s.Tests), Libraries: s.Libraries}
}

func twins(files []string, from, to *Suite) []string { return twinsIn(to.Tree, from.Tree, files) }

func twinsIn(to, from *workspace.Tree, files []string) (twins []string) {
	for _, file := range files {
		twins = append(twins, from.Twin(file, to))
	}
	return twins
}

// weighDoubts reports whether the base's version of the package is known.
func (c *comparer) weighDoubts(pkg *workspace.Package, files *fileRoles) (isKnown bool) {
	isKnown = true
	for _, doubt := range c.base.Tree.Doubts(files.underTest(), c.differing) {
		subject := Benchmark{Package: pkg.ImportPath}
		if doubt.Waived {
			c.note(subject, "is built from a file that has no history: "+doubt.Cause)
		} else {
			c.Miss(subject, "has no known base: "+doubt.Cause, doubt.Next)
			isKnown = false
		}
	}
	return isKnown
}

// addNewPackage tells a package that the base lacks from one that it cannot load.
func (c *comparer) addNewPackage(ctx context.Context, pkg *workspace.Package, isKnown bool) {
	subject, dir := Benchmark{Package: pkg.ImportPath}, c.head.Tree.Twin(pkg.Dir, c.base.Tree)
	entries, _ := os.ReadDir(dir) // the base may have no such folder
	hasCode := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
	if hasCode {
		_, err := c.base.Tree.ListValid(ctx, []string{pkg.ImportPath})
		if err == nil || !strings.Contains(err.Error(), "build constraints exclude all") {
			cause := cmp.Or(err, errors.New("the patterns do not match it"))
			c.Miss(subject, "does not load on the base: "+cause.Error(), c.toMendBase(c.base.Tree))
			return
		}
	}
	if isKnown {
		c.newPackages = append(c.newPackages, pkg)
	}
}

func (c *comparer) newChange(pkg *workspace.Package, files *fileRoles) *packageChange {
	change := &packageChange{
		pkg: pkg, benchmarks: c.headsBenchmarks(pkg), declared: c.declaredIn(c.base.Package(pkg.ImportPath)),
		kept: c.declaredIn(pkg), codeChanged: files.librariesDiffer, failures: map[Benchmark]error{}, roles: files,
	}
	var unclear, code []string
	for _, file := range c.differing {
		role := files.roleOf(file)
		if !change.dataChanged && role != workloadRole {
			change.dataChanged = files.mayBeRead(file)
		}
		switch role {
		case workloadRole:
			change.workload = append(change.workload, file)
		case unclearRole:
			unclear = append(unclear, file)
			fallthrough
		case codeRole:
			change.codeChanged, code = true, append(code, file)
		}
	}
	base, head := c.base.Tree, c.head.Tree
	change.renames = findRenames(versions(base, head, code), versions(base, head, change.workload))
	c.noteUnclear(pkg, unclear, files.opened)
	return change
}

// noteUnclear names the files that may be the benchmarks' input, and yet count as code.
func (c *comparer) noteUnclear(pkg *workspace.Package, files []string, opened map[string]bool) {
	if len(files) == 0 {
		return
	}
	const next = "keep a benchmark's input in testdata to give both the same"
	subject := Benchmark{Package: pkg.ImportPath}
	message := "uses " + c.head.Tree.Names(files) + ", of which each side had its own version, as part of the change"
	if c.BasesWorkload && slices.ContainsFunc(files, func(file string) bool { return opened[file] }) {
		c.Miss(subject, message, next)
	} else {
		c.note(subject, message+"; "+next)
	}
}

// versions returns the base's and the head's text of the Go files among the head's paths.
func versions(base, head *workspace.Tree, files []string) (texts [2][][]byte) {
	for _, file := range files {
		if filepath.Ext(file) != ".go" {
			continue
		}
		for side, tree := range []*workspace.Tree{base, head} {
			text, _ := tree.ReadFile(head.Twin(file, tree)) // one side may lack it
			texts[side] = append(texts[side], text)
		}
	}
	return texts
}

func (c *comparer) headsBenchmarks(pkg *workspace.Package) []Benchmark {
	return slices.DeleteFunc(slices.Clone(c.head.Benchmarks), func(b Benchmark) bool { return b.Package != pkg.ImportPath })
}

// declaredIn returns a package's functions that are of the kind that is compared.
func (c *comparer) declaredIn(pkg *workspace.Package) (names []string) {
	if pkg == nil {
		return nil
	}
	for _, file := range pkg.TestFiles() {
		more, _ := functionsIn(file, c.head.kindOf(pkg.ImportPath)) // a file that doesn't parse has no benchmark to compare with
		names = append(names, more...)
	}
	return names
}

// testsDiffer reports whether a test file in a package's folder does.
func (c *comparer) testsDiffer(pkg *workspace.Package) bool {
	return slices.ContainsFunc(c.differing, func(file string) bool {
		return filepath.Dir(file) == pkg.Dir && strings.HasSuffix(file, "_test.go")
	})
}

// A listing is what one version runs of a package.
type listing struct {
	*Suite
	found []Benchmark
	err   error
}

// isUnbuilt reports whether the listing failed before the binary could run.
func (l listing) isUnbuilt() bool {
	_, ran := errors.AsType[*Failure](l.err)
	return l.err != nil && !ran
}

func listPackage(ctx context.Context, s *Suite, importPath string) listing {
	found, err := s.list(ctx, s.Package(importPath))
	return listing{s, found, err}
}

// listWithWorkload lists one version's code under another's workload files.
func listWithWorkload(ctx context.Context, code, donor *Suite, importPath string, files []string) listing {
	for try := 0; ; try++ {
		s, err := withWorkload(ctx, code, donor, importPath, files)
		if err == nil {
			return listPackage(ctx, s, importPath)
		}
		pruned := pruneHelpers(donor.Tree, files, err.Error())
		if pruned == donor.Tree || try == MaxPrunings {
			return listing{err: err}
		}
		donor = donor.Edited(pruned)
	}
}

var helperPosition = lazy.Regexp(`(?m)^(.+\.go):(\d+):\d+: `)

// pruneHelpers blanks the declarations that the compiler complains of in the workload's
// files that are not test files.
func pruneHelpers(tree *workspace.Tree, files []string, complaints string) *workspace.Tree {
	for _, match := range helperPosition().FindAllStringSubmatch(complaints, -1) {
		line, _ := strconv.Atoi(match[2])
		for _, file := range files {
			isNamed := filepath.Clean(match[1]) == tree.ShortPath(file) || match[1] == tree.UserPath(file)
			if isNamed && !strings.HasSuffix(file, "_test.go") {
				tree = blank(tree, file, func(decl ast.Node, from, to int) bool { return from <= line && line <= to && isOptional(decl) })
			}
		}
	}
	return tree
}

// whyNot returns why the version cannot run a benchmark, or nil if it may.
func (l listing) whyNot(b Benchmark) error {
	failure, failed := errors.AsType[*Failure](l.err)
	switch {
	case failed && failure.cause.Benchmark != "":
		return nil // the list stopped at a broken benchmark, and the others may work
	case l.err != nil:
		return l.err
	case slices.Contains(l.found, b):
		return nil
	}
	if note, ok := skipOf(l.Suite, b); ok {
		return errors.New(note.String())
	}
	return errNotListed
}

// skipOf returns the note on a benchmark that skips itself, or whose parent does, or on a
// test that is left out.
func skipOf(s *Suite, b Benchmark) (Note, bool) {
	if note, ok := s.refusalOf(b); ok {
		return note, true
	}
	for _, note := range s.skipped {
		if note.Package == b.Package && strings.HasPrefix(b.Name+"/", note.Name+"/") {
			return note, true
		}
	}
	return Note{}, false
}

// jobsOnHeadsWorkload returns a job for each of the head's benchmarks that the base's code can run.
func (c *comparer) jobsOnHeadsWorkload(ctx context.Context, change *packageChange) (jobs []job) {
	var base listing
	name, head := change.pkg.ImportPath, listing{Suite: c.head, found: change.benchmarks}
	left := slices.DeleteFunc(slices.Clone(change.benchmarks), func(b Benchmark) bool { return slices.Contains(change.contract, b) })
	if len(left) == 0 && len(change.contract) > 0 {
		return nil
	}
	if len(change.workload) == 0 {
		base = listPackage(ctx, c.base, name)
		change.own = base.found
	} else {
		c.head.Status("building %s on %s with the working tree's tests", name, c.Base)
		donor := c.head.Edited(withNames(c.head.Tree, change.workload, change.renames))
		base = listWithWorkload(ctx, c.base, donor, name, change.workload)
		if c.BasesWorkload {
			head = c.pruneAlike(ctx, change, head, base, inverse(change.renames))
		}
	}
	// The workload is the same, so it is the change that makes these skip.
	for _, b := range base.found {
		if note, ok := skipOf(c.head, b); ok {
			next := "make it run again, or delete it, "
			if b.Kind() == TestKind {
				next = "make each of its runs pass and do the same work, "
			}
			c.Miss(note.Benchmark, "was not compared: it runs on the base, and with the working tree's code "+note.Message, next+orSkipIt)
		}
	}
	if base.isUnbuilt() {
		mayBuildWithOwnTests := len(change.workload) > 0 && blamesTests(base.err)
		if !mayBuildWithOwnTests {
			change.unbuilt = base.err
		}
	}
	for _, b := range left {
		if err := cmp.Or(base.whyNot(b), head.whyNot(b)); err != nil {
			change.failures[b] = cmp.Or(change.failures[b], err)
		} else {
			jobs = append(jobs, job{b, base.Suite, head.Suite, change})
		}
	}
	return jobs
}

// jobsOnBasesWorkload gives the head the base's version of the benchmark functions
// that the base could not run in the head's.
func (c *comparer) jobsOnBasesWorkload(ctx context.Context, change *packageChange) (jobs []job) {
	left := map[string]bool{}
	for b := range change.failures {
		if slices.Contains(change.declared, b.TopLevel()) {
			left[b.TopLevel()] = true
		}
	}
	// Where nothing else speaks for the package, those that are gone may only have new names.
	if len(change.compared) == 0 && len(change.failures) > 0 {
		maps.Copy(left, setOf(c.goneFunctions(change)))
	}
	if len(left) == 0 || len(change.workload) == 0 {
		return nil
	}
	name := change.pkg.ImportPath
	c.head.Status("building %s with the tests of %s", name, c.Base)
	base := listPackage(ctx, c.base, name)
	if base.isUnbuilt() {
		change.unbuilt = base.err
		return nil
	}
	change.own, change.unbuilt = base.found, nil
	head := listWithWorkload(ctx, c.head, c.base, name, twins(change.workload, c.head, c.base))
	for _, b := range base.found {
		if !left[b.TopLevel()] || change.has(b) {
			continue
		}
		if err := head.whyNot(b); err != nil {
			change.failures[b] = cmp.Or(change.failures[b], err)
		} else {
			jobs = append(jobs, job{b, c.base, head.Suite, change})
		}
	}
	return jobs
}

// has reports whether a benchmark has been compared.
func (change *packageChange) has(b Benchmark) bool {
	return slices.ContainsFunc(change.compared, func(j job) bool { return j.Benchmark == b })
}
