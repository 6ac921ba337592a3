package fix

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/workspace"
)

// patch writes changes as `git diff` would in root.
func patch(root string, changes []workspace.Change) (string, error) {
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

// originalPlace returns where a site of the current code is in the user's.
func (s *search) originalPlace(site explain.Site) (explain.Place, error) {
	before, err := s.original.Tree.ReadFile(site.File)
	if err != nil {
		return explain.Place{}, err
	}
	now, err := s.current().Tree.ReadFile(site.File)
	if err != nil {
		return explain.Place{}, err
	}
	return s.explainer.Place(s.original.Tree, site.File, originalLine(string(before), string(now), site.Line), site.Function), nil
}

// originalLine maps a line of the edited text back. One that an edit wrote maps
// to where that edit starts.
func originalLine(before, now string, line int) int {
	added := 0
	for _, edit := range udiff.Lines(before, now) {
		start := strings.Count(before[:edit.Start], "\n") + 1
		written := strings.Count(edit.New, "\n")
		if line < start+added+written {
			return min(line-added, start)
		}
		added += written - strings.Count(before[edit.Start:edit.End], "\n")
	}
	return line - added
}
