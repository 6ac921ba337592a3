package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/workspace"
)

// CompareWith compares the working tree's benchmarks with a revision's. One that
// is new, gone or broken on the base gets a note, but if none can be compared
// that is an error.
func CompareWith(ctx context.Context, ws *workspace.Workspace, revision string, patterns []string, opts Options) (*Report, error) {
	opts.Status("checking out %s", revision)
	tree, rev, err := ws.Checkout(ctx, revision)
	if err != nil {
		return nil, err
	}
	head, err := Open(ctx, ws.Head, patterns, opts)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	pkgs, err := tree.List(ctx, patterns)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", revision, err)
	}
	base := newSuite(head.setup, tree, withBenchmarks(pkgs, opts.Bench))
	defer base.Close()

	report := &Report{Base: revision, Head: "the working tree", Revision: &rev, Gate: opts.Gate, Runs: map[Benchmark][2]Run{}}
	if err := report.openBase(ctx, base, head); err != nil {
		return nil, err
	}
	for i, b := range base.Benchmarks {
		opts.Status("comparing %s (%d of %d)", b, i+1, len(base.Benchmarks))
		if err := report.compare(ctx, base, head, b); err != nil {
			return nil, err
		}
	}
	if len(report.Comparisons) == 0 {
		return nil, report.nothingCompared()
	}
	return report, nil
}

// openBase builds the base, and gives it those of the head's benchmarks that it
// may have.
func (r *Report) openBase(ctx context.Context, base, head *Suite) error {
	base.Status("building %s", r.Base)
	if err := base.Build(ctx, workspace.ImportPaths(base.Packages)...); ctx.Err() != nil {
		return err // other errors come again below, each with its package
	}
	var listed []Benchmark
	unlisted, unbuilt := map[string]bool{}, map[string]bool{}
	for _, pkg := range base.Packages {
		found, err := base.list(ctx, pkg)
		switch failure, failed := errors.AsType[*Failure](err); {
		case ctx.Err() != nil:
			return ctx.Err()
		case failed && failure.cause.Benchmark != "":
			unlisted[pkg.ImportPath] = true // its other benchmarks may work
		case failed:
			err = errors.New(failure.Summary())
			fallthrough
		case err != nil:
			unbuilt[pkg.ImportPath] = true
			r.note(Benchmark{Package: pkg.ImportPath}, "not compared; on the base, "+err.Error())
		}
		listed = append(listed, found...)
	}
	for _, b := range head.Benchmarks {
		switch {
		case unlisted[b.Package] || slices.Contains(listed, b):
			base.Benchmarks = append(base.Benchmarks, b)
		case !unbuilt[b.Package]:
			r.note(b, "is new: the base has no such benchmark")
		}
	}
	for _, b := range listed {
		if !slices.Contains(head.Benchmarks, b) {
			r.note(b, "is gone: only the base has it")
		}
	}
	return nil
}

func (r *Report) compare(ctx context.Context, base, head *Suite, b Benchmark) error {
	wasAlone := head.alone[b.Package]
	outcome, err := head.Compare(ctx, base, b, nil)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Suite == base {
		r.note(b, "not compared; on the base, "+failure.Summary())
		return nil
	}
	if err != nil {
		return err
	}
	if outcome.Alone && !wasAlone {
		r.note(Benchmark{Package: b.Package}, "fails while another copy of it runs, so each sample got a process of its own; that is slower and less sure")
	}
	r.Runs[b] = outcome.Runs
	r.Comparisons = append(r.Comparisons, outcome.Comparisons()...)
	return nil
}

func (r *Report) note(b Benchmark, message string) {
	r.Notes = append(r.Notes, Note{Benchmark: b, Message: message})
}

func (r *Report) nothingCompared() error {
	var lines []string
	for _, note := range r.Notes[:min(len(r.Notes), 5)] {
		lines = append(lines, note.String())
	}
	return fmt.Errorf("no benchmark runs on both %s and the working tree; commit the benchmark before the change, or choose another --base\n%s",
		r.Base, strings.Join(lines, "\n"))
}
