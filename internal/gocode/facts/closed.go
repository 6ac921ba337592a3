package facts

// This file decides whether a function can reach anything but its arguments.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Closed reports whether a function, and all the code that it may run, reaches nothing
// outside itself that can change. Given arguments that cannot change either, such as a
// reflect.Type that package reflect made, it then writes only its own memory, and each
// call could give the results of any other. Unlike [Package.Pure] it allows recursion and closures.
func (p *Package) Closed(decl *ast.FuncDecl) bool {
	due := []*ast.FuncDecl{decl}
	follow := func(function *types.Func) bool {
		callee, ok := p.parents[p.defs[function.Origin()]].(*ast.FuncDecl)
		if ok && !slices.Contains(due, callee) {
			due = append(due, callee)
		}
		return ok && callee.Body != nil && !p.neighbours().redeclares(callee)
	}
	for i := 0; i < len(due); i++ {
		if Any(due[i].Body, func(n ast.Node) bool { return p.reachesOut(n, follow) }) {
			return false
		}
	}
	return true
}

// reachesOut looks at n itself. It passes the package's functions that n may run to follow.
func (p *Package) reachesOut(n ast.Node, follow func(*types.Func) bool) bool {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SelectStmt, *ast.SendStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.Ident:
		return p.namesOutside(n, follow)
	}
	return false
}

func (p *Package) namesOutside(id *ast.Ident, follow func(*types.Func) bool) bool {
	switch obj := p.Info.Uses[id].(type) {
	case *types.Builtin:
		return obj.Pkg() != nil || slices.Contains([]string{"print", "println", "recover"}, obj.Name())
	case *types.Var:
		return !obj.IsField() && !IsLocal(obj) && !p.neverChanges(obj)
	case *types.TypeName:
		return !p.followsImplicitMethods(obj.Type(), follow, map[types.Type]bool{})
	case *types.Const:
		return !p.followsImplicitMethods(obj.Type(), follow, map[types.Type]bool{})
	case *types.Func:
		if obj.Pkg() == p.Types {
			return !follow(obj) || !p.followsImplicitMethods(obj.Type(), follow, map[types.Type]bool{})
		}
		return !reachesOnlyOperands(obj)
	}
	return false
}

// followsImplicitMethods follows the methods that fmt, errors and sort may call on t and its
// parts. It reports false for a type of another package that has such code out of view.
func (p *Package) followsImplicitMethods(t types.Type, follow func(*types.Func) bool, seen map[types.Type]bool) bool {
	if seen[t] {
		return true
	}
	seen[t] = true
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed && named.Obj().Pkg() != nil && isComputingPackage(named.Obj().Pkg().Path(), "reflect", "time") {
		return true
	}
	if isNamed {
		implicit := []string{"As", "Error", "Format", "GoString", "Is", "Len", "Less", "String", "Swap", "Unwrap"}
		for method := range named.Methods() {
			if slices.Contains(implicit, method.Name()) && !follow(method) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(partsOf(t, true), func(part types.Type) bool { return !p.followsImplicitMethods(part, follow, seen) })
}

// neverChanges reports whether a package variable, and all that it refers to, keeps its first value.
func (p *Package) neverChanges(v *types.Var) bool {
	if !p.Internal(v) || !p.Fixed(v) {
		return false
	}
	spec, _ := p.parents[p.defs[v]].(*ast.ValueSpec)
	if spec == nil || len(spec.Values) != len(spec.Names) {
		return false
	}
	value := spec.Values[slices.Index(spec.Names, p.defs[v])]
	if p.Call(value, "regexp.MustCompile") != nil {
		return !slices.ContainsFunc(p.uses[v], func(use *ast.Ident) bool {
			method, ok := p.Parent(use).(*ast.SelectorExpr)
			return !ok || !hasAnyPrefix(method.Sel.Name, "Find", "Match", "Replace", "Split", "Subexp")
		})
	}
	return is[*types.Basic](types.Unalias(v.Type())) || p.isRuntimeType(value) || p.Call(value, "errors.New") != nil
}

// reachesOnlyOperands reports whether a function of another package reaches only its operands.
func reachesOnlyOperands(function *types.Func) bool {
	if function.Pkg() == nil {
		return true // the Error of an error that was made here
	}
	name := function.FullName()
	switch function.Pkg().Path() {
	case "fmt":
		return hasAnyPrefix(name, "fmt.Sprint", "fmt.Errorf")
	case "reflect":
		return hasAnyPrefix(name, "(reflect.Type).", "(reflect.Struct", "(reflect.Kind).", "(reflect.Method).", "reflect.Type",
			"reflect.PointerTo", "reflect.PtrTo", "reflect.SliceOf", "reflect.VisibleFields")
	}
	return isComputingPackage(function.Pkg().Path())
}

func isComputingPackage(path string, more ...string) bool {
	return slices.Contains(append(more, "bytes", "cmp", "errors", "maps", "math", "regexp", "slices", "sort", "strconv",
		"strings", "unicode", "unicode/utf8"), path)
}
