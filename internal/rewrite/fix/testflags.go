package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A tester runs tests with the user's flags. Those are meant for the packages that
// were named, so an importer may not define them. Its tests then run without, since
// failing on both sides they would check nothing.
type tester struct {
	flagged  *workspace.Tester
	bare     *workspace.Tester // nil if there are no flags
	refusing map[string]bool   // by import path
}

func newTester(tree *workspace.Tree, opts workspace.TestOptions) *tester {
	t := &tester{flagged: tree.NewTester(opts), refusing: map[string]bool{}}
	if len(opts.Args) > 0 {
		opts.Args = nil
		t.bare = tree.NewTester(opts)
	}
	return t
}

func (t *tester) build(ctx context.Context, pkgs []*workspace.Package) error {
	return t.flagged.Build(ctx, pkgs)
}

func (t *tester) run(ctx context.Context, pkgs []*workspace.Package, skip []workspace.TestID) (workspace.TestResults, error) {
	if t.bare == nil {
		return t.flagged.Run(ctx, pkgs, skip)
	}
	refuses := func(pkg *workspace.Package) bool { return t.refusing[pkg.ImportPath] }
	mayAccept := slices.DeleteFunc(slices.Clone(pkgs), refuses)
	runs, err := t.flagged.Observe(ctx, mayAccept, workspace.Selection{Skip: skip})
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		ranNoTest := len(run.Statuses) == 1 // the status of the package itself
		if ranNoTest && strings.Contains(run.Output[""], "flag provided but not defined") {
			t.refusing[run.Package.ImportPath] = true
		}
	}
	results, err := t.bare.Run(ctx, filter(pkgs, refuses), skip)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if refuses(run.Package) {
			continue
		}
		for name, status := range run.Statuses {
			results[workspace.TestID{Package: run.Package.ImportPath, Name: name}] = status
		}
	}
	return results, nil
}
