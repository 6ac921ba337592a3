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

// UnifiedDiff writes changes as `git diff` would in root.
func UnifiedDiff(root string, changes []workspace.Change) (string, error) {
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
		fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
		from, to = from+end, to+end
		switch {
		case c.Old == nil:
			from = "/dev/null"
			out.WriteString("new file mode 100644\n")
		case c.New == nil:
			to = "/dev/null"
			out.WriteString("deleted file mode 100644\n")
		}
		diff, err := udiff.ToUnified(from, to, string(c.Old), udiff.Lines(string(c.Old), string(c.New)), udiff.DefaultContextLines)
		if err != nil {
			return "", err
		}
		out.WriteString(diff)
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

// changesBetween returns those from one version to a later one.
func changesBetween(from, to *version) ([]workspace.Change, error) {
	earlier, err := from.tree.Changes()
	if err != nil {
		return nil, err
	}
	changes, err := to.tree.Changes()
	if err != nil {
		return nil, err
	}
	for i, c := range changes {
		if j := slices.IndexFunc(earlier, func(e workspace.Change) bool { return e.File == c.File }); j >= 0 {
			changes[i].Old = earlier[j].New
		}
	}
	return subset.Where(changes, func(c workspace.Change) bool { return !bytes.Equal(c.Old, c.New) }), nil
}
