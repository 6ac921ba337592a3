package rules

// This file collects the edits of a candidate.

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// A change collects the edits of one candidate. An edit takes over the earlier
// edits inside it, so nested code is rewritten from the inside out.
type change struct {
	fn      *facts.Func
	title   string
	edits   []edit.Edit
	imports []edit.Import // to have if used, and only then
	names   map[string]bool
	helpers map[string]string // name by template
	dropped []ast.Node
	heirs   []ast.Expr // names in a ":=" that take over a dropped declaration
	shared  bool       // it declares a package variable
	wins    []bool     // from winsIf
	assumes string
	others  []*change // from at
}

func newChange(fn *facts.Func) *change {
	return &change{fn: fn, names: map[string]bool{}, helpers: map[string]string{}}
}

func (c *change) titled(format string, args ...any) *change {
	c.title = fmt.Sprintf(format, args...)
	return c
}

// assuming puts the candidate in the second tier. The text reads on from "it assumes that".
func (c *change) assuming(format string, args ...any) *change {
	c.assumes = fmt.Sprintf(format, args...)
	return c
}

func appendNew[T comparable](list []T, x T) []T {
	if slices.Contains(list, x) {
		return list
	}
	return append(list, x)
}

// text returns the source of n with the edits so far.
func (c *change) text(n ast.Node) string {
	start, end := c.fn.File.Offset(n.Pos()), c.fn.File.Offset(n.End())
	var inner []edit.Edit
	for _, e := range c.edits {
		if within(e, start, end) {
			inner = append(inner, edit.Edit{Start: e.Start - start, End: e.End - start, Text: e.Text})
		}
	}
	text, _ := edit.Splice(c.fn.File.Text(n), inner) // apply reports an overlap
	return text
}

// within leaves out insertions at either end, which belong to the neighbours.
func within(e edit.Edit, start, end int) bool {
	return start <= e.Start && e.End <= end && e.End > start && e.Start < end
}

func (c *change) add(e edit.Edit) {
	c.edits = append(slices.DeleteFunc(c.edits, func(old edit.Edit) bool { return within(old, e.Start, e.End) }), e)
}

func (c *change) replace(n ast.Node, text string) { c.replaceSpan(n.Pos(), n.End(), text) }

// replaceSpan moves the comments that the new text lacks to above the statement.
func (c *change) replaceSpan(from, to token.Pos, text string) {
	c.rescueComments(from, to, text)
	c.add(edit.Edit{Start: c.fn.File.Offset(from), End: c.fn.File.Offset(to), Text: text})
}

func (c *change) rescueComments(from, to token.Pos, kept string) {
	for _, group := range c.fn.File.Syntax.Comments {
		for _, comment := range group.List {
			has := func(e edit.Edit) bool { return strings.Contains(e.Text, comment.Text) }
			isReplaced := from <= comment.Pos() && comment.Pos() < to
			if isReplaced && !strings.Contains(kept, comment.Text) && !slices.ContainsFunc(c.edits, has) {
				c.insert(c.statementAround(from, to).Pos(), comment.Text+"\n")
			}
		}
	}
}

func (c *change) statementAround(from, to token.Pos) (around ast.Node) {
	around = c.fn.Decl
	for stmt := range facts.All[ast.Stmt](c.fn.Body) {
		if stmt.Pos() <= from && to <= stmt.End() && c.fn.Listed(stmt) {
			around = stmt
		}
	}
	return around
}

func (c *change) insert(at token.Pos, text string) {
	offset := c.fn.File.Offset(at)
	c.edits = append(c.edits, edit.Edit{Start: offset, End: offset, Text: text})
}

// before adds code that is part of the job of n's statement, so it goes below
// that statement's comment.
func (c *change) before(n ast.Node, code string) { c.insert(c.fn.Statement(n).Pos(), code+"\n") }

// above adds code ahead of n's statement and its comment.
func (c *change) above(n ast.Node, code string) {
	c.insert(c.startWithComment(c.fn.Statement(n)), code+"\n")
}

// declare adds a package-level declaration above the function and its comment.
func (c *change) declare(code string) {
	c.shared = c.shared || strings.Contains("\n"+code, "\nvar ")
	c.insert(c.startWithComment(c.fn.Decl), code+"\n\n")
}

// startWithComment returns where n starts, or the comment on the lines just above it.
func (c *change) startWithComment(n ast.Node) token.Pos {
	file := c.fn.File
	for _, group := range file.Syntax.Comments {
		if file.Line(group.End())+1 == file.Line(n.Pos()) && c.startsLine(group.Pos()) && c.startsLine(n.Pos()) {
			return group.Pos()
		}
	}
	return n.Pos()
}

