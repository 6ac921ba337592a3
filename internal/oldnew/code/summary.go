package code

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// summary is what one declaration mentions.
type summary struct {
	objects       []types.Object // at the top of any package, and methods
	keys          map[Key]bool   // of those
	called        []types.Object // the functions and variables that it calls outright, and not from a closure
	invoked       []string       // the methods that it calls through interfaces
	written       map[Key]bool   // the package variables that it may change
	passed        map[Key]bool   // and those that it hands to a function
	onlyByPointer map[Key]bool   // the types that it mentions only as *T
	read, set     map[Field]bool
	constants     []constant.Value
	requestKeys   []string // the headers, parameters and path values that it asks a request for
	traits        Traits
	callsCap      bool   // whether it calls cap
	unanalysable  string // what it does that no walk can follow
}

// A Field is one of a named struct type.
type Field struct {
	Type Key
	Name string
}

func (d *Decl) summary() *summary {
	if d.cachedSummary == nil {
		d.cachedSummary = &summary{keys: map[Key]bool{}, written: map[Key]bool{}, passed: map[Key]bool{}, onlyByPointer: map[Key]bool{}, read: map[Field]bool{}, set: map[Field]bool{}}
		if fn := d.Func(); fn != nil && fn.Body == nil {
			d.cachedSummary.unanalysable = "assembly or linked code (" + d.Package.Name + "." + d.Name + ")"
		}
		ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
			d.cachedSummary.visit(d.Package.TypesInfo, n, stack)
			return true
		})
	}
	return d.cachedSummary
}

// Mentions reports whether the declaration names another.
func (d *Decl) Mentions(key Key) bool { return d.summary().keys[key] }

// ReturnsCapacity reports whether a function is an accessor of spare room, which
// optimisations are free to change.
func (d *Decl) ReturnsCapacity() bool {
	sig, ok := d.Object.Type().(*types.Signature)
	return ok && sig.Params().Len() == 0 && sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Typ[types.Int] &&
		(d.summary().callsCap || strings.HasPrefix(d.Object.Name(), "Cap"))
}

// Constants returns the values of the constant expressions in the declaration.
func (d *Decl) Constants() []constant.Value { return d.summary().constants }

// RequestKeys returns the names that the declaration looks up in an HTTP request.
func (d *Decl) RequestKeys() []string { return d.summary().requestKeys }

func (u *summary) visit(info *types.Info, n ast.Node, stack []ast.Node) {
	if expr, ok := n.(ast.Expr); ok && info.Types[expr].Value != nil {
		u.constants = append(u.constants, info.Types[expr].Value)
	}
	switch n := n.(type) {
	case *ast.Ident:
		u.visitName(info, n, stack)
	case *ast.StructType:
		if slices.ContainsFunc(n.Fields.List, func(f *ast.Field) bool { return f.Tag != nil && strings.Contains(f.Tag.Value, "json:") }) {
			u.constants = append(u.constants, constant.MakeString(jsonPattern(info.TypeOf(n), 0)))
		}
	case *ast.GoStmt, *ast.SelectStmt:
		u.traits |= Concurrent
	case *ast.SelectorExpr:
		if field, ok := fieldOf(info.Selections[n]); ok {
			_, assigned := access(info, n, stack)
			u.read[field], u.set[field] = u.read[field] || !assigned, u.set[field] || assigned
		}
	case *ast.CallExpr:
		u.visitCall(info, n, stack)
	}
}

func (u *summary) visitCall(info *types.Info, call *ast.CallExpr, stack []ast.Node) {
	callee := typeutil.Callee(info, call)
	key, declared := KeyOf(callee)
	if _, isType := callee.(*types.TypeName); declared && !isType && !inLaterClosure(stack) {
		u.called = append(u.called, callee)
	}
	if len(call.Args) != 1 {
		return
	}
	arg := info.Types[call.Args[0]]
	if arg.Value != nil && arg.Value.Kind() == constant.String && listed(readsRequest, key) {
		u.requestKeys = append(u.requestKeys, constant.StringVal(arg.Value))
	}
	if info.Types[call.Fun].IsType() && types.Identical(arg.Type, types.Typ[types.UnsafePointer]) && holdsCode(info.TypeOf(call)) {
		u.unanalysable = "a function or interface made from an unsafe.Pointer"
	}
}

