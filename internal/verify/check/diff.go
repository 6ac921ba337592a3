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
	// rewritten has the head's line for each of the base's that was replaced one for one.
	rewritten map[oldLine]int
}

// An oldLine is one of the base.
type oldLine struct {
	file string
	line int
}

// An earlier is a declaration of the base.
type earlier struct {
	dir  string // as the head has it
	code string
	// file and lines say where each line of the code is.
	file  string
	lines []int
}

// newDiff takes the Go files that differ, by their paths in the head.
func newDiff(base, head *version, files []string) *diff {
	d := &diff{lines: map[string]map[int]bool{}, gone: map[string]bool{}, rewritten: map[oldLine]int{}}
	before := map[string][]earlier{}
	for _, file := range files {
		twin := head.tree.Twin(file, base.tree)
		old := base.source(twin)
		for _, decl := range old.Declarations {
			code, lines := old.code(decl)
			before[decl.Name], d.gone[decl.Name] = append(before[decl.Name], earlier{filepath.Dir(file), code, twin, lines}), true
		}
	}
	for _, file := range files {
		d.lines[file] = map[int]bool{}
		for _, decl := range head.File(file).Declarations {
			delete(d.gone, decl.Name)
			code, lines := head.source(file).code(decl)
			old := earlierOf(before[decl.Name], filepath.Dir(file), code)
			for _, i := range changedLines(old.code, code) {
				d.lines[file][lines[min(i, len(lines)-1)]] = true
			}
			for _, h := range hunksOf(old.code, code) {
				for i := 0; i < h.written && h.written == h.removed; i++ {
					d.rewritten[oldLine{old.file, old.lines[h.oldStart+i]}] = lines[h.start+i]
				}
			}
		}
	}
	return d
}

// earlierOf picks among declarations of one name: the same code anywhere, or else
// the one in the same folder.
func earlierOf(namesakes []earlier, dir, code string) earlier {
	i := slices.IndexFunc(namesakes, func(e earlier) bool { return e.code == code })
	if i < 0 {
		i = slices.IndexFunc(namesakes, func(e earlier) bool { return e.dir == dir })
	}
	if i < 0 {
		return earlier{}
	}
	return namesakes[i]
}

// changedLines returns the indices of a text's lines that were added or edited,
// and of the line after each run that was only removed.
func changedLines(before, now string) (changed []int) {
	for _, h := range hunksOf(before, now) {
		for i := range max(h.written, 1) {
			changed = append(changed, h.start+i)
		}
	}
	return changed
}

// A hunk is a run of lines that takes the place of another. Starts are indices.
type hunk struct{ oldStart, removed, start, written int }

func hunksOf(before, now string) (hunks []hunk) {
	shift := 0
	for _, edit := range udiff.Lines(before, now) {
		oldStart, removed := strings.Count(before[:edit.Start], "\n"), strings.Count(before[edit.Start:edit.End], "\n")
		h := hunk{oldStart, removed, oldStart + shift, strings.Count(edit.New, "\n")}
		shift += h.written - h.removed
		// The library may give the removal and the insertion of one place apart.
		if n := len(hunks); n > 0 && hunks[n-1].oldStart+hunks[n-1].removed == oldStart {
			hunks[n-1].removed, hunks[n-1].written = hunks[n-1].removed+h.removed, hunks[n-1].written+h.written
		} else {
			hunks = append(hunks, h)
		}
	}
	return hunks
}
