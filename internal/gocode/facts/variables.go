package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An Access is what an expression does to the variable that it names.
type Access int

// The kinds of access. A Write or an Address may be of a part of the variable.
const (
	Read Access = iota
	Write
	Address
)

// A Definition is a statement that declares a variable.
type Definition struct {
	Stmt  ast.Stmt
	Name  *ast.Ident
	Type  ast.Expr // nil if left out
	Value ast.Expr // nil for the zero value, and for one of a call's several results
	Alone bool     // the statement is listed and declares nothing else
}

// Var returns the variable that e names, or nil.
func (p *Package) Var(e ast.Expr) *types.Var {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok && id.Name != "_" {
		if v, ok := p.Info.ObjectOf(id).(*types.Var); ok && !v.IsField() {
			return v
		}
	}
	return nil
}

// Local returns the variable of a function that e names, or nil.
func (p *Package) Local(e ast.Expr) *types.Var {
	if v := p.Var(e); v != nil && IsLocal(v) {
		return v
	}
	return nil
}

// Declared returns the variable that e declares, or nil.
func (p *Package) Declared(e ast.Expr) *types.Var {
	if v := p.Var(e); v != nil && p.defs[v] == e {
		return v
	}
	return nil
}

// IsLocal reports whether obj is declared in a function.
func IsLocal(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Parent() != nil &&
		obj.Parent() != obj.Pkg().Scope() && !is[*types.PkgName](obj)
}

// Declarer returns the identifier that declares obj in this package, or nil.
func (p *Package) Declarer(obj types.Object) *ast.Ident { return p.defs[obj] }

// Uses returns the mentions of obj in source order, its declaration aside.
func (p *Package) Uses(obj types.Object) []*ast.Ident { return p.uses[obj] }

// Mentions reports whether n uses obj.
func (p *Package) Mentions(n ast.Node, obj types.Object) bool {
	return slices.ContainsFunc(p.uses[obj], func(id *ast.Ident) bool { return Contains(n, id) })
}

// Access returns what the code around e does to the storage that e names.
func (p *Package) Access(e ast.Expr) Access {
	place := p.wholePlace(e)
	isPlace := func(x ast.Expr) bool { return x == place }
	switch parent := p.parents[place].(type) {
	case *ast.AssignStmt:
		if slices.ContainsFunc(parent.Lhs, isPlace) {
			return Write
		}
	case *ast.IncDecStmt:
		return Write
	case *ast.RangeStmt:
		if !isPlace(parent.X) {
			return Write
		}
	case *ast.UnaryExpr:
		if parent.Op == token.AND && p.lent(parent) {
			return Write
		} else if parent.Op == token.AND {
			return Address
		}
	case *ast.SliceExpr:
		if isPlace(parent.X) && p.mayBeArray(place) {
			return Address
		}
	case *ast.IndexExpr:
		// The element may be in the variable or behind it, so count a store as one through a pointer.
		if isPlace(parent.X) && p.mayBeArray(place) && p.Access(parent) != Read {
			return Address
		}
	case *ast.SelectorExpr:
		if p.takesAddress(parent) {
			return Address
		}
	}
	return Read
}

// wholePlace extends e over the fields and array elements that are picked from it.
func (p *Package) wholePlace(e ast.Expr) ast.Expr {
	for {
		parent, ok := p.parents[e].(ast.Expr)
		if !ok || p.container(parent) != e {
			return e
		}
		e = parent
	}
}

// container returns the expression whose own storage holds e, or nil.
func (p *Package) container(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.SelectorExpr:
		if sel := p.Info.Selections[e]; sel == nil {
			return e.Sel // qualified by a package
		} else if sel.Kind() == types.FieldVal && !sel.Indirect() {
			return e.X
		}
	case *ast.IndexExpr:
		if is[*types.Array](p.Underlying(e.X)) {
			return e.X
		}
	}
	return nil
}

// mayBeArray reports whether e, which is indexed or sliced, is an array or has a
// type parameter for its type that could stand for one.
func (p *Package) mayBeArray(e ast.Expr) bool {
	t := p.Underlying(e)
	return is[*types.Array](t) || is[*types.Union](t) || is[*types.Interface](t)
}

// takesAddress reports whether x.m stands for (&x).m.
func (p *Package) takesAddress(e *ast.SelectorExpr) bool {
	sel := p.Info.Selections[e]
	if sel == nil || sel.Kind() != types.MethodVal || is[*types.Pointer](p.Underlying(e.X)) {
		return false
	}
	receiver := sel.Obj().(*types.Func).Signature().Recv()
	return receiver != nil && is[*types.Pointer](receiver.Type().Underlying())
}

// lent reports whether a pointer goes to a call that is done with it on return.
func (p *Package) lent(pointer ast.Expr) bool {
	call, ok := p.Parent(pointer).(*ast.CallExpr)
	if !ok || p.IsPostponed(call) {
		return false
	}
	if p.Info.Types[call.Fun].IsType() {
		return p.lent(call)
	}
	if p.Call(call, "encoding/binary.Read") != nil {
		return ast.Unparen(call.Args[2]) == pointer
	}
	param := p.Parameter(pointer)
	return param != nil && !p.Captured(param) && !slices.ContainsFunc(p.uses[param], func(id *ast.Ident) bool {
		star, ok := p.Parent(id).(*ast.StarExpr)
		return !ok || !is[*ast.AssignStmt](p.Parent(star))
	})
}

