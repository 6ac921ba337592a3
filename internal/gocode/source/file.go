// Package source finds the files that a profile's frames name, and reads them.
//
// A profile may come from anywhere, so the paths in it are only hints: a [Finder]
// reads nothing but source files below the folders that it was given.
package source

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A File is the text of a source file, and the functions in it if it is Go.
type File struct {
	Lines []string
	// Syntax is nil unless the file is Go that parses.
	Syntax *ast.File

	positions  *token.FileSet
	functions  []function
	renumbered bool // by line directives
}

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

// Holds reports whether a line is in the span.
func (s Span) Holds(line int) bool { return s.First <= line && line <= s.Last }

type function struct {
	receiver, name string
	linked         plainName // that a go:linkname directive gives it
	Span
}

// Parse reads a file's content.
func Parse(data []byte) *File {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	f := &File{Lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n"), positions: token.NewFileSet()}
	syntax, err := parser.ParseFile(f.positions, "", data, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return f
	}
	f.Syntax = syntax
	links := map[string]plainName{}
	for _, line := range f.Lines {
		f.renumbered = f.renumbered || strings.HasPrefix(line, "//line ")
		if names, ok := strings.CutPrefix(line, "//go:linkname "); ok {
			if local, symbol, ok := strings.Cut(strings.TrimSpace(names), " "); ok {
				links[local] = plain(symbol)
			}
		}
	}
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			declared := function{receiver: receiverOf(fn), name: fn.Name.Name, Span: f.span(fn)}
			if fn.Recv == nil && fn.Body != nil { // without one, the name is only referred to
				declared.linked = links[fn.Name.Name]
			}
			f.functions = append(f.functions, declared)
		}
	}
	return f
}

// receiverOf returns the name of a method's type, and "" for a function.
func receiverOf(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return ""
	}
	name, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
	return strings.Trim(name, "(*)")
}

// LineOf returns the line of a position in Syntax.
func (f *File) LineOf(pos token.Pos) int { return f.positions.Position(pos).Line }

func (f *File) span(n ast.Node) Span { return Span{f.LineOf(n.Pos()), f.LineOf(n.End())} }

// Text returns a line, or "" if the file has none of that number.
func (f *File) Text(line int) string {
	if line < 1 || line > len(f.Lines) {
		return ""
	}
	return f.Lines[line-1]
}

// around returns the function declaration that holds a line.
func (f *File) around(line int) (function, bool) {
	i := slices.IndexFunc(f.functions, func(fn function) bool { return fn.Holds(line) })
	if i < 0 {
		return function{}, false
	}
	return f.functions[i], true
}

// Declaration finds a function or method by its name in a profile.
func (f *File) Declaration(symbol string) (Span, bool) {
	name := plain(symbol)
	i := f.holderOf(name)
	if i < 0 || f.functions[i].symbol(name.importPath) != name || isInitialiser(name.name) {
		return Span{}, false
	}
	return f.functions[i].Span, true
}

// holderOf returns the index of the declaration that has a name or holds the
// closure that does, or -1. One that is linked to the name comes first.
func (f *File) holderOf(name plainName) int {
	holds := func(fn function) bool {
		symbol := fn.symbol(name.importPath)
		rest, ok := strings.CutPrefix(name.name, symbol.name)
		return ok && symbol.importPath == name.importPath && (rest == "" || rest[0] == '.' || rest[0] == '-')
	}
	if i := slices.IndexFunc(f.functions, func(fn function) bool { return fn.linked.name != "" && holds(fn) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(f.functions, holds)
}

// Extent returns the lines of the function, named as in a profile, that holds a
// line: its declaration, or for a closure the innermost literal.
func (f *File) Extent(symbol string, line int) (extent Span, ok bool) {
	fn, ok := f.around(line)
	if extent = fn.Span; f.Syntax == nil || !isClosure(symbol) {
		return extent, ok
	}
	for n := range ast.Preorder(f.Syntax) {
		if _, is := n.(*ast.FuncLit); is && f.span(n).Holds(line) {
			extent, ok = f.span(n), true
		}
	}
	return extent, ok
}

// declares reports whether the file may hold a function, named without its package.
func (f *File) declares(name string) bool {
	return isInitialiser(name) || slices.ContainsFunc(f.functions, func(fn function) bool { return fn.is(name) })
}

// Matches reports whether a line is in the function that a profile says it is in.
func (f *File) Matches(line int, symbol string) bool {
	_, name := SplitFunction(symbol)
	fn, ok := f.around(line)
	return ok && fn.is(name) || !ok && isInitialiser(name)
}

// symbol returns the function's name in a binary, were the file in that package.
func (fn function) symbol(importPath string) plainName {
	return cmp.Or(fn.linked, plainName{importPath, strings.TrimPrefix(fn.receiver+"."+fn.name, ".")})
}

// is allows for receivers and closures: "(*T).M.func1" and "M-range1" are in M.
func (fn function) is(name string) bool {
	return slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' }), fn.name)
}

func isInitialiser(name string) bool {
	return slices.ContainsFunc([]string{"init.", "glob.", "map.init."}, func(prefix string) bool { return strings.HasPrefix(name+".", prefix) })
}

// isClosure knows "F.func1", and "F.func1.2" for one within that.
func isClosure(symbol string) bool {
	last := symbol[strings.LastIndexByte(symbol, '.')+1:]
	stem := strings.TrimRight(last, "0123456789")
	return stem != last && (stem == "func" || stem == "")
}
