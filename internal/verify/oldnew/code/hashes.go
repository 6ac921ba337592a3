package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file finds code that takes two things for the same because their hashes are.

// maxHashDepth bounds the variables and calls through which a hash is followed.
const maxHashDepth = 4

// hashesAsKeys finds the lookups by a hash, and the comparisons of two, in a function that never
// compares what was hashed.
func hashesAsKeys(v *Version, d *Decl) (found []suspect) {
	if d.Func() == nil {
		return nil
	}
	for n := range ast.Preorder(d.Node) {
		if key := d.keyOf(n); key != nil && v.isHash(d, key, maxHashDepth) {
			what := "takes two inputs with one hash for the same, as it goes by " + d.Package.textOf(key) + " alone"
			found = append(found, suspect{Doubt{what, "Keep the input beside its hash, and compare it on a hit"}, n})
		}
	}
	if len(found) == 0 || v.verifies(d) {
		return nil
	}
	return found[:1]
}

// keyOf returns what a node looks up in a map, or compares with something that was kept.
func (d *Decl) keyOf(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.IndexExpr:
		if t := d.Package.TypesInfo.TypeOf(n.X); t != nil {
			if _, isMap := t.Underlying().(*types.Map); isMap {
				return n.Index
			}
		}
	case *ast.CallExpr:
		if listed("sync Map.Load Map.LoadOrStore", d.calleeKey(n)) {
			return n.Args[0]
		}
	case *ast.BinaryExpr:
		if d.comparesVariables(n) {
			if _, isKept := ast.Unparen(n.X).(*ast.SelectorExpr); isKept {
				return n.Y
			}
			return n.X
		}
	}
	return nil
}

// comparesVariables reports whether an expression tests two values for equality, of which neither
// is a constant, nil, a length or an error.
func (d *Decl) comparesVariables(test *ast.BinaryExpr) bool {
	isData := func(e ast.Expr) bool {
		call, isCall := e.(*ast.CallExpr)
		typed := d.Package.TypesInfo.Types[e]
		isLength := isCall && lastNameOf(call.Fun) == "len"
		return typed.Type != nil && typed.Value == nil && !typed.IsNil() && !isLength && typed.Type.String() != "error"
	}
	return (test.Op == token.EQL || test.Op == token.NEQ) && isData(test.X) && isData(test.Y)
}

// isHash reports whether an expression is a whole hash of up to 64 bits, or a key made of one.
func (v *Version) isHash(d *Decl, e ast.Expr, depth int) bool {
	if depth == 0 {
		return false
	}
	anyHash := func(list ...ast.Expr) bool {
		return slices.ContainsFunc(list, func(e ast.Expr) bool { return v.isHash(d, e, depth-1) })
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		local, isVar := d.Package.TypesInfo.ObjectOf(e).(*types.Var)
		return isVar && (d.mixesInto(local) || anyHash(d.sourcesOfLocal(local)...))
	case *ast.BinaryExpr: // a remainder or a mask picks a bucket
		return slices.Contains([]token.Token{token.XOR, token.ADD, token.OR, token.SHL}, e.Op) && anyHash(e.X, e.Y)
	case *ast.KeyValueExpr:
		return v.isHash(d, e.Value, depth)
	case *ast.CompositeLit:
		return anyHash(e.Elts...) && !slices.ContainsFunc(e.Elts, d.isTextElement)
	case *ast.CallExpr:
		if operand := d.converted(e); operand != nil {
			return v.isHash(d, operand, depth)
		}
		return v.givesHash(d, e, depth)
	}
	return false
}

func (d *Decl) isTextElement(e ast.Expr) bool {
	if pair, ok := e.(*ast.KeyValueExpr); ok {
		e = pair.Value
	}
	return d.hasKind(e, types.String)
}

func (v *Version) givesHash(d *Decl, call *ast.CallExpr, depth int) bool {
	key := d.calleeKey(call)
	if !d.hasKind(call, types.Uint16, types.Uint32, types.Uint64, types.Uint, types.Uintptr, types.Int32, types.Int64, types.Int) {
		return false
	}
	if !v.IsOwn(key.Path) {
		name := lastNameOf(call.Fun)
		return strings.HasPrefix(key.Path, "hash/") || strings.HasPrefix(name, "Sum32") || strings.HasPrefix(name, "Sum64")
	}
	callee := v.Decl(key)
	if callee == nil {
		return false
	}
	for n := range ast.Preorder(callee.Node) {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			named := callee.Object.(*types.Func).Signature().Results()
			if len(ret.Results) == 1 && v.isHash(callee, ret.Results[0], depth-1) || named.Len() == 1 && callee.mixesInto(named.At(0)) {
				return true
			}
		}
	}
	return false
}

// mixesInto reports whether a function folds data into an integer as a hash does: it multiplies it
// by an odd number that is no base of numerals, or shifts it and adds it to itself.
func (d *Decl) mixesInto(v *types.Var) bool {
	const leastFactor = 31
	if basic, ok := v.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsInteger == 0 {
		return false
	}
	isMixer := func(factor uint64) bool {
		return factor >= leastFactor && factor%2 == 1 && factor%5 != 0 || factor > 1<<32 && factor%2 == 1
	}
	return slices.ContainsFunc(d.factorsOf(v), isMixer) || slices.ContainsFunc(d.sourcesOfLocal(v), func(e ast.Expr) bool {
		mentions, shifts := 0, false
		for n := range ast.Preorder(e) {
			switch n := n.(type) {
			case *ast.Ident:
				if d.Package.TypesInfo.ObjectOf(n) == v {
					mentions++
				}
			case *ast.BinaryExpr:
				shifts = shifts || n.Op == token.SHL && d.uses(n.X, v)
			}
		}
		return shifts && mentions > 1
	})
}

// verifies reports whether a function, one that it names or one that names it compares anything
// but hashes.
func (v *Version) verifies(d *Decl) bool {
	return slices.ContainsFunc(d.Package.Decls, func(other *Decl) bool {
		isNear := other == d || d.Mentions(other.Key) && other.returnsBool() || other.Mentions(d.Key) && !d.Object.Exported()
		if !isNear || other.Func() == nil {
			return false
		}
		for n := range ast.Preorder(other.Node) {
			switch n := n.(type) {
			case *ast.BinaryExpr:
				if other.comparesVariables(n) && !v.isHash(other, n.X, maxHashDepth) && !v.isHash(other, n.Y, maxHashDepth) {
					return true
				}
			case *ast.CallExpr:
				if name := strings.ToLower(lastNameOf(n.Fun)); strings.Contains(name, "equal") || name == "compare" || name == "cmp" {
					return true
				}
			}
		}
		return false
	})
}

func (d *Decl) returnsBool() bool {
	sig, ok := d.Object.Type().(*types.Signature)
	return ok && sig.Results().Len() > 0 && isPlainBool(sig.Results().At(sig.Results().Len()-1).Type())
}
