package rules

// This file writes an expression of a function's body in the terms of one of its calls.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A substitution maps the parameters of a function of this package to the operands of a call.
type substitution struct {
	fn       *facts.Func
	call     *ast.CallExpr
	decl     *ast.FuncDecl
	operands map[*types.Var]ast.Expr // a variadic parameter has none
}

// substitutionFor reports false unless call names a plain function or method whose source is at hand.
func substitutionFor(fn *facts.Func, call *ast.CallExpr) (substitution, bool) {
	s := substitution{fn, call, fn.Declaration(call), map[*types.Var]ast.Expr{}}
	if s.decl == nil || fn.FileAt(s.decl.Pos()) == nil {
		return s, false
	}
	sig := fn.Info.Defs[s.decl.Name].(*types.Func).Signature()
	fixed := sig.Params().Len()
	if sig.Variadic() {
		fixed--
	}
	if sig.TypeParams() != nil || sig.RecvTypeParams() != nil || fn.Spreads(call) && !call.Ellipsis.IsValid() {
		return s, false
	}
	for i := range fixed {
		s.operands[sig.Params().At(i)] = call.Args[i]
	}
	if sig.Recv() == nil {
		return s, true
	}
	method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	sel := fn.Info.Selections[method]
	if sel == nil || sel.Kind() != types.MethodVal || len(sel.Index()) > 1 {
		return s, false
	}
	s.operands[sig.Recv()] = method.X
	// Loading the receiver may panic, whatever the body does.
	return s, isPointer(sig.Recv().Type()) || !isPointer(fn.Info.TypeOf(method.X))
}

// spell returns source that means at the call what e means at the start of the body.
// The operands that it names are cheap, so they may be evaluated once more.
func (s substitution) spell(e ast.Expr) (code string, ok bool) {
	file := s.fn.FileAt(e.Pos())
	var text strings.Builder
	next := e.Pos()
	for id := range facts.All[*ast.Ident](e) {
		v := s.fn.Local(id)
		if v == nil {
			if !s.fn.Visible(id, s.call.Pos()) {
				return "", false
			}
			continue
		}
		operand := s.operands[v]
		if operand == nil || !isCheap(s.fn, operand) || s.fn.Costly(operand) || !s.standsFor(operand, id) {
			return "", false
		}
		text.WriteString(file.Span(next, id.Pos()) + s.operandText(operand, id == e))
		next = id.End()
	}
	return text.String() + file.Span(next, e.End()), !facts.Has[*ast.FuncLit](e) && !facts.Has[*ast.CompositeLit](e)
}

// standsFor reports whether operand can take the place of a use of its parameter.
func (s substitution) standsFor(operand ast.Expr, use *ast.Ident) bool {
	fn := s.fn
	param, given := fn.Info.TypeOf(use), fn.Info.TypeOf(operand)
	if fn.IsNil(operand) || fn.TypedByContext(operand) {
		return false
	}
	if fn.IsConstant(operand) {
		return takesConstant(fn, use)
	}
	_, isSelectedFrom := fn.Parent(use).(*ast.SelectorExpr)
	return types.Identical(param, given) || isSelectedFrom && types.Identical(param, types.NewPointer(given))
}

// takesConstant reports whether a constant, which may have no type, means what the parameter did.
// Arithmetic on one is exact, a float would not be rounded, and an index is checked when compiling.
func takesConstant(fn *facts.Func, use *ast.Ident) bool {
	switch parent := fn.Parent(use).(type) {
	case *ast.IndexExpr, *ast.SliceExpr:
		return false
	case *ast.BinaryExpr:
		if parent.Op.Precedence() == token.EQL.Precedence() {
			isExact := fn.IsBasic(use, types.IsInteger|types.IsString)
			return isExact && types.Identical(fn.Info.TypeOf(parent.X), fn.Info.TypeOf(parent.Y))
		}
	}
	return hasType(fn, use, "string")
}

func (s substitution) operandText(operand ast.Expr, isWhole bool) string {
	if isWhole {
		return s.fn.File.Text(operand)
	}
	return newChange(s.fn).primary(operand)
}

// returnedTerms returns the terms of the concatenation that call returns, as the caller would write
// them, if its function does nothing else. Nothing in the call has an effect or can panic.
func returnedTerms(fn *facts.Func, e ast.Expr) (terms []string) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !hasType(fn, call, "string") || isWholeStatement(fn, call) {
		return nil
	}
	s, ok := substitutionFor(fn, call)
	// The length of a sum of constants would be one too, which may not compile where it stands.
	if !ok || len(s.decl.Body.List) != 1 || !namesVariable(fn, call) {
		return nil
	}
	result, ok := s.decl.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(result.Results) != 1 || len(summands(fn, result.Results[0])) < 2 || !s.keepsOperands(result) {
		return nil
	}
	for _, term := range summands(fn, result.Results[0]) {
		code, ok := s.spell(term)
		if !ok {
			return nil
		}
		terms = append(terms, code)
	}
	return terms
}

// keepsOperands reports whether body, written in place of the call, still names each
// operand, and it makes no difference when they are evaluated.
func (s substitution) keepsOperands(body ast.Node) bool {
	fn := s.fn
	for param := range s.operands {
		if !fn.Mentions(body, param) {
			return false
		}
	}
	isVariadic := fn.Info.TypeOf(s.call.Fun).(*types.Signature).Variadic()
	statement := facts.Enclosing[ast.Stmt](fn.Package, s.call)
	return !isVariadic && fn.Harmless(s.call) && pureAfter(fn, s.call, statement)
}
