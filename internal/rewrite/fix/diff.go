package fix

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
)

// unifiedDiff writes changes as `git diff` would in root.
func unifiedDiff(root string, changes []workspace.Change) (string, error) {
	var out strings.Builder
	for _, c := range changes {
		rel, err := filepath.Rel(root, c.File)
		if err != nil {
			return "", err
		}
		from, to := gitName("a/", rel), gitName("b/", rel)
		// A tab ends a name that has spaces, for patch(1).
		end := ""
		if strings.Contains(rel, " ") {
			end = "\t"
		}
		diff, err := udiff.ToUnified(from+end, to+end, string(c.Old), udiff.Lines(string(c.Old), string(c.New)), udiff.DefaultContextLines)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "diff --git %s %s\n%s", from, to, diff)
	}
	return out.String(), nil
}

func gitName(prefix, path string) string {
	name := prefix + filepath.ToSlash(path)
	if strings.ContainsAny(name, "\"\\\t\n") {
		return strconv.Quote(name)
	}
	return name
}

// patchBetween returns the diff from one version to a later one.
func patchBetween(from, to *version) (string, error) {
	earlier, err := from.tree.Changes()
	if err != nil {
		return "", err
	}
	changes, err := to.tree.Changes()
	if err != nil {
		return "", err
	}
	for i, c := range changes {
		if j := slices.IndexFunc(earlier, func(e workspace.Change) bool { return e.File == c.File }); j >= 0 {
			changes[i].Old = earlier[j].New
		}
	}
	changes = subset.Where(changes, func(c workspace.Change) bool { return !bytes.Equal(c.Old, c.New) })
	return unifiedDiff(to.tree.Workspace().PatchRoot(), changes)
}
