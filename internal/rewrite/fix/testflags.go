package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A tester runs tests with the user's flags. Those are meant for the packages that
// were named, so an importer may not define them. Its tests then run without, since
// failing on both sides they would check nothing.
type tester struct {
	flagged  gotest.Runner
	bare     gotest.Runner   // nil if there are no flags
	refusing map[string]bool // by import path
}

func newTester(tree *workspace.Tree, opts gotest.Options) *tester {
	t := &tester{flagged: gotest.NewTester(tree, opts), refusing: map[string]bool{}}
	if len(opts.Args) > 0 {
		opts.Args = nil
		t.bare = gotest.NewTester(tree, opts)
	}
	return t
}

// Run makes a tester a [gotest.Runner].
func (t *tester) Run(ctx context.Context, pkgs []*workspace.Package, selected gotest.Selection) ([]*gotest.Run, error) {
	runs, err := t.flagged.Run(ctx, pkgs, selected)
	if err != nil || t.bare == nil {
		return runs, err
	}
	var refusing []*workspace.Package
	for _, run := range runs {
		// A binary refuses at once, so it costs little to be refused at each run.
		if !run.AnyBegan() && strings.Contains(run.Output[""], "flag provided but not defined") {
			t.refusing[run.Package.ImportPath] = true
			refusing = append(refusing, run.Package)
		}
	}
	bareRuns, err := t.bare.Run(ctx, refusing, selected)
	if err != nil {
		return nil, err
	}
	for _, run := range bareRuns {
		runs[slices.Index(pkgs, run.Package)] = run
	}
	return runs, nil
}
