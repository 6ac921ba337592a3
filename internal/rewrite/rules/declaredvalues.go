package rules

// This file has questions about variables that a rewrite replaces by something else.

import (
	"bytes"
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// declaredValue returns what a local or package-level variable is given by a declaration
// that names no other variable and no type, or nil. The variable may be nil.
func declaredValue(fn *facts.Func, v *types.Var) ast.Expr {
	if v == nil || fn.Declarer(v) == nil || fn.FileAt(v.Pos()) == nil {
		return nil
	}
	if def, _ := fn.Definition(v); facts.IsLocal(v) {
		if !def.Alone || def.Type != nil {
			return nil
		}
		return def.Value
	}
	spec, ok := fn.Parent(fn.Declarer(v)).(*ast.ValueSpec)
	if !ok || len(spec.Names) != 1 || len(spec.Values) != 1 || spec.Type != nil {
		return nil
	}
	return spec.Values[0]
}

// ownsGlobal reports whether all the uses of a package-level variable are in view, and
// every build has this declaration of it.
func ownsGlobal(fn *facts.Func, v *types.Var) bool {
	return fn.Internal(v) && !bytes.Contains(fn.FileAt(v.Pos()).Source, []byte("//go:linkname "+v.Name()))
}

// globalDeclaration returns the code that declares a package-level variable and no other.
func globalDeclaration(fn *facts.Func, v *types.Var) ast.Node {
	spec := fn.Parent(fn.Declarer(v))
	if decl := fn.Parent(spec).(*ast.GenDecl); len(decl.Specs) == 1 {
		return decl
	}
	return spec
}
