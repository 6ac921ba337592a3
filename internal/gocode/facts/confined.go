package facts

// This file decides, by types, who can get hold of the values of a private struct type.

import (
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Confined reports whether each value of a struct type is used only by the goroutine that
// made it. That holds if nothing that leads to such a value is exported, in a package
// variable, in an interface, in a closure that may run later, or in a go statement.
// A test that may start a goroutine must not name anything that leads to one.
func (p *Package) Confined(t *types.Named) bool {
	holds, mentions := newTypeSearch(t, true, false).finds, newTypeSearch(t, true, true).finds
	if p.hasOtherBuilds() || p.testsMayShare(t) || p.exports(mentions) || p.anyValue(mentions, p.isInstance) {
		return false
	}
	return !p.anyValue(holds, func(e ast.Expr) bool {
		return p.leavesGoroutine(e) || p.losesType(e, holds)
	})
}

// NeverCopied reports whether no value of a struct type is copied, or can be by another
// package or the tests. A new value may be put in its place, and a method with a value receiver may read one.
func (p *Package) NeverCopied(t *types.Named) bool {
	holds := newTypeSearch(t, false, false).finds
	if p.hasOtherBuilds() || p.exports(func(exported types.Type) bool { return exposes(exported, holds, map[types.Type]bool{}) }) {
		return false
	}
	if p.testsMayCopy(t) || p.anyValue(newTypeSearch(t, true, true).finds, p.isInstance) {
		return false
	}
	isCopied := func(e ast.Expr) bool {
		return !p.isNewValue(e) && !p.staysInPlace(e)
	}
	inBulk := func(t types.Type) bool {
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		return ok && !is[*types.Pointer](container) && holds(container.Elem())
	}
	usesCopy := func(method *types.Func) bool {
		return holds(method.Signature().Recv().Type()) && !p.onlyGlances(method)
	}
	return p.methodsWhere(usesCopy) == nil && !p.anyValue(holds, isCopied) && !p.anyValue(inBulk, func(ast.Expr) bool { return true })
}

// isNewValue matches a literal, and a call whose return statements spell out what they copy.
func (p *Package) isNewValue(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return is[*ast.CompositeLit](e)
	}
	decl := p.Declaration(call)
	return decl != nil && decl.Type.Results.List[0].Names == nil
}

// onlyGlances reports whether a method's value receiver is only read, while nothing else changes.
func (p *Package) onlyGlances(method *types.Func) bool {
	decl := p.parents[p.defs[method]].(*ast.FuncDecl)
	if receiver := method.Signature().Recv(); decl.Body == nil || !p.Fixed(receiver) || p.Captured(receiver) || !p.Pure(decl.Body) {
		return false
	}
	return !slices.ContainsFunc(p.uses[method], func(use *ast.Ident) bool {
		call, ok := p.Parent(p.parents[use]).(*ast.CallExpr)
		return !ok || ast.Unparen(call.Fun) != p.parents[use] || p.IsPostponed(call)
	})
}

func (p *Package) staysInPlace(e ast.Expr) bool {
	switch p.Parent(e).(type) {
	case *ast.SelectorExpr, *ast.UnaryExpr:
		return true
	}
	return p.Access(e) == Write && !is[*ast.RangeStmt](p.Parent(e))
}

// exports reports whether the type of an exported name passes the test. A method's receiver does not count.
func (p *Package) exports(test func(types.Type) bool) bool {
	for obj := range p.defs {
		if obj.Exported() && !IsLocal(obj) && obj.Type() != nil && test(obj.Type()) {
			return true
		}
	}
	return false
}

// hasOtherBuilds reports whether the package's folder has Go files, tests aside, that this build leaves out.
func (p *Package) hasOtherBuilds() bool {
	entries, err := os.ReadDir(filepath.Dir(p.Funcs[0].File.Path))
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		isChecked := slices.ContainsFunc(p.syntax, func(file *ast.File) bool {
			return filepath.Base(p.Fset.File(file.FileStart).Name()) == name
		})
		return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isChecked
	})
}

