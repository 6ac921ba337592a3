package handlers

import (
	"go/ast"
	"go/token"
	"go/types"
)

// variables says what a function's own variables may refer to.
type variables struct {
	info *types.Info
	// stable has the parameters, with nil, and the local variables, with their
	// first values. It lacks any that is assigned again, in whole or in part.
	stable map[*types.Var]ast.Expr
}

func findVariables(f *function) variables {
	v := variables{f.pkg.TypesInfo, map[*types.Var]ast.Expr{}}
	for param := range f.signature.Params().Variables() {
		v.stable[param] = nil
	}
	if receiver := f.signature.Recv(); receiver != nil {
		v.stable[receiver] = nil
	}
	for n := range ast.Preorder(f.body) {
		s, ok := n.(*ast.AssignStmt)
		if !ok {
			continue
		}
		for i, left := range s.Lhs {
			id, _ := left.(*ast.Ident)
			if defined, ok := v.info.Defs[id].(*types.Var); ok && len(s.Lhs) == len(s.Rhs) {
				v.stable[defined] = s.Rhs[i]
			} else if p := v.pathOf(left); !p.indirect {
				delete(v.stable, p.root)
			}
		}
	}
	return v
}

// definition returns the value of a stable local variable, and any other expression as it is.
func (v variables) definition(e ast.Expr) ast.Expr {
	if id, ok := e.(*ast.Ident); ok {
		if local, ok := v.info.Uses[id].(*types.Var); ok && v.stable[local] != nil {
			return v.stable[local]
		}
	}
	return e
}

// A path leads from a variable through fields, elements and pointers.
type path struct {
	root     *types.Var // nil if it starts at no variable
	indirect bool       // it leaves the variable's own memory
	indexed  bool
}

func (v variables) pathOf(e ast.Expr) (p path) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		p.root, _ = v.info.Uses[e].(*types.Var)
	case *ast.SelectorExpr:
		selection := v.info.Selections[e]
		if selection == nil {
			return v.pathOf(e.Sel) // of another package
		}
		p = v.pathOf(e.X)
		p.indirect = p.indirect || selection.Indirect()
	case *ast.IndexExpr:
		p = v.pathOf(e.X)
		_, isArray := underlying(v.info, e.X).(*types.Array)
		p.indirect, p.indexed = p.indirect || !isArray, true
	case *ast.SliceExpr:
		p = v.pathOf(e.X)
	case *ast.StarExpr:
		p = v.pathOf(e.X)
		p.indirect = true
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			p = v.pathOf(e.X)
		}
	}
	return p
}

// target returns the package-level variable or the parameter whose memory is
// changed by a write to e, or with through by a write through e. It returns nil
// for memory that may be the function's own.
func (v variables) target(e ast.Expr, through bool) *types.Var {
	p := v.pathOf(e)
	if p.root == nil || isGlobal(p.root) {
		return p.root
	}
	value, stable := v.stable[p.root]
	followsReference := through && isReference(v.info, e)
	leavesVariable := p.indirect || followsReference
	switch {
	case !stable, !leavesVariable:
		return nil
	case value == nil:
		return p.root
	case v.pathOf(value).indexed: // an entry of a table may well be one request's own
		return nil
	}
	if _, copied := ast.Unparen(value).(*ast.StarExpr); copied && !p.indirect {
		return nil
	}
	return v.target(value, true)
}

// isReference is false for a value, and for the address of one.
func isReference(info *types.Info, e ast.Expr) bool {
	if _, isAddress := ast.Unparen(e).(*ast.UnaryExpr); isAddress {
		return false
	}
	if slice, ok := ast.Unparen(e).(*ast.SliceExpr); ok {
		return isReference(info, slice.X)
	}
	switch underlying(info, e).(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Interface:
		return true
	}
	return false
}

func isMap(info *types.Info, e ast.Expr) bool {
	_, ok := underlying(info, e).(*types.Map)
	return ok
}

func underlying(info *types.Info, e ast.Expr) types.Type {
	if t := info.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return nil
}
