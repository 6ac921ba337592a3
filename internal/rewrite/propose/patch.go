package propose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A patch is changes to files, sorted by file. One to the original stands for a version of the code.
type patch []workspace.Change

// then returns the sum of the patch and one that applies after it.
func (p patch) then(next patch) patch {
	sum := slices.Clone(p)
	for _, c := range next {
		if i := sum.index(c.File); i >= 0 {
			sum[i].New = c.New
		} else {
			sum = append(sum, c)
		}
	}
	slices.SortFunc(sum, func(a, b workspace.Change) int { return strings.Compare(a.File, b.File) })
	return slices.DeleteFunc(sum, func(c workspace.Change) bool {
		return bytes.Equal(c.Old, c.New) && (c.Old == nil) == (c.New == nil)
	})
}

func (p patch) index(file string) int {
	return slices.IndexFunc(p, func(c workspace.Change) bool { return c.File == file })
}
