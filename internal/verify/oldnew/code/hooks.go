package code

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// KeptHook returns a hook whose answer a function keeps in a new field or a new package variable,
// with that holder. A hook is an exported variable or field that holds a function. Both are nil if
// there is none. It follows an answer only through the function's own variables.
func (p *Pair) KeptHook(d *Decl) (hook, holder types.Object) {
	if d.Func() == nil || d.IsInit() {
		return nil, nil
	}
	flow := hookFlow{info: d.Package.TypesInfo, answers: map[types.Object]types.Object{}}
	places := keepingFinder{Decl: d, info: flow.info}
	for n := range ast.Preorder(d.Node) {
		targets, values := flow.storeAt(n)
		if hook = flow.sourceOf(values); hook == nil {
			continue
		}
		for _, target := range targets {
			holder, root := places.placeOf(target)
			if holder != nil && p.isNewHolder(d, holder) {
				return hook, holder
			}
			if holder == nil && root != nil {
				flow.answers[root] = hook
			}
		}
	}
	return nil, nil
}

// A hookFlow has the local variables that hold an answer, each with its hook.
type hookFlow struct {
	info    *types.Info
	answers map[types.Object]types.Object
}

// storeAt returns the places that a node writes, and what it writes there.
func (f hookFlow) storeAt(n ast.Node) (targets, values []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs, n.Rhs
	case *ast.CallExpr:
		key, _ := KeyOf(typeutil.Callee(f.info, n))
		selector, ok := n.Fun.(*ast.SelectorExpr)
		if ok && (key.Path == "sync" || key.Path == "sync/atomic") {
			return []ast.Expr{selector.X}, n.Args
		}
	}
	return nil, nil
}

// sourceOf returns a hook whose answer is a part of some values, or nil.
func (f hookFlow) sourceOf(values []ast.Expr) types.Object {
	for _, value := range values {
		for n := range ast.Preorder(value) {
			switch n := n.(type) {
			case *ast.Ident:
				if hook := f.answers[f.info.Uses[n]]; hook != nil {
					return hook
				}
			case *ast.CallExpr:
				v, ok := typeutil.Callee(f.info, n).(*types.Var)
				if ok && v.Exported() && (v.IsField() || v.Kind() == types.PackageVar) {
					return v
				}
			}
		}
	}
	return nil
}

// isNewHolder reports whether a package variable, or a field of a type that both versions have, is new.
func (p *Pair) isNewHolder(in *Decl, holder types.Object) bool {
	if key, isGlobal := KeyOf(holder); isGlobal {
		return p.New.IsOwn(key.Path) && p.Old.Decl(key) == nil
	}
	return slices.ContainsFunc(in.Package.Decls, func(d *Decl) bool {
		_, isType := d.Object.(*types.TypeName)
		declaresIt := isType && slices.ContainsFunc(fieldsOf(d), func(f *types.Var) bool { return f == holder })
		return declaresIt && p.Old.Decl(d.Key) != nil && !p.HasField(Field{d.Key, holder.Name()})
	})
}