// isInstance reports whether e is a generic function, or a value of a generic type or a pointer
// to one. What their code does with a type argument does not show in its types.
func (p *Package) isInstance(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	if sel, ok := e.(*ast.SelectorExpr); ok {
		name = sel.Sel
	}
	if function, ok := p.Info.Uses[name].(*types.Func); ok {
		return function.Origin().Signature().TypeParams() != nil
	}
	named, ok := pointed(p.Info.TypeOf(e)).(*types.Named)
	isInstantiation := (is[*ast.IndexExpr](e) || is[*ast.IndexListExpr](e)) && is[*types.Signature](p.Info.TypeOf(e))
	return ok && named.TypeArgs().Len() > 0 || isInstantiation
}

// pointed returns what t points to, or t itself if it is no pointer.
func pointed(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return types.Unalias(pointer.Elem())
	}
	return types.Unalias(t)
}

func (p *Package) leavesGoroutine(e ast.Expr) bool {
	if Enclosing[*ast.GoStmt](p, e) != nil {
		return true
	}
	v := p.Var(e)
	if v == nil {
		return false
	}
	for owner := p.Owner(e); IsLocal(v) && (v.Pos() < owner.Pos() || owner.End() <= v.Pos()); owner = p.Owner(owner) {
		if call, ok := p.Parent(owner).(*ast.CallExpr); !ok || ast.Unparen(call.Fun) != owner {
			return true
		}
	}
	return !IsLocal(v)
}

// losesType reports whether the value of e may go where its type no longer shows it.
func (p *Package) losesType(e ast.Expr, holds func(types.Type) bool) bool {
	switch parent := p.Parent(e).(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.SliceExpr, *ast.BinaryExpr, *ast.ExprStmt, *ast.DeferStmt:
		return false
	case *ast.IndexExpr:
		return ast.Unparen(parent.X) != e
	case *ast.RangeStmt:
		return parent.Key != nil && p.Declared(parent.Key) == nil && !IsBlank(parent.Key) ||
			parent.Value != nil && p.Declared(parent.Value) == nil
	case *ast.SelectorExpr:
		call, ok := p.Parent(parent).(*ast.CallExpr)
		return p.Info.Selections[parent].Kind() != types.FieldVal && (!ok || ast.Unparen(call.Fun) != parent)
	}
	if p.Access(e) == Write {
		return false
	}
	from, to := flatten(p.Info.TypeOf(e)), p.destinations(e)
	for i, t := range from {
		if holds(t) && (i >= len(to) || to[i] != nil && !holds(to[i])) {
			return true
		}
	}
	return false
}

// destinations returns the types that e's values are assigned to, and those that follow
// them. A blank has nil. The list is empty where that is unknown.
func (p *Package) destinations(e ast.Expr) []types.Type {
	outer := p.Parenthesised(e).(ast.Expr)
	switch parent := p.Parent(e).(type) {
	case *ast.AssignStmt:
		return p.typesOf(parent.Lhs[max(slices.Index(parent.Rhs, outer), 0):])
	case *ast.ValueSpec:
		if parent.Type == nil {
			return flatten(p.Info.TypeOf(e))
		}
		return []types.Type{p.Info.TypeOf(parent.Type)}
	case *ast.ReturnStmt:
		return flatten(p.SignatureOf(p.Owner(parent)).Results())[slices.Index(parent.Results, outer):]
	case *ast.CompositeLit:
		if list, ok := p.Underlying(parent).(*types.Slice); ok {
			return []types.Type{list.Elem()}
		}
	case *ast.KeyValueExpr:
		if key, ok := parent.Key.(*ast.Ident); ok && is[*types.Var](p.Info.Uses[key]) && p.Var(key) == nil {
			return []types.Type{p.Info.Uses[key].Type()}
		}
	case *ast.CallExpr:
		sig, ok := p.Underlying(parent.Fun).(*types.Signature)
		isElsewhere := p.Callee(parent) != "" && !slices.Contains([]string{"len", "append"}, p.Callee(parent))
		if ok && !isElsewhere && !p.Info.Types[parent.Fun].IsType() {
			params := flatten(sig.Params())
			return params[min(max(slices.Index(parent.Args, outer), 0), len(params)-1):]
		}
	}
	return nil
}

