package check

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/cover"

	"github.com/whet/whet/internal/gocode/facts"
)

// A goFile is what can be read of a Go file. Its lines are counted from 1, with
// no regard to //line comments.
type goFile struct {
	lines        []string
	file         *token.File
	packageLine  int
	declarations []declaration
	generated    bool
	words        []word
}

// A declaration is a function, or a package-level variable, which may hold one.
type declaration struct {
	name        string // Parse, or Version.String for a method
	first, last int
	node        ast.Node
}

// A word is a token.
type word struct {
	line, column int
	kind         token.Token
	text         string
}

func parseSource(data []byte) *goFile {
	s := &goFile{lines: strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), packageLine: 1}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", data, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return s
	}
	s.file = fset.File(syntax.Package)
	s.packageLine, s.generated = s.position(syntax.Package).Line, ast.IsGenerated(syntax)
	for _, decl := range syntax.Decls {
		s.declare(decl)
	}
	var scan scanner.Scanner
	scan.Init(s.file, data, nil, 0)
	for pos, kind, text := scan.Scan(); kind != token.EOF; pos, kind, text = scan.Scan() {
		if at := s.position(pos); kind != token.SEMICOLON {
			s.words = append(s.words, word{at.Line, at.Column, kind, text})
		}
	}
	return s
}

func (s *goFile) position(pos token.Pos) token.Position { return s.file.PositionFor(pos, false) }

func (s *goFile) declare(decl ast.Decl) {
	add := func(name string, n ast.Node) {
		s.declarations = append(s.declarations, declaration{name, s.position(n.Pos()).Line, s.position(n.End()).Line, n})
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() > 0 { // the parser lets an empty receiver pass
			for receiver := range facts.All[*ast.Ident](decl.Recv.List[0].Type) {
				add(receiver.Name+"."+decl.Name.Name, decl)
				return
			}
		}
		add(decl.Name.Name, decl)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if value, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
				add(value.Names[0].Name, value)
			}
		}
	}
}

// text returns a line without its indentation.
func (s *goFile) text(line int) string {
	if line < 1 || line > len(s.lines) {
		return ""
	}
	return strings.TrimSpace(s.lines[line-1])
}

// around returns the declaration that holds a line, or the zero one.
func (s *goFile) around(line int) declaration {
	i, _ := slices.BinarySearchFunc(s.declarations, line, func(d declaration, line int) int { return d.last - line })
	if i == len(s.declarations) || s.declarations[i].first > line {
		return declaration{}
	}
	return s.declarations[i]
}

// code returns a declaration's tokens, with a line of text for each line that has
// any, and the numbers of those lines. So layout and comments make no difference.
func (s *goFile) code(d declaration) (text string, lines []int) {
	var out strings.Builder
	start, _ := slices.BinarySearchFunc(s.words, d.first, func(w word, line int) int { return w.line - line })
	for _, w := range s.words[start:] {
		if w.line > d.last {
			break
		}
		if len(lines) == 0 || lines[len(lines)-1] != w.line {
			lines = append(lines, w.line)
			out.WriteByte('\n')
		}
		out.WriteString(w.kind.String() + strings.ReplaceAll(w.text, "\n", `\n`) + " ")
	}
	return strings.TrimPrefix(out.String(), "\n") + "\n", lines
}

// isRunAs reports whether go test takes the declaration for a test of the kind that a prefix marks.
func (d declaration) isRunAs(prefix string) bool {
	_, isFunction := d.node.(*ast.FuncDecl)
	rest, ok := strings.CutPrefix(d.name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return isFunction && ok && !unicode.IsLower(next) && !strings.Contains(rest, ".") && d.name != "TestMain"
}

// reach returns, for each line, whether the code on it is in blocks that ran. A
// case counts with the block that it opens.
func (s *goFile) reach(blocks []cover.ProfileBlock) map[int]Reach {
	reach := map[int]Reach{}
	isBefore := func(w word, line, column int) bool { return w.line < line || w.line == line && w.column < column }
	for _, w := range s.words {
		for len(blocks) > 0 && !isBefore(w, blocks[0].EndLine, blocks[0].EndCol) {
			blocks = blocks[1:]
		}
		switch {
		case len(blocks) == 0:
			return reach
		case w.kind.IsOperator(), w.kind == token.ELSE:
		case isBefore(w, blocks[0].StartLine, blocks[0].StartCol) && w.kind != token.CASE:
		case blocks[0].Count > 0:
			reach[w.line] |= Reached
		default:
			reach[w.line] |= Unreached
		}
	}
	return reach
}

// unrunBlocks stands in for the coverage of a file that is in no test binary.
func (s *goFile) unrunBlocks() (blocks []cover.ProfileBlock) {
	for _, d := range s.declarations {
		ast.Inspect(d.node, func(n ast.Node) bool {
			body, ok := n.(*ast.BlockStmt)
			if ok {
				start, end := s.position(body.Pos()), s.position(body.End())
				blocks = append(blocks, cover.ProfileBlock{StartLine: start.Line, StartCol: start.Column, EndLine: end.Line, EndCol: end.Column, NumStmt: countStatements(body)})
			}
			return !ok
		})
	}
	return blocks
}

// countStatements counts as go tool cover does.
func countStatements(body *ast.BlockStmt) (count int) {
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.BlockStmt:
			count += len(n.List)
		case *ast.CaseClause:
			count += len(n.Body) - 1 // it is no statement itself
		case *ast.CommClause:
			count += len(n.Body) - 1
		case *ast.IfStmt:
			if _, chained := n.Else.(*ast.IfStmt); chained {
				count++
			}
		}
	}
	return count
}
