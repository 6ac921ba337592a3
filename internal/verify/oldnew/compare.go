package oldnew

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	defaultBudget = 3 * time.Second
	// A target's slice of the budget stays between these, however many targets share it.
	minSlice, maxSlice = 150 * time.Millisecond, time.Minute
	// maxWorkers bounds the targets that are fuzzed at once. Each has two processes, and each of
	// those may take 512 MiB.
	maxWorkers = 8
)

// Compare runs the functions of pkgs, which are head's, that changed since base.
// The trees may share a folder. Code that does not compile is reported as not compared.
func Compare(ctx context.Context, base, head *workspace.Tree, pkgs []*workspace.Package, opts Options) (*Report, error) {
	opts.guard = max(opts.guard, strongestGuard())
	tested, err := load(ctx, [2]*workspace.Tree{base, head}, pkgs, opts)
	if err != nil {
		return nil, err
	}
	dropUnused(tested)
	planRecordings(tested)
	var changes []*changedFunc
	for _, tp := range tested {
		if err := tp.build(ctx); err != nil {
			return nil, err
		}
		changes = append(changes, tp.changes...)
	}
	joinPackages(tested, changes)
	if err := fuzzInStages(ctx, changes, cmp.Or(opts.Budget, defaultBudget)); err != nil {
		return nil, err
	}
	report := &Report{Functions: []Function{}}
	for _, tp := range tested {
		if err := tp.findRaces(ctx); err != nil {
			return nil, err
		}
		if err := tp.compareValues(ctx); err != nil {
			return nil, err
		}
		report.Functions = append(report.Functions, tp.declarations...)
		report.Omitted += tp.omitted
		for _, c := range tp.changes {
			report.Functions = append(report.Functions, c.verdict())
		}
	}
	if opts.Footprints {
		if report.Footprints, err = findFootprints(ctx, tested); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(report.Functions, func(a, b Function) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return report, nil
}

func strongestGuard() guard {
	switch {
	case gotest.CanSandbox():
		return bySandbox
	case gotest.CanConfine():
		return byFilter
	}
	return byWalk
}

// fuzzInStages fuzzes the changed functions, and then their callers where a function alone leaves
// doubt. The targets that are then left for the race detector need only find some inputs, so they
// get the least slice.
func fuzzInStages(ctx context.Context, changes []*changedFunc, budget time.Duration) error {
	stages := []struct {
		targetsOf func(*changedFunc) []*fuzzTarget
		budget    time.Duration
	}{
		{(*changedFunc).directTargets, budget},
		{(*changedFunc).callerTargets, budget / 2},
		{(*changedFunc).raceTargets, 0},
	}
	for _, stage := range stages {
		var targets []*fuzzTarget
		for _, c := range changes {
			targets = append(targets, stage.targetsOf(c)...)
		}
		if err := runAll(ctx, targets, stage.budget); err != nil {
			return err
		}
	}
	return nil
}

// runAll runs each target that has not run yet.
func runAll(ctx context.Context, targets []*fuzzTarget, budget time.Duration) error {
	var due []*fuzzTarget
	for _, t := range targets {
		if !t.started && t.skipReason == "" {
			t.started = true
			due = append(due, t)
		}
	}
	workers := min(runtime.GOMAXPROCS(0), maxWorkers, max(len(due), 1))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, t := range due {
		t.effort = effortOfEach(budget, len(due), workers, t.opts.Brief)
		group.Go(func() error { return t.run(ctx) })
	}
	return group.Wait()
}

// An effort is what one target may spend.
type effort struct {
	slice       time.Duration // on random programs
	minPrograms int           // that are tried even if that overruns the slice
	minTime     time.Duration // that programs are tried for, while they are new and show no difference
	newSizes    time.Duration // on the sizes that only the new code names
}

// In a brief run of more than manyTargets, each gets this part of the usual least effort.
const manyTargets, briefPart = 16, 4

func effortOfEach(budget time.Duration, targets, workers int, isBrief bool) effort {
	// Each worker has the whole budget to share among its targets, but none gets more than half.
	share := budget * time.Duration(workers) / time.Duration(max(targets, 2*workers))
	e := effort{slice: min(max(share, minSlice), maxSlice), minPrograms: minPrograms, newSizes: newSizesTime * max(budget/defaultBudget, 1)}
	if isBrief {
		e.newSizes = max(newSizesTime*time.Duration(workers)/time.Duration(max(targets, workers)), keptSizesTime)
	}
	if isBrief && targets > manyTargets {
		e.slice, e.minPrograms = max(share, minSlice/briefPart), minPrograms/briefPart
	}
	return e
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
