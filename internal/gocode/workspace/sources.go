package workspace

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Sources are the files of the project that go into a package's test binary.
type Sources struct {
	// Code is what is under test: that of the package and of all that it and its
	// tests import, with the files that they embed.
	Code []string
	// Tests are the package's test files and what they embed, and the files of
	// helper packages: those that only the tests import, and whose names say so.
	Tests []string
	// Unclear is the part of Code that may be such a helper under another name: internal
	// packages that only the tests import, where the package has code of its own.
	Unclear []string
	// Outside holds the user's folders of the modules that are neither in the repository nor downloaded.
	Outside []string
	// Libraries gives the folder, and so the version, of each package from outside the project.
	Libraries map[string]string
}

func isHelperName(name string) bool {
	return strings.HasPrefix(name, "test") || strings.HasPrefix(name, "fixture") ||
		slices.Contains([]string{"benchdata", "benchutil", "corpus"}, name)
}

// helps reports whether a package is part of another's tests.
func (t *Tree) helps(dep, pkg *listing) bool {
	// A module's root is its product, whatever the name.
	isProduct := dep.Module != nil && dep.Dir == dep.Module.Dir && within(pkg.Dir, dep.Dir)
	if isProduct || t.liesIn(dep, "vendor") {
		return false
	}
	hintsAtTests := strings.Contains(dep.Name, "test") || strings.Contains(dep.Name, "bench")
	isFixture := t.liesIn(dep, "testdata") && !t.liesIn(pkg, "testdata")
	servesTests := hintsAtTests && slices.Contains(dep.Imports, "testing")
	return isHelperName(dep.Name) || isFixture || servesTests
}

// liesIn reports whether a package's folder, or one of the project's above it, has the name.
func (t *Tree) liesIn(p *listing, name string) bool {
	return slices.Contains(t.folders(p.Dir), name)
}

func (t *Tree) folders(dir string) []string {
	return strings.Split(rebase(dir, t.root, "."), string(filepath.Separator))
}

// isSuite reports whether an ordinary file holds benchmarks for test files to call.
func isSuite(file string) bool {
	name := filepath.Base(file)
	hintsAtTests := strings.HasPrefix(name, "test") || strings.HasPrefix(name, "bench")
	if !hintsAtTests || filepath.Ext(name) != ".go" {
		return false
	}
	src, _ := os.ReadFile(file) // the compiler will report an error
	return bytes.Contains(src, []byte("*testing.B"))
}

// ProductFiles returns the Go files of the whole project, less its tests, their
// helpers, examples and generators.
func (t *Tree) ProductFiles() (files []string) {
	isAside := func(folder string) bool {
		isIgnored := strings.IndexAny(folder, "._") == 0
		isSample := strings.HasPrefix(folder, "example") || strings.HasPrefix(folder, "bench")
		return isIgnored || isSample || isHelperName(folder)
	}
	_ = t.Use(func(disk OnDisk) error { // what can't be read names nothing
		dirs, err := disk.sourceDirs(t)
		for dir, d := range dirs {
			if dir == t.root || !slices.ContainsFunc(t.folders(dir), isAside) {
				files = append(files, slices.DeleteFunc(d.files, func(file string) bool {
					return strings.HasSuffix(file, "_test.go") || packageName(file) != d.name
				})...)
			}
		}
		return err
	})
	return files
}

// Sources returns those of each package, by import path.
func (t *Tree) Sources(ctx context.Context, pkgs []*Package) (map[string]Sources, error) {
	listed, err := t.listBinaries(ctx, pkgs...)
	byPath := map[string]*listing{}
	for _, p := range listed {
		byPath[p.ImportPath] = p
	}
	all := map[string]Sources{}
	for _, pkg := range pkgs {
		if byPath[pkg.ImportPath] != nil {
			all[pkg.ImportPath] = t.sourcesOf(byPath[pkg.ImportPath], byPath)
		}
	}
	return all, err
}

func (t *Tree) sourcesOf(pkg *listing, listed map[string]*listing) Sources {
	s := Sources{Libraries: map[string]string{}}
	s.Tests = slices.Concat(pkg.TestFiles(), pkg.embeddedByTests())
	for _, file := range pkg.files() {
		if slices.Contains(pkg.Imports, "testing") && isSuite(file) {
			s.Tests = append(s.Tests, file)
		} else {
			s.Code = append(s.Code, file)
		}
	}
	binary := listed[pkg.ImportPath+".test"]
	if binary == nil {
		binary = pkg
	}
	for _, name := range binary.Deps {
		plain := withoutVariant(name)
		dep := listed[name]
		if dep == nil || dep.Standard || dep.Dir == pkg.Dir {
			continue
		}
		if dir := t.outsideFolder(dep.Module); dir != "" && !slices.Contains(s.Outside, dir) {
			s.Outside = append(s.Outside, dir)
		}
		switch onlyForTests := !slices.Contains(pkg.Deps, plain); {
		case !within(dep.Dir, t.root):
			s.Libraries[plain] = dep.Dir
		case onlyForTests && t.helps(dep, pkg):
			s.Tests = append(s.Tests, dep.files()...)
		case onlyForTests && len(pkg.GoFiles) > 0 && t.liesIn(dep, "internal") && !t.liesIn(dep, "vendor"):
			s.Unclear = append(s.Unclear, dep.files()...)
			fallthrough
		default:
			s.Code = append(s.Code, dep.files()...)
		}
	}
	return s
}

// outsideFolder returns the user's folder of a module that no revision has a version of, or "".
func (t *Tree) outsideFolder(module *Module) string {
	if module == nil || module.Dir == "" || t.ws.project.gitRoot == "" {
		return ""
	}
	dir := t.UserPath(module.Dir)
	if within(dir, t.ws.project.gitRoot) || within(dir, t.ws.tool.GOMODCACHE) {
		return ""
	}
	return dir
}
