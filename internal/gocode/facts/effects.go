package facts

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// An Effect is a set of things that running some code may do. Assignments are
// not among them: see [Region].
type Effect uint8

// The effects.
const (
	NilPanic Effect = 1 << iota // dereference nil
	Panic                       // panic for another reason, or not finish
	Varies                      // give different values for the same operands
	Stores                      // write to the elements of an operand, as append does
	Unknown                     // anything at all
)

// Races reports whether the order of two pieces of code decides which panic
// happens. All nil dereferences panic alike.
func (e Effect) Races(other Effect) bool {
	return e&(Panic|NilPanic) != 0 && other&(Panic|NilPanic) != 0 && (e|other)&Panic != 0
}

// Effects returns what running n may do.
func (p *Package) Effects(n ast.Node) Effect { return p.effects(n, nil) }

// Pure reports whether n changes nothing, though it may panic.
func (p *Package) Pure(n ast.Node) bool { return p.Effects(n)&(Stores|Unknown) == 0 }

// Harmless reports whether n changes nothing and cannot panic.
func (p *Package) Harmless(n ast.Node) bool { return p.Effects(n)&^Varies == 0 }

func (p *Package) effects(root ast.Node, callers []*ast.FuncDecl) (all Effect) {
	ast.Inspect(root, func(n ast.Node) bool {
		if p.isStatic(n) {
			return false
		}
		all |= p.ownEffects(n, callers)
		return !is[*ast.FuncLit](n)
	})
	return all
}

// isStatic reports whether n is a constant or a type, so that no part of it is evaluated.
func (p *Package) isStatic(n ast.Node) bool {
	e, _ := n.(ast.Expr)
	return p.IsConstant(e) || p.Info.Types[e].IsType()
}

// ownEffects leaves out the effects of n's operands.
func (p *Package) ownEffects(n ast.Node, callers []*ast.FuncDecl) Effect {
	switch n := n.(type) {
	case *ast.CallExpr:
		return p.callEffects(n, callers)
	case *ast.BinaryExpr:
		return p.operatorEffects(n.Op, n.X, n.Y)
	case *ast.AssignStmt:
		return p.operatorEffects(n.Tok, n.Lhs[0], n.Rhs[0])
	case *ast.UnaryExpr:
		return when(n.Op == token.ARROW, Unknown) | when(n.Op == token.AND, Varies)
	case *ast.SelectorExpr:
		if sel := p.Info.Selections[n]; sel != nil {
			return selectionEffects(sel)
		}
	case *ast.StarExpr:
		return NilPanic
	case *ast.IndexExpr:
		return p.indexEffects(n)
	case *ast.SliceExpr:
		return Panic
	case *ast.TypeAssertExpr:
		onlyTests := n.Type == nil || is[*types.Tuple](p.Info.TypeOf(n))
		return when(!onlyTests, Panic)
	case *ast.CompositeLit:
		table, isMap := p.Underlying(n).(*types.Map)
		return Varies | when(isMap && !comparesSafely(table.Key()), Panic)
	case *ast.FuncLit:
		return Varies
	case *ast.RangeStmt:
		return p.rangeEffects(n)
	case *ast.SwitchStmt:
		return when(n.Tag != nil && !p.IsBasic(n.Tag, types.IsConstType), Panic)
	case *ast.GoStmt, *ast.DeferStmt, *ast.SendStmt, *ast.SelectStmt:
		return Unknown
	}
	return 0
}

func selectionEffects(sel *types.Selection) Effect {
	mayMeetNil := sel.Indirect() || types.IsInterface(sel.Recv()) || passesEmbeddedReference(sel)
	// The syntax doesn't show the load of an embedded pointer, nor that of a method's receiver.
	loadsUnseen := len(sel.Index()) > 1 || sel.Kind() == types.MethodVal
	return when(mayMeetNil, NilPanic) | when(sel.Indirect() && loadsUnseen, Varies)
}

