package rules

// pointer-receiver stops a method from copying its receiver to the heap on every call:
//
//	func (w walker) Visit(n ast.Node) ast.Visitor {      func (w *walker) Visit(…
//		…
//		return w
//	}
//	ast.Walk(w, file)                                    ast.Walk(&w, file)
//
// An interface holds a copy that never changes. A pointer to a variable that never changes again
// is as good, for all code that only calls its methods. So the rule finds every value of the type,
// and each place that needs its address: where it goes into an interface, or calls a method that
// now takes a pointer. If that value is a receiver, its own method takes a pointer too.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var pointerReceiver = newRule("pointer-receiver", "put a pointer in the interface, not a new copy", findBoxedReceivers,
	winsAtAnySize()).shallow()

// wordSize is the most that an interface may hold without an allocation.
const wordSize = 8

// A boxedType is a struct type with a method that returns its receiver in an interface.
type boxedType struct {
	*facts.Package
	named   *types.Named
	values  []ast.Expr      // every expression of the type
	boxed   []ast.Expr      // those that go into an interface
	methods []*ast.FuncDecl // those that get a pointer receiver
}

func findBoxedReceivers(fn *facts.Func) []finding {
	returns := returnsOfReceiver(fn)
	if returns == nil {
		return nil
	}
	named, _ := types.Unalias(fn.Info.TypeOf(returns[0])).(*types.Named)
	if named == nil || named.Obj().Exported() || named.TypeArgs() != nil || !isBoxedByCopy(named) {
		return nil
	}
	t := &boxedType{Package: fn.Package, named: named}
	t.collect()
	name := named.Obj().Name()
	if first := t.firstToReturnItself(); first != fn.Decl {
		return nil
	}
	if why := t.whyNot(); why != "" {
		return []finding{refuse(name, returns[0], why)}
	}
	c := t.rewrite(fn)
	if !t.isOnlyCalled() {
		c.assuming("no code prints, compares or asserts the type of an interface that holds a %s, which becomes a *%[1]s", name)
	}
	return []finding{offer(name, slices.Concat(nodesOf(returns), nodesOf(t.boxed)), c)}
}

func isBoxedByCopy(t types.Type) bool {
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct && types.SizesFor("gc", "amd64").Sizeof(t) > wordSize
}

func receiverOf(p *facts.Package, n ast.Node) *types.Var {
	if decl, ok := n.(*ast.FuncDecl); ok && decl.Recv != nil && len(decl.Recv.List[0].Names) == 1 {
		return p.Declared(decl.Recv.List[0].Names[0])
	}
	return nil
}

// returnsOfReceiver returns the mentions of a value receiver that are returned in an interface.
func returnsOfReceiver(fn *facts.Func) (mentions []ast.Expr) {
	receiver := receiverOf(fn.Package, fn.Decl)
	if receiver == nil || isPointer(receiver.Type()) {
		return nil
	}
	for _, use := range fn.Uses(receiver) {
		if _, isReturned := fn.Parent(use).(*ast.ReturnStmt); isReturned && isBoxedHere(fn.Package, use) {
			mentions = append(mentions, use)
		}
	}
	return mentions
}

// isBoxedHere reports whether e is returned as an interface, or passed as one.
func isBoxedHere(p *facts.Package, e ast.Expr) bool {
	var to *types.Tuple
	var operands []ast.Expr
	switch parent := p.Parent(e).(type) {
	case *ast.ReturnStmt:
		if decl, ok := p.Owner(parent).(*ast.FuncDecl); ok {
			to, operands = p.Info.Defs[decl.Name].(*types.Func).Signature().Results(), parent.Results
		}
	case *ast.CallExpr:
		if signature, ok := p.Info.TypeOf(parent.Fun).(*types.Signature); ok && !signature.Variadic() {
			to, operands = signature.Params(), parent.Args
		}
	}
	i := slices.Index(operands, e)
	return i >= 0 && types.IsInterface(to.At(i).Type())
}

func (t *boxedType) collect() {
	for e, info := range t.Info.Types {
		if info.IsValue() && types.Identical(info.Type, t.named) {
			t.values = append(t.values, e)
		}
	}
	slices.SortFunc(t.values, func(a, b ast.Expr) int { return int(b.Pos() - a.Pos()) }) // inner ones first
	t.boxed = slices.DeleteFunc(slices.Clone(t.values), func(e ast.Expr) bool { return !isBoxedHere(t.Package, e) })
	for before := -1; before != len(t.methods); {
		before = len(t.methods)
		for _, e := range t.values {
			if v := t.Var(e); v != nil && v.Kind() == types.RecvVar && t.needsAddress(e) {
				t.methods = appendNew(t.methods, facts.Enclosing[*ast.FuncDecl](t.Package, e))
			}
		}
	}
}