// SignatureOf returns that of a function declaration or literal.
func (p *Package) SignatureOf(function ast.Node) *types.Signature {
	if decl, ok := function.(*ast.FuncDecl); ok {
		return p.Info.Defs[decl.Name].Type().(*types.Signature)
	}
	return p.Info.TypeOf(function.(*ast.FuncLit)).(*types.Signature)
}

func (p *Package) typesOf(list []ast.Expr) (all []types.Type) {
	for _, e := range list {
		all = append(all, p.Info.TypeOf(e))
	}
	return all
}

// flatten returns the types in a tuple, or else t alone.
func flatten(t types.Type) (all []types.Type) {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

// A typeSearch says which types contain a given one.
type typeSearch struct {
	sought     *types.Named
	references bool // look behind pointers, slices, maps and channels
	signatures bool // look at parameters and results
	known      map[types.Type]bool
}

func newTypeSearch(sought *types.Named, references, signatures bool) typeSearch {
	return typeSearch{sought, references, signatures, map[types.Type]bool{}}
}

func (s typeSearch) finds(t types.Type) bool {
	found, ok := s.known[t]
	if !ok {
		found = s.search(t, map[types.Type]bool{})
		s.known[t] = found
	}
	return found
}

func (s typeSearch) search(t types.Type, seen map[types.Type]bool) bool {
	t = types.Unalias(t)
	if seen[t] {
		return false
	}
	seen[t] = true
	if named, ok := t.(*types.Named); ok {
		cannotName := named.Obj().Pkg() != s.sought.Obj().Pkg() && named.TypeArgs().Len() == 0
		if named.Origin() == s.sought || cannotName {
			return !cannotName
		}
	}
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array, *types.Tuple:
	case *types.Signature:
		if !s.signatures {
			return false
		}
	default:
		if !s.references {
			return false
		}
	}
	return slices.ContainsFunc(partsOf(t, true), func(part types.Type) bool { return s.search(part, seen) })
}

// exposes reports whether another package can get from a value of type t to one whose type passes the test.
func exposes(t types.Type, test func(types.Type) bool, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	return test(t) || slices.ContainsFunc(partsOf(t, false), func(part types.Type) bool { return exposes(part, test, seen) })
}

// partsOf returns the types that t is made from, with or without those of private fields.
func partsOf(t types.Type, private bool) (parts []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if private || field.Exported() {
				parts = append(parts, field.Type())
			}
		}
	case *types.Tuple:
		return flatten(t)
	case *types.Signature:
		return append(flatten(t.Params()), flatten(t.Results())...)
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	}
	return parts
}

// FieldOwner returns the type, declared at the top level of this package, whose struct has the field. It may be nil.
func (p *Package) FieldOwner(field *types.Var) *types.Named {
	name := p.defs[field]
	if name == nil {
		return nil
	}
	spec, ok := p.parents[Enclosing[*ast.StructType](p, name)].(*ast.TypeSpec)
	if !ok || IsLocal(p.Info.Defs[spec.Name]) || spec.TypeParams != nil || spec.Assign.IsValid() {
		return nil
	}
	named, _ := p.Info.Defs[spec.Name].Type().(*types.Named)
	return named
}

// SetOnlyByName reports whether the package names a field wherever it reaches it:
// it is not embedded, no literal of its struct goes without keys, and no other type has that
// struct or is converted to it.
func (p *Package) SetOnlyByName(field *types.Var) bool {
	owner := p.FieldOwner(field)
	if owner == nil || field.Embedded() { // a promoted method reaches it without its name
		return false
	}
	isAlike := func(t types.Type) bool { return types.IdenticalIgnoreTags(pointed(t).Underlying(), owner.Underlying()) }
	return !p.anyValue(isAlike, func(e ast.Expr) bool {
		literal, ok := e.(*ast.CompositeLit)
		isUnkeyed := ok && len(literal.Elts) > 0 && !is[*ast.KeyValueExpr](literal.Elts[0])
		return isUnkeyed || pointed(p.Info.TypeOf(e)) != types.Type(owner)
	})
}
