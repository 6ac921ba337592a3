package rules

// This file serves the rules that move a function's code into a new one beside it, or change its type.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A header is the receiver and parameters of a function that can be split.
type header struct {
	decl     *ast.FuncDecl
	fn       *facts.Func
	receiver string // its name, or ""
	params   []*ast.Ident
}

// headerOf reports false for a function that is generic, has a directive, or does not name all that it is given.
func headerOf(fn *facts.Func) (h header, ok bool) {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok {
		return h, false
	}
	sig := fn.SignatureOf(decl)
	hasDirective := decl.Doc != nil && strings.Contains(fn.File.Text(decl.Doc), "//go:")
	if sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 || hasDirective {
		return h, false
	}
	h = header{decl: decl, fn: fn}
	for _, field := range decl.Type.Params.List {
		h.params = append(h.params, field.Names...)
	}
	if sig.Recv() != nil {
		h.receiver = sig.Recv().Name()
	}
	namesReceiver := sig.Recv() == nil || h.receiver != "" && h.receiver != "_"
	isBlank := func(id *ast.Ident) bool { return facts.IsBlank(id) }
	return h, namesReceiver && len(h.params) == sig.Params().Len() && !slices.ContainsFunc(h.params, isBlank)
}

// isFree reports whether the new function or method can take a name.
func (h header) isFree(name string) bool {
	fn := h.fn
	for id := range fn.Info.Defs {
		if id.Name == name {
			return false
		}
	}
	return fn.FreeInPackage(name) && fn.Internal(types.NewVar(0, fn.Types, name, nil))
}

// declaration returns the first line of the new function, without its brace.
func (h header) declaration(name string, params []string) string {
	receiver, results := "", ""
	if h.decl.Recv != nil {
		receiver = h.fn.File.Text(h.decl.Recv) + " "
	}
	if h.decl.Type.Results != nil {
		results = " " + h.fn.File.Text(h.decl.Type.Results)
	}
	return "func " + receiver + name + "(" + strings.Join(params, ", ") + ")" + results
}

// parameters returns each one's declaration, and the argument that passes it on.
func (h header) parameters() (declarations, arguments []string) {
	for _, name := range h.params {
		typ := h.fn.Parent(name).(*ast.Field).Type
		_, isVariadic := typ.(*ast.Ellipsis)
		declarations = append(declarations, name.Name+" "+h.fn.File.Text(typ))
		arguments = append(arguments, name.Name+choice(isVariadic, "...", ""))
	}
	return declarations, arguments
}

// forwarding returns the statement that hands over to the new function.
func (h header) forwarding(name string, arguments []string) string {
	return choice(h.decl.Type.Results != nil, "return ", "") + choice(h.receiver != "", h.receiver+".", "") +
		name + "(" + strings.Join(arguments, ", ") + ")"
}

// recovers reports whether n calls recover itself, which works only at its present depth.
func recovers(fn *facts.Func, n ast.Node) bool {
	return facts.Any(n, func(call *ast.CallExpr) bool { return fn.Callee(call) == "recover" && fn.Owner(call) == fn.Decl })
}

// assumingFramesUnseen puts a split in the second tier if the code that moves may look at the stack.
func (c *change) assumingFramesUnseen(fn *facts.Func, moved ...ast.Node) *change {
	if slices.ContainsFunc(moved, fn.SeesFrames) {
		return c.assuming("nothing that %s calls minds the name or the depth of its callers, as a log may", fn.Name)
	}
	return c
}

// The compiler inlines a function of at most inlineBudget nodes, and counts callCost for each call that stays one.
const (
	inlineBudget = 80
	callCost     = 57
)

// inlineCost estimates what the compiler counts for some code.
func inlineCost(fn *facts.Func, root ast.Node, depth int) (cost int) {
	const maxDepth = 3 // deeper calls are taken to stay calls
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			decl := fn.Declaration(n)
			if decl != nil && depth < maxDepth {
				inlined := inlineCost(fn, decl.Body, depth+1)
				if inlined <= inlineBudget {
					cost += inlined
					continue
				}
			}
			if kind := fn.Info.Types[n.Fun]; !kind.IsType() && !kind.IsBuiltin() {
				cost += callCost
			}
		case *ast.Ident, *ast.BasicLit, *ast.BinaryExpr, *ast.UnaryExpr, *ast.IndexExpr, ast.Stmt:
			cost++
		}
		if cost > inlineBudget {
			break
		}
	}
	return cost
}
