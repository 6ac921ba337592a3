package rules

// This file moves the last statements of a function to a function of their own.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A remainder is the statements of a declared function that follow one of its own.
type remainder struct {
	fn    *facts.Func
	decl  *ast.FuncDecl
	after ast.Stmt
}

// remainderAfter reports false if nothing follows stmt, or the function cannot be split.
func remainderAfter(fn *facts.Func, stmt ast.Stmt) (remainder, bool) {
	h, ok := headerOf(fn)
	return remainder{fn, h.decl, stmt}, ok && fn.Parent(stmt) == fn.Body && fn.Next(stmt) != nil
}

func (r remainder) Pos() token.Pos { return r.after.End() }
func (r remainder) End() token.Pos { return r.fn.Body.Rbrace }

func (r remainder) signature() *types.Signature { return r.fn.SignatureOf(r.decl) }

func (r remainder) statements() []ast.Node {
	list, i := r.fn.Siblings(r.after)
	return nodesOf(list[i+1:])
}

// inputs returns what the function declares before the remainder, and the remainder uses.
func (r remainder) inputs() (objects []types.Object) {
	for id := range facts.All[*ast.Ident](r.fn.Body) {
		if obj := r.fn.Info.Uses[id]; id.Pos() >= r.Pos() && facts.IsLocal(obj) && obj.Pos() < r.Pos() {
			objects = appendNew(objects, obj)
		}
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	return objects
}

// whyStays says why the remainder cannot run in another function, stack frames aside.
func (r remainder) whyStays() string {
	fn := r.fn
	needsItsFrame := func(n ast.Node) bool {
		ret, isReturn := n.(*ast.ReturnStmt)
		isBare := isReturn && ret.Results == nil && r.signature().Results().Len() > 0
		return n.Pos() >= r.Pos() && fn.Owner(n) == r.decl && (isBare || fn.Callee(n) == "recover")
	}
	switch {
	case fn.HasGoto():
		return becauseGoto
	case facts.Any(fn.Body, needsItsFrame):
		return "the rest of the function calls recover, or has a bare return"
	}
	for _, obj := range r.inputs() {
		if v, ok := obj.(*types.Var); !ok || !r.canPass(v) {
			return obj.Name() + " cannot be passed to another function"
		}
	}
	return ""
}

// canPass reports whether the remainder may as well have a copy of v.
func (r remainder) canPass(v *types.Var) bool {
	fn := r.fn
	isShared := slices.ContainsFunc(fn.Uses(v), func(use *ast.Ident) bool {
		return use.Pos() < r.Pos() && (fn.Owner(use) != r.decl || fn.Access(use) == facts.Address)
	})
	isSettled := every(fn.Uses(v), func(use *ast.Ident) bool {
		isEarlyWrite := fn.Access(use) == facts.Write && use.Pos() < r.Pos() && fn.Owner(use) == r.decl
		return isEarlyWrite || fn.Access(use) == facts.Read
	})
	_, canSpell := spellType(fn, v.Type(), r.decl.Pos())
	isFitToCopy := !isLargeValue(v.Type()) && !mustNotBeCopied(v.Type())
	return v.Kind() != types.ResultVar && (!isShared || isSettled) && isFitToCopy && canSpell && fn.PortableType(fn.Declarer(v))
}

// move ends the function with a call of a new one, whose comment reads on from its name.
func (r remainder) move(c *change, suffix, comment string) {
	fn := r.fn
	wishes := []string{camel(shortName(fn), suffix), camel(append(strings.Split(fn.Name, "."), suffix)...)}
	if strings.Contains(shortName(fn), "_") {
		wishes[0] = camel(shortName(fn)) + "_" + suffix
	}
	name := c.choose(fn.FreeInPackage, wishes)
	var args, params, results []string
	for _, v := range r.inputs() {
		typ, _ := spellType(fn, v.Type(), r.decl.Pos())
		args, params = append(args, v.Name()), append(params, v.Name()+" "+typ)
	}
	if r.decl.Type.Results != nil {
		for _, field := range r.decl.Type.Results.List {
			results = append(results, slices.Repeat([]string{fn.File.Text(field.Type)}, max(1, len(field.Names)))...)
		}
	}
	end := fmt.Sprintf("\n%s%s(%s)\n}\n\n// %[2]s %[4]s\nfunc %[2]s(%[5]s) (%[6]s) {\n", choice(results != nil, "return ", ""),
		name, strings.Join(args, ", "), comment, strings.Join(params, ", "), strings.Join(results, ", "))
	c.replaceSpan(c.endWithComment(r.after), r.start(c), end)
}

// start returns where the first statement of the remainder starts, or a comment ahead of it.
func (r remainder) start(c *change) token.Pos {
	start := r.statements()[0].Pos()
	if comments := c.commentsFrom(c.endWithComment(r.after)); len(comments) > 0 {
		return min(start, comments[0].Pos())
	}
	return start
}
