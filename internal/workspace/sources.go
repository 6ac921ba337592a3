package workspace

import (
	"context"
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
	// Libraries gives the folder, and so the version, of each package from outside the project.
	Libraries map[string]string
}

const sourceFields = "ImportPath,Name,Dir,Standard,Imports,Deps,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"

type sourceListing struct {
	Package
	Standard                                                bool
	Imports, Deps                                           []string
	CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
	TestEmbedFiles, XTestEmbedFiles                         []string
}

func (p *sourceListing) files() []string {
	return p.paths(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

func (p *sourceListing) helpsTests() bool {
	hasTestName := strings.HasPrefix(p.Name, "test") || strings.HasPrefix(p.Name, "fixture")
	hintsAtTests := strings.Contains(p.Name, "test") || strings.Contains(p.Name, "bench")
	return hasTestName || hintsAtTests && slices.Contains(p.Imports, "testing")
}

// Sources returns those of each package, by import path.
func (t *Tree) Sources(ctx context.Context, pkgs []*Package) (map[string]Sources, error) {
	if len(pkgs) == 0 {
		return nil, nil
	}
	fields := "-json=" + sourceFields + ",TestGoFiles,XTestGoFiles,TestEmbedFiles,XTestEmbedFiles"
	listed, err := goList[sourceListing](ctx, t, append([]string{"-deps", "-test", fields}, ImportPaths(pkgs)...)...)
	byPath := map[string]*sourceListing{}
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

func (t *Tree) sourcesOf(pkg *sourceListing, listed map[string]*sourceListing) Sources {
	s := Sources{Code: pkg.files(), Libraries: map[string]string{}}
	s.Tests = pkg.paths(pkg.TestGoFiles, pkg.XTestGoFiles, pkg.TestEmbedFiles, pkg.XTestEmbedFiles)
	binary := listed[pkg.ImportPath+".test"]
	if binary == nil {
		binary = pkg
	}
	for _, name := range binary.Deps {
		plain, _, _ := strings.Cut(name, " ") // "p [q.test]" is p, compiled for q's tests
		switch dep := listed[name]; {
		case dep == nil || dep.Standard || dep.Dir == pkg.Dir:
		case !within(dep.Dir, t.root):
			s.Libraries[plain] = dep.Dir
		case dep.helpsTests() && !slices.Contains(pkg.Deps, plain) && !hasFolder(t.ShortPath(dep.Dir), "vendor"):
			s.Tests = append(s.Tests, dep.files()...)
		default:
			s.Code = append(s.Code, dep.files()...)
		}
	}
	return s
}
