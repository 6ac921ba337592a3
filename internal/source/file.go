// Package source finds the files that a profile's frames name, and reads them.
//
// A profile may come from anywhere, so the paths in it are only hints: a [Finder]
// reads nothing but source files below the folders that it was given.
package source

import (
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

	positions *token.FileSet
	functions []function
}

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

// Holds reports whether a line is in the span.
func (s Span) Holds(line int) bool { return s.First <= line && line <= s.Last }

type function struct {
	receiver, name string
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
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			f.functions = append(f.functions, function{receiverOf(fn), fn.Name.Name, f.span(fn)})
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
	_, name := SplitFunction(symbol)
	name = strings.NewReplacer("(*", "", ")", "").Replace(name)
	i := slices.IndexFunc(f.functions, func(fn function) bool { return strings.TrimPrefix(fn.receiver+"."+fn.name, ".") == name })
	if i < 0 || isInitialiser(name) {
		return Span{}, false
	}
	return f.functions[i].Span, true
}

// Extent returns the lines of the function, named as in a profile, that holds
// some lines: its declaration, or for a closure its literal.
func (f *File) Extent(symbol string, lines Span) (extent Span, ok bool) {
	fn, ok := f.around(lines.First)
	if ok = ok && fn.Holds(lines.Last); f.Syntax == nil || !isClosure(symbol) {
		return fn.Span, ok
	}
	extent = fn.Span
	for n := range ast.Preorder(f.Syntax) {
		if literal, is := n.(*ast.FuncLit); is && f.span(literal).Holds(lines.First) && f.span(literal).Holds(lines.Last) {
			extent, ok = f.span(literal), true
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

// Contradicts reports whether the file plainly is not the one in which a profile
// found a function at these lines. Unlike [File.Matches], it allows for assembly,
// and for the names and lines that the toolchain gives to code.
func (f *File) Contradicts(symbol string, lines []int) bool {
	if f.Syntax == nil {
		return slices.Max(lines) > len(f.Lines)
	}
	_, name := SplitFunction(symbol)
	if !f.declares(name) && f.hasDirective("//go:linkname ") || f.hasDirective("//line ") {
		return false
	}
	return slices.ContainsFunc(lines, func(line int) bool { return !f.Matches(line, symbol) })
}

func (f *File) hasDirective(prefix string) bool {
	return slices.ContainsFunc(f.Lines, func(line string) bool { return strings.HasPrefix(line, prefix) })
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
