package rules

// constant-box makes a constant of a package variable that never changes, since an
// interface holds a constant without allocating:
//
//	var key = contextKey("user"); … ctx.Value(key)

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var constantBox = newRule("constant-box", "make the variable a constant, which boxes for free", findBoxedVariables,
	winsAtAnySize()).shallow()

func findBoxedVariables(fn *facts.Func) (found []finding) {
	var seen []*types.Var
	for id := range facts.All[*ast.Ident](fn.Body) {
		v := fn.Var(id)
		if v == nil || facts.IsLocal(v) || slices.Contains(seen, v) || !isCostlyBox(fn, id) {
			continue
		}
		seen = append(seen, v)
		spec, ok := fn.Parent(fn.Declarer(v)).(*ast.ValueSpec)
		if !ok || len(spec.Names) != 1 || len(spec.Values) != 1 || !fn.IsConstant(spec.Values[0]) || !fn.Fixed(v) {
			continue
		}
		if why := whyNotConstant(fn, v, spec); why != "" {
			found = append(found, refuse(v.Name(), id, why))
			continue
		}
		boxes := slices.DeleteFunc(slices.Clone(fn.Uses(v)), func(use *ast.Ident) bool { return use == id || !isCostlyBox(fn, use) })
		found = append(found, offer(v.Name(), nodesOf(slices.Insert(boxes, 0, id)), makeConstant(fn, v, spec)))
	}
	return found
}

func isCostlyBox(fn *facts.Func, id *ast.Ident) bool {
	return fn.IsBasic(id, types.IsConstType) && boxAllocates(fn.Info.TypeOf(id)) && boxedAs(fn, id) != nil
}

func whyNotConstant(fn *facts.Func, v *types.Var, spec *ast.ValueSpec) string {
	reorders := func(use *ast.Ident) bool {
		user := fn.Around(use)
		return user == nil || user.MayRunAhead(v)
	}
	switch {
	case fn.Around(spec) == nil || !ownsGlobal(fn, v):
		return "other packages, the tests or another build may assign the variable"
	case !every(fn.Uses(v), func(use *ast.Ident) bool { return foldsIntoNothing(fn, use) }):
		return "as a constant it would be part of a constant expression, which has other rules"
	case slices.ContainsFunc(fn.Uses(v), reorders):
		return becauseStartup
	case !fn.PortableType(spec.Names[0]) || !fn.Portable(spec.Values[0]):
		return becauseBuilds
	}
	return ""
}

// foldsIntoNothing reports whether the code around use means the same if use is a typed constant.
func foldsIntoNothing(fn *facts.Func, use *ast.Ident) bool {
	if fn.Owner(use) == nil {
		return false // an initialiser would stop waiting for it
	}
	switch parent := fn.Parent(use).(type) {
	case *ast.BinaryExpr:
		other := parent.X
		if ast.Unparen(other) == use {
			other = parent.Y
		}
		compares := parent.Op.Precedence() == token.EQL.Precedence()
		return compares || parent.Op == token.ADD && fn.IsBasic(use, types.IsString) && !fn.IsConstant(other)
	case *ast.CallExpr:
		kind := fn.Info.Types[parent.Fun]
		return boxedAs(fn, use) != nil || !kind.IsType() && !kind.IsBuiltin()
	case *ast.IndexExpr:
		_, isMap := fn.Underlying(parent.X).(*types.Map)
		return isMap
	case *ast.SelectorExpr:
		return true
	}
	return receivingType(fn, fn.Parenthesised(use).(ast.Expr)) != nil
}

func makeConstant(fn *facts.Func, v *types.Var, spec *ast.ValueSpec) *change {
	c := newChange(fn)
	part, decl := c.at(spec), fn.Parent(spec).(*ast.GenDecl)
	// The type is spelt out, since an untyped constant would take that of its context.
	if basic, ok := v.Type().(*types.Basic); ok && spec.Type == nil && fn.Converted(spec.Values[0]) == nil {
		part.replace(spec.Names[0], v.Name()+" "+basic.Name())
	}
	if len(decl.Specs) == 1 {
		part.replaceSpan(decl.TokPos, decl.TokPos+token.Pos(len("var")), "const")
	} else {
		file, from, to := part.fn.File, part.startWithComment(spec), part.endWithComment(spec)
		part.declare(file.Span(from, spec.Pos()) + "const " + part.text(spec) + file.Span(spec.End(), to))
		part.removeDeclaration(spec)
	}
	if types.Identical(v.Type(), types.Typ[types.String]) {
		c.assuming("no build sets %s with the linker's -X flag", v.Name())
	}
	return c.titled("make %s a constant", v.Name())
}
