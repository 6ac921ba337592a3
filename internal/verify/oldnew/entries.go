package oldnew

import (
	"cmp"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
)

// An entry is an exported function that tests give data to, such as a parser's Parse. What lies deep
// beneath one is best compared through it, as only it makes the states that really occur there.

const (
	// maxEntries bounds those that are fuzzed for one function, as each takes a slice of the budget.
	maxEntries = 2
	// maxEntriesTried bounds those of a package whose reach is worked out.
	maxEntriesTried = 16
)

// mentions counts the identifiers in a package's tests, and the import paths, in their quotes.
type mentions map[string]int

func (m mentions) imports(path string) bool { return m[strconv.Quote(path)] > 0 }

func mentionsOf(tree *workspace.Tree, pkg *workspace.Package) mentions {
	m := mentions{}
	for _, file := range pkg.TestFiles() {
		source, _ := tree.ReadFile(file) // a file that cannot be read mentions nothing
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			if kind == token.IDENT {
				m[text]++
			}
		}
		for _, path := range importsOf(source) {
			m[strconv.Quote(path)]++
		}
	}
	return m
}

// An entryFinder knows the user's packages, and the tests that may be run.
type entryFinder struct {
	own      [2]map[string]*listing
	tests    []*workspace.Package
	mentions map[string]mentions // by the import path of the tests
	planned  []*testedPackage
}

func newEntryFinder(tree *workspace.Tree, own [2]map[string]*listing, tests []*workspace.Package) *entryFinder {
	f := &entryFinder{own: own, tests: tests, mentions: map[string]mentions{}}
	for _, pkg := range tests {
		f.mentions[pkg.ImportPath] = mentionsOf(tree, pkg)
	}
	return f
}

// importerOf returns the tested library nearest to its module's root that is built from a package,
// or "". That is where a project has its main functions.
func (f *entryFinder) importerOf(path string) (importer string) {
	for _, pkg := range f.tests {
		isLibrary := pkg.Name != "main" && f.own[oldSide][pkg.ImportPath] != nil
		isNearer := importer == "" || strings.Count(pkg.ImportPath, "/") < strings.Count(importer, "/")
		if isLibrary && isNearer && f.dependsOn(pkg.ImportPath, path, map[string]bool{}) {
			importer = pkg.ImportPath
		}
	}
	return importer
}

// withImporters returns some packages, and those in which their entries may be.
func (f *entryFinder) withImporters(paths []string) []string {
	all := slices.Clone(paths)
	for _, path := range paths {
		if importer := f.importerOf(path); importer != "" {
			all = append(all, importer)
		}
	}
	return distinct(all)
}

func (f *entryFinder) dependsOn(from, to string, seen map[string]bool) bool {
	l := f.own[newSide][from]
	if l == nil || seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(l.imports, func(path string) bool { return path == to || f.dependsOn(path, to, seen) })
}

// addEntries adds entries to the callers of the changed functions, and picks the tests to record. It
// returns the packages with any importer that now has targets too.
func (f *entryFinder) addEntries(changed []*testedPackage) []*testedPackage {
	f.planned = slices.Clone(changed)
	for _, tp := range changed {
		for _, c := range subset.Where(tp.changes, (*changedFunc).needsEntries) {
			c.callers = withEntries(c.callers, f.entriesOf(c))
		}
	}
	for _, tp := range f.planned {
		if tp.host == nil && tp.packageSkipReason == "" {
			tp.host = f.hostOf(tp)
		}
	}
	return f.planned
}

// withEntries puts entries in the place of the private callers that they lead to, which would take
// time for states that may never occur. One that was edited is a target in any case.
func withEntries(callers, entries []*fuzzTarget) []*fuzzTarget {
	callers = slices.DeleteFunc(callers, func(t *fuzzTarget) bool {
		isCovered := slices.ContainsFunc(entries, func(entry *fuzzTarget) bool { return entry.leadsTo(t.decl) })
		return isCovered && !isPublic(t.decl) && !t.pair.Edited(t.decl.Key)
	})
	return distinct(slices.Concat(entries, callers))
}

// entriesOf returns a function's entries in its own package, or else those in its importer.
func (f *entryFinder) entriesOf(c *changedFunc) []*fuzzTarget {
	entries := f.entriesTo(c.decl, c.testedPackage)
	if importer := f.importerOf(c.path); len(entries) == 0 && importer != "" {
		entries = f.entriesTo(c.decl, f.plan(importer, c.testedPackage))
		if len(entries) > 0 {
			c.host = f.testsOf(importer) // so that one run serves both
		}
	}
	for _, t := range entries {
		if t.decl.Path != t.path && !t.isEntry {
			t.foreignEntries = append(t.foreignEntries, t)
		}
		t.wanted, t.isEntry = true, true
	}
	return entries
}

// plan returns the package at a path, which it opens as another was if it has no changes.
func (f *entryFinder) plan(path string, like *testedPackage) *testedPackage {
	if i := slices.IndexFunc(f.planned, func(tp *testedPackage) bool { return tp.path == path }); i >= 0 {
		return f.planned[i]
	}
	listings := [2]*listing{f.own[oldSide][path], f.own[newSide][path]}
	tp := &testedPackage{trees: like.trees, listings: listings, pair: like.pair, opts: like.opts, path: path}
	if tp.pair.Old.Package(path).Err != nil || tp.pair.New.Package(path).Err != nil {
		tp.packageSkipReason = "it does not compile"
		return tp
	}
	tp.open()
	f.planned = append(f.planned, tp)
	return tp
}

