package facts

// This file finds the package's code that some code may run, through values and interfaces too.

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// MayRun reports whether a node that passes the test is in one of the roots, or in code of
// this package that they may call. A call of a function value may reach any function of its
// arity that is used as a value, and one through an interface any method of that name. Another
// package is taken to call the functions that it is given, and the exported methods of its arguments.
func (p *Package) MayRun(test func(ast.Node) bool, roots ...ast.Node) bool {
	seen := map[ast.Node]bool{}
	for due := slices.Clone(roots); len(due) > 0; due = due[1:] {
		if seen[due[0]] {
			continue
		}
		seen[due[0]] = true
		for n := range ast.Preorder(due[0]) {
			if test(n) {
				return true
			}
			due = append(due, p.calledBy(n)...)
		}
	}
	return false
}

func (p *Package) calledBy(n ast.Node) []ast.Node {
	switch n := n.(type) {
	case *ast.RangeStmt:
		return p.valuesOfType(p.Underlying(n.X))
	case *ast.CallExpr:
		return p.targets(n)
	}
	return nil
}

// targets returns the bodies that a call may run directly.
func (p *Package) targets(call *ast.CallExpr) (bodies []ast.Node) {
	if fun := p.Info.Types[call.Fun]; fun.IsType() || fun.IsBuiltin() {
		return nil
	}
	callee, ok := typeutil.Callee(p.Info, call).(*types.Func)
	if !ok {
		return p.valuesOfType(p.Underlying(call.Fun))
	}
	if decl, ok := p.parents[p.defs[callee.Origin()]].(*ast.FuncDecl); ok {
		return []ast.Node{decl}
	}
	if receiver := callee.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
		bodies = p.methodsWhere(func(method *types.Func) bool { return method.Name() == callee.Name() })
	}
	for _, arg := range call.Args {
		t := p.Info.TypeOf(arg)
		bodies = append(bodies, p.valuesOfType(t.Underlying())...)
		if mayBringCode(t) {
			bodies = append(bodies, p.methodsWhere(func(method *types.Func) bool {
				return method.Exported() && (types.IsInterface(t) || types.NewMethodSet(t).Lookup(p.Types, method.Name()) != nil)
			})...)
		}
	}
	return bodies
}

func (p *Package) methodsWhere(test func(*types.Func) bool) (decls []ast.Node) {
	for _, file := range p.syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Recv != nil {
				if method, ok := p.Info.Defs[decl.Name].(*types.Func); ok && test(method) {
					decls = append(decls, decl)
				}
			}
		}
	}
	return decls
}

// valuesOfType returns the literals and function values that may have a type. It goes by arity, to allow for type parameters.
func (p *Package) valuesOfType(t types.Type) (functions []ast.Node) {
	sig, ok := t.(*types.Signature)
	if !ok {
		return nil
	}
	fits := func(e ast.Expr) bool {
		other, ok := p.Underlying(e).(*types.Signature)
		return ok && other.Params().Len() == sig.Params().Len() && other.Results().Len() == sig.Results().Len()
	}
	for _, e := range p.values().functions {
		if fits(e) {
			functions = append(functions, p.functionValue(e))
		}
	}
	return functions
}

// functionValue returns the code of the function that e is a value of, or nil if it is none or is only called.
func (p *Package) functionValue(e ast.Expr) ast.Node {
	if call, ok := p.Parent(e).(*ast.CallExpr); ok && ast.Unparen(call.Fun) == e {
		return nil
	}
	name, _ := e.(*ast.Ident)
	switch e := e.(type) {
	case *ast.FuncLit:
		return e
	case *ast.SelectorExpr:
		name = e.Sel
	case *ast.Ident:
		if is[*ast.SelectorExpr](p.parents[e]) {
			return nil
		}
	}
	if function, ok := p.Info.Uses[name].(*types.Func); ok {
		if decl, ok := p.parents[p.defs[function.Origin()]].(*ast.FuncDecl); ok {
			return decl
		}
	}
	return nil
}
