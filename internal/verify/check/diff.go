package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A diff is how the head's declarations differ from the base's. It goes by name,
// so that code is not changed by moving, within a file or to another.
type diff struct {
	lines map[string]map[int]bool // of the head, by file
	gone  map[string]bool         // names of declarations that the head no longer has
}

// An earlier is a declaration of the base.
type earlier struct {
	dir  string // as the head has it
	code string
}

// newDiff takes the Go files that differ, by their paths in the head.
func newDiff(base, head *version, files []string) *diff {
	d := &diff{lines: map[string]map[int]bool{}, gone: map[string]bool{}}
	before := map[string][]earlier{}
	for _, file := range files {
		old := base.source(head.tree.Twin(file, base.tree))
		for _, decl := range old.Declarations {
			code, _ := old.code(decl)
			before[decl.Name], d.gone[decl.Name] = append(before[decl.Name], earlier{filepath.Dir(file), code}), true
		}
	}
	for _, file := range files {
		d.lines[file] = map[int]bool{}
		for _, decl := range head.File(file).Declarations {
			delete(d.gone, decl.Name)
			code, lines := head.source(file).code(decl)
			for _, i := range changedLines(earlierCode(before[decl.Name], filepath.Dir(file), code), code) {
				d.lines[file][lines[min(i, len(lines)-1)]] = true
			}
		}
	}
	return d
}

// earlierCode picks among declarations of one name: the same code anywhere, or else
// the one in the same folder.
func earlierCode(namesakes []earlier, dir, code string) string {
	if slices.ContainsFunc(namesakes, func(e earlier) bool { return e.code == code }) {
		return code
	}
	if i := slices.IndexFunc(namesakes, func(e earlier) bool { return e.dir == dir }); i >= 0 {
		return namesakes[i].code
	}
	return ""
}

// changedLines returns the indices of a text's lines that were added or edited,
// and of the line after each run that was only removed.
func changedLines(before, now string) (changed []int) {
	shift := 0
	for _, edit := range udiff.Lines(before, now) {
		start, written := strings.Count(before[:edit.Start], "\n")+shift, strings.Count(edit.New, "\n")
		for i := range max(written, 1) {
			changed = append(changed, start+i)
		}
		shift += written - strings.Count(before[edit.Start:edit.End], "\n")
	}
	return changed
}
