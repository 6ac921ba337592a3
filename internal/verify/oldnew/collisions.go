package oldnew

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// maxCollisionBases bounds the programs that get colliding texts, as each needs its own searches.
const maxCollisionBases = 3

// tryCollisions gives texts with one hash to a function whose edited code has begun to hash.
func (f *fuzzer) tryCollisions(ctx context.Context) error {
	if !slices.ContainsFunc(f.funcReach[newSide].Decls(), f.beginsToHash) {
		return nil
	}
	bases := subset.Where(slices.Concat(f.focus.smallestPrograms(), f.focus.passing), func(program probe.Program) bool {
		return f.plan.IsValid(program) && f.plan.HasWord(program)
	})
	for _, base := range bases[:min(len(bases), maxCollisionBases)] {
		programs := slices.Collect(f.plan.Collisions(base))
		for len(programs) > 0 && f.worst == nil && f.inconclusive < maxInconclusive && !f.wasRestarted() {
			ran, err := f.runPrograms(ctx, programs[:min(len(programs), batchSize)])
			if err != nil {
				return err
			}
			programs = programs[max(ran, 1):]
		}
	}
	return nil
}

func (t *fuzzTarget) beginsToHash(d *code.Decl) bool {
	if !t.pair.EditedByUser(d.Key) || !input.MayHash(d) {
		return false
	}
	was := t.pair.Old.Decl(d.Key)
	return was == nil || !input.MayHash(was)
}
