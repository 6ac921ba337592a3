package rules_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"go/build"
	"go/parser"
	"go/types"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/rewrite/rules"
)

// fewPackages are quick to load, and have sites of several rules.
const fewPackages = "go/constant go/doc mime net/url text/template/parse"

var (
	sweep      = flag.String("sweep", fewPackages, "packages to try every candidate on; -v shows the diffs")
	sweepDir   = flag.String("sweep.dir", "", "the folder in which to look up the packages of -sweep")
	sweepRules = flag.String("sweep.rules", "", "try only the rules whose names match this regexp")
	sweepApply = flag.Bool("sweep.apply", false, "also rewrite every site of -sweep, and run the packages' tests")
)

type importMap map[string]*types.Package

func (m importMap) Import(path string) (*types.Package, error) { return m[path], nil }

// A realPackage is one that -sweep names.
type realPackage struct {
	*packages.Package
	imports importMap // its own, and those that a rewrite may add
}

func loadPackages(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: mode, Dir: *sweepDir, Context: t.Context()}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	return pkgs
}

func loadSweep(t *testing.T, list string) (all []realPackage) {
	t.Helper()
	patterns, loaded, standard := strings.Fields(list), map[string]*packages.Package{}, importMap{}
	withImports := append(rules.Imports(), patterns...)
	for _, pkg := range loadPackages(t, packages.LoadSyntax|packages.NeedModule, withImports...) {
		loaded[pkg.ID] = pkg
	}
	for _, path := range rules.Imports() {
		standard[path] = loaded[path].Types
	}
	for _, named := range loadPackages(t, packages.NeedName, patterns...) {
		pkg := realPackage{loaded[named.ID], maps.Clone(standard)}
		if len(pkg.Syntax) == 0 || pkg.IllTyped {
			t.Logf("left out %s, which has no code or does not build", pkg.ID)
			continue
		}
		for path, imported := range pkg.Imports {
			pkg.imports[path] = imported.Types
		}
		// The standard library has no module, and so no go line.
		release := build.Default.ReleaseTags[len(build.Default.ReleaseTags)-1]
		pkg.Module = cmp.Or(pkg.Module, &packages.Module{GoVersion: strings.TrimPrefix(release, "go")})
		all = append(all, pkg)
	}
	return all
}

// inParallel returns the sum of what job counts in each package.
func inParallel(t *testing.T, pkgs []realPackage, job func(realPackage, *testing.T) int) int64 {
	t.Helper()
	var total atomic.Int64
	t.Run("in", func(t *testing.T) {
		for _, pkg := range pkgs {
			t.Run(pkg.PkgPath, func(t *testing.T) {
				t.Parallel()
				total.Add(int64(job(pkg, t)))
			})
		}
	})
	if total.Load() == 0 {
		t.Fatal("no candidates")
	}
	return total.Load()
}

func TestEveryCandidateInRealCodeTypeChecks(t *testing.T) { checkEveryCandidate(t, *sweep) }

func checkEveryCandidate(t *testing.T, patterns string) {
	pkgs := loadSweep(t, patterns)
	t.Logf("tried %d candidates in %d packages", inParallel(t, pkgs, realPackage.checkCandidates), len(pkgs))
}

func (pkg realPackage) checkCandidates(t *testing.T) (candidates int) {
	chosen := regexp.MustCompile(*sweepRules)
	sites, err := rules.FindWith(pkg.Package, slices.DeleteFunc(rules.All(), func(r *rules.Rule) bool { return !chosen.MatchString(r.Name) })...)
	if err != nil {
		t.Fatal(err)
	}
	for _, site := range sites {
		t.Logf("%s:%d: %s: %s", site.File, site.Line, site.Rule.Name, describe(site))
		for _, candidate := range site.Candidates {
			if err := pkg.check(t, candidate); err != nil {
				t.Errorf("%s:%d: %s: %v", site.File, site.Line, candidate.Title, err)
			}
			candidates++
		}
	}
	return candidates
}

func (pkg realPackage) check(t *testing.T, candidate rules.Candidate) error {
	t.Helper()
	edited, err := candidate.Apply()
	if err != nil {
		return err
	}
	files := slices.Clone(pkg.Syntax)
	for i, file := range files {
		path := pkg.Fset.File(file.Pos()).Name()
		text, ok := edited[path]
		if !ok {
			continue
		}
		t.Log("\n" + udiff.Unified(path, path, readFile(t, path), string(text)))
		if files[i], err = parser.ParseFile(pkg.Fset, path, text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
			return err
		}
	}
	config := types.Config{Importer: pkg.imports, GoVersion: pkg.Types.GoVersion(), Sizes: pkg.TypesSizes}
	_, err = config.Check(pkg.PkgPath, pkg.Fset, files, nil)
	return err
}

// The rewritten files reach the compiler as an overlay, so the originals stay as they are.
func TestRealCodePassesItsTestsOnceRewritten(t *testing.T) {
	if !*sweepApply {
		t.Skip("needs -sweep.apply")
	}
	pkgs, root := loadSweep(t, *sweep), t.TempDir()
	applied := inParallel(t, pkgs, func(pkg realPackage, t *testing.T) int {
		n := pkg.copyTo(t, filepath.Join(root, pkg.PkgPath)).rewrite(t, strategy{})
		t.Logf("applied %d rewrites", n)
		return n
	})
	replace, overlay := map[string]string{}, filepath.Join(root, "overlay.json")
	args := []string{"test", "-short", "-overlay", overlay}
	for _, pkg := range pkgs {
		args = append(args, pkg.PkgPath)
		for _, path := range pkg.GoFiles {
			replace[path] = filepath.Join(root, pkg.PkgPath, filepath.Base(path))
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, overlay, string(text))
	run := exec.CommandContext(t.Context(), "go", args...)
	run.Dir, run.Stdout, run.Stderr = *sweepDir, t.Output(), t.Output()
	if err := run.Run(); err != nil {
		t.Errorf("go test: %v", err)
	}
	t.Logf("applied %d rewrites in %d packages", applied, len(pkgs))
}

// copyTo also copies the tests and the files of other builds, whose names the rules must avoid.
func (pkg realPackage) copyTo(t *testing.T, dir string) folder {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(pkg.Dir, "*.go"))
	files := map[string]string{}
	for _, path := range paths {
		text := readFile(t, path)
		if !slices.Contains(pkg.GoFiles, path) {
			text = otherBuild + "\n" + text
		}
		files[filepath.Base(path)] = text
	}
	copied := newFolder(t, dir, pkg.Module.GoVersion, files)
	copied.path, copied.imports = pkg.PkgPath, pkg.imports
	return copied
}
