package gotest

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A BriefRun runs one benchmark function in a process of its own, for what it
// does and not for how long it takes. The caller sets the first group of fields.
type BriefRun struct {
	Package *workspace.Package
	Name    string
	Pattern string        // for go test's -bench, as [NarrowPattern] gives it
	Time    time.Duration // of each sub-benchmark
	// Fewest is how many operations each sub-benchmark must get, however slow it is.
	Fewest int

	Finished bool   // within the budget
	Failure  string // its output, if it failed
	RaceLog  string
	Coverage Coverage
	Profile  []byte // of the CPU, if that was asked for
}

// BriefOptions say how to make brief runs.
type BriefOptions struct {
	Skip    string // as for go test
	CPUs    []int
	Profile bool
	Budget  time.Duration // for the runs of one package
}

// RunBriefly makes each package's runs in order, while its budget lasts.
func (t *Tester) RunBriefly(ctx context.Context, runs []*BriefRun, opts BriefOptions) error {
	var pkgs []*workspace.Package
	byPackage := map[*workspace.Package][]*BriefRun{}
	for _, run := range runs {
		if byPackage[run.Package] == nil {
			pkgs = append(pkgs, run.Package)
		}
		byPackage[run.Package] = append(byPackage[run.Package], run)
	}
	return t.inParallel(pkgs, func(disk workspace.OnDisk, i int) error {
		if t.binary(ctx, disk, pkgs[i]).err != nil {
			return ctx.Err()
		}
		budget, cancel := context.WithTimeout(ctx, opts.Budget)
		defer cancel()
		for _, run := range byPackage[pkgs[i]] {
			err := t.runBriefly(budget, disk, run, run.Time.String(), opts)
			if budget.Err() != nil {
				break
			}
			if err != nil {
				return err
			}
			run.Finished = true
		}
		return ctx.Err()
	})
}

func (t *Tester) runBriefly(
	ctx context.Context, disk workspace.OnDisk, run *BriefRun, benchtime string, opts BriefOptions,
) error {
	l := Launch{Package: run.Package, Bench: run.Pattern, Skip: opts.Skip, Benchtime: benchtime, CPUs: opts.CPUs}
	e, err := t.execute(ctx, disk, l, opts.Profile)
	if e != nil {
		run.RaceLog += e.races
	}
	if err != nil {
		return err
	}
	run.Coverage, run.Profile = e.coverage, e.profile
	byCount := fmt.Sprint(run.Fewest, "x")
	switch {
	case !e.succeeded:
		run.Failure = cmp.Or(e.allOutput(), "it printed nothing")
	case benchtime != byCount && hasFewer(e.allOutput(), run.Fewest):
		return t.runBriefly(ctx, disk, run, byCount, opts)
	}
	return nil
}

// hasFewer reports whether any result in some output is of fewer than n operations.
func hasFewer(output string, n int) bool {
	for line := range strings.Lines(output) {
		if fields := strings.Fields(line); len(fields) > 2 && strings.HasPrefix(fields[0], "Benchmark") {
			if ran, err := strconv.Atoi(fields[1]); err == nil && ran < n {
				return true
			}
		}
	}
	return false
}

// Trace runs one benchmark alone for a length of time, in a binary that records coverage.
// It returns the first line of each block of code that ran, set-up included, by file. The
// budget leaves out the build.
func (t *Tester) Trace(
	ctx context.Context, pkg *workspace.Package, name string, length time.Duration, opts BriefOptions,
) (map[string][]int, error) {
	var e *execution
	err := t.tree.Use(func(disk workspace.OnDisk) (err error) {
		if err := t.binary(ctx, disk, pkg).err; err != nil {
			return err
		}
		budget, cancel := context.WithTimeout(ctx, opts.Budget)
		defer cancel()
		l := Launch{Package: pkg, Bench: Exactly(name), Skip: opts.Skip, Benchtime: length.String(), CPUs: opts.CPUs}
		e, err = t.execute(budget, disk, l, false)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case !e.succeeded || !strings.Contains(e.allOutput(), name):
		return nil, fmt.Errorf("%s failed, or did not run", name)
	case !e.coverageIsWhole:
		return nil, fmt.Errorf("the coverage of %s cannot be read", name)
	}
	ran := map[string][]int{}
	for file, blocks := range e.coverage {
		for _, block := range blocks {
			if block.Count > 0 {
				ran[file] = append(ran[file], block.StartLine)
			}
		}
	}
	return ran, nil
}
