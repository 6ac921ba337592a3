package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/rules"
	"github.com/whet/whet/internal/workspace"
)

// An Explainer knows the user's code, in a tree and in edits of it.
type Explainer struct {
	// Packages are the user's own.
	Packages []*workspace.Package

	index    *index
	sources  map[*workspace.Tree]*source
	checkers map[*workspace.Package]*workspace.Checker
	sites    map[siteScope][]Site
}

type siteScope struct {
	tree *workspace.Tree
	pkg  *workspace.Package
}

// A Site is a rule's site in one of the user's packages.
type Site struct {
	rules.Site
	Package string
}

// New returns an explainer for the user's packages and the benchmarked ones.
func New(ctx context.Context, tree *workspace.Tree, benchmarked []*workspace.Package) (*Explainer, error) {
	own, err := tree.Own(ctx)
	if err != nil {
		return nil, err
	}
	return &Explainer{
		Packages: own,
		index:    newIndex(slices.Concat(own, benchmarked)),
		sources:  map[*workspace.Tree]*source{},
		checkers: map[*workspace.Package]*workspace.Checker{},
		sites:    map[siteScope][]Site{},
	}, nil
}

func (e *Explainer) sourceOf(tree *workspace.Tree) *source {
	if e.sources[tree] == nil {
		e.sources[tree] = &source{tree: tree, index: e.index, resolved: map[[2]string]string{}, files: map[string]*sourceFile{}}
	}
	return e.sources[tree]
}

// Place describes a line of one of the user's files in a tree.
func (e *Explainer) Place(tree *workspace.Tree, file string, line int, function string) Place {
	return e.sourceOf(tree).place(position{file, line}, function)
}

// Sites returns the rules' sites in the packages that hold the files, leaving
// out files that are not the user's to change.
func (e *Explainer) Sites(ctx context.Context, tree *workspace.Tree, files []string) (sites []Site, err error) {
	pkgs := slices.DeleteFunc(e.packagesOf(files), func(p *workspace.Package) bool { return !tree.Owns(p) || len(p.GoFiles) == 0 })
	if err := e.load(ctx, tree, pkgs); err != nil {
		return nil, err
	}
	for _, pkg := range pkgs {
		scope := siteScope{tree, pkg}
		if _, ok := e.sites[scope]; !ok {
			if e.sites[scope], err = e.find(tree, pkg); err != nil {
				return nil, fmt.Errorf("analyse %s: %s", pkg.ImportPath, tree.UserText(err.Error()))
			}
		}
		sites = append(sites, e.sites[scope]...)
	}
	return sites, nil
}

func (e *Explainer) load(ctx context.Context, tree *workspace.Tree, pkgs []*workspace.Package) error {
	missing := slices.DeleteFunc(slices.Clone(pkgs), func(p *workspace.Package) bool { return e.checkers[p] != nil })
	if len(missing) == 0 {
		return nil
	}
	checker, err := tree.NewChecker(ctx, missing, rules.Imports())
	if err != nil {
		return err
	}
	for _, pkg := range missing {
		e.checkers[pkg] = checker
	}
	return nil
}

func (e *Explainer) find(tree *workspace.Tree, pkg *workspace.Package) (sites []Site, err error) {
	err = tree.Use(func() error {
		checked, err := e.checkers[pkg].Check(pkg.ImportPath)
		if err != nil {
			return err
		}
		found, err := rules.Find(checked)
		for _, site := range found {
			if tree.Editable(site.File) {
				sites = append(sites, Site{site, pkg.ImportPath})
			}
		}
		return err
	})
	return sites, err
}
