package oldnew

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// maxRareBases bounds the programs that are swept, as they share the time.
	maxRareBases = 4
	// Each sweep may take this part of the time that new sizes get.
	rareTimePart = 6
	// Slow code may take half of that time for its first minSwept programs, which are the likeliest.
	minSwept = 1024
)

// tryRareValues sweeps the bytes of texts where edited code reads bytes, and the characters of
// Unicode where it reads those.
func (f *fuzzer) tryRareValues(ctx context.Context) error {
	if f.readsBytes {
		if err := f.sweep(ctx, f.plan.ByteSweep); err != nil {
			return err
		}
	}
	if !f.readsRunes {
		return nil
	}
	return f.sweep(ctx, func(base probe.Program) iter.Seq[probe.Program] { return f.plan.RuneSweep(base, &f.funcDict) })
}

// planSweeps looks at the edited code in the function's reach, in both versions.
func (t *fuzzTarget) planSweeps() {
	for _, reach := range t.funcReach {
		edited := subset.Where(reach.Decls(), func(d *code.Decl) bool { return t.pair.EditedByUser(d.Key) })
		t.readsBytes = t.readsBytes || slices.ContainsFunc(edited, (*code.Decl).ReadsBytes)
		t.readsRunes = t.readsRunes || slices.ContainsFunc(edited, (*code.Decl).ReadsRunes)
	}
}

// sweep runs a batch of each base's variants in turn, until they or the time are used up.
func (f *fuzzer) sweep(ctx context.Context, variants func(probe.Program) iter.Seq[probe.Program]) error {
	var sweeps []func() (probe.Program, bool)
	for _, base := range f.rareBases() {
		next, stop := iter.Pull(variants(base))
		defer stop()
		sweeps = append(sweeps, next)
	}
	start, tried := f.spent, f.tried
	hasTime := func() bool {
		if f.tried-tried < minSwept {
			return f.spent-start < f.effort.newSizes/2
		}
		return f.spent-start < f.effort.newSizes/rareTimePart
	}
	for len(sweeps) > 0 && hasTime() && f.isStillLooking() {
		next := sweeps[0]
		sweeps = sweeps[1:]
		var batch []probe.Program
		for program, ok := next(); ok; program, ok = next() {
			if batch = append(batch, program); len(batch) == batchSize || batchLength(batch) < len(batch) {
				sweeps = append(sweeps, next)
				break
			}
		}
		if err := f.runWhileLooking(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// rareBases returns the smallest programs at the change. Those for lines that few programs passed
// come first, as they got furthest: they are the ones that a parser accepted.
func (f *fuzzer) rareBases() []probe.Program {
	passes := map[sideSite]int{}
	for _, best := range f.focus.favourites() {
		for _, at := range best.passed {
			passes[at]++
		}
	}
	worth := func(best *favourite) (sum float64) {
		for _, at := range best.passed {
			sum += 1 / float64(passes[at])
		}
		return sum
	}
	favourites := f.focus.favourites()
	slices.SortStableFunc(favourites, func(a, b *favourite) int { return cmp.Compare(worth(b), worth(a)) })
	var bases []probe.Program
	for _, best := range favourites {
		bases = append(bases, best.program)
	}
	bases = subset.Where(append(bases, f.focus.passing...), func(program probe.Program) bool {
		return f.plan.IsValid(program) && f.plan.HasCharacters(program) && input.Size(program) < seedBatchSize/batchSize
	})
	return bases[:min(len(bases), maxRareBases)]
}

func (f *fuzzer) isStillLooking() bool {
	return f.worst == nil && f.inconclusive < maxInconclusive && !f.wasRestarted()
}

// runWhileLooking runs programs until one shows a difference.
func (f *fuzzer) runWhileLooking(ctx context.Context, programs []probe.Program) error {
	for len(programs) > 0 && f.isStillLooking() {
		ran, err := f.runPrograms(ctx, programs[:min(len(programs), batchSize)])
		if err != nil {
			return err
		}
		programs = f.plan.WithoutBanned(programs[max(ran, 1):])
	}
	return nil
}
