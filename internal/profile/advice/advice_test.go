package advice_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/profile/advice"
)

var sweep = flag.String("sweep", "go/... text/template", "packages for the tests of real code; -v prints what they find")

const shapes = "testdata/shapes.go"

func loadPackages(t *testing.T, patterns ...string) []*packages.Package {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax | packages.NeedModule}, patterns...)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("load %v: %v", patterns, err)
	}
	return pkgs
}

func load(t *testing.T, patterns ...string) (indexes []*facts.Package) {
	t.Helper()
	for _, pkg := range loadPackages(t, patterns...) {
		index, err := facts.Index(pkg)
		if err != nil {
			t.Fatal(err)
		}
		indexes = append(indexes, index)
	}
	return indexes
}

// comments returns the rest of each trailing comment that starts with a word, by line.
func comments(t *testing.T, file, word string) map[int]string {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	found := map[int]string{}
	for i, line := range strings.Split(string(source), "\n") {
		if _, rest, ok := strings.Cut(line, " // "+word+" "); ok {
			found[i+1] = rest
		}
	}
	return found
}

func TestOpeningsAreJustWhereTheFixtureWantsThem(t *testing.T) {
	wants := comments(t, shapes, "want")
	for _, o := range advice.Find(load(t, shapes)[0]) {
		kind, text, _ := strings.Cut(wants[o.Number], ": ")
		if got := o.Title + "\n" + o.After; kind != string(o.Kind) || !strings.Contains(got, text) {
			t.Errorf("line %d: want %q, got %s: %s", o.Number, wants[o.Number], o.Kind, got)
		}
		delete(wants, o.Number)
	}
	for line, want := range wants {
		t.Errorf("line %d: no opening, want %q", line, want)
	}
}

func TestLargeCopiesAreNamed(t *testing.T) {
	wants := comments(t, shapes, "copies")
	for line, got := range advice.Copies(load(t, shapes)[0]) {
		if !got.IsLarge() {
			continue
		}
		if got.Cause != "copies "+wants[line.Number] {
			t.Errorf("line %d: got %q, want %q", line.Number, got.Cause, wants[line.Number])
		}
		delete(wants, line.Number)
	}
	for line, want := range wants {
		t.Errorf("line %d: no copy, want %q", line, want)
	}
}

func TestRealCodeGetsWholeSuggestions(t *testing.T) {
	for _, pkg := range load(t, strings.Fields(*sweep)...) {
		advice.Copies(pkg)
		for _, o := range advice.Find(pkg) {
			report := t.Logf
			if o.Kind.Summary() == "" || o.Title == "" || o.Before == "" || o.After == "" || o.Caution == "" || len(o.Costly) == 0 {
				report = t.Errorf
			}
			report("%s %s:%d %s\n%s\n=>\n%s", o.Kind, o.File, o.Number, o.Title, o.Before, o.After)
		}
	}
}
