package fix

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
)

type functionIn struct {
	function
	tree *workspace.Tree
}

// linesOf returns the whole file's lines for a function that it does not declare.
func (p *scratchProject) linesOf(v *version, f function) []int {
	key := functionIn{f, v.tree}
	if lines, ok := p.functionLines[key]; ok {
		return lines
	}
	data, _ := v.tree.ReadFile(f.file) // the rules have read and parsed it
	file := source.Parse(data)
	declarations := file.Named(f.name)
	if len(declarations) == 0 {
		declarations = []source.Declaration{{Span: source.Span{First: 1, Last: len(file.Lines)}}}
	}
	var lines []int
	for _, d := range declarations {
		for line := d.First; line <= d.Last; line++ {
			lines = append(lines, line)
		}
	}
	p.functionLines[key] = lines
	return lines
}

// locate remembers its first answer for a site, so that later edits around the site
// don't move it in the report.
func (p *scratchProject) locate(v *version, s site) (explain.Place, int, error) {
	lines, known := p.originalLines[s.id]
	if !known {
		toOriginal, err := linesBetween(v.tree, p.original.tree, s.File)
		if err != nil {
			return explain.Place{}, 0, err
		}
		lines = append([]int{s.Line}, s.Lines...)
		for i, line := range lines {
			lines[i] = toOriginal(line)
		}
		p.originalLines[s.id] = lines
	}
	return p.explainer.Place(p.original.tree, s.File, lines[0], s.Function), slices.Max(lines), nil
}

// OriginalLine returns where a place in [Result.Remaining] was before the patch.
func (r *Result) OriginalLine(place explain.Place, here workspace.Location) int {
	return LineBefore(r.Changes, place, here)
}

// LineBefore returns where a place was before some changes.
func LineBefore(changes []workspace.Change, place explain.Place, here workspace.Location) int {
	for _, c := range changes {
		if here.FromRoot(c.File) == here.FromRoot(place.Path) {
			return lineMap(string(c.Old), string(c.New))(place.Line)
		}
	}
	return place.Line
}

// linesBetween maps the lines of a file from one tree to another.
func linesBetween(from, to *workspace.Tree, file string) (func(line int) int, error) {
	now, err := from.ReadFile(file)
	if err != nil {
		return nil, err
	}
	before, err := to.ReadFile(file)
	return lineMap(string(before), string(now)), err
}

// lineMap maps the lines of an edited text back. One that an edit wrote maps to
// where that edit starts.
func lineMap(before, now string) func(line int) int {
	type hunk struct{ start, written, removed int } // start is a line of before
	var hunks []hunk
	for _, edit := range udiff.Lines(before, now) {
		hunks = append(hunks, hunk{
			start:   strings.Count(before[:edit.Start], "\n") + 1,
			written: strings.Count(edit.New, "\n"),
			removed: strings.Count(before[edit.Start:edit.End], "\n"),
		})
	}
	return func(line int) int {
		added := 0 // by the hunks above the line
		for _, h := range hunks {
			if line < h.start+added+h.written {
				return min(line-added, h.start)
			}
			added += h.written - h.removed
		}
		return line - added
	}
}
