package oldnew

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/workspace"
)

const (
	defaultBudget = 3 * time.Second
	// However many functions share the budget, each gets between these.
	minSlice, maxSlice = 150 * time.Millisecond, time.Minute
)

// Compare runs the functions of pkgs, which are head's, that changed since base.
// The trees may share a folder. Code that does not compile is reported as not compared.
func Compare(ctx context.Context, base, head *workspace.Tree, pkgs []*workspace.Package, opts Options) (*Report, error) {
	report := &Report{Functions: []Function{}}
	opts.unconfined = opts.unconfined || !workspace.CanConfine()
	subjects, err := load(ctx, [2]*workspace.Tree{base, head}, pkgs, opts)
	if err != nil {
		return nil, err
	}
	for _, s := range subjects {
		if err := s.build(ctx); err != nil {
			return nil, err
		}
	}
	// Callers are run second, and only where a function alone leaves doubt. Those that are left
	// for the detector need only find some inputs.
	budget := cmp.Or(opts.Budget, defaultBudget)
	budgets := []time.Duration{budget, budget / 2, 0}
	for i, due := range []func(*changedFunc) []*fuzzTarget{(*changedFunc).directTargets, (*changedFunc).callerTargets, (*changedFunc).raceTargets} {
		var trials []*fuzzTarget
		for _, s := range subjects {
			for _, c := range s.changes {
				trials = append(trials, due(c)...)
			}
		}
		if err := runAll(ctx, trials, budgets[i]); err != nil {
			return nil, err
		}
	}
	for _, s := range subjects {
		if err := s.findRaces(ctx); err != nil {
			return nil, err
		}
		for _, c := range s.changes {
			report.Functions = append(report.Functions, c.verdict())
		}
	}
	slices.SortStableFunc(report.Functions, func(a, b Function) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return report, nil
}

// runAll runs each trial that has not run yet.
func runAll(ctx context.Context, trials []*fuzzTarget, budget time.Duration) error {
	var due []*fuzzTarget
	for _, t := range trials {
		if !t.started && t.skipReason == "" {
			t.started, due = true, append(due, t)
		}
	}
	workers := min(runtime.GOMAXPROCS(0), 8, max(len(due), 1))
	slice := min(max(budget*time.Duration(workers)/time.Duration(max(len(due), 2*workers)), minSlice), maxSlice)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, t := range due {
		group.Go(func() error { return t.run(ctx, slice) })
	}
	return group.Wait()
}

// The sides of a comparison, as indices.
const (
	oldSide = iota
	newSide
)

// onBothSides calls f for each side at once.
func onBothSides(f func(side int) error) error {
	var group errgroup.Group
	group.Go(func() error { return f(oldSide) })
	group.Go(func() error { return f(newSide) })
	return group.Wait()
}
