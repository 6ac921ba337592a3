package facts

// This file follows the memory of a buffer to all the code that gets hold of it.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Loan says what becomes of the memory of a buffer that a function makes. If it is
// neither kept nor in doubt, the function is done with it on return, and would do the same
// with a used buffer that has been reset.
type Loan struct {
	// Kept says that the memory may outlive the call, or the turn of the loop that declares it, or that
	// its capacity may show.
	Kept bool
	// Doubts has the calls that hand it to code out of view.
	Doubts []*ast.CallExpr
}

// Loan follows the local variable v, which holds a slice of plain values with a capacity
// of its own, or one of the standard library's buffers, or a pointer to one.
func (p *Package) Loan(v *types.Var) Loan {
	l := &lender{Package: p, turn: LoopBody(p.Loop(p.defs[v])), seen: map[holder]bool{}}
	l.variable(v, formOf(v.Type()))
	l.keptIf(slices.ContainsFunc(l.views, func(w *view) bool { return l.meetsWrite(w, v) }))
	return l.loan
}

// A form is what a value has of the buffer: a slice, or the name of a type such as "bytes.Buffer".
type form string

const (
	ownSlice  form = "slice" // its capacity and all its elements are as if it were new
	viewSlice form = "view"  // it may have old bytes past its length, and is not nil when empty
)

func formOf(t types.Type) form {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if is[*types.Slice](t.Underlying()) {
		return ownSlice
	}
	return form(types.Unalias(t).String())
}

func (f form) isSlice() bool { return f == ownSlice || f == viewSlice }

type holder struct {
	v    *types.Var
	form form
}

// A view is a call that returns a slice of a bytes.Buffer. Whether it sees a later write
// depends on the buffer's capacity.
type view struct {
	call *ast.CallExpr
	held bool // it lasts beyond its expression
}

type lender struct {
	*Package
	loan    Loan
	turn    *ast.BlockStmt // the body of the loop that declares the buffer, or nil
	seen    map[holder]bool
	views   []*view
	current *view // being followed, or nil
}

func (l *lender) keep() { l.loan.Kept = true }

func (l *lender) keptIf(cond bool) { l.loan.Kept = l.loan.Kept || cond }

func (l *lender) variable(v *types.Var, f form) {
	if v == nil || v.Kind() == types.ResultVar || l.Captured(v) || l.outlastsTurn(l.defs[v]) {
		l.keep()
		return
	}
	if l.seen[holder{v, f}] {
		return
	}
	l.seen[holder{v, f}] = true
	for _, use := range l.uses[v] {
		l.value(use, f)
	}
}

// outlastsTurn reports whether n is in the buffer's own function, but outside the loop that declares the buffer.
func (l *lender) outlastsTurn(n ast.Node) bool {
	return l.turn != nil && l.Owner(n) == l.Owner(l.turn) && !Contains(l.turn, n)
}

// value follows what e yields to the code around it.
func (l *lender) value(e ast.Expr, f form) {
	if l.loan.Kept || !mayRefer(l.Info.TypeOf(e)) {
		return
	}
	if deferred := Enclosing[*ast.DeferStmt](l.Package, e); deferred != nil && l.turn != nil {
		l.keptIf(Contains(l.turn, deferred))
	}
	switch parent := l.Parent(e).(type) {
	case *ast.ExprStmt, *ast.DeferStmt:
	case *ast.IndexExpr:
		l.keptIf(!f.isSlice() || ast.Unparen(parent.X) != e || l.Access(parent) == Address)
	case *ast.RangeStmt:
		l.hold(parent)
	case *ast.BinaryExpr:
		l.keptIf(f == viewSlice || !l.IsNil(parent.X) && !l.IsNil(parent.Y))
	case *ast.SliceExpr:
		l.keptIf(f == viewSlice && parent.High != nil && !l.WithinLength(parent))
		l.value(parent, f)
	case *ast.UnaryExpr:
		l.keptIf(!is[*types.Struct](l.Underlying(e)))
		l.value(parent, f)
	case *ast.SelectorExpr:
		l.selected(parent, f)
	case *ast.CallExpr:
		l.argument(e, parent, f)
	default:
		l.assigned(e, f)
	}
}

func (l *lender) assigned(e ast.Expr, f form) {
	assign, ok := l.Parent(e).(*ast.AssignStmt)
	if ok && slices.Contains(assign.Lhs, l.Parenthesised(e).(ast.Expr)) {
		return
	}
	target := l.Target(e)
	results, several := l.Info.TypeOf(e).(*types.Tuple)
	isCopied := is[*types.Struct](l.Underlying(e))
	if isCopied || several && slices.ContainsFunc(slices.Collect(results.Variables())[1:], refers) {
		l.keep()
	} else if !IsBlank(target) {
		l.hold(e)
		l.variable(l.Local(target), f)
	}
}

// hold notes that the view being followed outlasts its expression, if n is in the function that took it.
func (l *lender) hold(n ast.Node) {
	if l.current != nil && l.Owner(n) == l.Owner(l.current.call) {
		l.current.held = true
	}
}

