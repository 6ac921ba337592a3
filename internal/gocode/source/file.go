package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// A File is the text of a source file, and its declarations if it is Go. Lines are
// counted from 1, whatever //line directives say.
type File struct {
	Lines []string // without their endings
	// Syntax is nil unless the file is Go that parses.
	Syntax       *ast.File
	Declarations []Declaration // in order
	Generated    bool

	positions  *token.FileSet
	functions  []function
	renumbered bool // by line directives, so that a frame's line may not be the file's
}

// A Declaration is a function, or a package-level variable, which may hold one.
type Declaration struct {
	Name string   // as [symbol.DeclaredName] gives it
	Node ast.Node // an [ast.FuncDecl] or an [ast.ValueSpec]
	Span
}

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

// Holds reports whether a line is in the span.
func (s Span) Holds(line int) bool { return s.First <= line && line <= s.Last }

// Parse reads a file's content.
func Parse(data []byte) *File {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	f := &File{Lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n"), positions: token.NewFileSet()}
	syntax, err := parser.ParseFile(f.positions, "", data, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return f
	}
	f.Syntax, f.Generated = syntax, ast.IsGenerated(syntax)
	f.renumbered = slices.ContainsFunc(f.Lines, func(line string) bool { return strings.HasPrefix(line, "//line ") })
	for _, decl := range syntax.Decls {
		for _, n := range declaredBy(decl) {
			f.Declarations = append(f.Declarations, Declaration{symbol.DeclaredName(n), n, f.span(n)})
		}
	}
	f.functions = functionsOf(f)
	return f
}

// declaredBy returns a function, or each line of a group of variables.
func declaredBy(decl ast.Decl) (nodes []ast.Node) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return []ast.Node{decl}
	case *ast.GenDecl:
		if decl.Tok == token.VAR {
			for _, spec := range decl.Specs {
				nodes = append(nodes, spec)
			}
		}
	}
	return nodes
}

// Position returns the line and column of a position in Syntax.
func (f *File) Position(pos token.Pos) token.Position { return f.positions.PositionFor(pos, false) }

// LineOf returns the line of a position in Syntax.
func (f *File) LineOf(pos token.Pos) int { return f.Position(pos).Line }

func (f *File) span(n ast.Node) Span { return Span{f.LineOf(n.Pos()), f.LineOf(n.End())} }

// Text returns a line without its indentation, or "" if the file has none of that number.
func (f *File) Text(line int) string {
	if line < 1 || line > len(f.Lines) {
		return ""
	}
	return strings.TrimSpace(f.Lines[line-1])
}

// DeclarationAt returns the first declaration that holds a line, or the zero one.
func (f *File) DeclarationAt(line int) Declaration {
	i, _ := slices.BinarySearchFunc(f.Declarations, line, func(d Declaration, line int) int { return d.Last - line })
	if i == len(f.Declarations) || !f.Declarations[i].Holds(line) {
		return Declaration{}
	}
	return f.Declarations[i]
}

// Named returns the declarations of a name. Only init and _ can have several.
func (f *File) Named(name string) []Declaration {
	return slices.DeleteFunc(slices.Clone(f.Declarations), func(d Declaration) bool { return d.Name != name })
}

// Func returns the syntax of a function or method, and nil for anything else.
func (d Declaration) Func() *ast.FuncDecl {
	fn, _ := d.Node.(*ast.FuncDecl)
	return fn
}
