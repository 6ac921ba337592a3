package oldnew

import (
	"context"
	"maps"
	"slices"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// LoadPair reads two versions for another analysis of the change. It returns the user's packages
// that were edited. Those can be type-checked, as can the user's among more, and all that they import.
func LoadPair(ctx context.Context, base, head *workspace.Tree, more []string) (_ *code.Pair, edited []string, _ error) {
	trees := [2]*workspace.Tree{base, head}
	var own [2]map[string]*listing
	err := onBothSides(func(side int) (err error) {
		own[side], err = list(ctx, trees[side])
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	var roots []string
	for _, path := range slices.Sorted(maps.Keys(own[newSide])) {
		before, after := own[oldSide][path], own[newSide][path]
		if len(after.GoFiles)+len(after.CgoFiles) == 0 {
			continue
		}
		isEdited := before == nil || before.digest != after.digest
		if isEdited {
			edited = append(edited, path)
		}
		if isEdited || slices.Contains(more, path) {
			roots = append(roots, path)
		}
	}
	var versions [2]*code.Version
	err = onBothSides(func(side int) (err error) {
		versions[side], err = loadVersion(ctx, trees[side], own[side], roots)
		return err
	})
	return code.NewPair(versions[oldSide], versions[newSide]), edited, err
}
