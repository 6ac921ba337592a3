package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/whet/whet/internal/workspace"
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
	runs, err := t.flagged.Observe(ctx, t.those(pkgs, false), workspace.Selection{Skip: skip})
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if len(run.Statuses) == 1 && strings.Contains(run.Output[""], "flag provided but not defined") {
			t.refusing[run.Package.ImportPath] = true
		}
	}
	results, err := t.bare.Run(ctx, t.those(pkgs, true), skip)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		for name, status := range run.Statuses {
			if path := run.Package.ImportPath; !t.refusing[path] {
				results[workspace.TestID{Package: path, Name: name}] = status
			}
		}
	}
	return results, nil
}

// those returns the packages that are known to refuse the flags, or the others.
func (t *tester) those(pkgs []*workspace.Package, refusing bool) []*workspace.Package {
	return slices.DeleteFunc(slices.Clone(pkgs), func(p *workspace.Package) bool { return t.refusing[p.ImportPath] != refusing })
}
