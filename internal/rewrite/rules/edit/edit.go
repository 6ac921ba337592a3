// Package edit applies text edits to a Go file and tidies up after them.
package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

const byteOrderMark = "\ufeff"

// An Edit replaces the bytes from Start up to End. Its text needs no indentation.
type Edit struct {
	Start, End int
	Text       string
}

// Splice applies edits, which must not overlap. Insertions at one place keep
// their order, and come before a replacement that starts there.
func Splice(source string, edits []Edit) (string, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start < done {
			return "", fmt.Errorf("edits overlap at byte %d", e.Start)
		}
		out.WriteString(source[done:e.Start])
		out.WriteString(e.Text)
		done = e.End
	}
	return out.String() + source[done:], nil
}

// File applies edits to a Go file. Of the given imports, the result has those
// that it uses and not the others. If the source was as gofmt leaves it, so is
// the result; otherwise only the changed declarations are formatted. Line ends
// and a byte order mark are kept.
func File(source []byte, edits []Edit, imports []Import) ([]byte, error) {
	old, newline := string(source), lineEnd(source)
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Text = withLineEnd(edits[i].Text, newline)
	}
	text, err := Splice(old, edits)
	if err != nil {
		return nil, err
	}
	if text, err = fixImports(text, imports, newline); err != nil {
		return nil, err
	}
	if formatted, _ := gofmt(old, newline); formatted == old {
		text, err = gofmt(text, newline)
	} else {
		text, err = formatChanged(old, text, newline)
	}
	return []byte(text), err
}

func lineEnd(source []byte) string {
	if 2*bytes.Count(source, []byte("\r\n")) > bytes.Count(source, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

func withLineEnd(text, newline string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", newline)
}

// gofmt formats a file or a declaration.
func gofmt(text, newline string) (string, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	formatted, err := format.Source([]byte(withLineEnd(body, "\n")))
	if err != nil {
		return "", fmt.Errorf("format the rewritten code: %w", err)
	}
	return text[:len(text)-len(body)] + withLineEnd(string(formatted), newline), nil
}

// formatChanged formats the declarations of text that old doesn't have. The
// edits to imports are laid out already.
func formatChanged(old, text, newline string) (string, error) {
	file, err := parse(text)
	if err != nil {
		return "", err
	}
	var edits []Edit
	for _, decl := range file.Decls {
		start, end := file.span(decl)
		gen, ok := decl.(*ast.GenDecl)
		isImport := ok && gen.Tok == token.IMPORT
		if isImport || strings.Contains(old, text[start:end]) {
			continue
		}
		formatted, err := gofmt(text[start:end], newline)
		if err != nil {
			return "", err
		}
		edits = append(edits, Edit{start, end, formatted})
	}
	return Splice(text, edits)
}

type parsedFile struct {
	*ast.File
	text string
}

func parse(text string) (parsedFile, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
	if err != nil {
		return parsedFile{}, fmt.Errorf("parse the rewritten code: %w", err)
	}
	return parsedFile{file, text}, nil
}

func (f parsedFile) span(n ast.Node) (start, end int) {
	return int(n.Pos() - f.FileStart), int(n.End() - f.FileStart)
}

// Delete returns an edit that removes a span of source, with its lines if they
// hold nothing else, and with a blank line that would be left leading a block.
func Delete(source string, start, end int) Edit {
	lineStart := strings.LastIndexByte(source[:start], '\n') + 1
	rest, after, found := strings.Cut(source[end:], "\n")
	if !found || strings.TrimSpace(source[lineStart:start]+rest) != "" {
		trailing := strings.TrimPrefix(strings.TrimLeft(source[end:], " \t"), ";")
		return Edit{Start: start, End: len(source) - len(trailing)}
	}
	next, _, _ := strings.Cut(after, "\n")
	if strings.TrimSpace(next) == "" && next != after && strings.HasSuffix(strings.TrimSpace(source[:lineStart]), "{") {
		after = after[len(next)+1:]
	}
	return Edit{Start: lineStart, End: len(source) - len(after)}
}
