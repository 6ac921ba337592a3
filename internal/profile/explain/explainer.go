package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/rewrite/rules"
)

// An Explainer knows the user's code, in a tree and in edits of it.
type Explainer struct {
	// Packages are the user's own.
	Packages []*workspace.Package

	code     *source.Code
	sources  map[*workspace.Tree]*locator
	checkers map[*workspace.Package]*workspace.Checker
	analyses map[*workspace.Package][]analysis // the latest last
}

// An analysis finds the sites in one version of a package.
type analysis struct {
	stamp  string
	finder *rules.Finder
}

// keptAnalyses bounds those of a package, since each holds its syntax and types.
const keptAnalyses = 4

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
	e := For(source.NewCode(tree, slices.Concat(own, benchmarked)))
	e.Packages = own
	return e, nil
}

// For returns an explainer for code that has been listed already. It has no Packages.
func For(code *source.Code) *Explainer {
	return &Explainer{
		code:     code,
		sources:  map[*workspace.Tree]*locator{},
		checkers: map[*workspace.Package]*workspace.Checker{},
		analyses: map[*workspace.Package][]analysis{},
	}
}

func (e *Explainer) sourceOf(tree *workspace.Tree) *locator {
	if e.sources[tree] == nil {
		e.sources[tree] = &locator{Code: e.code.In(tree), setup: map[string]map[int]bool{}}
	}
	return e.sources[tree]
}

// Place describes a line of one of the user's files in a tree.
func (e *Explainer) Place(tree *workspace.Tree, file string, line int, function string) Place {
	return e.sourceOf(tree).place(position{file, line}, function)
}

// Sites returns the rules' sites in the packages that hold the files, leaving
// out files that are not the user's to change.
func (e *Explainer) Sites(ctx context.Context, tree *workspace.Tree, files []string) ([]Site, error) {
	return e.sitesWhere(ctx, tree, files, rules.Anywhere)
}

// SitesIn is [Explainer.Sites] for one function. It is much quicker in a large package.
func (e *Explainer) SitesIn(ctx context.Context, tree *workspace.Tree, function rules.Declaration) ([]Site, error) {
	return e.sitesWhere(ctx, tree, []string{function.File}, func(d rules.Declaration) bool { return d == function })
}

func (e *Explainer) sitesWhere(
	ctx context.Context, tree *workspace.Tree, files []string, isWanted func(rules.Declaration) bool,
) (sites []Site, err error) {
	pkgs := slices.DeleteFunc(e.PackagesOf(files), func(p *workspace.Package) bool {
		return !tree.Owns(p) || len(p.GoFiles) == 0
	})
	if err := e.load(ctx, tree, pkgs); err != nil {
		return nil, err
	}
	for _, pkg := range pkgs {
		found, err := e.find(tree, pkg, isWanted)
		if err != nil {
			return nil, fmt.Errorf("analyse %s: %s", pkg.ImportPath, tree.UserText(err.Error()))
		}
		sites = append(sites, found...)
	}
	return sites, nil
}

func (e *Explainer) finderOf(tree *workspace.Tree, disk workspace.OnDisk, pkg *workspace.Package) (*rules.Finder, error) {
	latest, kept := analysis{stamp: tree.Stamp(pkg)}, e.analyses[pkg]
	if i := slices.IndexFunc(kept, func(a analysis) bool { return a.stamp == latest.stamp }); i >= 0 {
		latest = kept[i]
		kept = slices.Delete(kept, i, i+1)
	} else {
		checked, err := disk.TypeCheck(e.checkers[pkg], pkg.ImportPath)
		if err != nil {
			return nil, err
		}
		if latest.finder, err = rules.NewFinder(checked); err != nil {
			return nil, err
		}
	}
	if len(kept) == keptAnalyses {
		kept = slices.Delete(kept, 0, 1)
	}
	e.analyses[pkg] = append(kept, latest)
	return latest.finder, nil
}

// PackageOf returns the package that one of the user's files is in.
func (e *Explainer) PackageOf(file string) *workspace.Package { return e.code.PackageOf(file) }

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

func (e *Explainer) find(tree *workspace.Tree, pkg *workspace.Package, isWanted func(rules.Declaration) bool) (sites []Site, err error) {
	err = tree.Use(func(disk workspace.OnDisk) error {
		finder, err := e.finderOf(tree, disk, pkg)
		if err != nil {
			return err
		}
		isEditable := map[string]bool{}
		for _, site := range finder.Sites(isWanted) {
			if _, isKnown := isEditable[site.File]; !isKnown {
				isEditable[site.File] = tree.Editable(site.File)
			}
			if isEditable[site.File] {
				sites = append(sites, Site{site, pkg.ImportPath})
			}
		}
		return nil
	})
	return sites, err
}

// PackagesOf returns those that hold the files. One that a //line directive names may be in none.
func (e *Explainer) PackagesOf(files []string) (pkgs []*workspace.Package) {
	for _, file := range files {
		if pkg := e.PackageOf(file); pkg != nil && !slices.Contains(pkgs, pkg) {
			pkgs = append(pkgs, pkg)
		}
	}
	return pkgs
}
