package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
)

// A version is the user's code in one tree.
type version struct {
	*source.Code
	Packages []*workspace.Package // the user's own
	tree     *workspace.Tree
	// plain builds the tests as go test does, and so has the last word on a failure.
	plain, raced tester
	byPath       map[string]*workspace.Package
	sources      map[string]*goFile
}

// A tester is a [gotest.Tester], or a fake.
type tester interface {
	gotest.Runner
	Build(ctx context.Context, pkgs []*workspace.Package) error
	RunBriefly(ctx context.Context, runs []*gotest.BriefRun, opts gotest.BriefOptions) error
}

// newVersion returns a version with no packages if it cannot list them.
func newVersion(ctx context.Context, tree *workspace.Tree, opts gotest.Options) (*version, error) {
	own, err := tree.Own(ctx)
	if err != nil {
		own = nil
	}
	v := &version{
		Code: source.NewCode(tree, own), Packages: own, tree: tree, plain: gotest.NewTester(tree, opts),
		byPath: map[string]*workspace.Package{}, sources: map[string]*goFile{},
	}
	opts.Race = true
	v.raced = gotest.NewTester(tree, opts)
	for _, pkg := range own {
		v.byPath[pkg.ImportPath] = pkg
	}
	return v, err
}

// named returns those of the user's packages that some patterns name.
func (v *version) named(ctx context.Context, patterns []string) (named []*workspace.Package, _ error) {
	listed, err := v.tree.ListValid(ctx, patterns)
	switch {
	case err != nil && strings.Contains(err.Error(), "no Go files") && len(v.Packages) > 0:
		//nolint:revive,staticcheck // it ends in a pattern
		return nil, fmt.Errorf("%w\nto check every package below this folder, give ./...", err)
	case err != nil:
		return nil, err
	case len(listed) == 0:
		return nil, fmt.Errorf("%s matches no package; check the pattern, and any build tags",
			strings.Join(patterns, " "))
	}
	for _, pkg := range listed {
		if v.byPath[pkg.ImportPath] == nil {
			return nil, fmt.Errorf("%s is not a package of this project, or is in a folder that ./... skips; "+
				"run whet in its own module", pkg.ImportPath)
		}
		named = append(named, v.byPath[pkg.ImportPath])
	}
	return named, nil
}

// source returns a file with its tokens, which is empty if it cannot be read.
func (v *version) source(file string) *goFile {
	if v.sources[file] == nil {
		v.sources[file] = newGoFile(v.File(file))
	}
	return v.sources[file]
}

func (v *version) place(file string, line int) explain.Place {
	return explain.PlaceIn(v.Code, file, line, v.File(file).DeclarationAt(line).Name)
}

// findingAt starts a finding at a line of one of the user's files.
func (v *version) findingAt(kind Kind, file string, line int) Finding {
	return Finding{Kind: kind, Place: v.place(file, line), Package: v.PackageOf(file).ImportPath}
}

// findingFor starts a finding at a test's declaration, or failing that at its package's.
func (v *version) findingFor(kind Kind, pkg *workspace.Package, test string) Finding {
	for _, file := range pkg.TestFiles() {
		if named := v.File(file).Named(test); len(named) > 0 {
			return v.findingAt(kind, file, named[0].First)
		}
	}
	file := pkg.Files()[0]
	return v.findingAt(kind, file, v.source(file).packageLine())
}

// testFunctions returns the functions of a package's test files whose names have any of the prefixes.
func (v *version) testFunctions(pkg *workspace.Package, prefixes ...string) (found []source.Declaration) {
	for _, file := range pkg.TestFiles() {
		found = append(found, subset.Where(v.File(file).Declarations, func(d source.Declaration) bool {
			return isRunAs(d, prefixes...)
		})...)
	}
	return found
}

func (v *version) tests(pkg *workspace.Package) []source.Declaration {
	return v.testFunctions(pkg, testPrefixes()...)
}

func testPrefixes() []string {
	return []string{"Test", "Example", "Fuzz"}
}

// innermost returns the index of the first frame that is in the user's code, or -1.
func (v *version) innermost(stack []symbol.Frame) int {
	return slices.IndexFunc(stack, func(frame symbol.Frame) bool { return v.FileOf(frame) != "" })
}

// codeFiles returns the files of a package, without its tests.
func codeFiles(pkg *workspace.Package) []string { return subset.Where(pkg.Files(), isCode) }

func isCode(file string) bool { return !strings.HasSuffix(file, "_test.go") }
