package handlers

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var (
	sweep    = flag.String("sweep", "", "list what is found in these packages")
	sweepAll = flag.Bool("sweep.all", false, "list what exported functions write too")
	sweepDir = flag.String("sweep.dir", ".", "the module of -sweep")
)

func load(t *testing.T, dir string, patterns ...string) []*packages.Package {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: dir}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	return pkgs
}

// Each line of the fixtures that should be found ends in "// want VARIABLE".
func TestFindsTheMarkedWritesAndNoOthers(t *testing.T) {
	pkgs := load(t, ".", "./testdata/racy", "./testdata/safe", "./testdata/store", "./testdata/wrapped")
	var want, got []string
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		source, err := os.ReadFile(pkg.GoFiles[0])
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			if _, variable, ok := strings.Cut(line, "// want "); ok {
				want = append(want, fmt.Sprintf("%s:%d %s", pkg.GoFiles[0], i+1, variable))
			}
		}
	}
	for _, w := range Find(pkgs) {
		if !w.Handler {
			continue
		}
		found := fmt.Sprintf("%s:%d %s", w.Position.Filename, w.Position.Line, w.Variable)
		if w.ReadLocked {
			found += " read-locked"
		}
		if got = append(got, found); !slices.Contains(want, found) {
			t.Errorf("false alarm: %s", found)
		}
	}
	for _, w := range want {
		if !slices.Contains(got, w) {
			t.Errorf("missed: %s", w)
		}
	}
}

// Real code has no marks, so a sweep fails on whatever it finds.
func TestSweep(t *testing.T) {
	if *sweep == "" {
		t.Skip("no -sweep")
	}
	pkgs := slices.DeleteFunc(load(t, *sweepDir, strings.Fields(*sweep)...), func(p *packages.Package) bool { return len(p.Errors) > 0 })
	p := newProgram(pkgs)
	t.Logf("%d handlers in %d packages", len(slices.DeleteFunc(p.functions, func(f *function) bool { return !takesRequest(f.signature) })), len(pkgs))
	for _, w := range Find(pkgs) {
		if w.Handler || *sweepAll {
			t.Errorf("%s writes %s, from %s", w.Position, w.Variable, w.Entry)
		}
	}
}
