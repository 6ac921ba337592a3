package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A TestID names a test, or with no Name a package as a whole.
type TestID struct{ Package, Name string }

func (id TestID) String() string {
	if id.Name == "" {
		return "package " + id.Package
	}
	return id.Name + " in " + id.Package
}

// TestResults say which tests and packages passed. One that failed, or began
// and never ended, is false. One that was skipped or never began is absent.
type TestResults map[TestID]bool

// Failed returns the tests and packages that did not pass: tests first, sorted.
func (r TestResults) Failed() (ids []TestID) {
	for id, passed := range r {
		if !passed {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b TestID) int {
		return cmp.Or(cmp.Compare(min(len(b.Name), 1), min(len(a.Name), 1)), cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name))
	})
	return ids
}

// Test runs the packages' tests. A failing test is a result, not an error.
func (t *Tree) Test(ctx context.Context, importPaths, flags []string) (TestResults, error) {
	args := slices.Concat([]string{"-json", "-count=1", "-vet=off"}, importPaths, flags)
	var out []byte
	err := t.Use(func() (err error) {
		out, err = t.runGo(ctx, "test", args...)
		return err
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	results := TestResults{}
	for line := range bytes.Lines(out) {
		var event struct{ Action, Package, Test string }
		if json.Unmarshal(line, &event) != nil || event.Package == "" {
			continue // build output
		}
		switch id := (TestID{event.Package, event.Test}); event.Action {
		case "start", "run", "fail":
			results[id] = false
		case "pass":
			results[id] = true
		case "skip":
			delete(results, id)
		}
	}
	if err != nil && len(results.Failed()) == 0 {
		return nil, fmt.Errorf("run the tests: %w", err)
	}
	return results, nil
}

// TestsReaching returns those of the packages whose test binaries are built
// from any of the targets. Packages and targets are import paths.
func (t *Tree) TestsReaching(ctx context.Context, pkgs, targets []string) ([]string, error) {
	type testBinary struct {
		ImportPath string
		Deps       []string
	}
	listed, err := goList[testBinary](ctx, t, append([]string{"-test", "-json=ImportPath,Deps"}, pkgs...)...)
	var reaching []string
	for _, binary := range listed {
		pkg, ok := strings.CutSuffix(binary.ImportPath, ".test")
		if ok && slices.Contains(pkgs, pkg) && slices.ContainsFunc(binary.Deps, func(dep string) bool {
			dep, _, _ = strings.Cut(dep, " ") // "p [q.test]" is p, compiled for q's tests
			return slices.Contains(targets, dep)
		}) {
			reaching = append(reaching, pkg)
		}
	}
	return reaching, err
}
