package code

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// FixedArguments returns, for each parameter of an unexported function, the constants that
// its callers in both versions pass, or nil if any passes something else. A function that
// gets nothing but constants is being tried out, and so none of its parameters counts as fixed.
func (p *Pair) FixedArguments(key Key) [][]constant.Value {
	var calls [][]constant.Value
	for _, v := range p.Versions() {
		d := v.Decl(key)
		if d == nil || d.Func() == nil || d.Object.Exported() {
			return nil
		}
		found, onlyCalled := d.callArguments()
		if !onlyCalled || len(found) == 0 {
			return nil
		}
		calls = append(calls, found...)
	}
	fixed, free := make([][]constant.Value, len(calls[0])), false
	for i := range fixed {
		if slices.ContainsFunc(calls, func(args []constant.Value) bool { return args[i] == nil }) {
			free = true
			continue
		}
		for _, args := range calls {
			fixed[i] = append(fixed[i], args[i])
		}
	}
	if !free {
		return nil
	}
	return fixed
}

// callArguments returns the arguments of each call of a function in its package, with nil for
// what is no constant. onlyCalled is whether those calls are its only uses.
func (d *Decl) callArguments() (calls [][]constant.Value, onlyCalled bool) {
	info, sig, uses := d.Package.TypesInfo, d.Object.Type().(*types.Signature), 0
	is := func(obj types.Object) bool {
		key, ok := KeyOf(obj)
		return ok && key == d.Key
	}
	for _, caller := range d.Package.Decls {
		if !caller.needs(d) {
			continue
		}
		if sig.Recv() != nil && slices.Contains(caller.summary().invoked, d.Object.Name()) {
			return nil, false
		}
		for n := range ast.Preorder(caller.Node) {
			switch n := n.(type) {
			case *ast.Ident:
				if is(info.Uses[n]) {
					uses++
				}
			case *ast.CallExpr:
				if is(typeutil.Callee(info, n)) && len(n.Args) == sig.Params().Len() {
					args := make([]constant.Value, len(n.Args))
					for i, arg := range n.Args {
						args[i] = info.Types[arg].Value
					}
					calls = append(calls, args)
				}
			}
		}
	}
	return calls, uses == len(calls) && !sig.Variadic()
}

// ExpectsNil reports whether a function compares a parameter with nil.
func (d *Decl) ExpectsNil(param int) bool {
	info, want := d.Package.TypesInfo, d.Object.(*types.Func).Signature().Params().At(param)
	for n := range ast.Preorder(d.Node) {
		if test, ok := n.(*ast.BinaryExpr); ok && info.Types[test.Y].IsNil() {
			if name, ok := test.X.(*ast.Ident); ok && info.Uses[name] == want {
				return true
			}
		}
	}
	return false
}
