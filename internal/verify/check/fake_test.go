package check

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/gocode/workspace/workspacetest"
)

// A fakeTester gives the same run each time, and compiles nothing.
type fakeTester struct {
	statuses statuses // of the tests; the package fails if any does
	output   string   // of each that fails
	dies     bool     // at start-up
	raceLogs []string // of each run in turn, and then none
}

type statuses = map[string]gotest.Status

func (f *fakeTester) Build(context.Context, []*workspace.Package) error { return nil }

func (f *fakeTester) RunBriefly(context.Context, []*gotest.BriefRun, gotest.BriefOptions) error {
	return nil
}

func (f *fakeTester) Run(_ context.Context, pkgs []*workspace.Package, _ gotest.Selection) ([]*gotest.Run, error) {
	run := &gotest.Run{Package: pkgs[0], Statuses: statuses{"": gotest.Passed}, Output: map[string]string{}}
	for name, status := range f.statuses {
		run.Statuses[name] = status
		if status.IsFailure() {
			run.Output[name] = f.output
		}
	}
	if f.dies || len(run.Failures()) > 0 {
		run.Statuses[""], run.CutShort = gotest.Failed, f.dies
	}
	if len(f.raceLogs) > 0 {
		run.RaceLog, f.raceLogs = f.raceLogs[0], f.raceLogs[1:]
	}
	return []*gotest.Run{run}, nil
}

// A fixture is a scratch copy of package p, whose p.go each check replaces.
type fixture struct {
	tree *workspace.Tree
	pkg  *workspace.Package
	file string
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	ws := workspacetest.Open(t, map[string]string{
		"go.mod": "module p\n\ngo 1.24\n", "p.go": "package p\n", "p_test.go": "package p\nfunc TestA(t *T) {}\n",
	})
	pkg := &workspace.Package{
		ImportPath: "p", Name: "p", Dir: ws.Head.Dir(), GoFiles: []string{"p.go"}, TestGoFiles: []string{"p_test.go"},
	}
	return fixture{ws.Head, pkg, filepath.Join(pkg.Dir, "p.go")}
}

func (f fixture) version(code string) *version {
	tree, pkgs := f.tree.Edit(f.file, []byte(code)), []*workspace.Package{f.pkg}
	return &version{
		Code: source.NewCode(tree, pkgs), Packages: pkgs, tree: tree, plain: &fakeTester{}, raced: &fakeTester{},
		byPath: map[string]*workspace.Package{"p": f.pkg}, sources: map[string]*goFile{},
	}
}

// checker returns one that has planned the check of a change, or with no base that of the code as it is.
func (f fixture) checker(base, head string) *checker {
	c := newChecker(Options{Status: func(string, ...any) {}})
	c.head, c.covering, c.detectorWorks = f.version(head), &fakeTester{}, new(true)
	c.named, c.subjects, c.tested = c.head.Packages, c.head.Packages, c.head.Packages
	c.deps = map[string]map[string]bool{"p": {"p": true}}
	if base != "" {
		c.base, c.report.Change = f.version(base), &Change{}
		c.narrowTo(workspace.Touched{Code: map[*workspace.Package]bool{f.pkg: true}, GoFiles: []string{f.file}})
	}
	return c
}

// raceLog reports a race between the lines of some code that are marked "// race".
func (f fixture) raceLog(code string) string {
	var lines []int
	for i, line := range strings.Split(code, "\n") {
		if strings.Contains(line, "// race") {
			lines = append(lines, i+1)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	const access = "%s at 0x1 by goroutine %d:\n  p.F()\n      %s:%d +0x1\n\n"
	file := filepath.ToSlash(f.file)
	return "==================\nWARNING: DATA RACE\n" + fmt.Sprintf(access, "Write", 1, file, lines[0]) +
		fmt.Sprintf(access, "Previous read", 2, file, slices.Max(lines)) + "==================\n"
}

// summary gives a line for each finding and note.
func summary(r *Report) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, f.Message)
	}
	for _, f := range r.Notes {
		lines = append(lines, "note: "+f.Message)
	}
	return strings.Join(lines, "\n")
}
