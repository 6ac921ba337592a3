package check

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/check/racelog"
)

// A version is the user's code in one tree.
type version struct {
	*explain.Explainer
	tree *workspace.Tree
	// plain builds the tests as go test does, and so has the last word on a failure.
	plain, raced *workspace.Tester
	byPath       map[string]*workspace.Package
	sources      map[string]*source
}

func newVersion(ctx context.Context, tree *workspace.Tree, opts workspace.TestOptions) (*version, error) {
	v := &version{tree: tree, plain: tree.NewTester(opts), byPath: map[string]*workspace.Package{}, sources: map[string]*source{}}
	opts.Race = true
	v.raced = tree.NewTester(opts)
	var err error
	if v.Explainer, err = explain.New(ctx, tree, nil); err != nil {
		v.Explainer = &explain.Explainer{}
	}
	for _, pkg := range v.Packages {
		v.byPath[pkg.ImportPath] = pkg
	}
	return v, err
}

// named returns those of the user's packages that some patterns name.
func (v *version) named(ctx context.Context, patterns []string) (named []*workspace.Package, _ error) {
	listed, err := v.tree.ListValid(ctx, patterns)
	switch {
	case err != nil && strings.Contains(err.Error(), "no Go files") && len(v.Packages) > 0:
		return nil, fmt.Errorf("%w\nto check every package below this folder, give ./...", err) //nolint:revive,staticcheck // it ends in a pattern
	case err != nil:
		return nil, err
	case len(listed) == 0:
		return nil, fmt.Errorf("%s matches no package; check the pattern, and any build tags", strings.Join(patterns, " "))
	}
	for _, pkg := range listed {
		if v.byPath[pkg.ImportPath] == nil {
			return nil, fmt.Errorf("%s is not a package of this project, or is in a folder that ./... skips; run whet in its own module", pkg.ImportPath)
		}
		named = append(named, v.byPath[pkg.ImportPath])
	}
	return named, nil
}

// source returns a file, which is empty if it cannot be read.
func (v *version) source(file string) *source {
	if v.sources[file] == nil {
		data, _ := v.tree.ReadFile(file)
		v.sources[file] = parseSource(data)
	}
	return v.sources[file]
}

func (v *version) place(file string, line int) explain.Place {
	return v.Place(v.tree, file, line, v.source(file).around(line).name)
}

// findingAt starts a finding at a line of one of the user's files.
func (v *version) findingAt(kind Kind, file string, line int) Finding {
	return Finding{Kind: kind, Place: v.place(file, line), Package: v.PackageOf(file).ImportPath}
}

// findingFor starts a finding at a test's declaration, or failing that at its package's.
func (v *version) findingFor(kind Kind, pkg *workspace.Package, test string) Finding {
	for _, file := range pkg.TestFiles() {
		for _, d := range v.source(file).declarations {
			if d.name == test {
				return v.findingAt(kind, file, d.first)
			}
		}
	}
	file := pkg.Files()[0]
	return v.findingAt(kind, file, v.source(file).packageLine)
}

// testFunctions returns the functions of a package's test files whose names have any of the prefixes.
func (v *version) testFunctions(pkg *workspace.Package, prefixes ...string) (found []declaration) {
	for _, file := range pkg.TestFiles() {
		found = append(found, those(v.source(file).declarations, func(d declaration) bool {
			return slices.ContainsFunc(prefixes, d.isRunAs)
		})...)
	}
	return found
}

func (v *version) tests(pkg *workspace.Package) []declaration {
	return v.testFunctions(pkg, testPrefixes()...)
}

func testPrefixes() []string {
	return []string{"Test", "Example", "Fuzz"}
}

// ownFile returns the user's file that a frame is in, or "".
func (v *version) ownFile(frame racelog.Frame) string {
	file := filepath.FromSlash(frame.File)
	// With -trimpath it is named by its package, and perhaps its module's version.
	dir, name := path.Split(frame.File)
	if module, rest, versioned := strings.Cut(dir, "@"); versioned {
		_, rest, _ = strings.Cut(rest, "/")
		dir = path.Join(module, rest)
	}
	if pkg := v.byPath[path.Clean(dir)]; pkg != nil {
		file = filepath.Join(pkg.Dir, name)
	}
	if v.PackageOf(file) == nil {
		return ""
	}
	return file
}

// innermost returns the index of the first frame that is in the user's code, or -1.
func (v *version) innermost(stack []racelog.Frame) int {
	return slices.IndexFunc(stack, func(frame racelog.Frame) bool { return v.ownFile(frame) != "" })
}

// codeFiles returns the files of a package, without its tests.
func codeFiles(pkg *workspace.Package) []string { return those(pkg.Files(), isCode) }

func isCode(file string) bool { return !strings.HasSuffix(file, "_test.go") }