// selected follows a field or a method of the buffer, or of what wraps it.
func (l *lender) selected(sel *ast.SelectorExpr, f form) {
	if l.Info.Selections[sel].Kind() == types.FieldVal {
		l.keptIf(!isPlain(l.Info.TypeOf(sel)) || l.Access(sel) == Address)
		return
	}
	call, ok := l.Parent(sel).(*ast.CallExpr)
	if !ok || ast.Unparen(call.Fun) != sel || is[*ast.GoStmt](l.Parent(call)) {
		l.keep()
		return
	}
	switch methodUse(f, sel.Sel.Name) {
	case copies:
	case shows:
		l.view(call, f)
	case passes:
		if len(call.Args) == 0 || !l.KeepsNoBytes(call.Args[0]) {
			l.doubt(call)
		}
	default:
		l.keep()
	}
}

func (l *lender) view(call *ast.CallExpr, of form) {
	outer := l.current
	if of == "bytes.Buffer" {
		l.current = &view{call: call}
		l.views = append(l.views, l.current)
	}
	l.value(call, viewSlice)
	l.current = outer
}

func (l *lender) doubt(call *ast.CallExpr) {
	if !slices.Contains(l.loan.Doubts, call) {
		l.loan.Doubts = append(l.loan.Doubts, call)
	}
}

func (l *lender) argument(e ast.Expr, call *ast.CallExpr, f form) {
	if is[*ast.GoStmt](l.Parent(call)) || is[*types.Tuple](l.Info.TypeOf(e)) || is[*types.Struct](l.Underlying(e)) {
		l.keep()
		return
	}
	if l.IsPostponed(call) {
		l.hold(call)
	}
	index := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return ast.Unparen(arg) == e })
	switch fun := l.Info.Types[call.Fun]; {
	case fun.IsType():
		l.converted(call, f)
	case fun.IsBuiltin():
		l.builtin(call, index, f)
	case l.Parameter(e) != nil:
		l.variable(l.Parameter(e), f)
	case l.Declaration(call) != nil:
		l.keep() // among variadic arguments
	default:
		l.library(call, index, f)
	}
}

func (l *lender) converted(call *ast.CallExpr, f form) {
	switch l.Underlying(call).(type) {
	case *types.Slice, *types.Interface:
		l.value(call, f)
	default:
		l.keptIf(!l.IsBasic(call, types.IsString))
	}
}

func (l *lender) builtin(call *ast.CallExpr, index int, f form) {
	switch name := l.Callee(call); {
	case name == "len" || name == "copy" || name == "clear":
	case name == "append" && index > 0:
		l.keptIf(!call.Ellipsis.IsValid())
	case name == "append" || name == "cap":
		l.keptIf(f != ownSlice)
		l.value(call, f)
	default:
		l.keep()
	}
}

func (l *lender) library(call *ast.CallExpr, index int, f form) {
	switch l.argumentUse(call, index, f) {
	case copies:
	case shows:
		l.value(call, f)
	case wraps:
		l.value(call, formOf(l.Info.TypeOf(call)))
	case passes:
		l.doubt(call)
		l.value(call, f) // its result may be a part of its argument
	default:
		l.keep()
	}
}

// meetsWrite reports whether the buffer in v may be used while a view of it lasts.
func (l *lender) meetsWrite(w *view, v *types.Var) bool {
	if w.held && (l.Loop(w.call) != nil || !l.owns(w.call, v)) {
		return true
	}
	whole := ast.Node(w.call)
	for is[ast.Expr](l.parents[whole]) {
		whole = l.parents[whole]
	}
	if parent := l.parents[whole]; is[*ast.AssignStmt](parent) || is[*ast.ReturnStmt](parent) {
		whole = parent
	}
	for h := range l.seen {
		meets := func(use *ast.Ident) bool {
			isLater := w.held && use.Pos() > w.call.End() && l.owns(use, v)
			return isLater || Contains(whole, use) && !Contains(w.call.Fun, use) && !l.asksLength(use)
		}
		if !h.form.isSlice() && slices.ContainsFunc(l.uses[h.v], meets) {
			return true
		}
	}
	return false
}

func (l *lender) asksLength(use *ast.Ident) bool {
	sel, ok := l.Parent(use).(*ast.SelectorExpr)
	return ok && sel.Sel.Name == "Len"
}

// mayRefer reports whether a value of type t can point into a buffer. An error is taken not
// to: none of the known functions returns one that does.
func mayRefer(t types.Type) bool {
	if results, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(results.Variables()), refers)
	}
	return t != nil && !isPlain(t) && t != types.Universe.Lookup("error").Type()
}

func refers(v *types.Var) bool { return mayRefer(v.Type()) }

func isPlain(t types.Type) bool { return MadeOf(t, types.IsConstType) }

// WithinLength matches s[:len(s)] and s[:len(s)-n], which cannot reach spare capacity.
func (p *Package) WithinLength(e *ast.SliceExpr) bool {
	high := e.High
	if less, ok := high.(*ast.BinaryExpr); ok && less.Op == token.SUB {
		if n, ok := p.Int(less.Y); ok && n >= 0 {
			high = less.X
		}
	}
	length := p.Call(high, "len")
	return !e.Slice3 && length != nil && p.Same(length.Args[0], e.X)
}
