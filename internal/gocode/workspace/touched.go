package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Touched says what the files that differ from a base can affect. It errs towards more.
type Touched struct {
	// Code holds the packages that may behave otherwise, and Tests those whose tests may.
	// Neither holds a package for importing one of them.
	Code, Tests map[*Package]bool
	// AnyTest is set by a file that any build or test may read: go.mod, data, a vendored file.
	AnyTest bool
	// Libraries is set by one that may change any dependency.
	Libraries bool

	GoFiles    []string // that are built, or are gone
	Unbuilt    []string // Go files that are in no package, as the user would type them
	Underlying []string // files that change what functions do and no function's code, likewise
}

// Touched sorts the files that [Tree.Differing] gave. It takes the user's packages in each tree.
func (t *Tree) Touched(
	ctx context.Context, files []string, own []*Package, base *Tree, baseOwn []*Package,
) (Touched, error) {
	byDir, isCompiled := map[string]*Package{}, map[string]bool{}
	for _, pkg := range own {
		byDir[pkg.Dir] = pkg
		for _, file := range pkg.Files() {
			isCompiled[file] = true
		}
	}
	// A Go file that its package builds is seldom embedded too, and then by that package.
	others := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return isCompiled[file] })
	uses, err := t.usesOf(ctx, others, own, base, baseOwn)
	if err != nil {
		return Touched{}, err
	}
	touched := Touched{Code: map[*Package]bool{}, Tests: map[*Package]bool{}}
	for _, file := range files {
		_, err := os.Stat(file)
		isGone := err != nil
		touched.add(changedFile{
			path: file, short: t.ShortPath(file), beside: byDir[filepath.Dir(file)], uses: uses[file],
			isBuilt: isCompiled[file] || isGone, isVendored: t.IsVendored(file),
		})
	}
	return touched, nil
}

// A changedFile is what is known of a file that differs.
type changedFile struct {
	path, short string
	beside      *Package // the one of its folder, or nil
	uses        []use
	isBuilt     bool // if it is Go: a package compiles it, or may have before it was removed
	isVendored  bool
}

func (t *Touched) add(f changedFile) {
	name, isData := filepath.Base(f.path), isTestData(f.short)
	isGo := strings.HasSuffix(name, ".go")
	isBuiltGo := isGo && f.isBuilt
	isModuleFile := (name == "go.mod" || name == "go.work") && !isData
	isLibrary := f.isVendored || isModuleFile
	t.Libraries = t.Libraries || isLibrary

	isInCode := false
	for _, u := range f.uses {
		if u.onlyByTests {
			t.Tests[u.pkg] = true
		} else {
			t.Code[u.pkg], isInCode = true, true
		}
	}
	switch {
	case isBuiltGo && f.beside != nil && strings.HasSuffix(name, "_test.go"):
		t.Tests[f.beside] = true
	case isBuiltGo && f.beside != nil:
		t.Code[f.beside] = true
	case !isGo && !isData && isProse(name):
	default:
		t.AnyTest = true
		mayBeReadByCode := f.beside != nil && !isGo && !isData && !strings.HasPrefix(name, "go.")
		if mayBeReadByCode {
			t.Code[f.beside] = true
		}
	}

	switch {
	case isBuiltGo:
		t.GoFiles = append(t.GoFiles, f.path)
	case isGo && !f.isVendored && !isData:
		t.Unbuilt = append(t.Unbuilt, f.short)
	case isLibrary || isInCode:
		t.Underlying = append(t.Underlying, f.short)
	}
}

func isTestData(file string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "testdata")
}

func isProse(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	return slices.Contains([]string{"README", "CHANGELOG", "LICENSE", "CONTRIBUTING"}, stem)
}

// A use is a package that a file goes into, other than as Go source.
type use struct {
	pkg         *Package
	onlyByTests bool
}

// usesOf returns the uses of each of some files. The base is asked too, as only it knows of
// a file that was removed.
func (t *Tree) usesOf(
	ctx context.Context, files []string, own []*Package, base *Tree, baseOwn []*Package,
) (map[string][]use, error) {
	if len(files) == 0 {
		return nil, nil
	}
	byPath := map[string]*Package{}
	for _, pkg := range own {
		byPath[pkg.ImportPath] = pkg
	}
	uses := map[string][]use{}
	add := func(tree *Tree, listed []*listing) {
		for _, p := range listed {
			pkg := byPath[p.ImportPath]
			if pkg == nil {
				continue
			}
			inCode, inTests := p.otherFiles(), p.embeddedByTests()
			for _, file := range files {
				twin, mayBeIncluded := t.Twin(file, tree), p.mayIncludeMore() && isIncludable(file)
				switch {
				case mayBeIncluded || slices.Contains(inCode, twin):
					uses[file] = append(uses[file], use{pkg: pkg})
				case slices.Contains(inTests, twin):
					uses[file] = append(uses[file], use{pkg: pkg, onlyByTests: true})
				}
			}
		}
	}
	listed, err := t.listBinaries(ctx, own...)
	if err != nil {
		return nil, err
	}
	add(t, listed)
	kept := slices.DeleteFunc(slices.Clone(baseOwn), func(p *Package) bool { return byPath[p.ImportPath] == nil })
	listed, _ = base.listBinaries(ctx, kept...) // a base that does not load is the caller's to report
	add(base, listed)
	return uses, nil
}

// isIncludable reports whether C or assembly in another folder may include or link a file.
func isIncludable(file string) bool {
	extensions := []string{".h", ".hh", ".hpp", ".hxx", ".inc", ".c", ".cc", ".cpp", ".s", ".a"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(file)))
}
