package rules

// pointer-parameter passes a large value to a private function by its address:
//
//	func (s style) width(c cell) int      func (s *style) width(c *cell) int
//	t.style.width(cells[i])               t.style.width(&cells[i])
//
// Each parameter, and the receiver, is a site of its own.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var pointerParameter = newRule("pointer-parameter", "pass a large value by its address", findCopiedParameters,
	winsAtAnySize()).shallow()

// A copiedParameter is a parameter or the receiver of a declared function.
type copiedParameter struct {
	fn    *facts.Func
	decl  *ast.FuncDecl
	field *ast.Field
	v     *types.Var
}

func findCopiedParameters(fn *facts.Func) (found []finding) {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok || decl.Name.IsExported() {
		return nil
	}
	for _, p := range parametersOf(fn, decl) {
		if !isLargeValue(p.v.Type()) || !fn.OnlyRead(p.v) || len(fn.Uses(p.function())) == 0 || p.isGeneric() {
			continue
		}
		if why := p.whyNot(); why != "" {
			found = append(found, refuse(p.v.Name(), p.field, why))
			continue
		}
		costly := append([]ast.Node{p.field}, nodesOf(p.calls())...)
		found = append(found, offer(p.v.Name(), costly, p.rewrite()))
	}
	return found
}

func parametersOf(fn *facts.Func, decl *ast.FuncDecl) (all []copiedParameter) {
	fields := decl.Type.Params.List
	if decl.Recv != nil {
		fields = slices.Concat(decl.Recv.List, fields)
	}
	for _, field := range fields {
		for _, name := range field.Names {
			if v := fn.Declared(name); v != nil {
				all = append(all, copiedParameter{fn, decl, field, v})
			}
		}
	}
	return all
}

func (p copiedParameter) function() *types.Func { return p.fn.Info.Defs[p.decl.Name].(*types.Func) }

func (p copiedParameter) isReceiver() bool { return p.v.Kind() == types.RecvVar }

func (p copiedParameter) isGeneric() bool {
	signature := p.function().Signature()
	return signature.TypeParams() != nil || signature.RecvTypeParams() != nil
}

// calls returns every use of the function, or nil if one is not a plain call that may be edited.
func (p copiedParameter) calls() []*ast.CallExpr {
	calls, areAll := editableCalls(p.fn, p.decl)
	isPlain := func(call *ast.CallExpr) bool {
		return !passesReceiver(p.fn, call) && !p.fn.IsPostponed(call) && !p.fn.Spreads(call)
	}
	if !areAll || !every(calls, isPlain) {
		return nil
	}
	return calls
}

// operand returns what a call gives the parameter.
func (p copiedParameter) operand(call *ast.CallExpr) ast.Expr {
	if p.isReceiver() {
		return call.Fun.(*ast.SelectorExpr).X
	}
	return call.Args[slices.Index(slices.Collect(p.function().Signature().Params().Variables()), p.v)]
}

func (p copiedParameter) whyNot() string {
	calls := p.calls()
	switch {
	case mayBeCalledUnseen(p.fn, p.decl):
		return "a test or another build may use " + p.decl.Name.Name
	case calls == nil || interfaceMayNeed(p.fn, p.decl):
		return p.decl.Name.Name + " is not only called directly"
	case !p.fn.PortableType(p.fn.Declarer(p.v)):
		return becauseBuilds
	}
	for _, call := range calls {
		if why := p.whyCopyFor(call); why != "" {
			return why
		}
	}
	return ""
}

func (p copiedParameter) whyCopyFor(call *ast.CallExpr) string {
	const becauseWritten = "a value that is passed may be written during the call"
	caller, operand := p.fn.Around(call), ast.Unparen(p.operand(call))
	pointer := operand
	if star, ok := operand.(*ast.StarExpr); ok {
		pointer = star.X
	}
	_, isLiteral := operand.(*ast.CompositeLit)
	switch t := caller.Info.TypeOf(operand); {
	case types.Identical(caller.Info.TypeOf(pointer), types.NewPointer(p.v.Type())):
		if !isNeverNil(caller, pointer) && !wasDereferenced(caller, pointer) && !p.panicsAsSoon(call) {
			return "a call may be through a nil pointer, which would then panic later or not at all"
		}
		return choice(caller.LeavesAlone(p.v.Type(), call) || pointsToCallersOwn(caller, pointer), "", becauseWritten)
	case !types.Identical(t, p.v.Type()) || pointer != operand:
		return "a value that is passed has no address"
	case isLiteral && !p.isReceiver():
		if roughSize(t) > maxObjectSize {
			return "the address of a very large literal may move it to the heap"
		}
	case !isAddressable(caller, operand):
		return "a value that is passed has no address"
	case !caller.Undisturbed(operand, call):
		return becauseWritten
	}
	if isLocal := isLiteral || caller.Storage(operand) != nil; isLocal && caller.Loop(call) != nil && recurs(caller, call) {
		return "an address that a loop passes to a recursive call would move to the heap"
	}
	return ""
}

// panicsAsSoon reports whether nothing can happen between the copy that a call makes and the
// function's first read of it, so that a nil pointer fails alike in either place.
func (p copiedParameter) panicsAsSoon(call *ast.CallExpr) bool {
	fn := p.fn
	isQuiet := func(n ast.Node) bool { return fn.Effects(n)&^(facts.NilPanic|facts.Varies) == 0 }
	if len(fn.Uses(p.v)) == 0 || !every(nodesOf(call.Args), isQuiet) {
		return false
	}
	first := fn.Uses(p.v)[0]
	switch stmt := fn.Body.List[0].(type) {
	case *ast.AssignStmt, *ast.ReturnStmt:
		return fn.Statement(first) == stmt && surelyDereferences(fn, first) && isQuiet(stmt)
	case *ast.IfStmt:
		return stmt.Init == nil && facts.Contains(stmt.Cond, first) && surelyDereferences(fn, first) && isQuiet(stmt.Cond)
	}
	return false
}

func (p copiedParameter) rewrite() *change {
	c := newChange(p.fn)
	c.replace(p.field, p.declaration())
	c.throughPointer(p.v)
	for _, call := range slices.Backward(p.calls()) { // inner ones first
		part, operand := c.at(call), p.operand(call)
		switch star, isStar := ast.Unparen(operand).(*ast.StarExpr); {
		case p.isReceiver(): // the call takes its address
		case isStar:
			part.replace(operand, part.text(star.X))
		case p.fn.Var(operand) == p.v:
			part.replace(operand, p.v.Name())
		default:
			part.replace(operand, "&"+part.text(operand))
		}
	}
	if p.isReceiver() {
		c.assumingFramesUnseen(p.fn, p.fn.Body) // a stack trace spells the receiver's type
	}
	return c.titled("pass %s to %s by its address", p.v.Name(), p.decl.Name.Name)
}

// declaration returns the parameter's field with the new type, apart from the names that shared the old.
func (p copiedParameter) declaration() (code string) {
	for i, name := range p.field.Names {
		isChanged := p.fn.Declared(name) == p.v
		endsGroup := isChanged || i+1 == len(p.field.Names) || p.fn.Declared(p.field.Names[i+1]) == p.v
		code += choice(i > 0, ", ", "") + name.Name
		if endsGroup {
			code += choice(isChanged, " *", " ") + p.fn.File.Text(p.field.Type)
		}
	}
	return code
}
