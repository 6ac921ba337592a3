package rules

// This file runs the rules on a package.

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
)

// A Finder runs the rules on each function of a package when that is first asked about. The
// package's folder must then hold the same files as when the Finder was made.
type Finder struct {
	pkg   *facts.Package
	rules []*Rule
	found map[*facts.Func][]Site
}

// NewFinder needs of pkg what [facts.Index] does.
func NewFinder(pkg *packages.Package) (*Finder, error) { return newFinder(pkg, All()) }

func newFinder(pkg *packages.Package, rules []*Rule) (*Finder, error) {
	index, err := facts.Index(pkg)
	return &Finder{pkg: index, rules: rules, found: map[*facts.Func][]Site{}}, err
}

// Anywhere has [Finder.Sites] look in every function.
func Anywhere(Declaration) bool { return true }

// Sites returns those in the wanted functions, in source order.
func (f *Finder) Sites(isWanted func(Declaration) bool) (sites []Site) {
	for _, fn := range f.pkg.Funcs {
		if isWanted(Declaration{fn.File.Path, fn.Name}) {
			sites = append(sites, f.sitesIn(fn)...)
		}
	}
	seen := map[string]int{}
	for i, site := range sites {
		if seen[site.Key]++; seen[site.Key] > 1 {
			sites[i].Key += fmt.Sprintf(" #%d", seen[site.Key])
		}
	}
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return sites
}

func (f *Finder) sitesIn(fn *facts.Func) []Site {
	sites, isKnown := f.found[fn]
	if isKnown {
		return sites
	}
	for _, rule := range f.rules {
		for _, found := range rule.find(fn) {
			if site, ok := rule.site(fn, found); ok {
				sites = append(sites, site)
			}
		}
	}
	f.found[fn] = sites
	return sites
}

// Find returns the sites of every rule in pkg, in source order.
func Find(pkg *packages.Package) ([]Site, error) { return findWith(pkg, All()...) }

func findWith(pkg *packages.Package, rules ...*Rule) ([]Site, error) {
	finder, err := newFinder(pkg, rules)
	if err != nil {
		return nil, err
	}
	return finder.Sites(Anywhere), nil
}
