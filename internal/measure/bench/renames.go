package bench

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A change that renames a function edits its benchmarks too, and neither version of
// those compiles on both sides. The edit itself shows what was renamed: lines of the
// tests that are alike but for a name that only one side's code declares.

// findRenames returns the base's name for each that the head has altered. It takes the
// base's and the head's text of the code that differs, and of the tests that do.
func findRenames(code, tests [2][][]byte) map[string]string {
	var declared [2]map[string]bool
	var lines [2][][]word
	for side := range code {
		for _, text := range tests[side] {
			lines[side] = append(lines[side], wordsByLine(text)...)
		}
	}
	if len(lines[0]) == 0 || len(lines[1]) == 0 {
		return nil
	}
	for side := range code {
		declared[side] = declarations(code[side])
	}
	var uses [2]map[string][]string
	for side := range code {
		own := maps.Clone(declared[side])
		maps.DeleteFunc(own, func(name string, _ bool) bool { return declared[1-side][name] })
		for _, w := range slices.Concat(lines[1-side]...) {
			delete(own, w.text)
		}
		uses[side] = usesByShape(lines[side], own)
	}
	return pairNames(uses[0], uses[1])
}

// pairNames pairs the names that fill the same gaps, where all the lines agree.
func pairNames(old, now map[string][]string) map[string]string {
	renames, partners, inDoubt := map[string]string{}, map[string]string{}, map[string]bool{}
	for shape, names := range now {
		if len(names) != len(old[shape]) {
			continue
		}
		for i, name := range names {
			was := old[shape][i]
			for _, pair := range [][2]string{{name, was}, {was, name}} {
				if other, ok := partners[pair[0]]; ok && other != pair[1] {
					inDoubt[pair[0]] = true
				}
				partners[pair[0]] = pair[1]
			}
			renames[name] = was
		}
	}
	maps.DeleteFunc(renames, func(name, was string) bool { return inDoubt[name] || inDoubt[was] })
	return renames
}

// usesByShape returns the uses of some names in order, by the text of their line with gaps for them.
func usesByShape(lines [][]word, names map[string]bool) map[string][]string {
	uses := map[string][]string{}
	for _, line := range lines {
		var shape strings.Builder
		var used []string
		for _, w := range line {
			if names[w.text] {
				used = append(used, w.text)
			} else {
				shape.WriteString(w.text)
			}
			shape.WriteByte(' ')
		}
		if len(used) > 0 {
			uses[shape.String()] = append(uses[shape.String()], used...)
		}
	}
	return uses
}

// declarations returns the names of the functions, methods, types, fields, variables
// and constants that some files declare outside their functions.
func declarations(texts [][]byte) map[string]bool {
	names := map[string]bool{}
	add := func(idents ...*ast.Ident) {
		for _, ident := range idents {
			names[ident.Name] = true
		}
	}
	for _, text := range texts {
		syntax, err := parser.ParseFile(token.NewFileSet(), "", string(text), parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				add(node.Name)
				return false
			case *ast.ValueSpec:
				add(node.Names...)
				return false
			case *ast.TypeSpec:
				add(node.Name)
			case *ast.Field:
				add(node.Names...)
			case *ast.FuncType:
				return false
			}
			return true
		})
	}
	return names
}

// A word is a token of Go source.
type word struct {
	text   string
	offset int
}

func wordsByLine(text []byte) (lines [][]word) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, 0)
	for last := 0; ; {
		pos, kind, literal := s.Scan()
		if kind == token.EOF {
			return lines
		}
		line := file.Line(pos)
		if line != last || lines == nil {
			lines, last = append(lines, nil), line
		}
		if literal == "" {
			literal = kind.String()
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], word{literal, file.Offset(pos)})
	}
}

// withNames returns the tree with some names replaced in the Go files among those given.
func withNames(tree *workspace.Tree, files []string, names map[string]string) *workspace.Tree {
	edited := tree
	for _, file := range files {
		if len(names) == 0 || filepath.Ext(file) != ".go" || strings.Contains(filepath.ToSlash(tree.ShortPath(file)), "testdata/") {
			continue
		}
		text, _ := tree.ReadFile(file) // a file that is gone has no names
		for _, w := range slices.Backward(slices.Concat(wordsByLine(text)...)) {
			if name, ok := names[w.text]; ok {
				text = slices.Concat(text[:w.offset], []byte(name), text[w.offset+len(w.text):])
				edited = edited.Edit(file, text)
			}
		}
	}
	return edited
}
