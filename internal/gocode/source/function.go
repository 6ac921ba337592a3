package source

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// A function is a declaration that has a symbol of its own.
type function struct {
	Declaration
	linked symbol.Name // that a go:linkname directive gives it
}

func functionsOf(f *File) (functions []function) {
	links := map[string]symbol.Name{}
	for _, line := range f.Lines {
		if names, ok := strings.CutPrefix(line, "//go:linkname "); ok {
			if local, linked, ok := strings.Cut(strings.TrimSpace(names), " "); ok {
				links[local] = symbol.Parse(linked)
			}
		}
	}
	for _, d := range f.Declarations {
		switch fn := d.Func(); {
		case fn == nil:
		case fn.Body == nil: // then a directive only refers to a name
			functions = append(functions, function{Declaration: d})
		default:
			functions = append(functions, function{d, links[d.Name]})
		}
	}
	return functions
}

// nameIn returns the function's name in a binary, were the file in some package.
func (fn function) nameIn(importPath string) symbol.Name {
	return cmp.Or(fn.linked, symbol.Name{Package: importPath, Local: fn.Name})
}

func (fn function) isLinked() bool { return fn.linked != symbol.Name{} }

// holderOf returns the index of the function that has a name or holds the closure
// that does, or -1. One that is linked to the name comes first.
func (f *File) holderOf(name symbol.Name) int {
	holds := func(fn function) bool { return name.IsWithin(fn.nameIn(name.Package)) }
	if i := slices.IndexFunc(f.functions, func(fn function) bool { return fn.isLinked() && holds(fn) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(f.functions, holds)
}

// SpanOf returns the lines of the function or method that has a symbol.
func (f *File) SpanOf(sym string) (Span, bool) {
	name := symbol.Parse(sym)
	i := f.holderOf(name)
	if i < 0 || f.functions[i].nameIn(name.Package) != name || name.IsInitialiser() {
		return Span{}, false
	}
	return f.functions[i].Span, true
}

// Extent returns the lines of the function that holds a line: its declaration, or if
// the symbol is a closure's, the innermost literal.
func (f *File) Extent(sym string, line int) (extent Span, ok bool) {
	if d := f.DeclarationAt(line); d.Func() != nil {
		extent, ok = d.Span, true
	}
	if f.Syntax == nil || !symbol.Parse(sym).IsClosure() {
		return extent, ok
	}
	for n := range ast.Preorder(f.Syntax) {
		if _, is := n.(*ast.FuncLit); is && f.span(n).Holds(line) {
			extent, ok = f.span(n), true
		}
	}
	return extent, ok
}

// declares reports whether the file may hold the code that has a name.
func (f *File) declares(name symbol.Name) bool {
	isMentioned := func(fn function) bool { return name.Mentions(fn.Func().Name.Name) }
	return name.IsInitialiser() || slices.ContainsFunc(f.functions, isMentioned)
}

// Matches reports whether a line may be in the function that a frame says it is in.
// In a file that line directives renumber, any may.
func (f *File) Matches(line int, sym string) bool {
	if f.renumbered {
		return true
	}
	name := symbol.Parse(sym)
	if fn := f.DeclarationAt(line).Func(); fn != nil {
		return name.Mentions(fn.Name.Name)
	}
	return name.IsInitialiser()
}