func (c *change) startsLine(pos token.Pos) bool {
	head := bytes.TrimRight(c.fn.File.Source[:c.fn.File.Offset(pos)], " \t")
	return bytes.HasSuffix(head, []byte("\n"))
}

// endWithComment returns where n ends, or the comment that follows it on its last line.
func (c *change) endWithComment(n ast.Node) token.Pos {
	file := c.fn.File
	if after := c.commentsFrom(n.End()); len(after) > 0 {
		gap := file.Source[file.Offset(n.End()):file.Offset(after[0].Pos())]
		if len(bytes.TrimLeft(gap, " \t")) == 0 {
			return after[0].End()
		}
	}
	return n.End()
}

// commentsFrom returns the file's comments that start at or after pos.
func (c *change) commentsFrom(pos token.Pos) []*ast.CommentGroup {
	groups := c.fn.File.Syntax.Comments
	i, _ := slices.BinarySearchFunc(groups, pos, func(g *ast.CommentGroup, pos token.Pos) int { return cmp.Compare(g.Pos(), pos) })
	return groups[i:]
}

// remove deletes a listed statement or a declaration, and the comments inside it.
func (c *change) remove(n ast.Node) { c.removeSpan(n, n.Pos(), n.End()) }

func (c *change) removeSpan(n ast.Node, from, to token.Pos) {
	c.dropped = append(c.dropped, n)
	file := c.fn.File
	e := edit.Delete(string(file.Source), file.Offset(from), file.Offset(to))
	// Code that was inserted ahead of n must stay.
	for i, old := range c.edits {
		if old.Start == old.End && e.Start <= old.Start && old.Start <= file.Offset(from) {
			c.edits[i].Start, c.edits[i].End = e.Start, e.Start
		}
	}
	c.add(e)
}

// cut removes a listed statement that is moving elsewhere, and returns its
// trailing comment, ready to append to it there.
func (c *change) cut(stmt ast.Stmt) (comment string) {
	c.removeSpan(stmt, stmt.Pos(), c.endWithComment(stmt))
	return c.fn.File.Span(stmt.End(), c.endWithComment(stmt))
}

// removeDeclaration deletes a package-level declaration and its doc comment.
func (c *change) removeDeclaration(decl ast.Node) {
	c.removeSpan(decl, c.startWithComment(decl), c.endWithComment(decl))
}

func (c *change) isDropped(n ast.Node) bool {
	return slices.ContainsFunc(c.dropped, func(gone ast.Node) bool { return facts.Contains(gone, n) })
}

// rename changes the uses of a variable.
func (c *change) rename(v *types.Var, name string) {
	for _, id := range c.fn.Uses(v) {
		if !c.isDropped(id) {
			c.replace(id, name)
		}
	}
}

// unwrapped returns the text of an argument that is leaving its call. In the
// header of an if, for or switch, a composite literal then needs parentheses.
func (c *change) unwrapped(arg ast.Expr) string {
	switch c.fn.Statement(arg).(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.LabeledStmt:
		if facts.Has[*ast.CompositeLit](arg) {
			return "(" + c.text(arg) + ")"
		}
	}
	return c.text(arg)
}

// replaceWithOperation replaces e by code whose outermost operator is op, in
// parentheses where the code around e needs them.
func (c *change) replaceWithOperation(e ast.Expr, op token.Token, code string) {
	needed := false
	if c.fn.Parenthesised(e) == e {
		switch parent := c.fn.Parent(e).(type) {
		case *ast.BinaryExpr:
			associates := op == token.ADD && parent.Op == token.ADD
			needed = parent.Op.Precedence() >= op.Precedence() && !associates
		case *ast.IndexExpr:
			needed = parent.X == e
		case *ast.SliceExpr:
			needed = parent.X == e
		case *ast.UnaryExpr:
			needed = true
		}
	}
	if needed {
		code = "(" + code + ")"
	}
	c.replace(e, code)
}

// cutInto removes a statement whose work is now done by home, and keeps its comments.
func (c *change) cutInto(stmt, home ast.Stmt) {
	start, end := c.startWithComment(stmt), c.endWithComment(stmt)
	for _, group := range c.fn.File.Syntax.Comments {
		if start <= group.Pos() && group.Pos() < end {
			c.before(home, c.fn.File.Text(group))
		}
	}
	c.removeSpan(stmt, start, end)
}

// primary returns the text of e, in parentheses if an index or a selector after it needs them.
func (c *change) primary(e ast.Expr) string {
	switch e.(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		return "(" + c.text(e) + ")"
	}
	return c.text(e)
}
