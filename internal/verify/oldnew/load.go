package oldnew

import (
	"context"
	"crypto/sha256"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// A listing is one of the user's packages in one version.
type listing struct {
	*workspace.Package
	digest  [sha256.Size]byte // of the files that it builds
	imports []string
}

// load finds the packages with changed functions, and plans how to compare each.
func load(ctx context.Context, trees [2]*workspace.Tree, pkgs []*workspace.Package, opts Options) (tested []*testedPackage, _ error) {
	var own [2]map[string]*listing
	err := onBothSides(func(side int) (err error) {
		own[side], err = list(ctx, trees[side])
		return err
	})
	wanted := workspace.ImportPaths(pkgs)
	paths := affected(own, wanted)
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	finder := newEntryFinder(trees[newSide], own, opts.Tests.Packages)
	roots := finder.withImporters(paths)
	var versions [2]*code.Version
	err = onBothSides(func(side int) (err error) {
		versions[side], err = loadVersion(ctx, trees[side], own[side], roots)
		return err
	})
	if err != nil {
		return nil, err
	}
	pair := code.NewPair(versions[oldSide], versions[newSide])
	for _, path := range paths {
		listings := [2]*listing{own[oldSide][path], own[newSide][path]}
		tp := &testedPackage{trees: trees, listings: listings, pair: pair, opts: opts, path: path}
		tp.planTargets(func(path string) bool { return slices.Contains(wanted, path) })
		if len(tp.changes)+len(tp.declarations) > 0 || tp.values != nil {
			tested = append(tested, tp)
		}
	}
	tested = finder.addEntries(tested)
	for _, tp := range tested {
		tp.listIfUsed(tested)
	}
	return tested, ctx.Err()
}

// list returns the user's packages in one version, by import path.
func list(ctx context.Context, tree *workspace.Tree) (map[string]*listing, error) {
	pkgs, err := tree.Own(ctx)
	if err != nil {
		return nil, err
	}
	listings := map[string]*listing{}
	return listings, tree.Share(func(workspace.OnDisk) error {
		for _, pkg := range pkgs {
			l, sum := &listing{Package: pkg}, sha256.New()
			for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
				source, err := os.ReadFile(filepath.Join(pkg.Dir, name))
				if err != nil {
					return err
				}
				sum.Write(source)
				l.imports = append(l.imports, importsOf(source)...)
			}
			l.digest = [sha256.Size]byte(sum.Sum(nil))
			listings[pkg.ImportPath] = l
		}
		return nil
	})
}

func importsOf(source []byte) (paths []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly) // the type checker reports errors
	for _, spec := range file.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// affected returns the wanted packages that were edited, or that are the first wanted ones
// above an edited package.
func affected(own [2]map[string]*listing, wanted []string) []string {
	// The keys are the affected packages, and a value says whether the importers are affected too.
	// An edit spreads upward until it meets a wanted package, where it will be reported.
	spreads := map[string]bool{}
	for path, l := range own[newSide] {
		if old := own[oldSide][path]; old == nil || old.digest != l.digest {
			spreads[path] = true
		}
	}
	for n := 0; n < len(spreads); { // until no more are found
		n = len(spreads)
		for path, l := range own[newSide] {
			if slices.ContainsFunc(l.imports, func(imported string) bool { return spreads[imported] }) {
				spreads[path] = spreads[path] || !slices.Contains(wanted, path)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(spreads)), func(path string) bool { return !slices.Contains(wanted, path) })
}

// loadVersion returns a version that type-checks its packages when they are first needed.
func loadVersion(ctx context.Context, tree *workspace.Tree, own map[string]*listing, paths []string) (*code.Version, error) {
	// With nothing to load, the go command would take the working directory.
	roots := []*workspace.Package{{ImportPath: "errors"}}
	for _, path := range paths {
		if own[path] != nil {
			roots = append(roots, own[path].Package)
		}
	}
	checker, err := tree.NewCompiledChecker(ctx, roots)
	check := func(path string) (pkg *packages.Package, sources map[string][]byte, err error) {
		err = tree.Share(func(disk workspace.OnDisk) error {
			if pkg, err = disk.TypeCheck(checker, path); err == nil {
				sources, err = code.Sources(pkg)
			}
			return err
		})
		return pkg, sources, err
	}
	return code.NewVersion(check, checker.IsStandard, slices.Sorted(maps.Keys(own))), err
}
