package fix

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/rules/facts"
	"github.com/whet/whet/internal/workspace"
)

// A function is the declaration that holds a site, named as the rules name it.
// An edit changes no other.
type function struct{ file, name string }

func (f function) is(decl *ast.FuncDecl) bool {
	if decl.Recv != nil {
		for receiver := range facts.All[*ast.Ident](decl.Recv.List[0].Type) {
			return receiver.Name+"."+decl.Name.Name == f.name
		}
	}
	return decl.Name.Name == f.name
}

type functionIn struct {
	function
	tree *workspace.Tree
}

// linesOf returns a function's lines in a tree, in order. For a function that a
// package variable holds, it returns the whole file's.
func (s *search) linesOf(f function, tree *workspace.Tree) []int {
	key := functionIn{f, tree}
	if lines, ok := s.lines[key]; ok {
		return lines
	}
	source, _ := tree.ReadFile(f.file) // the rules have read and parsed it
	fset := token.NewFileSet()
	syntax, _ := parser.ParseFile(fset, f.file, source, parser.SkipObjectResolution)
	var lines []int
	add := func(n ast.Node) {
		for line := fset.PositionFor(n.Pos(), false).Line; line <= fset.PositionFor(n.End(), false).Line; line++ {
			lines = append(lines, line)
		}
	}
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && f.is(fn) {
			add(fn)
		}
	}
	if lines == nil {
		add(syntax)
	}
	s.lines[key] = lines
	return lines
}

// rewriteAt describes a site of some version, by its place in the user's source.
func (s *search) rewriteAt(v *version, site site) (Rewrite, error) {
	originals, err := s.originalLines(v, site)
	if err != nil {
		return Rewrite{}, err
	}
	rewrite := Rewrite{Rule: site.Rule.Name, Title: site.Rule.Summary, EndLine: slices.Max(originals)}
	if len(site.Candidates) > 0 {
		rewrite.Title = site.Candidates[0].Title
	}
	rewrite.Place = s.explainer.Place(s.original.tree, site.File, originals[0], site.Function)
	return rewrite, nil
}

// originalLines returns where a site's Line, and then its Lines, were before any edit.
func (s *search) originalLines(v *version, site site) ([]int, error) {
	if known, ok := s.origins[site.id]; ok {
		return known, nil
	}
	back, err := linesBetween(v.tree, s.original.tree, site.File)
	if err != nil {
		return nil, err
	}
	lines := append([]int{site.Line}, site.Lines...)
	for i, line := range lines {
		lines[i] = back(line)
	}
	s.origins[site.id] = lines
	return lines, nil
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
	type hunk struct{ start, written, removed int }
	var hunks []hunk
	for _, edit := range udiff.Lines(before, now) {
		hunks = append(hunks, hunk{strings.Count(before[:edit.Start], "\n") + 1, strings.Count(edit.New, "\n"), strings.Count(before[edit.Start:edit.End], "\n")})
	}
	return func(line int) int {
		added := 0
		for _, h := range hunks {
			if line < h.start+added+h.written {
				return min(line-added, h.start)
			}
			added += h.written - h.removed
		}
		return line - added
	}
}
