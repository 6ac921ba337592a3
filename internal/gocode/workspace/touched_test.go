package workspace

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAChangedFileTouchesWhatMayUseIt(t *testing.T) {
	files := map[string]string{
		"go.mod":          "module m\n\ngo 1.24\n",
		"README.md":       "",
		"a/a.go":          "package a\nimport _ \"embed\"\n//go:embed in/*\nvar _ string",
		"a/in/page":       "",
		"a/a_test.go":     "package a\nimport _ \"embed\"\n//go:embed gold/want\nvar _ string",
		"a/gold/want":     "",
		"a/testdata/x.go": "",
		"a/off.go":        "//go:build off\n\npackage a",
		"a/table.csv":     "",
		"b/b.go":          "package b",
		"b/b.s":           "",
		"include/x.h":     "",
	}
	head := open(t, writeFiles(t, files)).Head
	files["a/in/gone"], files["a/gone.go"] = "", "package a"
	base := open(t, writeFiles(t, files)).Head
	own, err := head.Own(t.Context())
	baseOwn, baseErr := base.Own(t.Context())
	if err != nil || baseErr != nil {
		t.Fatal(err, baseErr)
	}
	for file, want := range map[string]string{
		"a/a.go":          "code:m/a go",
		"a/gone.go":       "code:m/a go",
		"a/a_test.go":     "go tests:m/a",
		"a/off.go":        "any unbuilt",
		"a/in/page":       "any code:m/a underlying",
		"a/in/gone":       "any code:m/a underlying",
		"a/gold/want":     "any tests:m/a",
		"a/testdata/x.go": "any",
		"a/table.csv":     "any code:m/a",
		"include/x.h":     "any code:m/b underlying",
		"go.mod":          "any libraries underlying",
		"README.md":       "",
	} {
		touched, err := head.Touched(t.Context(), []string{resolve(head.Dir(), file)}, own, base, baseOwn)
		if got := describeTouched(touched); got != want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", file, got, err, want)
		}
	}
}

func describeTouched(t Touched) string {
	facts := map[string]bool{
		"any": t.AnyTest, "libraries": t.Libraries,
		"go": len(t.GoFiles) > 0, "unbuilt": len(t.Unbuilt) > 0, "underlying": len(t.Underlying) > 0,
	}
	for kind, pkgs := range map[string]map[*Package]bool{"code": t.Code, "tests": t.Tests} {
		for pkg := range pkgs {
			facts[fmt.Sprint(kind, ":", pkg.ImportPath)] = true
		}
	}
	maps.DeleteFunc(facts, func(_ string, holds bool) bool { return !holds })
	return strings.Join(slices.Sorted(maps.Keys(facts)), " ")
}
