package oldnew

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// The tests are recorded only if programsBeforeSeeds random programs leave some code unreached.
	programsBeforeSeeds = 256
	// A target's seeds may take seedTime, or its slice of the budget if that is more.
	seedTime = time.Second
	// Real inputs cost much more than random ones, so at a public function their mutations get
	// seededFactor slices, up to seededTime.
	seededFactor, seededTime = 4, 3 * time.Second
	// Cheap ones stop sooner, after enoughSeeded programs.
	enoughSeeded = 12_000
	// A batch of seeds has about seedBatchSize, by [input.Size], so that large ones cannot overrun far.
	seedBatchSize = 128 << 10
)

// wantsSeeds reports whether it is time to try the calls that the tests make.
func (f *fuzzer) wantsSeeds(goesOn bool) bool {
	isDue := f.tried >= programsBeforeSeeds || !goesOn
	return isDue && f.recorder != nil && !f.triedSeeds && f.worst == nil && (f.isEntry || !f.reachedAll())
}

// reachedAll reports whether programs have passed every site that the function can reach.
func (t *fuzzTarget) reachedAll() bool {
	for side, sites := range t.sites {
		for i, site := range sites {
			if !t.reached[side][i] && t.funcReach[side].Has(site.Function) {
				return false
			}
		}
	}
	return t.inputs > 0
}

// trySeeds runs the recorded calls, and then gives the target time anew for their mutations.
func (f *fuzzer) trySeeds(ctx context.Context) error {
	f.triedSeeds = true
	f.generator.EditedAlone = f.isEditedAlone()
	seeds := inTurnBySize(f.generator.Seeds(f.recorder.recording(ctx)))
	f.recorded = slices.Clone(seeds)
	deadline := f.spent + max(seedTime, f.effort.slice)
	for len(seeds) > 0 && f.spent < deadline && f.worst == nil && f.inconclusive < maxInconclusive {
		ran, err := f.runPrograms(ctx, seeds[:batchLength(seeds)])
		if err != nil {
			return err
		}
		seeds = f.plan.WithoutBanned(seeds[max(ran, 1):])
	}
	if f.worst == nil && f.generator.HasSeeds() && f.isWorthMutatingSeeds() {
		f.spent, f.tried, f.lastNewPath = 0, growthInterval, growthInterval
		if len(f.recorded) > 0 && isPublic(f.decl) {
			f.effort.minTime = max(f.effort.slice, min(seededFactor*f.effort.slice, seededTime))
		}
	}
	return ctx.Err()
}

// isWorthMutatingSeeds leaves out a private function whose seeds have not come to the change, or
// that mostly fails, which says that its state could not be rebuilt. Its entries will do better.
func (f *fuzzer) isWorthMutatingSeeds() bool {
	return isPublic(f.decl) || f.isFocused() && f.failed < f.inputs
}

// isEditedAlone reports whether the function is all that the change edits in its package.
func (t *fuzzTarget) isEditedAlone() bool {
	return !slices.ContainsFunc(t.changes, func(c *changedFunc) bool { return c.decl != t.decl })
}

// inTurnBySize puts small seeds first, as they make the best corpus. But every eighth is from the
// larger half, so that some of those run however soon the time is up.
func inTurnBySize(seeds []probe.Program) (ordered []probe.Program) {
	const period = 8
	slices.SortStableFunc(seeds, func(a, b probe.Program) int { return input.Size(a) - input.Size(b) })
	for len(seeds) > 0 {
		at := 0
		if len(ordered)%period == period-1 {
			at = len(seeds) - 1 - len(ordered)%(len(seeds)/2+1)
		}
		ordered = append(ordered, seeds[at])
		seeds = slices.Delete(seeds, at, at+1)
	}
	return ordered
}

func batchLength(seeds []probe.Program) (n int) {
	for size := 0; n < min(len(seeds), batchSize) && size < seedBatchSize; n++ {
		size += input.Size(seeds[n])
	}
	return n
}