// firstToReturnItself returns the method that the type's one site belongs to.
func (t *boxedType) firstToReturnItself() ast.Decl {
	for _, fn := range t.Funcs {
		if decl, ok := fn.Decl.(*ast.FuncDecl); ok && slices.Contains(t.methods, decl) && returnsOfReceiver(fn) != nil {
			return decl
		}
	}
	return nil
}

// changedMethodOn returns "e.m", if that is what e is in and m gets a pointer receiver.
func (t *boxedType) changedMethodOn(e ast.Expr) *ast.SelectorExpr {
	sel, ok := t.Parent(e).(*ast.SelectorExpr)
	if ok && slices.ContainsFunc(t.methods, func(m *ast.FuncDecl) bool { return t.Info.Defs[m.Name] == t.Info.Uses[sel.Sel] }) {
		return sel
	}
	return nil
}

func (t *boxedType) needsAddress(e ast.Expr) bool {
	return slices.Contains(t.boxed, e) || t.changedMethodOn(e) != nil
}

func (t *boxedType) whyNot() string {
	name := t.named.Obj().Name()
	switch {
	case !t.Internal(t.named.Obj()):
		return "a test or another build may use " + name
	case !every(t.Uses(t.named.Obj()), t.namesPlainly) || !every(t.values, t.staysInView):
		return "a " + name + " is used other than in a local variable or an interface"
	case !every(t.values, func(e ast.Expr) bool { return !t.needsAddress(e) || t.neverChangesAfter(e) }):
		return "a " + name + " may change after it has been copied"
	}
	return ""
}

// namesPlainly matches the type of a receiver, of a literal or of a local variable.
func (t *boxedType) namesPlainly(use *ast.Ident) bool {
	switch parent := t.Parent(use).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.ValueSpec:
		return t.Owner(parent) != nil
	case *ast.Field:
		decl, ok := t.Parent(t.Parent(parent)).(*ast.FuncDecl)
		return ok && decl.Recv == t.Parent(parent)
	}
	return false
}

// staysInView reports whether a value of the type goes nowhere that the rewrite does not see.
func (t *boxedType) staysInView(e ast.Expr) bool {
	_, isLiteral := e.(*ast.CompositeLit)
	if t.FileAt(e.Pos()) == nil || t.Owner(e) == nil || !isLiteral && t.Local(e) == nil || t.Parenthesised(e) != e {
		return false
	}
	if sel := t.changedMethodOn(e); sel != nil {
		call, isCalled := t.Parent(sel).(*ast.CallExpr)
		return !isLiteral && isCalled && call.Fun == sel
	}
	_, isSelected := t.Parent(e).(*ast.SelectorExpr)
	target := t.Local(t.Target(e))
	isCopied := target != nil && types.Identical(target.Type(), t.named)
	return isSelected || isCopied || slices.Contains(t.boxed, e) || t.Access(e) == facts.Write
}

func (t *boxedType) neverChangesAfter(e ast.Expr) bool {
	v, fn := t.Local(e), t.Around(e)
	if v == nil || t.Fixed(v) {
		return true
	}
	mayFollow := func(use *ast.Ident) bool {
		// An assignment writes its left side after it has evaluated its right.
		isSameStatement := facts.Contains(facts.Enclosing[ast.Stmt](t.Package, use), e)
		return t.Access(use) == facts.Write && (isSameStatement || fn.MayRunBefore(e, use, v))
	}
	return v.Kind() != types.RecvVar && !t.Accessed(v, facts.Address) && !t.Captured(v) && !fn.HasGoto() &&
		!slices.ContainsFunc(t.Uses(v), mayFollow)
}

func (t *boxedType) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	for _, method := range t.methods {
		receiver := method.Recv.List[0].Type
		c.at(method).replace(receiver, "*"+t.named.Obj().Name())
	}
	for _, e := range t.values {
		_, isSelected := t.Parent(e).(*ast.SelectorExpr)
		becomesPointer := slices.ContainsFunc(t.methods, func(m *ast.FuncDecl) bool { return receiverOf(t.Package, m) == t.Var(e) })
		switch isBoxed := slices.Contains(t.boxed, e); {
		case isBoxed && !becomesPointer:
			c.at(e).replace(e, "&"+c.at(e).text(e))
		case !isBoxed && becomesPointer && !isSelected:
			c.at(e).replace(e, "*"+c.at(e).text(e))
		}
	}
	return c.titled("put a *%s in the interface, not a copy", t.named.Obj().Name())
}
