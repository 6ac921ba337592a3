package oldnew

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
)

// tryCollisions gives texts with one hash to a function whose edited code has begun to hash.
func (f *fuzzer) tryCollisions(ctx context.Context) error {
	if !slices.ContainsFunc(f.funcReach[newSide].Decls(), f.beginsToHash) {
		return nil
	}
	for _, base := range f.rareBases() {
		if err := f.runWhileLooking(ctx, slices.Collect(f.plan.Collisions(base))); err != nil {
			return err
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