// Accessed reports whether v has an access of the given kind after its declaration.
func (p *Package) Accessed(v *types.Var, kind Access) bool {
	return slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool { return p.Access(id) == kind })
}

// Captured reports whether a function literal uses the local variable v from outside itself.
func (p *Package) Captured(v *types.Var) bool {
	return slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool { return !p.owns(id, v) })
}

// owns reports whether v belongs to the function that n is directly in.
func (p *Package) owns(n ast.Node, v *types.Var) bool {
	owner := p.Owner(n)
	return owner != nil && owner.Pos() <= v.Pos() && v.Pos() < owner.End()
}

// Fixed reports whether v keeps the value that it is declared with.
func (p *Package) Fixed(v *types.Var) bool {
	return v != nil && !p.Accessed(v, Write) && !p.Accessed(v, Address)
}

// Private reports whether only the statements of the function around at can change v.
func (p *Package) Private(v *types.Var, at ast.Node) bool {
	if v == nil || !IsLocal(v) {
		return false
	}
	if !p.owns(at, v) {
		// A range statement or a return assigns without a mention.
		return p.Fixed(v) && v.Kind() != types.ResultVar && !is[*ast.RangeStmt](p.parents[p.defs[v]])
	}
	return !slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool {
		access := p.Access(id)
		writtenByClosure := access == Write && !p.owns(id, v)
		return access == Address || writtenByClosure
	})
}

// Definition finds the statement that declares a local variable or constant.
func (p *Package) Definition(obj types.Object) (Definition, bool) {
	def := Definition{Name: p.defs[obj]}
	if def.Name == nil || !IsLocal(obj) {
		return def, false
	}
	switch parent := p.parents[def.Name].(type) {
	case *ast.AssignStmt:
		def.Stmt, def.Alone = parent, len(parent.Lhs) == 1
		if len(parent.Lhs) == len(parent.Rhs) {
			def.Value = parent.Rhs[slices.Index(parent.Lhs, ast.Expr(def.Name))]
		}
	case *ast.ValueSpec:
		decl := p.parents[parent].(*ast.GenDecl)
		def.Stmt, def.Type = p.parents[decl].(ast.Stmt), parent.Type
		def.Alone = len(parent.Names) == 1 && len(decl.Specs) == 1
		if len(parent.Names) == len(parent.Values) {
			def.Value = parent.Values[slices.Index(parent.Names, def.Name)]
		}
	default:
		return def, false
	}
	def.Alone = def.Alone && p.Listed(def.Stmt)
	return def, true
}

// Resolve returns the expression that a fixed local variable was given, and any
// other expression as it is.
func (p *Package) Resolve(e ast.Expr) ast.Expr {
	if v := p.Local(e); p.Fixed(v) {
		if def, ok := p.Definition(v); ok && def.Value != nil {
			return ast.Unparen(def.Value)
		}
	}
	return ast.Unparen(e)
}

// Target returns the expression that value is assigned to, or nil. For a call
// with several results it is the one that gets the first.
func (p *Package) Target(value ast.Expr) ast.Expr {
	value = p.Parenthesised(value).(ast.Expr)
	switch parent := p.parents[value].(type) {
	case *ast.AssignStmt:
		isPlain := parent.Tok == token.DEFINE || parent.Tok == token.ASSIGN
		if i := slices.Index(parent.Rhs, value); i >= 0 && isPlain {
			return parent.Lhs[i]
		}
	case *ast.ValueSpec:
		if i := slices.Index(parent.Values, value); i >= 0 {
			return parent.Names[i]
		}
	}
	return nil
}

// Derives reports whether e is computed from what a loop ranges over or counts.
// It guesses at what is worth caching, and says nothing about safety.
func (p *Package) Derives(e ast.Expr, loop ast.Stmt) bool {
	return p.derives(e, loop, map[*types.Var]bool{})
}

func (p *Package) derives(e ast.Expr, loop ast.Stmt, seen map[*types.Var]bool) bool {
	return Any(e, func(id *ast.Ident) bool {
		v := p.Local(id)
		if v == nil || seen[v] || p.defs[v] == nil {
			return false
		}
		seen[v] = true
		return slices.ContainsFunc(append([]*ast.Ident{p.defs[v]}, p.uses[v]...), func(mention *ast.Ident) bool {
			value, steps := p.assigned(mention)
			body := LoopBody(loop)
			everyTurn := p.parents[p.Statement(mention)] == body || !Contains(body, mention) || mention == p.defs[v]
			switch {
			case !Contains(loop, mention) || !everyTurn:
				return false
			case steps:
				return true
			}
			return value != nil && p.derives(value, loop, seen)
		})
	})
}

// assigned returns what a mention gives its variable, or whether it moves it on a step.
func (p *Package) assigned(mention *ast.Ident) (value ast.Expr, steps bool) {
	switch parent := p.parents[mention].(type) {
	case *ast.IncDecStmt:
		return nil, true
	case *ast.RangeStmt:
		return nil, parent.X != mention
	case *ast.AssignStmt:
		if i := slices.Index(parent.Lhs, ast.Expr(mention)); i >= 0 {
			return parent.Rhs[min(i, len(parent.Rhs)-1)], parent.Tok != token.DEFINE && parent.Tok != token.ASSIGN
		}
	}
	return nil, false
}