// passesEmbeddedReference reports whether the way to a promoted field or method
// goes through an embedded pointer or interface, which may be nil.
func passesEmbeddedReference(sel *types.Selection) bool {
	t, path := sel.Recv(), sel.Index()
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	for _, i := range path[:len(path)-1] {
		outer, ok := t.Underlying().(*types.Struct)
		if !ok {
			return true
		}
		t = outer.Field(i).Type()
		if is[*types.Pointer](t.Underlying()) || types.IsInterface(t) {
			return true
		}
	}
	return false
}

func when(cond bool, e Effect) Effect {
	if cond {
		return e
	}
	return 0
}

func (p *Package) operatorEffects(op token.Token, x, y ast.Expr) Effect {
	switch op {
	case token.QUO, token.REM, token.QUO_ASSIGN, token.REM_ASSIGN:
		return when(!p.IsConstant(y) && !p.IsBasic(x, types.IsFloat|types.IsComplex), Panic)
	case token.SHL, token.SHR, token.SHL_ASSIGN, token.SHR_ASSIGN:
		return when(!p.IsConstant(y) && !p.IsBasic(y, types.IsUnsigned), Panic)
	case token.EQL, token.NEQ:
		return when(!p.IsNil(x) && !p.IsNil(y) && !comparesSafely(p.Underlying(x)), Panic)
	}
	return 0
}

// comparesSafely reports whether values of type t can be compared and hashed without a
// panic, which an interface may bring.
func comparesSafely(t types.Type) bool {
	return EveryPart(t, func(part types.Type) bool {
		return is[*types.Basic](part) || is[*types.Pointer](part) || is[*types.Chan](part)
	})
}

func (p *Package) indexEffects(e *ast.IndexExpr) Effect {
	switch t := p.Underlying(e.X).(type) {
	case *types.Signature:
		return 0
	case *types.Array:
		return when(!p.IsConstant(e.Index), Panic)
	case *types.Map:
		return Varies | when(!comparesSafely(t.Key()) || p.Access(e) == Write, Panic)
	case *types.Slice, *types.Basic:
		return Panic
	}
	return Panic | Varies
}

func (p *Package) rangeEffects(loop *ast.RangeStmt) Effect {
	switch p.Underlying(loop.X).(type) {
	case *types.Slice, *types.Array, *types.Basic:
		return 0
	case *types.Map:
		return Varies
	}
	overText := p.Call(loop.X, "strings.SplitSeq", "strings.SplitAfterSeq", "strings.FieldsSeq", "strings.Lines") != nil
	return when(!overText, Unknown)
}

func (p *Package) callEffects(call *ast.CallExpr, callers []*ast.FuncDecl) Effect {
	if p.Info.Types[call.Fun].IsType() {
		plain := p.IsBasic(call, types.IsConstType) && p.IsBasic(call.Args[0], types.IsConstType)
		// Only a slice can be too short, for an array or a pointer to one.
		maybeSlice := is[*types.Slice](p.Underlying(call.Args[0])) || isTypeParam(p.Info.TypeOf(call.Args[0]))
		cannotFail := !maybeSlice || p.IsBasic(call, types.IsString) || is[*types.Slice](p.Underlying(call))
		return when(!plain, Varies) | when(!cannotFail, Panic)
	}
	if called := p.summaryOf(call, callers); called != nil {
		return called.effect | when(called.isMethod, p.receiverEffects(call))
	}
	switch callee := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return p.builtinEffects(callee.Name(), call)
	case *types.Func:
		if p.Callee(call) != "" {
			return p.libraryEffects(callee, call)
		}
	}
	return Unknown
}

// receiverEffects covers the load of a method's receiver through a pointer.
func (p *Package) receiverEffects(call *ast.CallExpr) Effect {
	sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return when(!ok || p.Info.Selections[sel] == nil || p.Info.Selections[sel].Indirect(), Varies)
}

func (p *Package) builtinEffects(name string, call *ast.CallExpr) Effect {
	switch name {
	case "min", "max", "real", "imag", "complex":
		return 0
	case "len", "cap":
		t := p.Underlying(call.Args[0])
		return when(!is[*types.Slice](t) && !is[*types.Basic](t) && !is[*types.Array](t), Varies)
	case "new":
		return Varies
	case "make", "panic":
		return Varies | Panic
	case "append", "copy":
		return Varies | Stores
	}
	return Unknown
}
