package check

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/source"
)

// A goFile is a file with its tokens, by which it is compared and its coverage is read.
type goFile struct {
	*source.File
	words []word
}

// A word is a token.
type word struct {
	line, column int
	kind         token.Token
	text         string
}

func newGoFile(file *source.File) *goFile {
	s := &goFile{File: file}
	if file.Syntax == nil {
		return s
	}
	data := []byte(strings.Join(file.Lines, "\n"))
	positions := token.NewFileSet().AddFile("", -1, len(data))
	var scan scanner.Scanner
	scan.Init(positions, data, nil, 0)
	for pos, kind, text := scan.Scan(); kind != token.EOF; pos, kind, text = scan.Scan() {
		if kind != token.SEMICOLON {
			at := positions.PositionFor(pos, false)
			s.words = append(s.words, word{at.Line, at.Column, kind, text})
		}
	}
	return s
}

// packageLine returns the line of the package clause, or 1 if the file does not parse.
func (s *goFile) packageLine() int {
	if s.Syntax == nil {
		return 1
	}
	return s.LineOf(s.Syntax.Package)
}

// code returns a declaration's tokens, with a line of text for each line that has
// any, and the numbers of those lines. So layout and comments make no difference.
func (s *goFile) code(d source.Declaration) (text string, lines []int) {
	var out strings.Builder
	start, _ := slices.BinarySearchFunc(s.words, d.First, func(w word, line int) int { return w.line - line })
	for _, w := range s.words[start:] {
		if w.line > d.Last {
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

// isRunAs reports whether go test takes a declaration for a test of a kind that one of the prefixes marks.
func isRunAs(d source.Declaration, prefixes ...string) bool {
	isFunction := d.Func() != nil && d.Func().Recv == nil
	return isFunction && slices.ContainsFunc(prefixes, func(prefix string) bool {
		return gotest.IsRunAs(d.Name, prefix)
	})
}

// reach returns, for each line, whether the code on it is in blocks that ran. A
// case counts with the block that it opens.
func (s *goFile) reach(blocks []cover.ProfileBlock) map[int]Reach {
	reach := map[int]Reach{}
	isBefore := func(w word, line, column int) bool {
		return cmp.Or(w.line-line, w.column-column) < 0
	}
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
	for _, d := range s.Declarations {
		ast.Inspect(d.Node, func(n ast.Node) bool {
			body, ok := n.(*ast.BlockStmt)
			if ok {
				start, end := s.Position(body.Pos()), s.Position(body.End())
				blocks = append(blocks, cover.ProfileBlock{
					StartLine: start.Line, StartCol: start.Column, EndLine: end.Line, EndCol: end.Column,
					NumStmt: countStatements(body),
				})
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