func (u *summary) visitName(info *types.Info, id *ast.Ident, stack []ast.Node) {
	obj := info.Uses[id]
	key, ok := KeyOf(obj)
	if !ok {
		if _, isMethod := obj.(*types.Func); isMethod {
			u.invoked = append(u.invoked, id.Name)
		} else if obj == types.Universe.Lookup("cap") {
			u.callsCap = true
		}
		return
	}
	var expr ast.Expr = id
	if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && selector.Sel == id {
		expr, stack = selector, stack[:len(stack)-1]
	}
	_, starred := stack[len(stack)-1].(*ast.StarExpr)
	if u.onlyByPointer[key] = starred && (u.onlyByPointer[key] || !u.keys[key]); !u.keys[key] {
		u.keys[key], u.objects = true, append(u.objects, obj)
	}
	if _, ok := obj.(*types.Var); ok {
		changed, _ := access(info, expr, stack)
		call, isArgument := stack[len(stack)-1].(*ast.CallExpr)
		u.written[key], u.passed[key] = u.written[key] || changed, u.passed[key] || isArgument && call.Fun != expr && isReference(obj.Type())
	}
	if strings.HasPrefix(id.Name, "_Cfunc_") || strings.HasPrefix(id.Name, "_C2func_") {
		u.unanalysable = "C code"
	}
}

func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Map, *types.Pointer, *types.Slice:
		return true
	}
	return false
}

func fieldOf(s *types.Selection) (Field, bool) {
	if s == nil || s.Kind() != types.FieldVal {
		return Field{}, false
	}
	owner := s.Recv()
	for _, i := range s.Index()[:len(s.Index())-1] {
		if pointer, ok := owner.Underlying().(*types.Pointer); ok {
			owner = pointer.Elem()
		}
		owner = owner.Underlying().(*types.Struct).Field(i).Type()
	}
	named := NamedOf(owner)
	if named == nil {
		return Field{}, false
	}
	key, ok := KeyOf(named.Obj())
	return Field{key, s.Obj().Name()}, ok
}

// access reports whether the code around an expression may change it or a part of
// it, and whether it plainly assigns to it.
func access(info *types.Info, expr ast.Expr, stack []ast.Node) (changed, assigned bool) {
	for _, parent := range slices.Backward(stack) {
		switch p := parent.(type) {
		case *ast.AssignStmt:
			assigned = slices.Contains(p.Lhs, expr)
			return assigned, assigned
		case *ast.IncDecStmt:
			return true, true
		case *ast.UnaryExpr:
			return p.Op == token.AND, false
		case *ast.CallExpr:
			name, _ := p.Fun.(*ast.Ident)
			return name != nil && slices.Contains([]string{"delete", "clear", "copy"}, name.Name) && slices.Index(p.Args, expr) == 0, false
		case *ast.SelectorExpr:
			if s := info.Selections[p]; s != nil && s.Kind() == types.MethodVal {
				_, byPointer := s.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
				return byPointer && s.Obj().Pkg().Path() != "regexp", false
			}
		case *ast.IndexExpr:
			if p.X != expr {
				return false, false
			}
		case *ast.ParenExpr, *ast.StarExpr, *ast.SliceExpr:
		default:
			return false, false
		}
		expr = parent.(ast.Expr)
	}
	return false, false
}

// inLaterClosure reports whether code is in a function literal that is stored, and not called or passed on.
func inLaterClosure(stack []ast.Node) bool {
	for i, n := range stack {
		if _, ok := n.(*ast.FuncLit); ok {
			if _, called := stack[i-1].(*ast.CallExpr); !called {
				return true
			}
		}
	}
	return false
}

// holdsCode reports whether a value of a type can hold a function or an interface.
func holdsCode(t types.Type) bool {
	return holds(t, nil, func(t types.Type) bool {
		_, isFunction := t.Underlying().(*types.Signature)
		return isFunction || types.IsInterface(t)
	})
}

// holds reports whether a type, or any that its values can lead to, passes a test.
func holds(t types.Type, open []types.Type, test func(types.Type) bool) bool {
	if slices.Contains(open, t) {
		return false
	}
	if test(types.Unalias(t)) {
		return true
	}
	open = append(open, t)
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holds(f.Type(), open, test) })
	case *types.Map:
		return holds(t.Key(), open, test) || holds(t.Elem(), open, test)
	case interface{ Elem() types.Type }:
		return holds(t.Elem(), open, test)
	}
	return false
}
