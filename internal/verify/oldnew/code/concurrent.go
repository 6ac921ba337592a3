package code

import (
	"go/ast"
	"go/types"
	"slices"
)

// Variables returns the package variables in the reach that may hold state. Sentinel errors and
// regular expressions that are only ever read do not.
func (r *Reach) Variables() []*Decl {
	return slices.DeleteFunc(r.Decls(), func(d *Decl) bool {
		_, isVar := d.Object.(*types.Var)
		isImmutable := slices.Contains([]string{"error", "*regexp.Regexp"}, d.Object.Type().String())
		isFixed := isImmutable && !r.Writes(d.Key)
		return !isVar || isFixed
	})
}

// IsSelfContained reports whether two calls of a function, whose reach this is, can have no
// memory in common but plain arguments. What is left in those is seen with no detector.
func (r *Reach) IsSelfContained(fn *Decl) bool {
	sig := fn.Object.(*types.Func).Signature()
	if sig.Recv() != nil || r.Traits&Concurrent != 0 || len(r.Variables()) > 0 {
		return false
	}
	for v := range sig.Params().Variables() {
		if !isData(v.Type()) {
			return false
		}
	}
	for v := range sig.Results().Variables() {
		if !isData(v.Type()) && v.Type().String() != "error" {
			return false
		}
	}
	return true
}

// AssignsToArgument reports whether a function assigns to an element of one of its parameters.
func (d *Decl) AssignsToArgument() bool {
	if d.Func() == nil {
		return false
	}
	params := slices.Collect(d.Object.(*types.Func).Signature().Params().Variables())
	isElement := func(e ast.Expr) bool {
		indexed := false
		for index, ok := e.(*ast.IndexExpr); ok; index, ok = e.(*ast.IndexExpr) {
			e, indexed = index.X, true
		}
		name, _ := e.(*ast.Ident)
		v, _ := d.Package.TypesInfo.Uses[name].(*types.Var)
		return indexed && slices.Contains(params, v)
	}
	for n := range ast.Preorder(d.Node) {
		if assign, ok := n.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, isElement) {
			return true
		}
	}
	return false
}

// isData reports whether a type is basic, or a collection of such, and so hides nothing.
func isData(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		_, isBasic := t.Underlying().(*types.Basic)
		return isBasic
	case *types.Slice, *types.Array, *types.Map:
		return isData(t.(interface{ Elem() types.Type }).Elem())
	case *types.Basic:
		return true
	}
	return false
}

// MayBeGuarded reports whether a function's callers, near or far, take a lock or run it once,
// so that it need not be safe to call concurrently by itself.
func (p *Pair) MayBeGuarded(d *Decl) bool {
	chain := []*Decl{d}
	for i := 0; i < len(chain); i++ {
		for _, caller := range p.Callers(chain[i]) {
			if !slices.Contains(chain, caller) {
				chain = append(chain, caller)
			}
		}
	}
	return p.RunsAtInit(d) || slices.ContainsFunc(chain[1:], func(caller *Decl) bool {
		u := caller.summary()
		return slices.Contains(u.invoked, "Lock") || slices.ContainsFunc(u.objects, func(obj types.Object) bool {
			key, _ := KeyOf(obj)
			return listed(guards, key)
		})
	})
}

// guards lists what keeps other goroutines out.
const guards = `sync *Mutex.Lock *Mutex.TryLock Once*`

// locking lists what orders the steps of two calls. A pool shares nothing that is in use.
const locking = "sync Mutex.* RWMutex.* Map.* Once.* Cond.*\nsync/atomic"

// LeadsToLock reports whether a declaration uses a lock or an atomic, or names a function that does.
func (v *Version) LeadsToLock(d *Decl) bool {
	locks := func(d *Decl) bool {
		return d != nil && (slices.Contains(d.summary().invoked, "Lock") || d.mentionsAny(locking))
	}
	return locks(d) || d != nil && slices.ContainsFunc(d.summary().objects, func(obj types.Object) bool {
		key, _ := KeyOf(obj)
		_, isFunc := obj.(*types.Func)
		return isFunc && v.IsOwn(key.Path) && locks(v.Decl(key))
	})
}

// mentionsAny reports whether the declaration names something on a list.
func (d *Decl) mentionsAny(list string) bool {
	for key := range d.summary().keys {
		if listed(list, key) {
			return true
		}
	}
	return false
}