// neededEntries returns those to run for a function that its own target found the same. That says
// enough only if it reached all of the code, and could see all that the function does.
func (c *changedFunc) neededEntries() []*fuzzTarget {
	if c.direct.reachedAll() && !input.HasOpaqueParts(c.pair, c.decl) && c.decl.Func().Recv == nil {
		return nil
	}
	return subset.Where(c.callers, func(t *fuzzTarget) bool { return t.isEntry })
}

// differsInEntry reports whether a differing caller, which may be nil, is an entry whose difference
// no changed function shows by itself. It then counts against each that its input passes through.
func (c *changedFunc) differsInEntry(caller *fuzzTarget) bool {
	if caller == nil || !caller.isEntry || c.isListed(caller) {
		return false
	}
	return !slices.ContainsFunc(c.changes, func(other *changedFunc) bool {
		return other.direct.worst != nil && caller.passesThrough(caller.worst, other.decl.Key)
	})
}

// localCallers returns the callers that the package's own binaries serve. An entry counts only for a
// function that cannot be called from outside, or at all.
func (c *changedFunc) localCallers() []*fuzzTarget {
	if isPublic(c.decl) && c.direct.skipReason == "" {
		return nil
	}
	return subset.Where(c.callers, func(t *fuzzTarget) bool { return t.testedPackage == c.testedPackage && t.decl.Path == c.path })
}

// needsEntries reports whether the function's own programs may not show how it is really used.
func (c *changedFunc) needsEntries() bool {
	if c.decl == nil || c.direct.needsUnsafe {
		return false
	}
	return c.direct.skipReason != "" || !isPublic(c.decl) || input.HasOpaqueParts(c.pair, c.decl)
}

// entriesTo returns those that a package's tests call, and that can reach a function.
func (f *entryFinder) entriesTo(d *code.Decl, tp *testedPackage) (entries []*fuzzTarget) {
	if tp.packageSkipReason != "" {
		return nil
	}
	for _, candidate := range f.candidates(tp) {
		if candidate == d || len(entries) == maxEntries {
			continue
		}
		t := tp.targetOf(candidate)
		if t.skipReason == "" && t.leadsTo(d) {
			entries = append(entries, t)
		}
	}
	return entries
}

// leadsTo goes by all of a constructor's programs, since the methods of its result do the work.
func (t *fuzzTarget) leadsTo(d *code.Decl) bool {
	if input.GivesInterface(t.pair, t.decl) {
		return t.programReach[newSide].Has(d.Key)
	}
	return t.funcReach[newSide].Has(d.Key)
}

// candidates returns the functions that may be entries, those that the tests name most first. They
// include the constructors of a package that this one plugs into.
func (f *entryFinder) candidates(tp *testedPackage) []*code.Decl {
	m := f.mentions[tp.path]
	var decls []*code.Decl
	for _, pkg := range tp.pair.New.OwnImports(tp.path) {
		if pkg.ID != tp.path && !m.imports(pkg.ID) {
			continue
		}
		decls = append(decls, subset.Where(pkg.Decls, func(d *code.Decl) bool {
			if d.Func() == nil || !isPublic(d) || m[d.Object.Name()] == 0 {
				return false
			}
			return input.GivesInterface(tp.pair, d) || pkg.ID == tp.path && carriesData(d)
		})...)
	}
	slices.SortStableFunc(decls, func(a, b *code.Decl) int { return cmp.Compare(m[b.Object.Name()], m[a.Object.Name()]) })
	return decls[:min(len(decls), maxEntriesTried)]
}

// carriesData reports whether a function gives something, and takes or gives a text, a stream or any value.
func carriesData(d *code.Decl) bool {
	sig := d.Object.(*types.Func).Signature()
	variables := slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables())
	return sig.Results().Len() > 0 && slices.ContainsFunc(variables, func(v *types.Var) bool {
		name := strings.TrimPrefix(v.Type().String(), "[]")
		return slices.Contains([]string{"string", "byte", "any", "interface{}"}, name) || strings.HasPrefix(name, "io.")
	})
}

func (f *entryFinder) testsOf(path string) *workspace.Package {
	return f.tests[slices.IndexFunc(f.tests, func(pkg *workspace.Package) bool { return pkg.ImportPath == path })]
}

// hostOf picks the package whose tests are recorded for another's targets: that one itself if its
// tests name any of them, or else the one whose tests name them most, or else its importer.
func (f *entryFinder) hostOf(tp *testedPackage) (host *workspace.Package) {
	most := 0
	for _, pkg := range f.tests {
		m, named := f.mentions[pkg.ImportPath], 0
		if pkg.ImportPath != tp.path && !m.imports(tp.path) {
			continue
		}
		for _, t := range tp.runnable() {
			named += m[t.decl.Object.Name()]
		}
		if pkg.ImportPath == tp.path && named > 0 {
			return pkg
		}
		if host == nil || named > most {
			host, most = pkg, named
		}
	}
	if importer := f.importerOf(tp.path); most == 0 && importer != "" {
		return f.testsOf(importer)
	}
	return host
}
