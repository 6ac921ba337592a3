package rules

// This file reads //whet:ignore comments.

import (
	"bytes"
	"go/ast"
	"go/token"
	"io/fs"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

const ignoreDirective = "whet:ignore"

var (
	ignoreComment = lazy.Regexp(`(?s)^/[/*]\s*` + ignoreDirective + `\b:?(.*?)(\*/)?$`)
	likeRuleName  = lazy.Regexp(`^[a-z0-9]+(-[a-z0-9]+)+$`)
)

// A protection is the code that //whet:ignore comments cover in a file, the
// comments included, so that no edit can part one from its code.
type protection []protectedSpan

// A protectedSpan is whole lines, less the space at either end.
type protectedSpan struct {
	first, last int // lines
	start, end  int // offsets
}

// Ignores reports whether a //whet:ignore comment that names no rule covers a line.
func Ignores(file *facts.File, line int) bool { return protectedFrom("", file).hasLine(line) }

// IgnoresEdit is [Ignores] for all that an edit changes.
func IgnoresEdit(file *facts.File, e edit.Edit) bool { return protectedFrom("", file).forbids(e) }

func protectedFrom(rule string, file *facts.File) (spans protection) {
	if !bytes.Contains(file.Source, []byte(ignoreDirective)) {
		return nil
	}
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			if match := ignoreComment().FindStringSubmatch(comment.Text); match != nil && ignoresRule(match[1], rule) {
				spans = append(spans, coveredBy(comment, group, file))
			}
		}
	}
	return spans
}

// ignoresRule reads the words after the directive: names, and then a reason. A
// word that may be a misspelt name errs on the side of protection.
func ignoresRule(words, rule string) bool {
	named := false
	for word := range strings.FieldsSeq(strings.ReplaceAll(words, ",", " ")) {
		word = strings.TrimRight(word, ":;.")
		if _, err := fs.Stat(docs, docFile(word)); err != nil {
			return !named || likeRuleName().MatchString(word)
		}
		named = true
		if word == rule {
			return true
		}
	}
	return !named
}

func coveredBy(comment *ast.Comment, group *ast.CommentGroup, file *facts.File) protectedSpan {
	from, to := comment.Pos(), comment.End()
	line := file.Line(from)
	trailing := lineStart(file, from) < file.Offset(from)
	if !trailing {
		rest := file.Source[file.Offset(group.End()):]
		line = file.Line(group.End() + token.Pos(len(rest)-len(bytes.TrimLeft(rest, " \t\r\n"))))
	}
	for n := range ast.Preorder(file.Syntax) {
		endsAtComment := trailing && isWhole(n) && file.Line(n.End()) == line
		if file.Line(n.Pos()) == line || endsAtComment {
			from, to = min(from, n.Pos()), max(to, n.End())
		}
	}
	rest, _, _ := bytes.Cut(file.Source[file.Offset(to):], []byte("\n"))
	return protectedSpan{
		first: file.Line(from), last: file.Line(to),
		start: lineStart(file, from), end: file.Offset(to) + len(bytes.TrimRight(rest, " \t\r")),
	}
}

// lineStart returns the offset of the first text on the line of pos.
func lineStart(file *facts.File, pos token.Pos) int {
	before := file.Source[:file.Offset(pos)]
	return len(before) - len(bytes.TrimLeft(before[bytes.LastIndexByte(before, '\n')+1:], " \t\ufeff"))
}

// isWhole reports whether n is a statement or declaration, and not a part of one.
func isWhole(n ast.Node) bool {
	switch n.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		return false
	case ast.Stmt, ast.Decl, ast.Spec:
		return true
	}
	return false
}

func (p protection) hasLine(line int) bool {
	return slices.ContainsFunc(p, func(s protectedSpan) bool { return s.first <= line && line <= s.last })
}

// forbids allows new lines just above and just below protected code.
func (p protection) forbids(e edit.Edit) bool {
	return slices.ContainsFunc(p, func(s protectedSpan) bool {
		overlaps := e.Start < s.end && e.End > s.start
		joinsFirstLine := e.End == s.start && e.Text != "" && !strings.HasSuffix(e.Text, "\n")
		joinsLastLine := e.Start == s.end && !strings.HasPrefix(e.Text, "\n")
		return overlaps || joinsFirstLine || joinsLastLine
	})
}
