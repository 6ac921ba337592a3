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

// A summary is what one declaration mentions and does, apart from what its callees do.
type summary struct {
	objects []types.Object // what it names at the top of any package, and concrete methods
	keys    map[Key]bool   // the same, as a set
	called  []types.Object // the functions and variables that it calls outright, not from a stored closure
	invoked []string       // the methods that it calls through interfaces

	written       map[Key]bool   // the package variables that it may change
	passed        map[Key]bool   // the package's maps, pointers and slices that it passes to a function
	onlyByPointer map[Key]bool   // the types that it mentions only as *T
	read, set     map[Field]bool // the fields that it reads, and those that it assigns to

	constants    []constant.Value
	requestKeys  []string // the headers, parameters and path values that it asks a request for
	traits       Traits
	callsCap     bool
	unanalysable string // what it does that no walk can follow, or empty
}

// A Field is one of a named struct type.
type Field struct {
	Type Key
	Name string
}

func (d *Decl) summary() *summary {
	if d.cachedSummary != nil {
		return d.cachedSummary
	}
	u := &summary{
		keys:          map[Key]bool{},
		written:       map[Key]bool{},
		passed:        map[Key]bool{},
		onlyByPointer: map[Key]bool{},
		read:          map[Field]bool{},
		set:           map[Field]bool{},
	}
	if fn := d.Func(); fn != nil && fn.Body == nil {
		u.unanalysable = "assembly or linked code (" + d.Package.Name + "." + d.Name + ")"
	}
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		u.visit(d.Package.TypesInfo, n, stack)
		return true
	})
	d.cachedSummary = u
	return u
}

// Mentions reports whether the declaration names another.
func (d *Decl) Mentions(key Key) bool { return d.summary().keys[key] }

// ReturnsCapacity reports whether a function is an accessor of spare room, which
// optimisations are free to change.
func (d *Decl) ReturnsCapacity() bool {
	sig, ok := d.Object.Type().(*types.Signature)
	if !ok || sig.Params().Len() > 0 || sig.Results().Len() != 1 || sig.Results().At(0).Type() != types.Typ[types.Int] {
		return false
	}
	return d.summary().callsCap || strings.HasPrefix(d.Object.Name(), "Cap")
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
		hasJSONTag := func(f *ast.Field) bool { return f.Tag != nil && strings.Contains(f.Tag.Value, "json:") }
		if slices.ContainsFunc(n.Fields.List, hasJSONTag) {
			u.constants = append(u.constants, constant.MakeString(jsonPattern(info.TypeOf(n), 0)))
		}
	case *ast.CompositeLit:
		if text := bytesIn(info, n); text != "" {
			u.constants = append(u.constants, constant.MakeString(text))
		}
	case *ast.GoStmt, *ast.SelectStmt:
		u.traits |= Concurrent
	case *ast.SelectorExpr:
		if field, ok := fieldOf(info.Selections[n]); ok {
			if _, assigned := access(info, n, stack); assigned {
				u.set[field] = true
			} else {
				u.read[field] = true
			}
		}
	case *ast.CallExpr:
		u.visitCall(info, n, stack)
	}
}

// bytesIn returns the text that a literal such as []byte{0x1f, 0x8b} spells, or "".
func bytesIn(info *types.Info, literal *ast.CompositeLit) string {
	var text []byte
	for _, element := range literal.Elts {
		value := info.Types[element]
		if value.Value == nil || !types.Identical(value.Type.Underlying(), types.Typ[types.Byte]) {
			return ""
		}
		b, _ := constant.Uint64Val(constant.ToInt(value.Value)) // a byte fits
		text = append(text, byte(b))
	}
	return string(text)
}

func (u *summary) visitCall(info *types.Info, call *ast.CallExpr, stack []ast.Node) {
	callee := typeutil.Callee(info, call)
	key, declared := KeyOf(callee)
	if _, isType := callee.(*types.TypeName); declared && !isType && !inStoredClosure(stack) {
		u.called = append(u.called, callee)
	}
	if len(call.Args) != 1 {
		return
	}
	arg := info.Types[call.Args[0]]
	if arg.Value != nil && arg.Value.Kind() == constant.String && listed(readsRequest, key) {
		u.requestKeys = append(u.requestKeys, constant.StringVal(arg.Value))
	}
	convertsUnsafe := info.Types[call.Fun].IsType() && types.Identical(arg.Type, types.Typ[types.UnsafePointer])
	if convertsUnsafe && holdsCode(info.TypeOf(call)) {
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
	var expr ast.Expr = id // or pkg.Name as a whole
	if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && selector.Sel == id {
		expr, stack = selector, stack[:len(stack)-1]
	}
	_, starred := stack[len(stack)-1].(*ast.StarExpr)
	if !u.keys[key] {
		u.keys[key] = true
		u.objects = append(u.objects, obj)
		u.onlyByPointer[key] = starred
	} else if !starred {
		u.onlyByPointer[key] = false
	}
	if _, ok := obj.(*types.Var); ok {
		if changed, _ := access(info, expr, stack); changed {
			u.written[key] = true
		}
		call, inCall := stack[len(stack)-1].(*ast.CallExpr)
		if inCall && call.Fun != expr && isReference(obj.Type()) {
			u.passed[key] = true
		}
	}
	// These are cgo's names for C functions.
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

// fieldOf returns the field that a selection ends at, with the type that declares it.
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
// it, and whether it plainly assigns to it. It climbs from x to x.f, x[i] and so on, until it
// meets what is done with them.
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
			writesFirst := name != nil && slices.Contains([]string{"delete", "clear", "copy"}, name.Name)
			return writesFirst && slices.Index(p.Args, expr) == 0, false
		case *ast.SelectorExpr:
			if s := info.Selections[p]; s != nil && s.Kind() == types.MethodVal {
				_, byPointer := s.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
				// A regular expression has pointer methods, but matching does not change it.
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

// inStoredClosure reports whether code is in a function literal that is stored, and not called or passed on.
func inStoredClosure(stack []ast.Node) bool {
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

// holds reports whether a type, or any that its values can lead to, passes a test. open has the
// types on the way to it, which ends a cycle.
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
		fields := slices.Collect(t.Fields())
		return slices.ContainsFunc(fields, func(f *types.Var) bool { return holds(f.Type(), open, test) })
	case *types.Map:
		return holds(t.Key(), open, test) || holds(t.Elem(), open, test)
	case interface{ Elem() types.Type }:
		return holds(t.Elem(), open, test)
	}
	return false
}

// holdsFile reports whether a variable can hold an open file.
func holdsFile(t types.Type) bool {
	return holds(t, nil, func(t types.Type) bool { return t.String() == "os.File" })
}
